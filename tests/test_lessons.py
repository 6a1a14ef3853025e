"""Every claim of every lesson, against the scene that the lesson shows."""

import numpy as np
import pytest

from nnlab.errors import InputError
from nnlab.lessons import builtin_lessons, read_lesson
from nnlab.rules.catalogue import SIX_RULES
from nnlab.scene import storage
from nnlab.scene.error_rates import error_rates
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.progressive import TIED, regions
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.high_dimensions import hubness
from nnlab.views.common.outliers import judge_query, outlier_batch
from tests.samples import THREE_BLOBS

LESSONS = builtin_lessons()
CHECKS = {}


def claims(lesson, step):
    name = next(name for name in LESSONS if name.startswith(f"{lesson}-"))
    return lambda check: CHECKS.setdefault((name, step - 1), check)


def rates(scene, rule=None):
    return error_rates(SceneModels(scene).full, scene.rule_spec(rule)).result()


def error(scene, rule=None):
    return rates(scene, rule).expected[0]


def judged(scene):
    models = SceneModels(scene)
    spec = scene.rule_spec("ibt")
    return judge_query(models, spec, outlier_batch(models, spec))


def why(scene, rule=None):
    return SceneModels(scene).explain(scene.rule_spec(rule), scene.query)[0]


def picture(scene, rule=None, window=None):
    return regions(scene, scene.rule_spec(rule), window or SceneModels(scene).home, (200, 200), np.inf)[0] % TIED


def same(a, b):
    return (a == b).mean()


def clouds(scene):
    return {name: hubness("normal", scene.show.dims, name, 2) for name in ("mass", "euclidean", "cosine")}


@claims(1, 1)
def _(asked, revealed):
    assert rates(asked).training == 0 < rates(revealed).training
    assert rates(revealed).high < rates(asked).low


@claims(1, 2)
def _(asked, revealed):
    assert error(revealed) > error(asked)


@claims(1, 3)
def _(asked, revealed):
    assert error(revealed) < error(asked)
    assert (
        max(term.weight for own in why(revealed.updated({"query": {"x": 0}})).classes for term in own.terms[-1:]) < 0.1
    )


@claims(2, 1)
def _(asked, revealed):
    assert {why(revealed, rule).winner for rule in SIX_RULES} == {"B"}


@claims(2, 2)
def _(asked, revealed):
    assert [rule for rule in SIX_RULES if why(revealed, rule).winner == "B"] == ["wknn"]


@claims(2, 3)
def _(asked, revealed):
    around = (0.3, 2, 0.7, 2.4)
    assert 0 < picture(revealed, window=around).sum() < picture(asked, window=around).sum()
    radii = fit(SceneModels(revealed).full, revealed.rule_spec()).rule.radii_
    assert radii[-1] < np.median(radii) / 2


@claims(3, 1)
def _(asked, revealed):
    a, b = why(revealed).classes
    assert b.distances.max() < a.distances.min()
    assert why(revealed).winner == "B"


@claims(3, 2)
def _(asked, revealed):
    a, b = why(revealed).classes
    assert (np.diff([term.distance for term in a.terms]) < 0).all()
    assert why(revealed).winner == "B"
    assert a.terms[0].value - b.terms[0].value > a.score - b.score


@claims(3, 3)
def _(asked, revealed):
    assert why(revealed).winner == "A"
    assert sorted(why(revealed).classes[0].terms[0].rows) in ([0, 2], [0, 3], [1, 3])


@claims(4, 1)
def _(asked, revealed):
    assert same(picture(asked, "blend"), picture(asked, "ann")) == 1 > same(picture(asked, "ann"), picture(asked, "hc"))
    assert same(picture(revealed, "blend"), picture(revealed, "hc")) == 1


@claims(4, 2)
def _(asked, revealed):
    assert same(picture(revealed, "hc"), picture(revealed, "ann")) == 1


@claims(4, 3)
def _(asked, revealed):
    assert same(picture(revealed, "blend"), picture(asked, "hc")) > same(picture(asked, "blend"), picture(asked, "hc"))
    assert all(same(picture(asked, rule), picture(revealed, rule)) == 1 for rule in ("ann", "hc"))


@claims(5, 1)
def _(asked, revealed):
    assert error(revealed, "knn:k=1") < min(error(revealed, "ann"), error(revealed, "hc"))


@claims(5, 2)
def _(asked, revealed):
    assert error(revealed) > error(asked)


@claims(6, 1)
def _(asked, revealed):
    assert why(asked).classes[0].details.p < 1e-6
    assert min(own.details.p for own in why(revealed).classes) > 0.05


@claims(6, 2)
def _(asked, revealed):
    is_outlier, p_values = judged(revealed)
    assert judged(asked)[0]
    assert not is_outlier
    assert p_values[0] < 1e-6


