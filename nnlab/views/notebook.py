"""An explanation in a notebook: a sentence, a figure and a table."""

import base64
import html

from nnlab.render.matplotlib.page import render
from nnlab.render.parts import Key, Picture, Text
from nnlab.rules.explanation import Explanation
from nnlab.views.common.explanation import terms_chart
from nnlab.views.common.standalone import construction_map, place_in_training_data

SIZE = (780, 420)
MAX_TABLE_ROWS = 60


def _picture(explanation: Explanation) -> Picture:
    placed = place_in_training_data(explanation)
    title = [Text("The terms of each score")]
    n_features = explanation.rule.n_features_in_
    if n_features > 2:
        title.append(Text(f"Measured in all {n_features} features; two are shown.", "small"))
    legend = [Key(name, number) for number, name in enumerate(placed.models.scene_data.classes)]
    return Picture(main=[construction_map(placed, "map")], aside=[terms_chart(placed, title)], legend=legend)


def explanation_html(explanation: Explanation) -> str:
    image = base64.b64encode(render(_picture(explanation), SIZE, "png", scale=1.5)).decode()
    table = explanation.to_frame().to_html(
        index=False, na_rep="", float_format="{:.4g}".format, max_rows=MAX_TABLE_ROWS
    )
    # The classes keep MathJax from reading a label such as $5-$9 as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(explanation.reason)}</p>'
        f'<img width="{SIZE[0]}" alt="The construction and the terms" src="data:image/png;base64,{image}">{table}</div>'
    )
