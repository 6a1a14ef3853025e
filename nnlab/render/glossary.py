"""One line on every term and symbol. The stage offers it wherever the term stands, and the app lists them all."""

import re
from typing import NamedTuple

from nnlab.rules.catalogue import RULES


class Term(NamedTuple):
    """``pattern`` finds it in a text, and must mean the same in Python and in JavaScript. By default, its name."""

    meaning: str
    pattern: str = ""


_RULE_TERMS = {
    "knn": "k nearest neighbours: the k nearest training points vote.",
    "wknn": "Weighted KNN: near voters count for more than far ones.",
    "lmknn": "Local-mean KNN: the class whose k nearest points have the nearest mean wins.",
    "pnn": "Pseudo nearest neighbour: each class adds up the distances to its own k nearest points.",
    "lmpnn": "Local-mean PNN: PNN's sum, taken to the running means of the neighbours.",
    "mapnn": "Multi-average PNN: PNN's sum, taken to the nearest midpoints between neighbours.",
    "hlm": "Harmonic local means: the harmonic mean of the distances to the running means.",
    "ann": "Adaptive nearest neighbour, ANN in the papers: distance divided by radius. It is no neural network.",
    "hc": "Hypersphere classifier: distance minus radius.",
    "blend": "A mixture of Adaptive NN and HC, in the proportion that λ sets.",
    "ibt": "Instance-based classification by testing: the class that is most surely nearer wins.",
    "tbc": "Testing-based classification: the query joins the class that it sets furthest apart from the rest.",
    "idc": "Interpoint distance classification: the query joins the class whose mean distances it changes least.",
}

TERMS = {
    # The picture.
    "query": Term("The place whose class is asked for, drawn as a ★."),
    "feature": Term("One measurement of each point: a column of the table, and an axis of the map.", r"\bfeatures?\b"),
    "training point": Term("A point with a known class, from which the rule decides.", r"[Tt]raining (?:point|row)s?"),
    "held out": Term("Kept from the rule, and used only to check it.", r"[Hh]eld[ -]out"),
    "tie": Term("Two classes score the same. The one with the nearest point then wins.", r"\btie\b"),
    "margin": Term("How far the winner's score is ahead of the runner-up's."),
    "cell": Term("The ground that one training point wins: its Voronoi cell.", r"\bcells?\b"),
    "ball": Term("All the places within one distance of a point.", r"\bball\b"),
    "condensing": Term("Hart's way to keep few points, on which 1-NN still gets all right.", r"[Cc]ondensing"),
    "editing": Term("Wilson's way to drop the points that their own neighbours outvote.", r"[Ee]diting"),
    "metric": Term("The way in which the distance between two points is measured."),
    # Errors.
    "training error": Term("The share of its own training points that the rule gets wrong. It flatters the rule."),
    "true error": Term("The share of new points that the rule gets wrong, from 20,000 fresh ones.", r"[Tt]rue error"),
    "cross-validated error": Term(
        "An estimate of the error on new points: each part of the training rows is left out in turn, and predicted.",
        r"[Cc]ross-validated error",
    ),
    "Bayes error": Term("The least error that any rule can have, since the classes overlap."),
    "Bayes boundary": Term("The best boundary there is, known here because the data's true densities are."),
    "Cover–Hart bound": Term("With endless data, 1-NN's error is at most this: a little under twice the Bayes error."),
    "variance": Term(
        "How often a prediction changes with the luck of the training set.", r"(?<!of the )\b[Vv]ariance\b"
    ),
    "bias": Term("The error that remains when the luck of the training set is averaged away.", r"\b[Bb]ias\b"),
    "mean error": Term("The error on new points, averaged over several training sets."),
    "resample": Term("A random part of the training rows, which stands in for a new training set.", r"resamples?"),
    "fold": Term("One of the equal parts of the training rows, each of which is left out in turn.", r"\b[Ff]olds?\b"),
    "test rows": Term("Held-out rows that are used once, after every choice has been made."),
    "true chance": Term(
        "The probability of a class at a place, known from the generator. It is also called the posterior."
    ),
    "95% interval": Term("The range in which the error probably lies, given how few points measured it."),
    "standard error": Term("How much a mean would typically change if the experiment were run again."),
    "log scale": Term("Equal steps multiply: from 1 to 10 is as far as from 10 to 100."),
    # Rules.
    "1-NN": Term("The nearest training point decides alone: KNN with k = 1."),
    **{RULES[name].short: Term(meaning) for name, meaning in _RULE_TERMS.items()},
    "Nearest centroid": Term("The class whose mean is nearest wins."),
    "Logistic regression": Term("A linear model: its boundaries are straight, whatever the data."),
    "Decision tree": Term("Asks about one feature at a time, so its boundaries run along the axes."),
    "SVM": Term("Support vector machine: a smooth boundary, as far as it can be from the points on both sides."),
    "k": Term("The number of neighbours that the rule looks at.", r"\bk\b"),
    "pseudo neighbour": Term("A made-up point, such as a mean of real neighbours.", r"pseudo neighbours?"),
    "local mean": Term("The mean of a class's k nearest points."),
    "running means": Term("The means of the nearest 1, 2, … k points of a class."),
    "midpoints": Term("The points halfway between two neighbours of one class."),
    # Spheres.
    "radius": Term("A point's distance to the nearest point of another class, written r."),
    "sphere": Term("All that is nearer to a training point than its radius.", r"\b[Ss]pheres?\b"),
    "corrected distance": Term(
        "A distance s, made smaller for a point with a large radius r.", r"[Cc]orrected distances?"
    ),
    "λ": Term("Lambda: 0 gives Adaptive NN, 1 gives HC, and between them the two are mixed.", "λ"),
    "damping": Term("δ, added to the radius before dividing, so that tiny spheres do not vanish.", "damping|δ"),
    "g": Term("How many halves of the radius HC takes off the distance.", r"\bg\b"),
    "log distances": Term("HC on the logarithms of s and r. At g = 2 it decides as Adaptive NN does."),
    "swept band": Term("The ground that changes class between Adaptive NN and HC.", r"[Ss]wept band"),
    # Tests.
    "p-value": Term("The chance of distances this much smaller, if the class were really no nearer.", r"p-values?"),
    "α": Term("Alpha: the share of accepted points that may be accepted by mistake.", "α"),
    "outlier": Term("Here, a point that no class accepts.", r"\boutliers?\b"),
    "Benjamini-Hochberg": Term("A way to judge many p-values at once: the i-th smallest of n is held against α·i/n."),
    "ranksum": Term("A test that asks whether the class's distances tend to come first when all are sorted."),
    "precedence": Term("A test that asks how surprising the class's count among the k nearest is."),
    "ks": Term("The Kolmogorov-Smirnov test: by how much the class's curve ever lies above the rest's."),
    "statistic": Term("z, t or D: one number for how far apart two samples are.", r"\b[ztD](?= = )"),
    "samples": Term(
        "The distances that are tested: all, those of the k nearest (direct), or the nearest of each side (separate).",
        r"\b(?:direct|separate)\b",
    ),
    # Dissimilarities and many features.
    "Euclidean": Term("The straight-line distance.", r"[Ee]uclidean"),
    "Manhattan": Term("The sum of the differences in each feature.", r"[Mm]anhattan"),
    "Chebyshev": Term("The largest difference in any one feature.", r"[Cc]hebyshev"),
    "Minkowski": Term("The differences to the power p, added up. p = 1 is Manhattan, 2 Euclidean.", r"[Mm]inkowski"),
    "Mahalanobis": Term(
        "The straight-line distance, once the data's spread has been made the same in every direction.",
        r"[Mm]ahalanobis",
    ),
    "cosine": Term("The angle between two points, seen from the origin.", r"[Cc]osine"),
    "mass": Term("A dissimilarity that counts the training values between two points.", r"\b[Mm]ass\b"),
    "contour": Term("A line of equal distance from the query.", r"[Cc]ontours?"),
    "Fisher score": Term("How well one feature separates the classes: spread between them over spread within."),
    "principal component": Term("A direction in which the data varies most.", r"(?:principal )?components?"),
    "refitted": Term("Fitted again on the features in view alone, so it is not the rule that uses them all."),
    "slice": Term("The rule on all features, with the hidden ones held at fixed values.", r"\b[Ss]lice\b"),
    "relative contrast": Term("How much further the farthest point is than the nearest.", r"[Rr]elative contrast"),
    "hub": Term("A point that is among the nearest of very many others.", r"\bhubs?\b"),
    "P@10": Term("Precision at ten: the share of the ten nearest that have the query's class."),
    "mean rank": Term("A rule's place among the rules, averaged over the data sets.", r"[Mm]ean rank"),
    "critical difference": Term("The least gap in mean rank that is more than chance, by Nemenyi's test."),
    "Friedman's test": Term("Asks whether the rules' ranks differ across data sets by more than chance.", "Friedman"),
}

