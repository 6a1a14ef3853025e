"""Images: a handwritten digit, its nearest neighbours, and the pseudo neighbours that each rule makes of them."""

from nnlab.render.parts import Picture, Text, words
from nnlab.scene.model import OPENING, Recipe, Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.sources import image_shape
from nnlab.views.common.context import Context
from nnlab.views.common.images import (
    TILES_IN_A_ROW,
    built_table,
    explain_image,
    image_buttons,
    nearest_table,
    query_row,
    query_table,
    with_image_as_query,
)
from nnlab.views.common.options import Option
from nnlab.views.common.rule_options import parameter_options
from nnlab.views.common.sliders import rule_slider
from nnlab.views.common.view import View

DIGITS = Recipe(name="digits")
ABOUT = (
    "Each digit is 8 × 8 pixels, and so a point with 64 features. "
    "A pseudo neighbour is a mean of real digits, so it is a blurred digit too."
)


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(name) for name in ("knn", "lmknn", "pnn", "lmpnn", "mapnn")]


def as_drawn(scene: Scene) -> Scene:
    return with_image_as_query(scene if image_shape(scene.data) else scene.with_data(DIGITS))


def options(scene: Scene) -> list[Option]:
    return [*image_buttons(as_drawn(scene), rules(scene)[0]), *parameter_options(rules(scene))]


def picture(context: Context) -> Picture:
    models = context.models
    k = context.scene.settings.n_neighbors
    knn, *others = rules(context.scene)
    vote = explain_image(models, knn)
    tables = [nearest_table(vote, k, TILES_IN_A_ROW, lead=f"KNN says “{vote.explanation.winner}”. ")]
    tables += [built_table(explain_image(models, spec), spec) for spec in others]
    among = f"among {len(models.scene_data.train):,} training rows"
    return Picture(
        main=[query_table(models, zoom=3), words("about", Text(ABOUT, "small"))],
        aside=tables,
        main_share=0.24,
        needs_aside=True,
        names_classes=False,
        caption=f"Row {query_row(models)} of Digits {among}, k = {k}, seed {models.scene.data.seed}.",
    )


VIEW = View(
    opening=OPENING.with_data(DIGITS).updated({"page": "images"}),
    hint=lambda scene: "Drag k, and watch the means blur. Then try a digit that KNN gets wrong.",
    options=options,
    rules=rules,
    picture=picture,
    slider=lambda scene: rule_slider(scene, rules(scene)),
    as_drawn=as_drawn,
    uses_data=False,
)
