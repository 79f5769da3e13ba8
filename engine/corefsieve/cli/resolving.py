"""The commands that resolve and score: `resolve`, `score` and `evaluate`."""

import json
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from corefsieve.cli.options import (
    EXIT_BAD_USAGE_OR_INPUT,
    Command,
    add_input_options,
    add_names_option,
    add_resolving_options,
    add_scoring_options,
    add_worker_options,
    find_annotated_files,
    get_text_argument_chunks,
    iter_input_chunks,
    load_resolver,
    read_annotated_documents,
)
from corefsieve.cli.output import OutputWriter
from corefsieve.cli.stream import ProgressTracker
from corefsieve.errors import InputError
from corefsieve.formats import WRITERS
from corefsieve.formats.inputs import get_stem, list_input_files
from corefsieve.parallel.backends import open_executor, validate_executor_options
from corefsieve.utils.files import STANDARD_STREAM
lazy from corefsieve import scoring
lazy from corefsieve.parallel.checkpoints import open_checkpoint_store
lazy from corefsieve.parallel.jobs import EvaluateJob, ResolveJob
lazy from corefsieve.parallel.recovery import resolve_shards
lazy from corefsieve.scoring import Scores, aggregate_scores


def _add_resolve_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="files, directories, or - for standard input"
    )
    parser.add_argument("--text", help="resolve this text")
    parser.add_argument("--to", choices=WRITERS, help="output format (default: by the extension of -o, else pretty)")
    parser.add_argument("-o", "--output", metavar="PATH", help="write to this file, or into this directory (DIR/)")
    parser.add_argument(
        "--overwrite", action="store_true", help="also replace files in DIR/ that are not unedited earlier output"
    )
    add_names_option(parser)
    parser.add_argument(
        "--transcript",
        action=BooleanOptionalAction,
        help="whether lines that start like 'ANNA:' name their speakers (default: if the text looks like a dialogue)",
    )
    parser.add_argument("--singletons", action="store_true", help="keep entities that are mentioned once")
    add_input_options(parser)
    add_resolving_options(parser)
    add_worker_options(parser)


def _add_score_options(parser: ArgumentParser) -> None:
    parser.add_argument("key", type=Path, metavar="KEY", help="the gold file or directory")
    parser.add_argument("response", type=Path, metavar="RESPONSE", help="the system's file or directory")
    add_input_options(parser)
    add_scoring_options(parser)


def _add_evaluate_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="gold files or directories")
    add_input_options(parser)
    add_resolving_options(parser)
    add_scoring_options(parser)
    add_names_option(parser)
    add_worker_options(parser)


def run_resolve_command(options: Namespace) -> int:
    """Resolve the inputs and write the results. Return a non-zero status if any file or document failed."""
    validate_executor_options(options.jobs, options.scheduler)
    writer = OutputWriter(options.output, options.to, options.overwrite)
    inputs = _collect_inputs(options, writer.directory)
    writer.register_inputs(dict(inputs), [options.names] if options.names else [])
    files = list(dict(inputs)) if writer.directory else [file for file, _ in inputs]
    job = ResolveJob(load_resolver(options, transcript=options.transcript), writer.renderer)
    with ExitStack() as stack:
        executor = stack.enter_context(open_executor(job, options.jobs or 1, options.scheduler))
        tracker = stack.enter_context(ProgressTracker("resolving", files, shows_progress=not writer.is_terminal))
        shards = tracker.iter_shards(
            chain(get_text_argument_chunks(options), iter_input_chunks(files, options, tracker.record_read_error))
        )
        if writer.directory:
            checkpoint_store = stack.enter_context(
                open_checkpoint_store(writer.directory, options.files, job, writer.format)
            )
            results = checkpoint_store.process_shards(executor, shards)
        else:
            results = resolve_shards(executor, shards)
        writer.write_results(
            tracker.iter_output_chunks(results),
            has_failed=lambda: bool(tracker.failure_count),
            on_error=lambda error: tracker.report_errors([error]),
        )
    if tracker.failure_count > 1 or (tracker.failure_count and len(files) > 1):
        print(f"corefsieve: {tracker.failure_count} of the files or documents could not be resolved", file=sys.stderr)
    return EXIT_BAD_USAGE_OR_INPUT if tracker.failure_count else 0


def _collect_inputs(options: Namespace, output_directory: Path | None) -> list[tuple[Path, str]]:
    """Return each input file with its output name: the path relative to its input directory, without extension."""
    paths = options.files
    if not paths and options.text is None:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing to resolve: give a file, a directory or --text")
        paths = [Path(STANDARD_STREAM)]
    inputs = []
    for path in paths:
        if not path.is_dir():
            inputs.append((path, get_stem(path)))
            continue
        excluded_paths = [options.names] if options.names else []
        if output_directory and path.resolve() in output_directory.resolve().parents:
            excluded_paths.append(output_directory)  # It holds the output files of an earlier run.
        files = list_input_files(path, options.input_format, excluded_paths=excluded_paths)
        inputs += [(file, (file.parent / file.stem).relative_to(path).as_posix()) for file in files]
    return inputs


def run_score_command(options: Namespace) -> None:
    """Print the scores of the response against the key."""
    key, response = (read_annotated_documents([path], options) for path in (options.key, options.response))
    scores = scoring.score(
        key,
        response,
        match=options.match,
        singletons=options.singletons,
        zeros=not options.no_zeros,
        missing_heads=options.missing_heads,
    )
    _print_scores(scores, options.json)


def run_evaluate_command(options: Namespace) -> None:
    """Resolve the gold files and print the scores against their annotation."""
    validate_executor_options(options.jobs, options.scheduler)
    files = find_annotated_files(options.files, options)
    job = EvaluateJob(
        load_resolver(options),
        match=options.match,
        singletons=options.singletons,
        zeros=not options.no_zeros,
        missing_heads=options.missing_heads,
    )
    with (
        open_executor(job, options.jobs or 1, options.scheduler) as executor,
        ProgressTracker("evaluating", files) as tracker,
    ):
        shard_results = executor.map(EvaluateJob.process_shard, tracker.iter_shards(iter_input_chunks(files, options)))
        scores = aggregate_scores(counts for _, counts in tracker.track_results(shard_results))
    _print_scores(scores, options.json)


def _print_scores(scores: Scores, as_json: bool) -> None:
    if as_json:
        print(json.dumps(scores.to_dict()))
        return
    print(f"{'':10}{'recall':>10}{'precision':>10}{'F1':>10}")
    for name, metric in vars(scores).items():
        print(f"{name:10}{metric.recall:10.2f}{metric.precision:10.2f}{metric.f1:10.2f}")
    print(f"{'conll':10}{scores.conll:30.2f}")


COMMANDS = {
    "resolve": Command(
        help="Find the coreference chains in texts or corpus files.",
        run=run_resolve_command,
        add_options=_add_resolve_options,
    ),
    "score": Command(
        help="Score a response against a key.",
        run=run_score_command,
        add_options=_add_score_options,
    ),
    "evaluate": Command(
        help="Resolve gold files without their annotation, and score the result.",
        run=run_evaluate_command,
        add_options=_add_evaluate_options,
    ),
}
