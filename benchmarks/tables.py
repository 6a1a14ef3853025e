"""Time and memory from a file's bytes to the app's first picture, each case in a process of its own."""

import io
import multiprocessing
import resource
import time
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
import psutil

from benchmarks.timing import header, ms, row
from nnlab.data.tables import ReadOptions, open_table
from nnlab.errors import InputError
from nnlab.scene.sources import recipe_of
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from tests.samples import THREE_BLOBS

CAP = 2**30  # On what a refusal may add to the address space.


def _measure(content: bytes, is_capped: bool) -> tuple[str, ...]:
    for source in (b"x,k\n1,a\n2,b", pd.DataFrame({"x": [1.5], "k": ["a"]}).to_parquet()):
        open_table(source).dataset(ReadOptions())
    draw(THREE_BLOBS, RenderOptions())
    before, start = psutil.Process().memory_info(), time.perf_counter()
    if is_capped:
        resource.setrlimit(resource.RLIMIT_AS, (before.vms + CAP,) * 2)
    try:
        recipe = recipe_of(open_table(content, app_limits=True).dataset(ReadOptions()))
    except InputError as refusal:
        if "limit" not in str(refusal):
            raise
        times = (f"refused in {ms(time.perf_counter() - start)}", "")
    else:
        read = time.perf_counter()
        draw(THREE_BLOBS.with_data(recipe), RenderOptions(seconds=0.09, postponed=[]))
        times = (ms(read - start), ms(time.perf_counter() - read))
    peak = int(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]) * 1024  # noqa: SIM115
    return *times, f"{max(peak - before.rss, 0) / 2**20:.0f} MB"


def _table(n_rows: int, n_columns: int = 20) -> bytes:
    y = np.arange(n_rows) % 3
    frame = pd.DataFrame(np.random.RandomState(0).standard_normal((n_rows, n_columns)) + y[:, None]).add_prefix("f")
    return frame.assign(kind=np.array(["a", "b", "c"])[y]).to_csv(index=False, float_format="%.4f").encode()


def run() -> Iterator[str]:
    with zipfile.ZipFile(workbook := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(500 * 2**20))
    cases = {
        "20,000 × 20": _table(20_000),
        "200,000 × 20": _table(200_000),
        "2,000 × 1,999": _table(2000, 1999),
        "250,000 × 20": _table(250_000),
        "2,000 × 2,500": _table(2000, 2500),
        "A workbook that unpacks to 500 MB": workbook.getvalue(),
    }
    yield header("Table", "File", "Reading", "First picture", "Peak memory added")
    for number, (name, content) in enumerate(cases.items()):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            yield row(name, f"{len(content) / 2**20:.1f} MB", *pool.apply(_measure, (content, number > 2)))
