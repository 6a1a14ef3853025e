"""Every claim of the course. A general one must hold for 45 seeds of 50, and any other must say that it is not."""

import re

import numpy as np
import pytest

from nnlab.lessons import course
from nnlab.lessons.markup import html_of
from nnlab.render.layers import Spheres
from nnlab.render.parts import Chart
from nnlab.rules.catalogue import SIX_RULES
from nnlab.scene import population
from nnlab.scene.choosing import peeking
from nnlab.scene.error_rates import error_rates
from nnlab.scene.fitting import SceneModels, fit, fit_on_sample, predict_all, training_rows
from nnlab.scene.progressive import TIED, regions
from nnlab.scene.spread import spread
from nnlab.views.catalogue import as_drawn, draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.high_dimensions import hubness
from nnlab.views.common.outliers import judge_query, outlier_batch
from nnlab.views.common.references import true_chances
from nnlab.views.teaching.marking import right_range
from nnlab.views.teaching.slides import drawing_of, words_of
from tests.views.drawing import layers

N_SEEDS = 50
N_NEEDED = 45
OF_THIS_SAMPLE = re.compile(r"(?i)\b(here|this sample|these points|this half)\b")
COARSE = RenderOptions(density=0.1, tool="query")
GENERAL = {}
PARTICULAR = {}
# These ask only for what their own picture shows, and Python works the answer out; or they draw no random points.
WORKED_OUT = {
    ("nearest-neighbour", 1),
    ("nearest-neighbour", 2),
    ("nearest-neighbour", 3),
    ("nearest-neighbour", 4),
    ("a-fair-test", 1),
    ("what-near-means", 1),
    ("curse-of-dimensionality", 4),
    ("pnn-to-mapnn", 4),
}


def in_general(lesson, step):
    return lambda holds: GENERAL.setdefault((lesson, step), holds)


def of_this_sample(lesson, step):
    return lambda holds: PARTICULAR.setdefault((lesson, step), holds)


def rates(scene, rule=None):
    spec = scene.rule_spec(rule) if rule else view_named(scene.page).rules(scene)[0]
    return error_rates(SceneModels(as_drawn(scene)).full, spec).result()


def error(scene, rule=None):
    return rates(scene, rule).expected[0]


def judged(scene):
    models = SceneModels(scene)
    spec = scene.rule_spec("ibt")
    return judge_query(models, spec, outlier_batch(models, spec))


def why(scene, rule=None):
    return SceneModels(scene).explain(scene.rule_spec(rule), scene.query)[0]


def picture(scene, rule=None, window=None):
    return regions(scene, scene.rule_spec(rule), window or SceneModels(scene).home, (200, 200), np.inf)[0] % TIED


def same(a, b):
    return (a == b).mean()


def clouds(scene):
    return {name: hubness("normal", scene.show.dims, name, 2) for name in ("mass", "euclidean", "cosine")}


def spread_of(scene):
    return spread.__wrapped__(SceneModels(scene).shown, (scene.rule_spec(),)).result()


def bayes(scene):
    return population.bayes_error(scene.data, (0, 1))


def error_with_5000(scene):
    shown = SceneModels(scene).shown
    fitted = fit_on_sample(shown, shown.sample(0, 5000, n_drawn=5000), [scene.rule_spec()])
    chances = population.fresh_chances(scene.data, 0, (0, 1))
    (predicted,) = predict_all(fitted, population.fresh_points(scene.data, 0).X)
    return (chances.max(axis=1) - chances[np.arange(len(chances)), predicted]).mean() + bayes(scene)


@in_general("choosing-k", 1)
def _(asked, revealed):
    return rates(asked).training == 0 < rates(revealed).training and error(revealed) < error(asked)


@in_general("choosing-k", 2)
def _(asked, revealed):
    return error(revealed) > error(asked)


@in_general("choosing-k", 3)
def _(asked, revealed):
    weights = [term.weight for own in why(revealed.updated({"query": {"x": 0}})).classes for term in own.terms[-1:]]
    return error(revealed) < error(asked) and max(weights) < 0.1


@in_general("choosing-k", 4)
def _(asked, revealed):
    X = population.fresh_points(asked.data, 0).X
    truth = true_chances(SceneModels(asked), X)
    one, many = (fit(SceneModels(own).shown, own.rule_spec()).rule.predict_proba(X) for own in (asked, revealed))
    return np.square(many - truth).mean() < np.square(one - truth).mean() / 4


@in_general("bias-and-variance", 1)
def _(asked, revealed):
    return spread_of(revealed).variance < spread_of(asked).variance


