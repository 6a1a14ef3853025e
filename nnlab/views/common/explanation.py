"""One query's explanation among a scene's points, in words and as a bar of terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.layers import Bars
from nnlab.render.parts import Chart, Part, Text, Words, words
from nnlab.rules.explanation import ClassExplanation, Explanation, format_number
from nnlab.scene.fitting import Fitted, SceneModels
from nnlab.scene.model import Query, RuleSpec
from nnlab.views.common.charts import axis_around, list_axis

MAX_CLASSES_SHOWN = 4
MAX_TERMS_WRITTEN = 30  # For all classes together.
BAR_HALF_HEIGHT = 0.38


class RankedClass(NamedTuple):
    number: int  # In the scene, which gives its colour.
    why: ClassExplanation


class PlacedExplanation(NamedTuple):
    """``leading`` holds the best few classes, best first, and any other that got a vote."""

    models: SceneModels
    fitted: Fitted
    explanation: Explanation
    leading: list[RankedClass]
    query: Query
    place: Floats

    @property
    def winner(self) -> int:
        return self.leading[0].number

    def places_of(self, training_rows: Sequence[int] | Ints) -> Floats:
        rows = self.fitted.rows[np.asarray(training_rows, dtype=int)]
        return self.models.projection.drawn_places(self.models.scene_data, rows)

    def term_places(self, why: ClassExplanation) -> Floats:
        """Each term's neighbour or pseudo neighbour. A view is linear, so a mean lies at the mean of the places."""
        if not why.terms or why.terms[0].point is None:
            return np.full((len(why.terms), 2), np.nan)
        counts = np.array([len(term.rows) for term in why.terms])
        places = self.places_of([row for term in why.terms for row in term.rows])
        return np.add.reduceat(places, np.cumsum(counts) - counts) / counts[:, None]

    def places_near(self, n_classes: int) -> Floats:
        """The query, and the neighbours in the best classes."""
        neighbors = np.concatenate([own.why.neighbors for own in self.leading[:n_classes]])
        return np.vstack([self.place, self.places_of(neighbors)])


def leading_classes(explanation: Explanation, fitted: Fitted) -> list[RankedClass]:
    ranked = [RankedClass(*pair) for pair in zip(fitted.classes.tolist(), explanation.classes, strict=True)]
    ranked.sort(key=lambda own: (own.why.label != explanation.winner, own.why.score))
    with_votes = [own for own in ranked[MAX_CLASSES_SHOWN:] if own.why.ranks is not None and len(own.why.ranks)]
    return ranked[:MAX_CLASSES_SHOWN] + with_votes


def explain(models: SceneModels, spec: RuleSpec, query: Query) -> PlacedExplanation:
    explanation, fitted = models.explain(spec, query)
    leading = leading_classes(explanation, fitted)
    return PlacedExplanation(models, fitted, explanation, leading, query, models.place_of(query))


def _abridged(arithmetic: str, max_terms: int) -> str:
    terms = arithmetic.split(" + ")
    if len(terms) <= max_terms:
        return arithmetic
    return " + ".join([*terms[: max_terms - 2], "…", terms[-1]])


def explanation_words(placed: PlacedExplanation) -> Words:
    scene_data = placed.models.scene_data
    lines = []
    row = placed.query.row
    if scene_data.has(row):
        where = f", explained in all {scene_data.X.shape[1]} features" if placed.models.hides_features else ""
        lines.append(Text(f"Row {row}, truly “{scene_data.classes[scene_data.labels[row]]}”{where}.", "small"))
    lines.append(Text(placed.explanation.reason))

    shown = placed.leading[:MAX_CLASSES_SHOWN]
    for number, why in shown:
        arithmetic = _abridged(why.arithmetic, MAX_TERMS_WRITTEN // len(shown))
        lines.append(Text(f"{arithmetic} = {format_number(why.score)}", "small", mark=number))
    n_others = len(placed.explanation.classes) - len(shown)
    if n_others:
        lines.append(Text(f"Classes that score no better: {n_others} more.", "small"))
    return words("explanation", *lines)


def _term_bars(placed: PlacedExplanation, ranked: RankedClass, row: int) -> Bars:
    """Positive terms stack to the right of 0, and negative ones to the left."""
    terms = ranked.why.terms
    values = np.array([term.value for term in terms])
    ends = np.where(values > 0, np.cumsum(np.maximum(values, 0)), np.cumsum(np.minimum(values, 0)))
    heights = np.full((len(terms), 2), (row - BAR_HALF_HEIGHT, row + BAR_HALF_HEIGHT))
    return Bars(
        np.column_stack([ends - values, ends, heights]),
        [ranked.number] * len(terms),
        opacity=np.where(np.arange(len(terms)) % 2, 0.65, 1),
        tips=[f"{term.name}: {format_number(term.value)}" for term in terms],
        spots=placed.term_places(ranked.why),
    )


def terms_chart(placed: PlacedExplanation, heading: Sequence[Text] = ()) -> Chart:
    """One stacked bar a class. Hovering over a term lights up its point."""
    shown = placed.leading[:MAX_CLASSES_SHOWN]
    bars = [_term_bars(placed, ranked, row) for row, ranked in enumerate(shown)]
    reach = 1.03 * np.concatenate([[0.0], *(own.boxes[:, 1] for own in bars)])
    y = list_axis([str(own.why.label) for own in shown], max_length=12)
    return Chart(name="terms", heading=heading, x=axis_around(reach), y=y, layers=bars, n_rows=len(shown))


def explanation_parts(placed: PlacedExplanation) -> list[Part]:
    """The sentence, the arithmetic and the bars."""
    return [explanation_words(placed), terms_chart(placed)]