# As they stand in the formulas' LaTeX: the symbol as shown, what finds it, and its meaning.
_SYMBOLS = [
    ("c", r"\bc\b", "the class"),
    ("q", r"\bq\b", "the query"),
    ("k", r"(?<![a-z])k\b", "the number of neighbours"),
    (r"\#", r"\\#", "how many there are"),
    ("x_j", r"x_[ija]", "the j-th nearest training point"),
    ("z_j", "z_j", "the j-th pseudo neighbour"),
    ("d", r"d(\\Big)?\(", "the distance"),
    ("d_j", "d_j", "the distance to the j-th nearest point"),
    ("s_i", "s_i", "the distance from the query to point i"),
    ("r_i", "r_i", "that point's radius"),
    ("g", r"\bg\b", "how many halves of the radius are taken off"),
    (r"\lambda", r"\\lambda", "the share of HC in the mixture"),
    (r"\delta", r"\\delta", "the damping"),
    ("p", r"^p\b", "the test's p-value"),
    ("T^2", r"T\^2", "Hotelling's measure of how far apart two groups are"),
    (r"\Delta \mathrm{BF}", "BF", "the change in twice the mean distance between two groups, less that within each"),
    (r"q \to c", r"\\to", "with the query put into that group"),
    ("m_p", "m_p", "the mass dissimilarity, as a mean with the power p"),
    ("M", r"1M\b", "the number of features"),
    ("|R_f|", "R_f", "the number of training values between x and y in feature f"),
    ("N", r"\bN\b", "the number of training points"),
]


def symbols_in(formula: str) -> dict[str, str]:
    """The meaning of each symbol in this LaTeX."""
    return {symbol: meaning for symbol, pattern, meaning in _SYMBOLS if re.search(pattern, formula)}


def pattern_of(name: str) -> str:
    return TERMS[name].pattern or rf"\b{name}\b"


FOR_BROWSER = [{"pattern": pattern_of(name), "meaning": f"{name}: {term.meaning}"} for name, term in TERMS.items()]
