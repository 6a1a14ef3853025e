"""One query's explanation among a scene's points, in words and as a bar of terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.layers import Bars
from nnlab.render.parts import Chart, Part, Text, Words, words
from nnlab.rules.details import TwoSampleDetails, VoteDetails
from nnlab.rules.explanation import ClassExplanation, Explanation, format_number
from nnlab.scene.fitting import Fitted, SceneModels
from nnlab.scene.model import Query
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import axis_around, list_axis

N_LEADING = 2  # The winner and the runner-up.
MAX_CLASSES_SHOWN = 10
MAX_TERMS_WRITTEN = 20  # For all classes together.
LEAST_TERMS_WRITTEN = 4
MAX_TERMS_DRAWN = 30  # A bar of more is drawn in one piece.
BAR_HALF_HEIGHT = 0.38


class RankedClass(NamedTuple):
    number: int  # In the scene, which gives its colour.
    why: ClassExplanation


class Verdict(NamedTuple):
    """What a rule says of the query."""

    winner: int
    label: str
    is_off_the_map: bool
    on_map: str | None  # The map's class, if that differs.


def verdict_of(models: SceneModels, spec: RuleSpec, query: Query) -> Verdict:
    """For a rule that gives no explanation."""
    classes = models.scene_data.classes
    winner = models.predict(spec, query)
    is_off_the_map = models.hides_features and models.scene_data.has(query.row)
    on_map = models.classes_at([spec], models.place_of(query)[None])[0, 0] if is_off_the_map else winner
    return Verdict(winner, classes[winner], is_off_the_map, None if on_map == winner else classes[on_map])


class PlacedExplanation(NamedTuple):
    """``leading`` holds the best few classes, best first, and any other that got a vote."""

    models: SceneModels
    fitted: Fitted
    explanation: Explanation
    leading: list[RankedClass]
    query: Query
    place: Floats
    on_map: int | None = None  # The class that the map shows there, if another rule or place made this verdict.

    @property
    def is_off_the_map(self) -> bool:
        """Whether it is a row in all its features, of which the map shows only two."""
        return self.models.hides_features and self.models.scene_data.has(self.query.row)

    @property
    def other_verdict(self) -> str | None:
        """The map's class, if that differs."""
        return None if self.on_map in (None, self.winner) else self.models.scene_data.classes[self.on_map or 0]

    @property
    def winner(self) -> int:
        return self.leading[0].number

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.winner, str(self.explanation.winner), self.is_off_the_map, self.other_verdict)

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

    def places_near(self) -> Floats:
        """The query, and the neighbours in the leading classes."""
        neighbors = np.concatenate([own.why.neighbors for own in self.leading])
        return np.vstack([self.place, self.places_of(neighbors)])


def leading_classes(explanation: Explanation, fitted: Fitted, n_classes: int = N_LEADING) -> list[RankedClass]:
    ranked = [RankedClass(*pair) for pair in zip(fitted.classes.tolist(), explanation.classes, strict=True)]
    ranked.sort(key=lambda own: (own.why.label != explanation.winner, own.why.score))
    with_votes = [own for own in ranked[n_classes:] if own.why.ranks is not None and len(own.why.ranks)]
    return ranked[:n_classes] + with_votes


def explain(models: SceneModels, spec: RuleSpec, query: Query) -> PlacedExplanation:
    explanation, fitted = models.explain(spec, query)
    leading = leading_classes(explanation, fitted, MAX_CLASSES_SHOWN if models.scene.show.all_classes else N_LEADING)
    placed = PlacedExplanation(models, fitted, explanation, leading, query, models.place_of(query))
    if placed.is_off_the_map:
        return placed._replace(on_map=int(models.classes_at([spec], placed.place[None])[0, 0]))
    return placed


def _abridged(arithmetic: str, max_terms: int) -> str:
    terms = arithmetic.split(" + ")
    if len(terms) <= max_terms:
        return arithmetic
    return " + ".join([*terms[: max_terms - 2], "…", terms[-1]])


def row_in_words(models: SceneModels, row: int) -> Text:
    scene_data = models.scene_data
    truth = int(scene_data.labels[row])
    return Text(f"The ★ is row {row}, which is truly “{scene_data.classes[truth]}”.", "small", mark=truth)


