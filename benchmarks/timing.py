"""Timing, and the table that every benchmark prints."""

import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple


def timed(work: Callable[[], Any], seconds: float = 0.6, most: int = 25) -> tuple[float, Any]:
    """The median time of several runs after one to warm up, and the result."""
    result, times, deadline = work(), list[float](), time.perf_counter() + seconds
    time.sleep(0.05)  # A peer's idle threads spin for a moment after their work.
    while not times or (time.perf_counter() < deadline and len(times) < most):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


class Race(NamedTuple):
    work: str
    ours: float
    peer: float
    peer_name: str
    target: float

    def __str__(self) -> str:
        ratio = self.peer / self.ours
        verdict = "met" if ratio >= self.target else "**missed**"
        return row(
            self.work,
            ms(self.ours),
            f"{self.peer_name}, {ms(self.peer)}",
            f"{ratio:.1f}×" if ratio >= 1 else f"{ratio:.2f}×",
            f"{self.target:g}×, {verdict}",
        )


def ms(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def header(*cells: str) -> str:
    return f"\n{row(*cells)}\n{row(*['---'] * len(cells))}"


RACE_HEADER = header("Work", "Ours", "Peer", "Ratio", "Target")


def require(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"The results differ: {what}")
