"""The commands that learn rules from a corpus: `induce` and `fit`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from corefsieve.cli.fitting import add_fitting_options
from corefsieve.cli.options import Command, add_worker_options, read_annotated_documents
lazy from corefsieve.induction import procedure, report
lazy from corefsieve.packs import Pack


def _add_shared_options(parser: ArgumentParser) -> None:
    add_fitting_options(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--singletons", action="store_true", help="count entities that are mentioned once")
    parser.add_argument("--no-examples", action="store_true", help="copy no sentence of the corpus into the pack")
    add_worker_options(parser, default="one for each core, up to 4")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_induce_options(parser: ArgumentParser) -> None:
    _add_shared_options(parser)
    parser.add_argument("--dry-run", action="store_true", help="show the rules and their links, and write nothing")


def _add_fit_options(parser: ArgumentParser) -> None:
    _add_shared_options(parser)
    parser.add_argument("--trials", type=int, default=150, metavar="N", help="in each general search (default: 150)")
    parser.add_argument("--credit", default="", metavar="TEXT", help="the corpus's source and licence, for the record")


def run_induce_command(options: Namespace) -> None:
    """Mine rules for `--pack` from its errors on the gold files."""
    _run_procedure(options, rules_only=True, dry_run=options.dry_run)


def run_fit_command(options: Namespace) -> None:
    """Induce rules for `--pack`, train it and tune it."""
    _run_procedure(options, trials=options.trials, credit=options.credit)


def _run_procedure(options: Namespace, dry_run: bool = False, **arguments: Any) -> None:
    result = procedure.fit_pack(
        Pack(options.pack),
        read_annotated_documents(options.files, options),
        dry_run=dry_run,
        scheme=options.scheme,
        singletons=options.singletons,
        parser=options.parser,
        seed=options.seed,
        with_examples=not options.no_examples,
        jobs=options.jobs,
        scheduler=options.scheduler,
        **arguments,
    )
    if dry_run and not options.json:
        print(*report.format_proposals(result), sep="\n")
    print(
        *report.format_summary(result, options.pack, dry_run), sep="\n", file=sys.stderr if options.json else sys.stdout
    )
    if options.json:
        print(json.dumps(report.to_dict(result)))


COMMANDS = {
    "induce": Command(
        run=run_induce_command,
        help="Learn readable rules from a pack's errors on gold files.",
        add_options=_add_induce_options,
    ),
    "fit": Command(
        run=run_fit_command, help="Induce rules, train and tune, in one step.", add_options=_add_fit_options
    ),
}
