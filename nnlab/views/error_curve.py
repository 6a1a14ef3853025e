"""The numbers behind the chart beside a scene's slider."""

import pandas as pd

from nnlab.errors import InputError
from nnlab.scene.fitting import fit
from nnlab.scene.model import Scene
from nnlab.views.catalogue import view_named
from nnlab.views.common.context import Context, RenderOptions
from nnlab.views.common.errors import bayes_error, errors_along
from nnlab.views.common.headings import name_of
from nnlab.views.common.sliders import rules_with_sliders


def error_curve(scene: Scene) -> pd.DataFrame:
    """Compute the training error and the expected error at each stop of a scene's slider, as the app shows them.

    For data that is drawn from a distribution, the expected error is the true error of the rule as fitted, from
    20,000 fresh points. For a table, the noiseless Spirals or painted points, it is cross-validated on the training
    rows. Held-out rows play no part.

    Parameters
    ----------
    scene : Scene
        Its rule is the one on the map. With more than two features that is refitted on the two axes, unless the
        scene's view is a slice.

    Returns
    -------
    curve : DataFrame
        One row for each ``value`` of k, λ or g, the scene's own included. The errors are shares: ``training``,
        ``expected``, and its 95% interval from ``low`` to ``high``. A rule that has no such slider gets one
        row, whose value is NaN. If the scene shows several rules, a last column names the ``rule``.
        ``curve.attrs["bayes_error"]`` is the Bayes error, or None if that is not known.

    Raises
    ------
    InputError
        If the scene shows no rule, or its rule cannot be fitted.

    References
    ----------
    C. Nadeau and Y. Bengio (2003). Inference for the generalization error. Machine Learning 52, 239-281.

    Examples
    --------
    >>> from nnlab import Scene, error_curve
    >>> curve = error_curve(Scene(data={"name": "blobs"}, rule="knn"))
    >>> curve.columns.tolist()
    ['value', 'training', 'expected', 'low', 'high']
    >>> one_neighbor = curve.iloc[0]
    >>> bool(one_neighbor.training == 0 < curve.attrs["bayes_error"] < one_neighbor.expected)
    True
    """
    if not isinstance(scene, Scene):
        raise InputError(f"error_curve takes a Scene, not a {type(scene).__name__}.")
    view = view_named(scene.page)
    context = Context(view.as_drawn(scene), RenderOptions())
    rules = rules_with_sliders(view.rules, scene, view.slider(scene))
    if not rules:
        raise InputError(f"The page {scene.page!r} shows no rule, so it has no error.")

    tables = []
    for spec, slider in rules:
        fit(context.models.shown, spec)  # Raises if it cannot be fitted.
        curve = errors_along(context, spec, slider)
        assert curve is not None
        table = pd.DataFrame({"value": curve.values, **curve.rates._asdict()})
        tables.append(table.assign(rule=name_of(spec, apart_from=slider)) if len(rules) > 1 else table)
    errors = pd.concat(tables, ignore_index=True)
    errors.attrs["bayes_error"] = bayes_error(context.models.shown)
    return errors
