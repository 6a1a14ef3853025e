"""An explanation in a notebook: a sentence, a figure and a table."""

import base64
import html

from nnlab.figures import charts
from nnlab.figures.construction import terms_chart
from nnlab.figures.model import Figure, Text
from nnlab.figures.printing import render
from nnlab.figures.standalone import draw_construction
from nnlab.rules.explanation import Explanation


def _picture(explanation: Explanation) -> bytes:
    figure, n_features = Figure(760, 380), explanation.rule.n_features_in_
    picture, aside = figure.box.cut_left(440, gap=16)
    lines = [
        Text("The terms of each score"),
        *[Text(f"Measured in all {n_features} features; two are shown.", "small")] * (n_features > 2),
    ]
    terms_chart(
        figure, charts.write(figure, aside, lines).cut_top(150)[0], *draw_construction(figure, picture, explanation)
    )
    return render(figure, "png", scale=1.5)


def explanation_html(explanation: Explanation) -> str:
    picture = base64.b64encode(_picture(explanation)).decode()
    table = explanation.to_frame().to_html(index=False, na_rep="", float_format="{:.4g}".format, max_rows=60)
    # The classes keep MathJax from reading a label such as $5-$9 as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(explanation.reason)}</p>'
        f'<img width="780" alt="The construction and the terms" src="data:image/png;base64,{picture}">{table}</div>'
    )
