"""The studio's state: a pack, the open documents, and their current and baseline results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corefsieve.analysis import checking
from corefsieve.analysis.chains import Corpus
from corefsieve.analysis.findings import Finding
from corefsieve.analysis.inspector import Inspector
from corefsieve.analysis.run import Run
from corefsieve.document import Document
from corefsieve.errors import CorefsieveError, InputError, PackError, format_unknown_name
from corefsieve.explanation.analysis import Trace
from corefsieve.models.classifier_file import load_models
from corefsieve.packs import Pack
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.studio.files import PackFiles
from corefsieve.studio.overrides import Overrides, save_overrides
from corefsieve.utils.gc import pause_gc


@dataclass(frozen=True)
class _Baseline:
    """The pack to compare with, loaded eagerly with and without classifiers because its files will be edited."""

    inspectors: Mapping[bool, Inspector]
    """Keyed by whether classifiers are enabled."""
    overrides: Overrides
    runs: dict[tuple[bool, Corpus], Run] = field(default_factory=dict)
    """Cached results, keyed by (whether classifiers are enabled, corpus)."""


class Session:
    """The state of one studio. Each change is atomic: if it raises, the results are unchanged.

    Args:
        pack: A shipped pack's name or a pack directory.
        options: Keyword arguments for `Inspector`. Must contain `parser`, `singletons` and `without`.
        save_as: The directory for edits to a shipped pack.

    Attributes:
        revision: Incremented on every change.
        text_revision: Incremented when the documents or their tokenization may have changed.
        files_revision: Incremented when the pack is reloaded.
    """

    def __init__(self, pack: str, options: Mapping[str, Any], save_as: Path | None = None) -> None:
        self._options, self.parser = options, options["parser"]
        loaded_pack = Pack(pack)
        self.files = PackFiles(loaded_pack, save_as)
        self._fingerprint = self.files.compute_fingerprint()
        self.has_classifiers = bool(load_models(loaded_pack, options["without"]))
        # Off by default: the user edits the hand-written rules, which alone run several times faster.
        self.uses_classifiers = False
        self.overrides = Overrides()
        self.revision = self.text_revision = self.files_revision = 0
        self._document_trace_cache: dict[int, Trace] = {}
        self.diagnostics: list[Finding] = []
        """The errors that prevent the saved files from loading or running."""
        self.inspector = self._load_inspector(self.uses_classifiers)
        self._run_without_overrides = self.run = Run.from_corpus(self.inspector, Corpus([]))
        self.reset_baseline()

    @property
    def baseline(self) -> Run:
        """The baseline pack's result on the open documents, computed on first use."""
        baseline, key = self._baseline, (self.uses_classifiers, self.run.corpus)
        if key not in baseline.runs:
            inspector = baseline.inspectors[self.uses_classifiers]
            prepared = self.run.prepared_documents if inspector.has_same_front_end(self.inspector) else None
            is_current = inspector is self.inspector
            run = self._run_without_overrides if is_current else Run.from_corpus(inspector, self.run.corpus, prepared)
            baseline.runs[key] = _apply_overrides_to_run(baseline.overrides, run)
        return baseline.runs[key]

    def reset_baseline(self) -> None:
        """Make the current pack and overrides the baseline."""
        inspectors = {self.uses_classifiers: self.inspector}
        if self.has_classifiers:
            inspectors[not self.uses_classifiers] = self._load_inspector(not self.uses_classifiers)
        self._baseline = _Baseline(inspectors, self.overrides, {(self.uses_classifiers, self.run.corpus): self.run})
        self.revision += 1

    def open_documents(self, documents: Sequence[Document]) -> None:
        """Replace the open documents with `documents`, and resolve them."""
        self._set_run(Run.from_corpus(self.inspector, Corpus(documents, self._options["singletons"])))
        self._baseline.runs.clear()
        self.text_revision += 1

    def set_classifiers_enabled(self, is_enabled: bool) -> None:
        """Resolve again with or without classifiers. Does nothing if the pack has none."""
        if self.has_classifiers:
            self._set_inspector(self._load_inspector(is_enabled))
            self.uses_classifiers = is_enabled

    def reload_if_changed(self) -> None:
        """Reload the pack if any of its files changed on disk."""
        if self.files.compute_fingerprint() != self._fingerprint:
            self.reload_pack()

    # Compiling a pack allocates so many objects that garbage collection would take a third of the time.
    @pause_gc()
    def reload_pack(self) -> None:
        """Reload the pack and resolve again. On errors, set `diagnostics` and keep the previous results."""
        self._fingerprint = self.files.compute_fingerprint()
        self.revision += 1
        self.files_revision += 1
        try:
            self._set_inspector(self._load_inspector(self.uses_classifiers))
            self.diagnostics = []
        except CorefsieveError as error:
            findings = checking.try_load_pack(self.files.name)[1] if isinstance(error, PackError) else []
            self.diagnostics = findings or [Finding(error.location, error.message)]

    def apply_overrides(self, overrides: Overrides) -> None:
        """Replace the current overrides and relink the documents.

        Raises:
            InputError: A condition or threshold is unknown, or a threshold's value is out of range.
        """
        pack, declared_thresholds = self.inspector.pack, self.inspector.pack.get_rules(GENERAL_GENRE).thresholds
        for path in overrides.relaxed.keys() - pack.relaxable_paths:
            raise InputError(format_unknown_name("relaxable condition", path, pack.relaxable_paths))
        for name, value in overrides.thresholds.items():
            if name not in declared_thresholds:
                raise InputError(format_unknown_name("threshold", name, declared_thresholds))
            minimum, maximum = declared_thresholds[name].values[0], declared_thresholds[name].values[-1]
            if value is not None and not minimum <= value <= maximum:
                raise InputError(f"threshold {name} must be between {minimum:g} and {maximum:g}, got {value:g}")
        self.overrides = overrides
        self._set_run(self._run_without_overrides)

    def save_settings(self) -> None:
        """Write the overrides to the tuned files, then clear them.

        Raises:
            PackError: The saved rule files have errors.
        """
        self.reload_if_changed()
        if self.diagnostics:
            raise PackError("the rule files have errors; fix them before saving settings")
        without_classifiers = self.has_classifiers and not self.uses_classifiers
        save_overrides(self.overrides, self.inspector.pack, self.files, without_classifiers)
        self.overrides = Overrides()
        self.reload_pack()

    def get_document_trace(self, document: int) -> Trace:
        """Return a trace of only the document at index `document`.

        It has the same links as the trace of the document's batch, and is faster to query.
        """
        batch = self.run.find_batch(document)
        if not batch:
            raise InputError("this document has no words")
        if len(batch.document_indices) == 1:
            return batch.trace
        if document not in self._document_trace_cache:
            self._document_trace_cache = {
                document: self.inspector.trace_documents([self.run.prepared_documents[document]])[0]
            }
        return self._document_trace_cache[document].relink_with_settings(batch.trace.settings)

    def _load_inspector(self, with_classifiers: bool) -> Inspector:
        excluded_parts = ["classifiers"] if self.has_classifiers and not with_classifiers else []
        return Inspector(self.files.name, **{**self._options, "without": [*self._options["without"], *excluded_parts]})

    def _set_inspector(self, inspector: Inspector) -> None:
        """Resolve with `inspector`, and drop the overrides that its pack does not declare."""
        has_same_front_end = inspector.has_same_front_end(self.inspector)
        run = Run.from_corpus(inspector, self.run.corpus, self.run.prepared_documents if has_same_front_end else None)
        pack, declared_thresholds = inspector.pack, inspector.pack.get_rules(GENERAL_GENRE).thresholds
        self.overrides = Overrides(
            {path: value for path, value in self.overrides.relaxed.items() if path in pack.relaxable_paths},
            {name: value for name, value in self.overrides.thresholds.items() if name in declared_thresholds},
        )
        self.inspector = inspector
        self.files.sync_layers(pack)
        self.text_revision += not has_same_front_end
        self._set_run(run)

    def _set_run(self, run_without_overrides: Run) -> None:
        self._run_without_overrides, self.run = (
            run_without_overrides,
            _apply_overrides_to_run(self.overrides, run_without_overrides),
        )
        self._document_trace_cache = {}
        self.revision += 1


def _apply_overrides_to_run(overrides: Overrides, run: Run) -> Run:
    if not overrides:
        return run
    return run.map_traces(lambda trace: trace.relink_with_settings(overrides.apply_to(trace.settings)))