def _sentence(models: SceneModels, query: Query, reason: str, other_verdict: str | None) -> str:
    """With more than two features it says which rule decided, and what the map says if that differs."""
    if not models.hides_features:
        return reason
    sentence = f"On {models.features_in_words(models.deciding(query))}: {reason}"
    if other_verdict is None:
        return sentence
    drawn = "The slice, which this row lies off," if models.is_slice else "The map's rule, refitted on the two axes,"
    return f"{sentence} {drawn} says “{other_verdict}” instead."


def _lines(models: SceneModels, query: Query, reason: str, other_verdict: str | None) -> list[Text]:
    sentence = Text(_sentence(models, query, reason, other_verdict))
    if query.row is not None and models.scene_data.has(query.row):
        return [row_in_words(models, query.row), sentence]
    return [sentence]


def verdict_lines(placed: PlacedExplanation) -> list[Text]:
    """Who wins and why, without the arithmetic."""
    return _lines(placed.models, placed.query, placed.explanation.reason, placed.other_verdict)


def bare_verdict_words(models: SceneModels, query: Query, verdict: Verdict) -> Words:
    """For a rule that only predicts."""
    lines = _lines(models, query, f"The prediction is “{verdict.label}”.", verdict.on_map)
    return words("explanation", *lines, Text("This rule does not say why.", "small"))


def explanation_words(placed: PlacedExplanation) -> Words:
    lines = verdict_lines(placed)
    shown = placed.leading[:MAX_CLASSES_SHOWN]
    n_terms = max(MAX_TERMS_WRITTEN // len(shown), LEAST_TERMS_WRITTEN)
    for number, why in shown:
        lines.append(Text(f"{why.label}:  {_abridged(why.summary, n_terms)}", "small", mark=number))
    n_others = len(placed.explanation.classes) - len(shown)
    if n_others and not isinstance(shown[0].why.details, VoteDetails):
        others = "The other class does" if n_others == 1 else f"The {n_others} other classes do"
        lines.append(Text(f"{others} no better.", "small"))
    return words("explanation", *lines)


def _values_shown(why: ClassExplanation) -> Floats:
    """A vote counts upwards, and a test gives its p-value."""
    if isinstance(why.details, VoteDetails):
        return why.weights
    if isinstance(why.details, TwoSampleDetails):
        return np.array([why.details.p])
    return np.array([term.value for term in why.terms])


def _term_bars(placed: PlacedExplanation, ranked: RankedClass, row: int) -> Bars:
    """Positive terms stack to the right of 0, and negative ones to the left."""
    number, why = ranked
    values = _values_shown(why)
    if len(values) > MAX_TERMS_DRAWN or isinstance(why.details, TwoSampleDetails):
        values = values.sum(keepdims=True)
        tips = [f"{why.label}: {placed.fitted.rule.format_score(why.score)}"]
        spots = None
    else:
        tips = [f"{term.name}: {format_number(value)}" for term, value in zip(why.terms, values, strict=True)]
        spots = placed.term_places(why)
    ends = np.where(values > 0, np.cumsum(np.maximum(values, 0)), np.cumsum(np.minimum(values, 0)))
    heights = np.full((len(values), 2), (row - BAR_HALF_HEIGHT, row + BAR_HALF_HEIGHT))
    shades = np.where(np.arange(len(values)) % 2, 0.65, 1)
    boxes = np.column_stack([ends - values, ends, heights])
    return Bars(boxes, [number] * len(values), opacity=shades, tips=tips, spots=spots)


def terms_chart(placed: PlacedExplanation, heading: Sequence[Text] = ()) -> Chart:
    """One stacked bar a class. Hovering over a term lights up its point."""
    shown = placed.leading[:MAX_CLASSES_SHOWN]
    bars = [_term_bars(placed, ranked, row) for row, ranked in enumerate(shown)]
    reach = 1.03 * np.concatenate([[0.0], *(own.boxes[:, 1] for own in bars)])
    x = axis_around(reach, is_whole=all(own.why.score % 1 == 0 for own in shown))
    y = list_axis([str(own.why.label) for own in shown], max_length=12)
    return Chart(name="terms", heading=heading, x=x, y=y, layers=bars, n_rows=len(shown))


def explanation_parts(placed: PlacedExplanation) -> list[Part]:
    """The sentence, the arithmetic and the bars."""
    return [explanation_words(placed), terms_chart(placed)]
