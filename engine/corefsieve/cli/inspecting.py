"""The commands that inspect a pack: `check`, `show`, `explain`, `stats`, `diff` and `studio`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

lazy from _typeshed import DataclassInstance

from corefsieve.cli.options import (
    Command,
    add_input_options,
    add_names_option,
    add_pack_option,
    add_pack_options,
    add_resolving_options,
    add_without_option,
    decode_argument,
    get_text_argument_chunks,
    iter_input_chunks,
    read_annotated_documents,
    read_names_option,
)
from corefsieve.document import Document
from corefsieve.errors import InputError, PackError
from corefsieve.formats import list_input_files, read_chunk
lazy from corefsieve.analysis import ablation, checking, diff, examples, parses, report, required_cases, schema
lazy from corefsieve.analysis.chains import Corpus
lazy from corefsieve.analysis.inspector import Inspector
lazy from corefsieve.analysis.run import Run
lazy from corefsieve.analysis.sieve_listing import format_sieves
lazy from corefsieve.explanation import explainer, locating, rendering
lazy from corefsieve.packs import Pack, list_shipped_packs
lazy from corefsieve.pipeline import Pipeline
lazy from corefsieve.studio.server import run_server
lazy from corefsieve.studio.session import Session
lazy from corefsieve.utils.progress import create_progress_bar

EXIT_CHECK_FAILED = 1


def _add_check_options(parser: ArgumentParser) -> None:
    add_pack_options(parser)
    parser.add_argument("--parse", action="store_true", help="first store a parse for each example that lacks one")
    parser.add_argument("--reparse", action="store_true", help="as --parse, and redo those that a parser made")
    parser.add_argument("--require", action="store_true", help="as --parse, and copy the examples to required.conllu")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--schema", action="store_true", help="only print the JSON Schema of rule files, for editors")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_show_options(parser: ArgumentParser) -> None:
    parser.add_argument("sieve", nargs="?", metavar="SIEVE", help="a sieve's name (default: every sieve that runs)")
    add_pack_option(parser)
    parser.add_argument("--genre", metavar="G", help="use this genre's rules and settings (default: the general ones)")
    add_without_option(parser)


def _add_explain_options(parser: ArgumentParser) -> None:
    _add_source_options(parser)
    parser.add_argument("--anaphor", required=True, metavar="WORDS", help="as in the text; WORDS#2 is their second use")
    parser.add_argument("--candidate", metavar="WORDS", help="ask why the anaphor is linked to these, or is not")
    parser.add_argument("--document", metavar="ID", help="which document (default: the first that has the words)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_stats_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="gold files or directories")
    _add_inspector_options(parser)
    parser.add_argument(
        "--conditions",
        default="flagged",
        metavar="WHICH",
        help="those to try without: flagged (default; with all of your own), all, none, or a sieve's or rule's name",
    )
    parser.add_argument(
        "--examples", type=_parse_non_negative_int, default=3, metavar="N", help="of each kind of error (default: 3)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_diff_options(parser: ArgumentParser) -> None:
    _add_source_options(parser)
    parser.add_argument(
        "--against", metavar="P", help="the pack to compare with (default: the one that --pack extends)"
    )
    parser.add_argument(
        "--examples",
        type=_parse_non_negative_int,
        metavar="N",
        help="links to show each way (default: 20; in JSON, all)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_studio_options(parser: ArgumentParser) -> None:
    _add_source_options(parser)
    parser.add_argument(
        "--save-as", type=Path, metavar="DIR", help="where edits to a shipped pack go (default: my-PACK)"
    )
    parser.add_argument(
        "--port", type=_parse_non_negative_int, default=0, metavar="N", help="on 127.0.0.1 (default: any free one)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _add_source_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="files, directories, or - for standard input"
    )
    parser.add_argument("--text", help="use this text")
    _add_inspector_options(parser)


def _add_inspector_options(parser: ArgumentParser) -> None:
    parser.add_argument("--singletons", action="store_true", help="keep and count entities that are mentioned once")
    parser.add_argument("--transcript", action=BooleanOptionalAction, help="as for resolve")
    add_names_option(parser)
    add_input_options(parser)
    add_resolving_options(parser)


def _parse_non_negative_int(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a non-negative integer, got '{text}'")
    return int(text)


def _read_documents(options: Namespace, required: bool = True) -> list[Document]:
    if required and not options.files and options.text is None:
        raise InputError("there is no input: give a file, a directory, - or --text")
    files = dict.fromkeys(file for path in options.files for file in list_input_files(path, options.input_format))
    chunks = chain(get_text_argument_chunks(options), iter_input_chunks(list(files), options))
    return [document for chunk in chunks for document in read_chunk(chunk)]


def _get_resolver_options(options: Namespace) -> dict[str, Any]:
    keys = ("genre", "scheme", "singletons", "gold_mentions", "without", "parser", "transcript", "min_confidence")
    return {key: getattr(options, key) for key in keys} | {"names": read_names_option(options)}


def _print_result(result: DataclassInstance, lines: Iterable[str], as_json: bool) -> None:
    print(json.dumps(asdict(result), ensure_ascii=False) if as_json else "\n".join(lines))


def run_check_command(options: Namespace) -> int:
    """Print the pack's findings. Return `EXIT_CHECK_FAILED` on errors, and with `--strict` on warnings too."""
    if options.schema:
        print(schema.format_schema(), end="")
        return 0
    if options.parse or options.reparse or options.require:
        _store_examples(options)
    result = checking.check_pack(options.pack, options.parser)
    if options.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False))
    else:
        print(*result.findings, f"{options.pack}: {result.format_summary()}", sep="\n")
    return EXIT_CHECK_FAILED if result.error_count or (options.strict and result.findings) else 0


