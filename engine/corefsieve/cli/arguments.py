"""The argument parser. The command modules import their slow dependencies lazily, so building it is fast."""

from argparse import ArgumentParser
from importlib.metadata import version

from corefsieve.cli import fitting, inducing, inspecting, managing, resolving

_COMMANDS = resolving.COMMANDS | inspecting.COMMANDS | fitting.COMMANDS | inducing.COMMANDS | managing.COMMANDS


def build_argument_parser() -> ArgumentParser:
    """Build the parser of all commands. In the parsed options, `run` is the selected command's handler."""
    # The standard streams would print colour codes as text.
    parser = ArgumentParser(prog="corefsieve", description="Coreference resolution by rule files.", color=False)
    parser.add_argument("--version", action="version", version=f"corefsieve {version('corefsieve')}")
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, command in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.help, description=command.help)
        subparser.set_defaults(run=command.run)
        if command.add_options:
            command.add_options(subparser)
    return parser
