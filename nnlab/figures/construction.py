"""One query's explanation, drawn: its construction on the map, and its arithmetic and terms beside it."""
# mypy: disable-error-code="attr-defined"

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.figures import charts
from nnlab.figures.model import Bars, Box, Figure, Labels, Layer, Lines, Markers, Text, segments
from nnlab.figures.spheres import spheres_of
from nnlab.rules.explanation import ClassExplanation, Explanation, format_number
from nnlab.scene.fitting import Fitted, SceneModels
from nnlab.scene.model import Query, RuleSpec
from nnlab.scene.projection import Window

STEPS = {1: "The query", 2: "Its neighbours", 3: "What each class builds", 4: "The scores"}
MAX_CLASSES_SHOWN = 4
MAX_NUMBERED = 20


class Worked(NamedTuple):
    """An explanation with its best few classes, best first, as (the world's number, account)."""

    explanation: Explanation
    fitted: Fitted
    leading: list[tuple[int, ClassExplanation]]
    query: Query
    place: Floats

    @property
    def winner(self) -> int:
        return self.leading[0][0]


def work_out(models: SceneModels, choice: RuleSpec, query: Query) -> Worked:
    return rank_classes(*models.explain(choice, query), query, models.place_of(query))


def rank_classes(explanation: Explanation, fitted: Fitted, query: Query, place: Floats) -> Worked:
    ranked = sorted(
        zip(fitted.classes.tolist(), explanation.classes, strict=True),
        key=lambda pair: (pair[1].label != explanation.winner, pair[1].score),
    )
    has_voters = [pair for pair in ranked[MAX_CLASSES_SHOWN:] if pair[1].ranks is not None and len(pair[1].ranks)]
    return Worked(explanation, fitted, ranked[:MAX_CLASSES_SHOWN] + has_voters, query, place)


def member_places(models: SceneModels, worked: Worked, members: Sequence[int] | Ints) -> Floats:
    """Of rows of the training set. A view is linear, so the place of a mean is the mean of the places."""
    return models.projection.drawn_places(models.scene_data, worked.fitted.rows[np.asarray(members, dtype=int)])


def term_places(models: SceneModels, worked: Worked, account: ClassExplanation) -> Floats:
    if not account.terms or account.terms[0].point is None:
        return np.full((len(account.terms), 2), np.nan)
    sizes = np.array([len(term.rows) for term in account.terms])
    members = member_places(models, worked, [row for term in account.terms for row in term.rows])
    return np.add.reduceat(members, np.cumsum(sizes) - sizes) / sizes[:, None]


def _neighbors(models: SceneModels, worked: Worked, c: int, account: ClassExplanation, spokes: bool) -> list[Layer]:
    places = member_places(models, worked, account.neighbors[:100])
    ranks = np.arange(1, len(places) + 1) if account.ranks is None else account.ranks
    layers: list[Layer] = [Lines(segments(worked.place, places), c, 1.5, opacity=0.9)] if spokes else []
    layers.append(Markers(places, np.full(len(places), c), 5.5))
    numbered = slice(MAX_NUMBERED if len(account.neighbors) <= 100 else 0)
    if not hasattr(account.details, "radius"):
        layers.append(
            Labels(places[numbered], [str(rank) for rank in ranks[numbered]], "ink", "left", (6, -9), bold=True)
        )
    return layers


def _averages(models: SceneModels, worked: Worked, c: int, account: ClassExplanation) -> list[Layer]:
    own, built = member_places(models, worked, account.neighbors), term_places(models, worked, account)
    layers: list[Layer] = []
    if all(len(term.rows) == 2 for term in account.terms) and len(own) > 2:  # Midpoints, on their chords.
        a, b = np.array(list(itertools.combinations(range(min(len(own), MAX_NUMBERED)), 2))).T
        chosen = member_places(models, worked, [row for term in account.terms for row in term.rows])
        layers.append(Lines(segments(own[a], own[b]), c, 0.8, opacity=0.35))
        layers.append(Markers((own[a] + own[b]) / 2, np.full(len(a), c), 1.8, shape="circle"))
        layers.append(Lines(segments(chosen[::2], chosen[1::2]), c, 1.8))
    elif len(built) > 1:  # A chain of running means, each drawn to the point that pulled it.
        layers.append(Lines(segments(built, own[: len(built)]), c, 1.1, "dot"))
        layers.append(Lines(built, c, 2.4))
    else:
        layers.append(Lines(segments(built[0], own), c, 1.2, "dot"))
    layers.append(Lines(segments(worked.place, built), "ink", 0.9, opacity=0.6))
    layers.append(Markers(built, np.full(len(built), c), 3.6, hollow=True, shape="diamond"))
    return layers