@claims(6, 3)
def _(asked, revealed):
    assert same(picture(revealed, "ibt"), picture(revealed, "knn")) == 1


@claims(7, 1)
def _(asked, revealed):
    largest = dict(
        zip(
            SceneModels(asked).scene_data.dataset.feature_names,
            SceneModels(asked).scene_data.X.max(axis=0),
            strict=True,
        )
    )
    assert largest["proline"] > 1000
    assert largest["flavanoids"] < 6
    assert error(revealed) < error(asked) - 0.1


@claims(7, 2)
def _(asked, revealed):
    assert error(revealed) == error(asked)


@claims(7, 3)
def _(asked, revealed):
    kept = [line for line in draw(revealed, RenderOptions()).text.splitlines() if "nearest stay" in line]
    assert [": 10 of" in line for line in kept] == [True, False, False]


@claims(8, 1)
def _(asked, revealed):
    assert error(asked) < 0.05
    assert error(revealed) > error(asked) + 0.25
    assert error_rates(SceneModels(revealed).shown, revealed.rule_spec()).result().expected == error(asked)


@claims(8, 2)
def _(asked, revealed):
    assert min(contrast for contrast, _ in clouds(asked).values()) > 49
    assert max(contrast for contrast, _ in clouds(revealed).values()) < 1


@claims(8, 3)
def _(asked, revealed):
    assert max((counts == 0).mean() for _, counts in clouds(asked).values()) < 0.15
    found = clouds(revealed)
    assert (
        min(found, key=lambda name: (found[name][1] == 0).sum())
        == min(found, key=lambda name: found[name][0])
        == "mass"
    )


@pytest.mark.parametrize(
    ("name", "number"), [(name, n) for name, own in LESSONS.items() for n in range(len(own.steps))]
)
def test_each_step_shows_what_it_claims(name, number):
    step = LESSONS[name].steps[number]
    CHECKS[name, number](step.asked, step.revealed)
    assert step.asked != step.revealed
    for scene in (step.asked, step.revealed):
        assert not draw(scene, RenderOptions(tool="query")).obstacle


def test_a_step_can_start_from_a_link():
    written = (
        f'title = "Mine"\n[[steps]]\ntext = "Look."\nlink = "http://a/?scene={storage.to_link(THREE_BLOBS)}"\n'
        "reveal.query = false"
    )
    (step,) = read_lesson(written.encode("utf-8-sig")).steps
    assert (step.asked, step.revealed) == (THREE_BLOBS, THREE_BLOBS.updated({"query": None}))


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("title = ", "This lesson cannot be read"),
        ('version = 2\ntitle = "x"\n[[steps]]\ntext = ""', "version"),
        ('title = "x"\n[[steps]]\ntext = ""\nscene.settings.lam = 3', "Step 1 .* lam"),
        ('title = "x"\n[[steps]]\ntext = ""\nscene.data.name = "mons"', "Step 1 .* data.name"),
    ],
)
def test_a_faulty_lesson_names_the_place(written, cause):
    with pytest.raises(InputError, match=cause):
        read_lesson(written.encode())


def scene_of(step):
    return read_lesson(f'title = "t"\n[[steps]]\ntext = "t"\n{step}'.encode()).steps[0].revealed


def test_false_is_null_at_any_depth_but_in_a_switch():
    scene = scene_of(
        "scene = { data.name = 'wine', view.anchor = 3, show.partner = 2, handling.scale = 'none' }\n"
        "[steps.reveal]\n"
        "view.anchor = false\n"
        "handling.scale = false\n"
        "show = { partner = false, spheres = false }\n"
        "query = { x = 1, y = 2, row = false }\n"
        "edits.points = [[4, false, false]]\n"
    )
    assert (scene.view.anchor, scene.handling.scale, scene.show.partner, scene.query.row) == (None,) * 4
    assert (scene.show.spheres, scene.edits.points) == (False, ((4, None, None),))


def test_a_link_without_its_data_is_refused_unless_the_step_names_some():
    link = f"https://example.org/?scene={storage.to_link(THREE_BLOBS)}&partial=1"
    with pytest.raises(InputError, match=r"Step 1 .* holds the settings only"):
        scene_of(f"link = '{link}'")
    with pytest.raises(InputError, match="holds the settings only"):
        storage.load_scene(link)
    assert scene_of(f"link = '{link}'\nscene.data.name = 'iris'").data.name == "iris"


def test_p_alone_means_minkowski_except_on_the_mass_page():
    assert scene_of("scene.settings.p = 1").settings.metric == "minkowski"
    assert scene_of("scene = { page = 'mass', settings.p = 1 }").settings.metric == "euclidean"
