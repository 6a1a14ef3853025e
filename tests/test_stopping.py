"""Work that is watched ends between its pieces, and leaves nothing half done for the next caller."""

import time

import numba
import numpy as np
import pytest

import nnlab
from nnlab import stopping
from nnlab.kernels import threads
from nnlab.scene.progressive import GrowingImage, Pace
from nnlab.scene.tasks import Task
from nnlab.stopping import Stopped, TooLong, Watch, checkpoint, counted

RANDOM = np.random.RandomState(0)
X = RANDOM.standard_normal((3000, 4))
Y = RANDOM.randint(3, size=len(X))


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(stopping, "GRACE_SECONDS", -1)


def stop_after(n_checks):
    checks = iter(range(n_checks))
    return Watch(lambda: next(checks, None) is not None)


def test_work_within_the_grace_is_not_asked_to_stop(monkeypatch):
    monkeypatch.setattr(stopping, "GRACE_SECONDS", 1000)
    assert stop_after(0).run(threads.on_all_cores, abs, [-1, -2]) == [1, 2]


def test_jobs_end_at_the_first_check_that_fails_and_tell_how_far_they_got(no_grace):
    done = []
    watch = stop_after(26)
    with pytest.raises(Stopped), threads.one_core():
        watch.run(threads.on_all_cores, done.append, range(100))
    assert (done, watch.share_done) == (list(range(26)), 0.25)
    assert threads.on_all_cores(abs, [-1, -2]) == [1, 2]  # The watch has ended.


@pytest.mark.parametrize(
    "make", [lambda: nnlab.BlendClassifier(p=3), nnlab.IDCClassifier, nnlab.MAPNNClassifier, nnlab.KNNClassifier]
)
def test_a_rule_can_be_stopped_midway_and_a_watch_changes_no_result(no_grace, monkeypatch, make):
    expected = make().fit(X, Y).predict(X + 0.1)
    monkeypatch.setattr(threads, "MAX_WATCHED_WORK", 5_000_000)
    monkeypatch.setattr(threads, "WORK_BETWEEN_CHECKPOINTS", 100_000)
    rule = make()

    def fit_and_predict():
        return rule.fit(X, Y).predict(X + 0.1)

    with pytest.raises(Stopped):
        stop_after(5).run(fit_and_predict)
    assert (Watch(lambda: True).run(fit_and_predict) == expected).all()


def test_an_experiment_is_stopped_on_its_own_threads_too(no_grace):
    with pytest.raises(Stopped):
        stop_after(3).run(lambda: nnlab.compare(X, Y, ["knn"], n_jobs=2))


def test_a_stopped_task_starts_again_for_the_next_caller(no_grace):
    def steps():
        total = 0
        for number in range(5):
            yield
            checkpoint()
            total += number
        return total

    task = Task(steps)
    with pytest.raises(Stopped):
        stop_after(4).run(task.result)
    assert not task.is_done
    assert task.result() == 10


def test_a_map_that_was_stopped_before_its_sketch_is_not_handed_out_blank(no_grace):
    def compute(x, y):
        checkpoint()
        return np.ones((len(y), len(x)), np.uint8)

    slow = Pace()
    slow.seconds = 1.0
    image = GrowingImage(compute, np.arange(64.0), np.arange(64.0), slow)
    with pytest.raises(Stopped):
        stop_after(0).run(image.advance, 1e-9)
    assert image.advance(1e-9)[0].all()


def test_an_export_of_quick_pictures_can_be_stopped(no_grace, tmp_path):
    with pytest.raises(Stopped):
        stop_after(0).run(nnlab.save_figure, nnlab.Scene(page="curse"), tmp_path / "sweep.gif")
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def clock(monkeypatch, no_grace):
    """The processor's, which moves only when the test says so."""
    now = [0.0]
    monkeypatch.setattr(stopping.time, "thread_time", lambda: now[0])

    def work_for(seconds):
        now[0] += seconds

    return work_for


def test_a_step_is_refused_as_soon_as_its_pace_is_known(clock):
    watch = Watch(lambda: True, max_seconds=600)
    with pytest.raises(TooLong) as refusal, threads.one_core():
        watch.run(threads.on_all_cores, clock, [1] * 1000)
    assert (refusal.value.seconds, watch.seconds) == (1000, stopping.EVIDENCE_SECONDS)


def test_a_step_is_not_blamed_for_the_steps_before_it(clock):
    def two_steps():
        threads.on_all_cores(clock, [10] * 20)
        threads.on_all_cores(clock, [0.125] * 1000)

    watch = Watch(lambda: True, max_seconds=600)
    with threads.one_core():
        watch.run(two_steps)
    assert watch.seconds == 325


def test_work_that_tells_no_progress_is_refused_at_the_limit(clock):
    def endless():
        while True:
            clock(100)
            checkpoint()

    with pytest.raises(TooLong) as refusal:
        Watch(lambda: True, max_seconds=600).run(endless)
    assert refusal.value.seconds == 700


def test_nested_loops_tell_their_progress_through_the_whole():
    watch = Watch(lambda: True)
    shares = watch.run(lambda: [watch.stretch[0] for inner in counted(["ab", "", "c", "de"]) for _ in counted(inner)])
    assert shares == [0, 0.125, 0.5, 0.75, 0.875]


def test_compiling_does_not_count_as_the_works_pace(clock):
    @numba.extending.intrinsic
    def slow_to_compile(typing_context):
        clock(100)
        return numba.int64(), lambda context, *_: context.get_constant(numba.int64, 1)

    kernel = numba.njit(lambda job: job + slow_to_compile())
    watch = Watch(lambda: True, max_seconds=600)
    with threads.one_core():
        assert watch.run(threads.on_all_cores, kernel, range(50)) == list(range(1, 51))
    assert (time.thread_time() >= 100, watch.seconds) == (True, 0)
