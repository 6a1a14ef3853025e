"""How a claim earns its verdict."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nnlab.experiments.findings import AGREES, DIFFERS, NOT_RUN, TOO_CLOSE, Claim
from nnlab.experiments.papers.paper_datasets import Collection
from nnlab.experiments.statistics import DECIMALS, mean_gap, standard_error

PERCENT = 100


class Lead(NamedTuple):
    """How far the side that the paper favours is ahead. It is behind if ``mean`` is negative."""

    mean: float
    standard_error: float

    @classmethod
    def of(cls, gaps: ArrayLike) -> Lead:
        """From paired differences: one for each data set, split or draw."""
        values = np.asarray(gaps, dtype=float)
        return cls(mean_gap(values), float(standard_error(values)))

    def beyond(self, margin: float) -> Lead:
        """The lead that is left once ``margin`` is taken off, for a claim about its size."""
        return Lead(self.mean - margin, self.standard_error)

    @property
    def verdict(self) -> str:
        # A lead on one set alone equals its standard error exactly, so rounding must not decide.
        is_clear = round(abs(self.mean) - self.standard_error, DECIMALS) > 0
        if not is_clear:
            return TOO_CLOSE
        return AGREES if self.mean > 0 else DIFFERS

    def __str__(self) -> str:
        return f"{self.mean:+.2f} ± {self.standard_error:.2f}".replace("-", "−")


def verdict(holds: bool) -> str:
    """For a claim that rests on no lead, such as that a figure is matched."""
    return AGREES if holds else DIFFERS


def verdict_on_all(leads: Iterable[Lead]) -> str:
    """For a claim that needs every one of these leads: one clear loss refutes it, and one close call leaves it open."""
    verdicts = {lead.verdict for lead in leads}
    if DIFFERS in verdicts:
        return DIFFERS
    return TOO_CLOSE if TOO_CLOSE in verdicts else AGREES


def leads_of_lowest(values: pd.DataFrame, favourite: str) -> dict[str, Lead]:
    """How far the column ``favourite`` lies below each of the others."""
    return {rival: Lead.of(values[rival] - values[favourite]) for rival in values.columns.drop(favourite)}


def weakest(leads: dict[str, Lead]) -> str:
    """The rival that settles ``verdict_on_all``; of several, the one with the smallest lead against it."""
    outcome = verdict_on_all(leads.values())
    settling = [rival for rival, lead in leads.items() if lead.verdict == outcome]
    return min(settling, key=lambda rival: leads[rival].mean)


def only_if_whole(collection: Collection, claims: list[Claim]) -> list[Claim]:
    """Claims about a collection of sets are not run unless all of it is there. A part can say the reverse."""
    if not collection.missing:
        return claims
    n_sets = len(collection.sets) + len(collection.missing)
    why = f"It needs all {n_sets} sets, and this run has {len(collection.sets)}."
    return [Claim(claim.claim, claim.printed, "", NOT_RUN, why) for claim in claims]


def extent(collection: Collection) -> str:
    """For a chart's title: ``38 sets``, or ``only 4 of 38 sets``."""
    n_found = len(collection.sets)
    if collection.missing:
        return f"only {n_found} of {n_found + len(collection.missing)} sets"
    return f"{n_found} sets"
