"""The ``nnlab`` command. Each subcommand is a module, imported only when it runs, so that ``--help`` is quick."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from nnlab.cli.arguments import parser
from nnlab.errors import InputError

EXIT_ERROR = 1
EXIT_INTERRUPTED = 130  # As a shell reports Ctrl+C.


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console has a λ.
    options = parser().parse_args(arguments)
    try:
        if options.command is None:
            from nnlab.cli.launch import serve
            from nnlab.cli.settings import offer_files

            offer_files(options.rule_files)
            serve(
                options.host,
                options.port,
                open_browser=not options.no_browser,
                extra_hosts=options.allow_host,
                data=options.folder,
            )
        else:
            import_module(f"nnlab.cli.{options.command}").run(options)
    except (InputError, OSError, MemoryError) as error:
        one_line = " ".join(str(error).split())
        message = one_line or "out of memory"  # A MemoryError may have no text.
        print(f"nnlab: {message}", file=sys.stderr)
        return EXIT_ERROR
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    return 0
