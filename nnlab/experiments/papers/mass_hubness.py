"""The Mass paper on random points: concentration and hubness."""

from itertools import product

import pandas as pd

from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Claim, Curves, Finding
from nnlab.experiments.measures import MEASURES, k_occurrences, random_cloud, relative_contrast
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.verdicts import Lead, leads_of_lowest, verdict, verdict_on_all, weakest

COMPARED = ("ℓ2", "cosine", "m2")
NEVER = "O₅ = 0"
LARGEST = "largest O₅"
# For normal points in 200 dimensions.
PRINTED = {NEVER: {"ℓ2": 361, "cosine": 348, "m2": 161}, LARGEST: {"ℓ2": 146, "cosine": 152, "m2": 69}}
DIRECTIONS = {NEVER: "m2 leaves the fewest points with O₅ = 0", LARGEST: "m2's largest hub is the smallest"}
SEEDS = 10
MAX_CHARTED = 20  # The O₅ at which the charts end.


def _hubness_claims(table: pd.DataFrame, column: str) -> list[Claim]:
    """That m2 has the lowest count, and then each printed count."""
    own = table[(table.points == "normal") & (table.dimension == 200)]
    counts = own.pivot(index="seed", columns="measure", values=column)
    leads = leads_of_lowest(counts, "m2")
    rival = weakest(leads)
    claims = [
        Claim(
            f"Normal, 200-D: {DIRECTIONS[column]}",
            ", ".join(f"{name} {PRINTED[column][name]}" for name in COMPARED),
            ", ".join(f"{name} {counts[name].mean():.0f}" for name in COMPARED),
            verdict_on_all(leads.values()),
            f"Its lead over {rival} is {leads[rival]}.",
        )
    ]
    for name, printed in PRINTED[column].items():
        mean = counts[name].mean()
        deviation = counts[name].std()
        outcome = verdict(abs(printed - mean) <= 2 * deviation)
        why = f"One seed's standard deviation is {deviation:.0f}."
        claims.append(Claim(f"Normal, 200-D, {name}: {column}", str(printed), f"{mean:.0f}", outcome, why))
    return claims


def _contrast_claim(table: pd.DataFrame) -> Claim:
    leads: list[Lead] = []
    n_in_order = 0
    settings = table.groupby(["points", "dimension"])
    for _, own in settings:
        contrast = own.pivot(index="seed", columns="measure", values="contrast")
        leads += leads_of_lowest(contrast, "m2").values()
        leads += leads_of_lowest(-contrast, "cosine").values()
        if contrast.mean().idxmin() == "m2" and contrast.mean().idxmax() == "cosine":
            n_in_order += 1
    return Claim(
        "m2 has the lowest contrast, and cosine the highest",
        "yes",
        f"in {n_in_order} of {len(settings)} settings",
        verdict_on_all(leads),
        "The lower the contrast, the more the distances concentrate.",
    )


def concentration(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"1,000 uniform or normal points in 10 and 200 dimensions, scaled to the unit range; mean of {SEEDS} seeds. "
        "O₅ counts how often a point is among another's five nearest. A printed count is taken as one draw, and "
        "agrees if within two standard deviations of our mean. ± is the standard error across the seeds."
    )
    clouds = list(product(("uniform", "normal"), (10, 200), range(SEEDS)))
    rows = []
    shares = []
    for number, (points, dimension, seed) in enumerate(clouds):
        X = random_cloud(points, dimension, seed=seed)
        for name in COMPARED:
            counts = k_occurrences(X, k=5, **MEASURES[name])
            contrast = relative_contrast(X, **MEASURES[name]).mean()
            rows.append((points, dimension, seed, name, contrast, (counts == 0).sum(), counts.max()))
            shares += [(points, dimension, name, count, (counts == count).mean()) for count in range(MAX_CHARTED + 1)]
        if progress:
            progress(number + 1, len(clouds))
    table = pd.DataFrame(rows, columns=["points", "dimension", "seed", "measure", "contrast", NEVER, LARGEST])

    claims = [*_hubness_claims(table, NEVER), *_hubness_claims(table, LARGEST), _contrast_claim(table)]
    finding = Finding("Concentration and hubness", method, claims, tables={"hubness": table})
    histograms = pd.DataFrame(shares, columns=["points", "dimension", "measure", "O₅", "share"])
    for (points, dimension), own in histograms.groupby(["points", "dimension"], sort=False):
        means = own.groupby(["measure", "O₅"], sort=False).share.mean().reset_index()
        finding.charts.append(Curves(f"{points}, {dimension}-D", means, x="O₅", y="share", by="measure"))
    return finding
