"""Validate a pack and run its examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corefsieve.analysis import lint, parses
from corefsieve.analysis.examples import Example, find_examples, is_defined_in_pack, remove_whitespace
from corefsieve.analysis.findings import Finding
from corefsieve.analysis.outcomes import ExampleResult, run_examples
from corefsieve.document import Document
from corefsieve.errors import CorefsieveError, InputError
from corefsieve.models.calibration import load_calibration
from corefsieve.models.classifier_file import load_models
from corefsieve.models.compatibility import iter_compatibility_warnings
from corefsieve.models.table_file import load_counts
from corefsieve.packs.diagnostics import collect_errors
from corefsieve.packs.induction_templates import read_templates
from corefsieve.packs.knowledge_rules import compile_knowledge_rules
from corefsieve.packs.layers import find_pack
from corefsieve.packs.pack import GENERAL_GENRE, Pack


@dataclass(frozen=True)
class CheckReport:
    """The result of `corefsieve check`."""

    findings: list[Finding]
    example_count: int | None = None
    """The number of examples that were run, or None if the pack or its stored parses failed to load."""

    @property
    def error_count(self) -> int:
        """The number of findings that are not warnings."""
        return sum(not finding.is_warning for finding in self.findings)

    def format_summary(self) -> str:
        """Format the counts, as in `64 examples, 1 error, 0 warnings`."""
        counts = {
            "example": self.example_count,
            "error": self.error_count,
            "warning": len(self.findings) - self.error_count,
        }
        return ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count is not None)

    def to_dict(self) -> dict[str, object]:
        """Return the object that `--json` prints."""
        return {
            "ok": not self.error_count,
            "examples": self.example_count or 0,
            "findings": [finding.to_dict() for finding in self.findings],
        }


def check_pack(name: str, parser: str | None = None) -> CheckReport:
    """Load and check a pack.

    Args:
        name: A shipped pack's name or a directory.
        parser: The parser for examples without a stored parse. Defaults to the pack's parser.

    Raises:
        PackError: If `name` is not a pack.
    """
    pack, errors = try_load_pack(name)
    return check_loaded_pack(pack, parser) if pack else CheckReport(errors)


def try_load_pack(name: str) -> tuple[Pack | None, list[Finding]]:
    """Return the pack and an empty list, or None and all the errors that prevent loading it.

    Raises:
        PackError: If `name` is not a pack.
    """
    find_pack(name)
    with collect_errors() as errors:
        pack = Pack(name)
        read_templates(pack)
        pack.check_tuning()
        if pack.layers[-1].knowledge and not errors:
            compile_knowledge_rules(pack.get_user_annotation_rules(GENERAL_GENRE))
    if errors:
        return None, sorted(map(_convert_error_to_finding, errors), key=_get_location_sort_key)
    return pack, []


def check_loaded_pack(pack: Pack, parser: str | None = None) -> CheckReport:
    """Lint `pack`, validate its learned files and run its examples. `parser` is as in `check_pack`."""
    examples, markup_errors = find_examples(pack)
    findings = [*map(_convert_error_to_finding, markup_errors), *lint.lint_pack(pack), *_check_learned_files(pack)]
    try:
        parses_by_text = parses.load_stored_parses(parses.list_parse_files(pack))
    except InputError as error:
        return CheckReport([*findings, _convert_error_to_finding(error)])
    findings += _parse_missing_examples(pack, examples, parses_by_text, parser)
    cases = [
        (example, parses_by_text[key])
        for example in examples
        if (key := remove_whitespace(example.text)) in parses_by_text
    ]
    findings += _convert_results_to_findings(pack, list(run_examples(pack, cases)))
    return CheckReport(sorted(dict.fromkeys(findings), key=_get_location_sort_key), len(cases))


def _check_learned_files(pack: Pack) -> Iterator[Finding]:
    """Report learned tables and classifiers that no longer match the rules, which resolving would reject."""
    for load_learned_files in (load_counts, load_models):
        try:
            load_learned_files(pack)
        except CorefsieveError as error:
            yield _convert_error_to_finding(error)
    try:
        for warning in iter_compatibility_warnings(pack, load_calibration(pack)):
            yield Finding(warning.location, warning.message, is_warning=True)
    except CorefsieveError as error:
        yield _convert_error_to_finding(error)


def _parse_missing_examples(
    pack: Pack, examples: Sequence[Example], parses_by_text: dict[str, Document], parser: str | None
) -> list[Finding]:
    """Add the missing parses to `parses_by_text` in place, and return a finding for each example that lacked one."""
    unparsed = [example for example in examples if remove_whitespace(example.text) not in parses_by_text]
    try:
        parses_by_text |= parses.parse_examples(pack, unparsed, parser)
    except CorefsieveError as error:
        hint = f"write one in {parses.PARSES_FILENAME}, or run 'corefsieve check --parse --parser NAME'"
        message = f"this example has no stored parse, and can't be parsed ({error.message.partition(';')[0]}); {hint}"
        return [Finding(example.location, message) for example in unparsed]
    message = "this example has no stored parse, so the parser was run; store the parse with 'corefsieve check --parse'"
    return [Finding(example.location, message, is_warning=True) for example in unparsed]


def _convert_results_to_findings(pack: Pack, results: Sequence[ExampleResult]) -> Iterator[Finding]:
    """Yield an error for each failure, and one warning for each rule that none of its examples triggers."""
    exempt_rules = {result.example.rule for result in results if result.is_rule_triggered or result.failures}
    for result in results:
        rule, location = result.example.rule, result.example.location
        yield from (Finding(location, f"{rule}: {failure}") for failure in result.failures)
        if rule not in exempt_rules and is_defined_in_pack(pack, location):
            exempt_rules.add(rule)
            yield Finding(location, f"{rule} acts in none of its examples; add one that needs it", is_warning=True)


def _convert_error_to_finding(error: CorefsieveError) -> Finding:
    return Finding(error.location, error.message)


def _get_location_sort_key(finding: Finding) -> tuple[str, int, int]:
    return (finding.location.file, finding.location.line, finding.location.column) if finding.location else ("", 0, 0)
