"""The slow, obvious version of every definition, in plain NumPy and SciPy."""

import itertools

import numpy as np
from scipy import special, stats


def dissimilarities(q, points, training, metric="euclidean", p=2, nominal=()):
    points = np.asarray(points, dtype=float)
    if metric == "cosine":
        lengths = np.linalg.norm(points, axis=1) * np.linalg.norm(q)
        return 1 - np.divide(points @ q, lengths, out=np.zeros(len(points)), where=lengths > 0)
    if metric == "mass":
        counts = []
        for f, column in enumerate(training.T):
            if column.min() == column.max():
                continue
            values = points[:, f, None]
            if f in nominal:
                counts.append(((column == q[f]) | (column == values)).sum(axis=1))
            else:
                counts.append(((np.minimum(q[f], values) <= column) & (column <= np.maximum(q[f], values))).sum(axis=1))
        counts = np.array(counts, dtype=float)
        mean = counts.prod(axis=0) ** (1 / len(counts)) if p == 0 else (counts**p).mean(axis=0) ** (1 / p)
        return mean / len(training)
    if metric == "mahalanobis":
        inverse = np.linalg.pinv(np.atleast_2d(np.cov(training.T)), rcond=1e-12)
        return np.sqrt(np.maximum((((points - q) @ inverse) * (points - q)).sum(axis=1), 0))
    if metric == "chebyshev":
        return np.abs(points - q).max(axis=1)
    p = {"euclidean": 2, "manhattan": 1, "minkowski": p}[metric]
    return (np.abs(points - q) ** p).sum(axis=1) ** (1 / p)


def radii(X, y, **metric):
    return np.array([dissimilarities(x, X, X, **metric)[y != label].min() for x, label in zip(X, y, strict=True)])


def harmonic(n):
    return sum(1 / j for j in range(1, n + 1))


def vote_scores(name, q, X, y, k, **metric):
    d = dissimilarities(q, X, X, **metric)
    nearest = np.argsort(d, kind="stable")[:k]
    d = d[nearest]
    weights = (d[-1] - d) / (d[-1] - d[0]) if name == "wknn" and d[-1] > d[0] else np.ones(k)
    return [-weights[y[nearest] == c].sum() for c in np.unique(y)]


