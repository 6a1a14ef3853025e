"""The MAPNN paper on real data: its table of six rules on 21 sets, and its picture of one query."""

import numpy as np
import pandas as pd

from nnlab.data.fisher import best_two, fisher_scores
from nnlab.data.preparation import Preparation
from nnlab.experiments.engine import Progress, part_of
from nnlab.experiments.findings import NOT_RUN, Claim, Curves, Dots, Finding, OneQuery, Ranks
from nnlab.experiments.papers import mapnn_printed as printed
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.verdicts import PERCENT, leads_of_lowest, verdict, verdict_on_all, weakest
from nnlab.experiments.splits import Protocol
from nnlab.experiments.statistics import ALPHA, friedman, ranks_by_set
from nnlab.experiments.sweeps import sweep_k
from nnlab.rules.catalogue import RULES, SIX_RULES, short_name

N_ROWS = len(printed.REAL_ERRORS)
MEAN_TOLERANCE = 0.006
QUERY_K = 7
QUERY_RULES = ("lmpnn", "mapnn")


def by_rule(values: pd.Series | tuple[float, ...], digits: int = 4) -> str:
    """Six figures in the order of ``SIX_RULES``, each after its rule's name."""
    return ", ".join(f"{short_name(rule)} {value:.{digits}f}" for rule, value in zip(SIX_RULES, values, strict=True))


def lowest_error_claim(claim: str, as_printed: str, errors: pd.DataFrame) -> Claim:
    """That MAPNN errs least. ``errors`` has a column for each rule, and a row for each set or draw."""
    leads = leads_of_lowest(PERCENT * errors, "mapnn")
    rival = weakest(leads)
    ours = f"MAPNN {errors['mapnn'].mean():.4f}, {short_name(rival)} {errors[rival].mean():.4f}"
    why = f"Its lead over {short_name(rival)} is {leads[rival]} points."
    return Claim(claim, as_printed, ours, verdict_on_all(leads.values()), why)


def printed_lead(errors: tuple[float, ...]) -> str:
    """MAPNN's printed error, and the lowest of the others'."""
    others = pd.Series(errors, index=SIX_RULES)
    own = others.pop("mapnn")
    return f"MAPNN {own:.4f}, {short_name(others.idxmin())} {others.min():.4f}"


