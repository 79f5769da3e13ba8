"""The `corefsieve` command."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Sequence

from corefsieve.cli.arguments import build_argument_parser
from corefsieve.cli.options import EXIT_BAD_USAGE_OR_INPUT
from corefsieve.errors import CorefsieveError
from corefsieve.utils.terminal import protect_standard_streams

# The exit statuses that a shell reports for termination by these signals: 128 + the signal number.
_EXIT_SIGINT, _EXIT_SIGPIPE = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status.

    Args:
        arguments: The command line without the program name. None reads `sys.argv` and also configures the garbage
            collector for a process that runs a single command.
    """
    if arguments is None:
        # Loading and reading allocate millions of objects and almost no cycles. With the default thresholds,
        # garbage collection takes a fifth of the run time.
        gc.set_threshold(500_000, 10, 10)
        atexit.register(gc.freeze)
    protect_standard_streams()
    logging.basicConfig(format="%(message)s")
    try:
        options = build_argument_parser().parse_args(arguments)
        exit_status: int = options.run(options) or 0
        sys.stdout.flush()
    except CorefsieveError as error:
        print(f"corefsieve: {error}", file=sys.stderr)
        return EXIT_BAD_USAGE_OR_INPUT
    except BrokenPipeError:
        # Redirect stdout, or the flush at interpreter exit raises BrokenPipeError again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _EXIT_SIGPIPE
    except OSError as error:
        print(f"corefsieve: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
        return EXIT_BAD_USAGE_OR_INPUT
    except MemoryError:
        print("corefsieve: out of memory; give fewer or smaller documents", file=sys.stderr)
        return EXIT_BAD_USAGE_OR_INPUT
    except KeyboardInterrupt:
        return _EXIT_SIGINT
    return exit_status
