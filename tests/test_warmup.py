"""A kernel that the first compile leaves out is compiled in front of the class, and holds up every visitor."""

import subprocess
import sys

# In a process of its own, since other tests have used the kernels in this one.
UNUSED_KERNELS = """
import pkgutil
from importlib import import_module

from nnlab import kernels
from nnlab.cli import warmup
from nnlab.cli.warmup_steps import STEPS

for queue in warmup.QUEUES:
    for step in queue:
        STEPS[step]()
for module in pkgutil.iter_modules(kernels.__path__):
    for name, function in vars(import_module(f"nnlab.kernels.{module.name}")).items():
        is_kernel = "nogil" in getattr(function, "targetoptions", ())  # Helpers are compiled without this option.
        if is_kernel and not function.signatures:  # numba keeps a signature for each version that it has compiled.
            print(f"{module.name}.{name}")
"""


def test_the_first_compile_leaves_out_only_the_kernels_for_sparse_rows():
    """The app has no sparse rows."""
    done = subprocess.run([sys.executable, "-c", UNUSED_KERNELS], capture_output=True, text=True, check=True)
    assert {name for name in done.stdout.split() if not name.startswith("sparse.")} == set()
    assert done.stdout  # The sparse kernels are listed, so the script does find those that are left out.