@in_general("bias-and-variance", 2)
def _(asked, revealed):
    before, after = spread_of(asked), spread_of(revealed)
    return after.variance < before.variance and after.bias > before.bias + 0.02


@in_general("bias-and-variance", 3)
def _(asked, revealed):
    return error(revealed) > bayes(revealed) + 0.03


@in_general("a-fair-test", 2)
def _(asked, revealed):
    shown = SceneModels(revealed).shown
    ks = (1, 3, 5, 9, 15, 25, 45)
    many = peeking(shown, tuple(revealed.rule_spec().at(n_neighbors=k) for k in ks), 60).result()
    truth = error_rates(shown, revealed.rule_spec(), "n_neighbors", ks).result().expected
    return many.claims.mean() < truth[many.choices].mean() - 0.01


@in_general("more-and-fewer-points", 1)
def _(asked, revealed):
    least = bayes(revealed)
    return least + 0.03 < error_with_5000(revealed) < 2 * least * (1 - least)


@in_general("more-and-fewer-points", 2)
def _(asked, revealed):
    return round(bayes(revealed), 2) == 0.21 and error_with_5000(revealed) < bayes(revealed) + 0.03


@in_general("more-and-fewer-points", 3)
def _(asked, revealed):
    radii = fit(SceneModels(asked).shown, asked.rule_spec("ann")).rule.radii_
    kept = training_rows(SceneModels(as_drawn(revealed)).shown).rows
    return np.median(radii[kept]) < np.median(np.delete(radii, kept)) / 2


@in_general("more-and-fewer-points", 4)
def _(asked, revealed):
    return error(revealed) < error(asked)


@in_general("what-near-means", 2)
def _(asked, revealed):
    return error(revealed) > error(asked)


@in_general("what-near-means", 3)
def _(asked, revealed):
    return error(revealed) == pytest.approx(error(asked))


@in_general("curse-of-dimensionality", 1)
def _(asked, revealed):
    return error(asked) < 0.05 and error(revealed) > error(asked) + 0.25


@of_this_sample("curse-of-dimensionality", 2)
def _(asked, revealed):
    before, after = ([contrast for contrast, _ in clouds(own).values()] for own in (asked, revealed))
    return min(before) > 49 and max(after) < 1


@of_this_sample("curse-of-dimensionality", 3)
def _(asked, revealed):
    found = clouds(revealed)
    fewest_left_out = min(found, key=lambda name: (found[name].occurrences == 0).sum())
    are_few = max((counts == 0).mean() for _, counts in clouds(asked).values()) < 0.15
    return are_few and fewest_left_out == min(found, key=lambda name: found[name].contrast) == "mass"


@in_general("one-outlier", 1)
def _(asked, revealed):
    return len({why(revealed, rule).winner for rule in [*SIX_RULES, "knn:k=1"]}) == 1


@of_this_sample("one-outlier", 2)
def _(asked, revealed):
    at_one = revealed.updated({"settings.n_neighbors": 1})
    return why(at_one, "knn").winner == "B" and [rule for rule in SIX_RULES if why(revealed, rule).winner == "B"] == [
        "wknn"
    ]


@of_this_sample("one-outlier", 3)
def _(asked, revealed):
    around = (0.3, 2, 0.7, 2.4)
    radii = fit(SceneModels(revealed).full, revealed.rule_spec()).rule.radii_
    is_drawn = any(30 in spheres.rows for spheres in layers(draw(revealed, COARSE), Spheres))
    shrinks = 0 < picture(revealed, window=around).sum() < picture(asked, window=around).sum()
    return is_drawn and shrinks and radii[-1] < np.median(radii) / 2


@of_this_sample("pnn-to-mapnn", 1)
def _(asked, revealed):
    a, b = why(revealed).classes
    return b.distances.max() < a.distances.min() and why(revealed).winner == "B"


@of_this_sample("pnn-to-mapnn", 2)
def _(asked, revealed):
    a, b = why(revealed).classes
    closes_in = (np.diff([term.distance for term in a.terms]) < 0).all()
    return closes_in and why(revealed).winner == "B" and a.terms[0].value - b.terms[0].value > a.score - b.score


@of_this_sample("pnn-to-mapnn", 3)
def _(asked, revealed):
    return why(revealed).winner == "A" and sorted(why(revealed).classes[0].terms[0].rows) in ([0, 2], [0, 3], [1, 3])


@in_general("ann-to-hc", 1)
def _(asked, revealed):
    ann, hc = picture(asked, "ann"), picture(asked, "hc")
    return same(picture(asked, "blend"), ann) == same(picture(revealed, "blend"), hc) == 1 and same(ann, hc) > 0.9