def _paper_table(curves: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The rows of the paper's table that could be run. A set that it lists twice is here twice."""
    rows = []
    for (title, name), printed_errors in printed.REAL_ERRORS.items():
        if name not in curves:
            continue
        for rule, printed_error in zip(SIX_RULES, printed_errors, strict=True):
            errors = curves[name].error[curves[name].rule == rule]
            rows.append((title, rule, errors.mean(), errors.std(), printed_error))
    return pd.DataFrame(rows, columns=["data", "rule", "error", "sd over k", "printed"])


def _table_claims(table: pd.DataFrame) -> list[Claim]:
    # Each claim with what the paper prints for it.
    lowest = ("MAPNN has the lowest mean error", printed_lead(printed.MEAN_ERRORS))
    means = (f"Mean errors on {N_ROWS} sets", by_rule(printed.MEAN_ERRORS))
    best_rank = ("MAPNN has the best Friedman rank", by_rule(printed.FRIEDMAN_RANKS, digits=2))
    differ = ("The rules differ: χ² above 11.07", f"{printed.FRIEDMAN_CHI_SQUARED:.2f}")
    if table.data.nunique() < N_ROWS:
        why = f"It needs all {N_ROWS} sets of the paper's table, and this run has {table.data.nunique()}."
        return [Claim(*claim, "", NOT_RUN, why) for claim in (lowest, means, best_rank, differ)]

    errors = table.pivot(index="data", columns="rule", values="error")[list(SIX_RULES)]
    gap = (errors.mean() - np.array(printed.MEAN_ERRORS)).abs().max()
    ranks = ranks_by_set(table)[list(SIX_RULES)]
    rank_leads = leads_of_lowest(ranks, "mapnn")
    rival = weakest(rank_leads)
    test = friedman(table)
    rank_why = (
        f"Its lead over {short_name(rival)} is {rank_leads[rival]} ranks. Nemenyi's test, which is stricter and "
        f"sets the bars in the diagram, asks for {test.critical_difference:.2f}."
    )
    return [
        lowest_error_claim(*lowest, errors),
        Claim(*means, by_rule(errors.mean()), verdict(gap <= MEAN_TOLERANCE), f"The largest gap is {gap:.4f}."),
        Claim(*best_rank, by_rule(ranks.mean(), digits=2), verdict_on_all(rank_leads.values()), rank_why),
        Claim(*differ, f"{test.chi_squared:.2f}", verdict(test.p < ALPHA)),
    ]


def real_data(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        "10-fold cross-validation, min-max scaling on the training folds, mean error over k = 1 … 20. "
        f"Mean errors agree if all are within {MEAN_TOLERANCE}. ± is the standard error across the sets."
    )
    collection = datasets.load_some((name for _, name in printed.REAL_ERRORS), progress)
    curves = {}
    for number, (name, data) in enumerate(collection.sets.items()):
        own_progress = part_of(progress, number, len(collection.sets))
        curves[name] = sweep_k(data.X, data.y, nominal=data.nominal, progress=own_progress)
    table = _paper_table(curves)
    by_k = pd.concat([curve.assign(data=name) for name, curve in curves.items()], ignore_index=True)

    finding = Finding("Real data", method, _table_claims(table), tables={"errors": table, "errors by k": by_k})
    means = table.groupby("rule", sort=False)[["error", "printed"]].mean().reset_index()
    if collection.missing:
        finding.charts = [Dots(f"Mean error on only {table.data.nunique()} of {N_ROWS} sets", means)]
    else:
        finding.charts = [
            Dots(f"Mean error on {N_ROWS} sets", means.assign(printed=printed.MEAN_ERRORS)),
            Ranks("Friedman ranks", friedman(table)),
        ]
    finding.charts += [Curves(name, curve[["rule", "k", "error", "error_se"]], x="k") for name, curve in curves.items()]
    finding.remarks = [
        "The paper lists Wine and Segment twice, so both count twice here. Its “Arrhythmia” is Ringnorm, and its "
        "Hill has 1,212 rows, printed as 1,210.",
        *collection.remarks,
    ]
    return finding


def _show_query(finding: Finding, training: pd.DataFrame, query: tuple[float, float]) -> None:
    """``training`` holds two features and the class. The charts keep each class's nearest rows, and no others."""
    tables = []
    for rule in QUERY_RULES:
        name = short_name(rule)
        explanation = OneQuery(name, training, query, rule, QUERY_K).explain()
        neighbors = np.sort(np.concatenate([account.neighbors for account in explanation.classes]))
        finding.charts.append(OneQuery(name, training.iloc[neighbors].reset_index(drop=True), query, rule, QUERY_K))
        tables.append(explanation.to_frame().assign(rule=name))
    table = pd.concat(tables, ignore_index=True)
    table["rank"] = table.groupby(["rule", "class"]).cumcount() + 1
    finding.tables["pseudo neighbours"] = table[["rule", "class", "rank", "distance", "score", "wins"]]
    for name, own in table.groupby("rule"):
        finding.charts.append(Curves(name, own[["class", "rank", "distance"]], x="rank", y="distance", by="class"))


def one_query(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = f"Hill's two best Fisher features, min-max scaled, k = {QUERY_K}; the first of ten folds is held out."
    claim = ("There is a query that LMPNN gets wrong and MAPNN right", "one is shown")
    collection = datasets.load(["hill"], progress)
    finding = Finding("One query", method, remarks=collection.remarks)
    if collection.missing:
        why = "Hill is not available. The Pseudo neighbours page finds such queries in any data."
        finding.claims = [Claim(*claim, "", NOT_RUN, why)]
        return finding

    data = collection.sets["hill"]
    labels, _ = data.coded_labels
    train, test = Protocol().split(labels, 0)
    columns = best_two(fisher_scores(data.X[train], data.y[train]))
    X = data.X[:, columns]
    X = Preparation().fit(X[train]).transform(X)
    is_right = {}
    for name in QUERY_RULES:
        rule = RULES[name].build(n_neighbors=QUERY_K).fit(X[train], data.y[train])
        is_right[name] = rule.predict(X[test]) == data.y[test]
    found = test[is_right["mapnn"] & ~is_right["lmpnn"]]
    n_reverse = (is_right["lmpnn"] & ~is_right["mapnn"]).sum()
    why = f"The other way round there are {n_reverse}. One query shows how the rules differ, not which is better."
    finding.claims = [Claim(*claim, f"{len(found)} of {len(test)} held-out rows", verdict(len(found) > 0), why)]
    if len(found):
        row = found[0]
        training = pd.DataFrame(X[train], columns=[data.feature_names[column] for column in columns])
        training[data.label_name] = data.y[train]
        _show_query(finding, training, query=tuple(X[row].tolist()))
        finding.remarks.append(
            f"The query is row {row}, counting from 0, and is truly “{data.y[row]}”. "
            f"The pictures show only the {QUERY_K} nearest training rows of each class."
        )
    return finding