def pseudo_scores(name, q, X, y, k, **metric):
    scores = []
    for c in np.unique(y):
        own = X[y == c]
        x = own[np.argsort(dissimilarities(q, own, X, **metric), kind="stable")[:k]]
        means = [x[0] + (x[: j + 1] - x[0]).mean(axis=0) for j in range(len(x))]
        midpoints = [(a + b) / 2 for a, b in itertools.combinations(x, 2)] or x
        z = {"pnn": x, "lmknn": means[-1:], "mapnn": midpoints}.get(name, means)
        d = dissimilarities(q, z, X, **metric)
        d = np.sort(d)[:k] if name == "mapnn" else d
        if name == "hlm":
            scores.append(stats.hmean(np.maximum(d, 0)))
            continue
        full = {"lmknn": 1, "mapnn": max(min(k, k * (k - 1) // 2), 1)}.get(name, k)
        scores.append((d / np.arange(1, len(d) + 1)).sum() * harmonic(full) / harmonic(len(d)))
    return scores


def corrected_distances(name, s, r, g=2, lam=0.2, damping="sqrt"):
    floor = 1e-12 * r.max() or 1
    delta = {"none": 0, "linear": lam, "square": lam**2, "sqrt": lam**0.5}[damping]
    return {
        "ann": s / np.maximum(r, floor),
        "hc": s - g * r / 2,
        "blend": (1 - lam) * s / np.maximum(r + delta, floor) + lam * (s - r),
    }[name]


def sphere_scores(name, q, X, y, r, g=2, lam=0.2, damping="sqrt", **metric):
    corrected = corrected_distances(name, dissimilarities(q, X, X, **metric), r, g, lam, damping)
    return [corrected[y == c].min() for c in np.unique(y)]


def log_p_value(test, a, b):
    if len(a) == 0:
        return 0.0
    if len(b) == 0 or len(np.unique(np.r_[a, b])) == 1 or (test == "t" and len(a) + len(b) == 2):
        return np.log(0.5)
    if test == "ranksum":
        result = stats.mannwhitneyu(a, b, alternative="less", method="asymptotic", use_continuity=False)
        return np.log(result.pvalue)
    if test == "ks":
        excess = stats.ks_2samp(a, b, alternative="greater", method="asymp").statistic
        return -2 * len(a) * len(b) * excess**2 / (len(a) + len(b))
    if np.ptp(a) == 0 and np.ptp(b) == 0:
        return -1e9 if a[0] < b[0] else 0.0
    spreads = [sample.std(ddof=1) if len(sample) > 1 else 0.0 for sample in (a, b)]
    result = stats.ttest_ind_from_stats(a.mean(), spreads[0], len(a), b.mean(), spreads[1], len(b), alternative="less")
    return np.log(result.pvalue)


def two_samples(order, y, c, k, neighbors):
    """The rows of class c and of the rest that are tested, from all rows in order of distance."""
    if neighbors == "direct":
        order = order[:k]
    own, rest = order[y[order] == c], order[y[order] != c]
    if neighbors == "separate":
        m, n = len(own), len(rest)
        return own[: int(k * m / min(m, n) + 0.5)], rest[: int(k * n / min(m, n) + 0.5)]
    return own, rest


def ibt_scores(q, X, y, k, test="ranksum", neighbors="direct", **metric):
    d = dissimilarities(q, X, X, **metric)
    order = np.argsort(d, kind="stable")
    scores = []
    for c in np.unique(y):
        if test == "precedence":
            count = (y[order[:k]] == c).sum()
            scores.append(np.log(stats.hypergeom.sf(count - 1, len(y), (y == c).sum(), k)))
        else:
            own, rest = two_samples(order, y, c, k, neighbors)
            scores.append(log_p_value(test, d[own], d[rest]))
    return scores


def hotelling(A, B):
    pooled = sum((G - G.mean(axis=0)).T @ (G - G.mean(axis=0)) for G in (A, B)) / (len(A) + len(B) - 2)
    gap = A.mean(axis=0) - B.mean(axis=0)
    return len(A) * len(B) / (len(A) + len(B)) * gap @ np.linalg.pinv(pooled, rcond=1e-12) @ gap


def bf(A, B, X, **metric):
    def within(G):
        pairs = [d for i in range(1, len(G)) for d in dissimilarities(G[i], G[:i], X, **metric)]
        return np.mean(pairs) if pairs else 0

    return 2 * np.mean([dissimilarities(a, B, X, **metric) for a in A]) - within(A) - within(B)


def placements(name, q, A, B, X, **metric):
    """The two statistics whose difference is the score of class A against the rest B."""
    in_class, in_rest = (np.vstack([A, q]), B), (A, np.vstack([B, q]))
    if name == "tbc":
        return hotelling(*in_rest), hotelling(*in_class)
    before = bf(A, B, X, **metric)
    return abs(bf(*in_class, X, **metric) - before), abs(bf(*in_rest, X, **metric) - before)


def placement_scores(name, q, X, y, **metric):
    both = [placements(name, q, X[y == c], X[y != c], X, **metric) for c in np.unique(y)]
    return [first - second for first, second in both]


def scores(name, Q, X, y, n_neighbors=None, **settings):
    if name in ("ann", "hc", "blend"):
        r = radii(X, y, **{key: settings[key] for key in ("metric", "p") if key in settings})
        return np.array([sphere_scores(name, q, X, y, r, **settings) for q in Q])
    if name in ("tbc", "idc"):
        return np.array([placement_scores(name, q, X, y, **settings) for q in Q])
    if name == "ibt":
        return np.array([ibt_scores(q, X, y, n_neighbors or 3, **settings) for q in Q])
    family = vote_scores if name in ("knn", "wknn") else pseudo_scores
    return np.array([family(name, q, X, y, n_neighbors or 5, **settings) for q in Q])


def predict(table, Q, X, y, **metric):
    classes, winners = np.unique(y), []
    for q, row in zip(Q, table, strict=True):
        tied = classes[row - row.min() <= 1e-12 * abs(row.min())]
        labels = y[np.argsort(dissimilarities(q, X, X, **metric), kind="stable")]
        winners.append(labels[np.isin(labels, tied)][0])
    return np.array(winners)


def fisher(X, y):
    groups = [X[y == c] for c in np.unique(y)]
    between = sum(
        len(a) * len(b) / len(X) ** 2 * (a.mean(axis=0) - b.mean(axis=0)) ** 2
        for a, b in itertools.combinations(groups, 2)
    )
    return between / sum(len(group) / len(X) * group.var(axis=0) for group in groups)


def condensed(X, y, order, **metric):
    kept = [order[0]]
    while True:
        n_before = len(kept)
        for row in order:
            rows = sorted(kept)
            if row not in kept and y[rows][dissimilarities(X[row], X[rows], X, **metric).argmin()] != y[row]:
                kept.append(row)
        if len(kept) == n_before:
            return sorted(kept)


def edited(X, y, k, **metric):
    kept = []
    for row in range(len(X)):
        by_distance = np.argsort(dissimilarities(X[row], X, X, **metric), kind="stable")
        voters = y[by_distance[by_distance != row][:k]]
        votes = [(voters == label).sum() for label in voters]
        if voters[np.argmax(votes)] == y[row]:
            kept.append(row)
    return kept


def log_mixture(X, centres, noise):
    logs = stats.norm.logpdf(X[:, None], centres, noise).sum(axis=2)
    return special.logsumexp(logs, axis=1) - np.log(len(centres))
