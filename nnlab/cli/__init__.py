"""The ``nnlab`` command. Each subcommand is a module, imported only when it runs, so that ``--help`` is quick."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from nnlab.cli.arguments import parser
from nnlab.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console has a λ.
    options = parser().parse_args(arguments)
    try:
        if options.command is None:
            from nnlab.cli.launch import serve

            serve(options.host, options.port, not options.no_browser, options.allow_host, options.folder)
        else:
            import_module(f"nnlab.cli.{options.command}").run(options)
    except (InputError, OSError, MemoryError) as error:
        print(f"nnlab: {' '.join(str(error).split()) or 'out of memory'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
