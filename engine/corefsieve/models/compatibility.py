"""Find what a pack has learned or tuned that no longer applies to its rules."""

from collections.abc import Collection, Iterator

from corefsieve.errors import PackError, SourceLocation
from corefsieve.models.calibration import CONFIDENCE_PATH, Calibration
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.stored_declarations import get_rule_path

_TRAIN_HINT = "run 'corefsieve train' on the pack"
_TUNE_HINT = "run 'corefsieve tune' on the pack"


def iter_compatibility_warnings(
    pack: Pack, calibration: Calibration, without: Collection[str] = ()
) -> Iterator[PackError]:
    """Yield a warning for each stored item that the rules don't use, except in the parts that `without` names."""
    if "classifiers" not in without:
        yield from _check_classifiers(pack, without)
    if "lexical" not in without:
        yield from _check_tables(pack)
    if "tuning" not in without:
        yield from _check_inherited_tuning(pack)
    if unknown_paths := _find_unknown_rules(pack, calibration):
        message = f"these confidences apply to no rule, as it was renamed or removed: {unknown_paths}; {_TUNE_HINT}"
        yield PackError(message, SourceLocation(str(pack.find_inherited_files(CONFIDENCE_PATH)[-1])))


def _check_classifiers(pack: Pack, without: Collection[str]) -> Iterator[PackError]:
    stored, rules = pack.stored_classifiers, pack.get_rules(GENERAL_GENRE)
    declared_names = {classifier.name for classifier in rules.classifiers}
    messages = []
    for name, model in stored.by_name.items():
        if name not in declared_names and stored.is_orphan(name):
            messages.append(f"the model '{name}' doesn't run, as its classifier was renamed or removed")
        elif name in declared_names - {*without} and (unknown_paths := _find_unknown_rules(pack, model.draft_rules)):
            messages.append(f"the model '{name}' reads the links of renamed or removed rules: {unknown_paths}")
    for classifier in rules.list_classifiers(pack.default_scheme) if stored.by_name else ():
        name = classifier.name
        if name in stored.by_name or name in without:
            continue
        if f"{get_rule_path(name)}/classifier" in stored.ownership.base_paths:
            messages.append(f"the inherited classifier '{name}' doesn't run, as this file has no model for it")
    if stored.depth == len(pack.layers) - 1 and not stored.ownership.is_trained_by_user:
        messages += [f"the model '{name}' runs on its stored features" for name in sorted(stored.restored_names)]
    return (PackError(f"{message}; {_TRAIN_HINT}", stored.location) for message in messages)


def _check_tables(pack: Pack) -> Iterator[PackError]:
    stored, declared_names = pack.stored_tables, pack.get_rules(GENERAL_GENRE).namespace.get_table_names()
    for name in stored.by_name:
        if name not in declared_names and stored.is_orphan(name):
            message = f"the counts of '{name}' don't apply, as that table was renamed or removed; {_TRAIN_HINT}"
            yield PackError(message, stored.location)


def _check_inherited_tuning(pack: Pack) -> Iterator[PackError]:
    """An inherited tuned file may name what an extending pack removed, but not what no layer declares."""
    for name, location in pack.ignored_tuned_names.items():
        if not _is_declared(pack, name):
            message = f"'{name}' doesn't apply, as that threshold or condition was renamed or removed; {_TUNE_HINT}"
            yield PackError(message, location)


def _find_unknown_rules(pack: Pack, rule_paths: Collection[str]) -> str:
    """Return a comma-separated list of the `sieve/rule` paths that no layer declares."""
    sieves = (sieve for genre in pack.genres for sieve in pack.get_rules(genre).sieves)
    known_paths = {rule.path for sieve in sieves for rule in sieve.rules}
    return ", ".join(sorted(path for path in {*rule_paths} - known_paths if not _is_declared(pack, path)))


def _is_declared(pack: Pack, short_path: str) -> bool:
    """Return whether any layer declares a threshold, classifier, rule or condition, even if another removes it."""
    match short_path.split("/"):
        case [name]:
            paths = [f"learning/thresholds/{name}", f"sieves/{name}/classifier"]
        case ["prune" | "constraints" as section, rule, *conditions]:
            paths = ["/when/".join([f"{section}/{rule}", *conditions])]
        case [sieve, "ranker" | "svm"]:
            paths = [f"sieves/{sieve}/classifier"]
        case [sieve, name]:
            paths = [f"sieves/{sieve}/rules/{name}", f"sieves/{sieve}/when/{name}"]
        case [sieve, *names]:
            paths = [f"sieves/{sieve}/rules/{'/when/'.join(names)}"]
    # An edited copy hides the rules that its original has gained since, but those still have their confidences.
    gained_paths = (copy.gained_paths for layer in pack.layers for copy in layer.copies)
    return not pack.stored_classifiers.ownership.declared_paths.union(*gained_paths).isdisjoint(paths)
