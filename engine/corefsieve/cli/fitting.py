"""The commands that fit a pack to a corpus: `train`, `tune` and `crossval`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from corefsieve.cli.options import (
    Command,
    add_input_options,
    add_pack_option,
    add_worker_options,
    get_parser_for_workers,
    read_annotated_documents,
)
from corefsieve.errors import InputError, SourceLocation
lazy from corefsieve.learning import crossval_report, training
lazy from corefsieve.learning.crossval import crossval
lazy from corefsieve.models.svm import SvmModel
lazy from corefsieve.packs import Pack
lazy from corefsieve.tuning import space, summary, tuner


def _add_train_options(parser: ArgumentParser) -> None:
    add_fitting_options(parser)
    parser.add_argument("--credit", default="", metavar="TEXT", help="the corpus's source and licence, for the record")
    parser.add_argument("--without", choices=["classifiers"], help="count only the tables")
    parser.add_argument("--reparse", action="store_true", help="also fit classifiers on the parser's view of the text")
    parser.add_argument("--partial", nargs="+", type=Path, default=[], metavar="FILE", help="files annotated in part")


def _add_tune_options(parser: ArgumentParser) -> None:
    add_fitting_options(parser)
    parser.add_argument("--trials", type=int, default=500, metavar="N", help="in each general search (default: 500)")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument(
        "--metric", default="conll", help="conll (default), muc, bcub, ceafm, ceafe, blanc, lea or mentions"
    )
    parser.add_argument("--method", default="optuna", help="optuna (default), grid-drop or coordinate")
    parser.add_argument("--only", choices=("thresholds", "relaxation"), help="leave the other kind as it is")
    parser.add_argument("--singletons", action="store_true", help="count entities that are mentioned once")
    parser.add_argument("--storage", metavar="URL", help="a database for the trials (default: DIR/studies/journal.log)")
    add_worker_options(parser, default="one for each core, up to 8")
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")
    parser.add_argument("--without", choices=["classifiers"], help="set the settings that apply without classifiers")


def _add_crossval_options(parser: ArgumentParser) -> None:
    add_fitting_options(parser, require_user_pack=False)
    parser.add_argument("--classifier", "--sieve", metavar="NAME", help="(default: the pack's one SVM or classifier)")
    parser.add_argument("--folds", type=int, default=10, metavar="K", help="(default: 10)")
    parser.add_argument("--select", action="store_true", help="choose the features one at a time, inside each fold")
    parser.add_argument("--measure", choices=("links", "pairs"), help="what is counted (default: the classifier's)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the curves as .svg, .png or .pdf")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_fitting_options(parser: ArgumentParser, require_user_pack: bool = True) -> None:
    """Add the gold files, and the options that say how to read them."""
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="gold files or directories")
    if require_user_pack:
        parser.add_argument("--pack", required=True, metavar="DIR", help="your own pack, made with `corefsieve init`")
    else:
        add_pack_option(parser)
    parser.add_argument("--parser", metavar="NAME", help="a spaCy model, whose trees replace those of the files")
    parser.add_argument("--scheme", metavar="NAME", help="the files' annotation scheme (default: the pack's)")
    add_input_options(parser)


def run_train_command(options: Namespace) -> None:
    """Train `--pack` on the gold files, and print a summary of its tables and classifiers."""
    pack, documents = Pack(options.pack), read_annotated_documents(options.files, options)
    result = training.train_pack(
        pack,
        documents,
        scheme=options.scheme,
        parser=options.parser,
        credit=options.credit,
        classifiers=not options.without,
        reparse=options.reparse,
        partial=read_annotated_documents(options.partial, options),
    )
    print(f"Counted {len(result.counts.genre_by_fingerprint)} documents into {pack.directory / 'learned'}:")
    for name, table in result.counts.tables.items():
        print(f"  {name}: {len(table.codes)} rows")
    if result.held_out_scores:
        inherited_score, new_score = result.held_out_scores
        outcome = "which replace them" if result.models else "so the inherited ones stay"
        print(
            f"On a third of the documents, inherited classifiers score {inherited_score:.2f} "
            f"and new ones {new_score:.2f}, {outcome}."
        )
    if result.models:
        print("Fitted these classifiers:")
    for name, model in result.models.items():
        if isinstance(predictor := model.predictor, SvmModel):
            print(f"  {name}: {len(predictor.weights)} support vectors, epsilon {predictor.epsilon:g}")
        else:
            print(f"  {name}: {len(predictor.leaves)} trees")


def run_crossval_command(options: Namespace) -> None:
    """Cross-validate a classifier, print the result, and write `--plot` if it is given."""
    if (plot_path := options.plot) and (
        plot_path.suffix.lower() not in crossval_report.PLOT_FORMATS or not plot_path.parent.is_dir()
    ):
        raise InputError(
            f"--plot must end in {' or '.join(crossval_report.PLOT_FORMATS)} and be in an existing directory",
            SourceLocation(str(plot_path)),
        )
    result = crossval(
        Pack(options.pack),
        read_annotated_documents(options.files, options),
        options.classifier,
        folds=options.folds,
        select=options.select,
        measure=options.measure,
        seed=options.seed,
        scheme=options.scheme,
        parser=options.parser,
    )
    print(json.dumps(result.as_dict()) if options.json else "\n".join(crossval_report.format_tables(result)))
    if plot_path:
        crossval_report.write_plot(result, plot_path)


def run_tune_command(options: Namespace) -> None:
    """Tune `--pack` on the gold files, and print the summary (to stderr with `--json`)."""
    pack = Pack(options.pack)
    result = tuner.tune_pack(
        pack,
        read_annotated_documents(options.files, options),
        parts=(options.only,) if options.only else space.TUNABLE_PARTS,
        classifiers=not options.without,
        parser=get_parser_for_workers(options),
        trials=options.trials,
        seed=options.seed,
        metric=options.metric,
        method=options.method,
        scheme=options.scheme,
        singletons=options.singletons,
        storage=options.storage,
        jobs=options.jobs,
        scheduler=options.scheduler,
    )
    print(*summary.format_summary(result), sep="\n", file=sys.stderr if options.json else sys.stdout)
    print(f"The report is in {pack.directory / tuner.REPORT_PATH}", file=sys.stderr)
    if options.json:
        print(json.dumps(result.as_dict()))


COMMANDS = {
    "train": Command(
        help="Count a pack's tables and fit its classifiers on gold files.",
        run=run_train_command,
        add_options=_add_train_options,
    ),
    "tune": Command(
        help="Set a pack's thresholds and relaxed conditions on gold files.",
        run=run_tune_command,
        add_options=_add_tune_options,
    ),
    "crossval": Command(
        help="Cross-validate one of a pack's classifiers on gold files.",
        run=run_crossval_command,
        add_options=_add_crossval_options,
    ),
}