@in_general("ann-to-hc", 2)
def _(asked, revealed):
    return same(picture(revealed, "hc"), picture(revealed, "ann")) == 1


@in_general("ann-to-hc", 3)
def _(asked, revealed):
    hc = picture(asked, "hc")
    stay_put = all(same(picture(asked, rule), picture(revealed, rule)) == 1 for rule in ("ann", "hc"))
    return stay_put and same(picture(revealed, "blend"), hc) > same(picture(asked, "blend"), hc)


@of_this_sample("spirals", 1)
def _(asked, revealed):
    return error(revealed, "knn:k=1") < min(error(revealed, "ann"), error(revealed, "hc"))


@in_general("spirals", 2)
def _(asked, revealed):
    return error(revealed) > error(asked)


@of_this_sample("classification-as-a-test", 1)
def _(asked, revealed):
    return why(asked).classes[0].details.p < 1e-6 and min(own.details.p for own in why(revealed).classes) > 0.05


@of_this_sample("classification-as-a-test", 2)
def _(asked, revealed):
    return judged(asked)[0]


@in_general("classification-as-a-test", 2)
def _(asked, revealed):
    is_outlier, p_values = judged(revealed)
    return not is_outlier and p_values[0] < 1e-6


@in_general("classification-as-a-test", 3)
def _(asked, revealed):
    return same(picture(revealed, "ibt"), picture(revealed, "knn")) == 1


@in_general("units-and-mass", 1)
def _(asked, revealed):
    data = SceneModels(asked).scene_data.dataset
    largest = dict(zip(data.feature_names, data.X.max(axis=0), strict=True))
    return largest["proline"] > 1000 and largest["flavanoids"] < 6 and error(revealed) < error(asked) - 0.1


@in_general("units-and-mass", 2)
def _(asked, revealed):
    return error(revealed) == error(asked)


@in_general("units-and-mass", 3)
def _(asked, revealed):
    return draw(revealed, COARSE).figures["neighbours that stay, Mass"].value == 10


def step_of(lesson, number):
    return course.builtin_lesson(lesson).steps[number - 1]


def test_every_step_has_its_check():
    steps = {(name, n + 1) for name in course.NAMES for n in range(len(course.builtin_lesson(name).steps))}
    assert steps == {*GENERAL, *PARTICULAR, *WORKED_OUT}
    assert sorted(course.NAMES) == sorted(path.stem for path in course.FOLDER.glob("*.toml"))


@pytest.mark.parametrize(("lesson", "number"), GENERAL)
def test_a_general_claim_holds_on_its_own_scene_and_for_nearly_every_seed(lesson, number, monkeypatch):
    monkeypatch.setattr("nnlab.scene.spread.N_MEASURED", 20)  # Fifty seeds of a hundred samples would take minutes.
    step = step_of(lesson, number)
    holds = GENERAL[lesson, number]
    assert holds(step.asked, step.revealed)
    seeded = ([scene.updated({"data.seed": seed}) for scene in (step.asked, step.revealed)] for seed in range(N_SEEDS))
    assert sum(bool(holds(*scenes)) for scenes in seeded) >= N_NEEDED


@pytest.mark.parametrize(("lesson", "number"), PARTICULAR)
def test_any_other_claim_holds_and_says_that_it_is_of_this_sample(lesson, number):
    step = step_of(lesson, number)
    assert PARTICULAR[lesson, number](step.asked, step.revealed)
    assert OF_THIS_SAMPLE.search(f"{step.text} {step.question}")


@pytest.mark.parametrize("name", course.NAMES)
def test_every_slide_has_words_and_a_picture_and_no_question_shows_its_answer(name):
    lesson = course.builtin_lesson(name)
    for slide in lesson.slides[:-1]:
        words = words_of(lesson, slide)
        shown = drawing_of(lesson, slide)(lesson.scene_of(slide), COARSE)
        assert words.get("text") or words["answer"]
        assert not shown.obstacle
        if lesson.is_asking(slide):
            step = lesson.step_of(slide)
            assert not any(isinstance(part, Chart) and part.is_along_slider for part in shown.parts())
            assert (shown.slider, shown.tools) == (None, "")
            assert html_of(step.answer) not in str(words)
            if isinstance(step.number, str) and "%" in right_range(step).text:
                assert right_range(step).text not in shown.text


def test_an_answer_does_not_give_the_next_one_away():
    lesson = course.builtin_lesson("choosing-k")
    first, second = (drawing_of(lesson, slide)(lesson.scene_of(slide), COARSE) for slide in (1, 3))
    assert (first.slider.stops[-1], second.slider.stops[-1]) == (15, 300)
    assert ["errors" in [part.name for part in own.parts()] for own in (first, second)] == [False, True]