def _store_examples(options: Namespace) -> None:
    """Store the parses of the pack's examples, and with `--require` write them as required cases."""
    try:
        pack = Pack(options.pack)
    except PackError:
        return  # The caller's check_pack() reports all errors.
    parses.require_writable(pack)
    parse_count = parses.store_parses(pack, examples.find_examples(pack)[0], options.parser, options.reparse)
    print(f"Examples parsed into {pack.directory / parses.PARSES_FILENAME}: {parse_count}", file=sys.stderr)
    if options.require:
        print(f"Examples that tuning must now keep right: {required_cases.write_required_cases(pack)}", file=sys.stderr)


def run_show_command(options: Namespace) -> None:
    """Print one sieve, or all that run, after inheritance."""
    pipeline = Pipeline(Pack(options.pack), genre=options.genre, without=options.without)
    for line in format_sieves(pipeline, options.genre, options.sieve):
        print(line)


def run_explain_command(options: Namespace) -> None:
    """Print the explanation for `--anaphor`, or for the pair that it forms with `--candidate`."""
    inspector = Inspector(options.pack, **_get_resolver_options(options))
    queries = [
        decode_argument(argument, options.encoding)
        for argument in (options.anaphor, options.candidate)
        if argument is not None
    ]
    document = locating.find_document(
        inspector.pipeline.prepare_documents, _read_documents(options), options.document, queries
    )
    (trace,) = inspector.trace_documents([document])
    extents = locating.select_extents(trace, *queries)
    for query, extent in zip(queries, extents, strict=True):
        exact_query = locating.format_span_query(document, extent)
        if exact_query != query and len(locating.find_occurrences(document, query)) > 1:
            message = f"'{query}' occurs more than once in {document.label}; this is about '{exact_query}'."
            print(message, file=sys.stderr)
    explanation = explainer.explain_coreference(trace, *extents)
    _print_result(explanation, rendering.format_explanation(explanation), options.json)


def run_stats_command(options: Namespace) -> None:
    """Print statistics by rule, condition and error type on the gold files."""
    inspector = Inspector(options.pack, **_get_resolver_options(options))
    corpus = Corpus(list(read_annotated_documents(options.files, options)), options.singletons)
    if not corpus.has_gold:
        raise InputError("stats needs coreference annotation, and these files have none")
    run = Run.from_corpus(inspector, corpus)
    conditions = ablation.select_conditions(run, inspector.pack, options.conditions)
    with create_progress_bar("conditions", len(conditions), " conditions") as progress_bar:
        statistics = report.compute_statistics(run, conditions, options.examples, progress_bar.update)
    _print_result(statistics, report.format_statistics(statistics), options.json)


def run_diff_command(options: Namespace) -> None:
    """Print the links that differ between `--pack` and `--against`, which defaults to the parent pack."""
    inspector = Inspector(options.pack, **_get_resolver_options(options))
    if not options.against and (len(inspector.pack.layers) < 2 or options.pack in list_shipped_packs()):
        raise InputError("name the pack to compare with --against, or give --pack one of your own that extends another")
    baseline_inspector = Inspector(
        options.against or inspector.pack.layers[-2].directory.absolute(), **_get_resolver_options(options)
    )
    corpus = Corpus(_read_documents(options), options.singletons)
    current_run = Run.from_corpus(inspector, corpus)
    baseline_run = Run.from_corpus(
        baseline_inspector,
        corpus,
        current_run.prepared_documents if baseline_inspector.has_same_front_end(inspector) else None,
    )
    max_cases = options.examples if options.json or options.examples is not None else diff.DEFAULT_MAX_CASES
    run_diff = diff.diff_runs(baseline_run, current_run, max_cases)
    _print_result(run_diff, diff.format_diff(run_diff), options.json)


def run_studio_command(options: Namespace) -> None:
    """Serve the studio on the loopback interface until interrupted."""
    session = Session(options.pack, _get_resolver_options(options), options.save_as)
    session.open_documents(_read_documents(options, required=False))
    run_server(session, options.port, open_browser=not options.no_browser)


COMMANDS = {
    "check": Command(
        help="Validate a pack, and run the examples in its rules.",
        run=run_check_command,
        add_options=_add_check_options,
    ),
    "show": Command(
        help="Print a sieve as it runs, with the file of each condition.",
        run=run_show_command,
        add_options=_add_show_options,
    ),
    "explain": Command(
        help="Say why two mentions were linked, or why not.",
        run=run_explain_command,
        add_options=_add_explain_options,
    ),
    "stats": Command(
        help="Count what each rule and condition gets right and wrong on gold files.",
        run=run_stats_command,
        add_options=_add_stats_options,
    ),
    "diff": Command(
        help="Show the links that one pack gains and loses against another.",
        run=run_diff_command,
        add_options=_add_diff_options,
    ),
    "studio": Command(
        help="Edit rules in the browser, and see what they do to a text or a corpus.",
        run=run_studio_command,
        add_options=_add_studio_options,
    ),
}