def construction(models: SceneModels, worked: Worked, window: Window, step: int = 4) -> list[Layer]:
    under: list[Layer] = []
    over: list[Layer] = []
    rule = worked.explanation.rule
    for c, account in reversed(worked.leading) if step > 1 else ():
        averages = any(len(term.rows) > 1 and term.point is not None for term in account.terms)
        is_few = len(account.neighbors) <= 100
        over += _neighbors(models, worked, c, account, spokes=is_few and step > 2 and not averages) if is_few else []
        if step > 2 and averages:
            under += _averages(models, worked, c, account)
        if step > 2 and hasattr(account.details, "radius"):
            if models.is_slice or not (models.hides_features and models.scene_data.has(worked.query.row)):
                under.append(spheres_of(models, worked.fitted, account.neighbors, window, 1.0))
            ends = member_places(models, worked, [account.neighbors[0], account.details.rival])
            under.append(Lines(ends, c, 1.5, "dash"))
            over.append(
                Labels(np.array([ends.mean(axis=0), (ends[0] + worked.place) / 2]), ["r", "s"], bold=True, size=15)
            )
        if step > 2 and hasattr(account.details, "mean"):
            mean = member_places(models, worked, rule.training_.members[list(rule.classes_).index(account.label)]).mean(
                axis=0
            )[None]
            under += [Lines(segments(worked.place, mean), c, 1.5, "dash"), Markers(mean, np.array([c]), 8, hollow=True)]
    return [*under, *over, query_marker(worked.place, worked.winner if step == 4 else None)]


def query_marker(place: Floats, winner: int | None = None) -> Markers:
    return Markers(
        place[None], np.zeros(1, int), 8, color="ink" if winner is None else winner, shape="star", role="query"
    )


def _abridged(arithmetic: str, most: int = 10) -> str:
    parts = arithmetic.split(" + ")
    return arithmetic if len(parts) <= most else " + ".join([*parts[: most - 2], "…", parts[-1]])


def explanation_lines(models: SceneModels, worked: Worked) -> list[Text]:
    lines = [Text(worked.explanation.reason)]
    if models.scene_data.has(row := worked.query.row):
        where = f", explained in all {models.scene_data.X.shape[1]} features" if models.hides_features else ""
        lines.insert(
            0, Text(f"Row {row}, truly “{models.scene_data.classes[models.scene_data.labels[row]]}”{where}.", "small")
        )
    shown = worked.leading[:MAX_CLASSES_SHOWN]
    lines += [
        Text(f"{_abridged(own.arithmetic, 30 // len(shown))} = {format_number(own.score)}", "small", c)
        for c, own in shown
    ]
    if rest := len(worked.explanation.classes) - len(shown):
        lines.append(Text(f"Classes that score no better: {rest} more.", "small"))
    return lines


def terms_chart(figure: Figure, box: Box, models: SceneModels, worked: Worked) -> None:
    """One stacked bar a class. Hovering a term lights up its point."""
    shown, bars = worked.leading[:MAX_CLASSES_SHOWN], []
    for row, (c, account) in enumerate(shown):
        values = np.array([term.value for term in account.terms])
        ends = np.where(values > 0, np.cumsum(values * (values > 0)), np.cumsum(values * (values < 0)))
        boxes = np.c_[ends - values, ends, np.full_like(ends, row - 0.38), np.full_like(ends, row + 0.38)]
        tips = [f"{term.name}: {format_number(term.value)}" for term in account.terms]
        bars.append(
            Bars(
                boxes,
                [c] * len(tips),
                1 - 0.35 * (np.arange(len(tips)) % 2),
                tips,
                term_places(models, worked, account),
            )
        )
    reach = np.concatenate([[0.0], *(own.boxes[:, 1] for own in bars)])
    x = charts.axis(reach.min() * 1.03, reach.max() * 1.03, box.width - 60)
    charts.chart(figure, box, "", x, charts.listed([str(account.label) for _, account in shown], 12)).layers.extend(
        bars
    )


def explain_in(figure: Figure, box: Box, models: SceneModels, worked: Worked, share: float = 1) -> Box:
    """The sentence, the arithmetic and the bars, in at most that share of the box. Returns what is left of it."""
    bars = 30 + 20 * min(len(worked.leading), MAX_CLASSES_SHOWN)
    rest = charts.write(figure, box, explanation_lines(models, worked), most=max(share - bars / box.height, 0.2))
    own, rest = rest.cut_top(bars, gap=10)
    terms_chart(figure, own, models, worked)
    return rest
