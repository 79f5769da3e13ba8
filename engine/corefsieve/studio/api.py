"""The studio's actions. Each takes the session and the request's JSON fields as keywords, and returns JSON.

The parameter `document` is an index into the open documents, and `file` is a `RuleFile.id`.
"""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from corefsieve.analysis import checking, report
from corefsieve.analysis.diff import diff_runs
from corefsieve.document import Document
from corefsieve.errors import InputError, SourceLocation
from corefsieve.explanation.explainer import explain_coreference
from corefsieve.formats import READERS, InputChunk, infer_format, read_chunk
from corefsieve.packs.nodes import use_unsaved_texts
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.studio import rendering
from corefsieve.studio.overrides import Overrides
from corefsieve.studio.session import Session

type JsonObject = dict[str, object]
_MAX_DIFF_CASES, _MAX_ERROR_CASES = 60, 5


def get_state(session: Session, document: int) -> JsonObject:
    """Return the page's state for `document`, or for the first document if the index is out of range."""
    run, files = session.run, session.files
    document = document if 0 <= document < len(run.prepared_documents) else 0
    mentions, gold = rendering.render_mentions(run, document)
    return {
        "revision": session.revision,
        "textRevision": session.text_revision,
        "filesRevision": session.files_revision,
        "pack": files.name,
        "savesTo": files.directory.resolve().name,
        "language": session.inspector.pack.language,
        "classifiers": session.uses_classifiers if session.has_classifiers else None,
        "files": [
            {
                "id": file.id,
                "pack": file.directory.resolve().name,
                "name": file.relative_path,
                "source": str(files.get_source_path(file)),
                "target": str(files.get_target_path(file)),
                "isOwn": files.is_user_file(file),
            }
            for file in files.list_files()
        ],
        "mistakes": [finding.to_dict() for finding in session.diagnostics],
        "documents": [prepared.unique_id for prepared in run.prepared_documents],
        "words": sum(len(prepared.words) for prepared in run.prepared_documents),
        "document": document,
        "mentions": mentions,
        "gold": gold,
        "diff": asdict(diff_runs(session.baseline, run, _MAX_DIFF_CASES)),
        "settings": _serialize_settings(session, document),
    }


def _serialize_settings(session: Session, document: int) -> JsonObject:
    """Return the flags and thresholds for the genre of `document`, and the session's overrides."""
    batch, pack = session.run.find_batch(document), session.inspector.pack
    rules = batch.trace.program.rules if batch else pack.get_rules(GENERAL_GENRE)
    settings = batch.trace.settings if batch else session.overrides.apply_to(pack.get_settings(GENERAL_GENRE))
    threshold_values = dict(settings.thresholds)
    return {
        "flags": {path: path in settings.relaxed for path in rules.ordered_relaxable_paths},
        "thresholds": [
            {"name": name, "values": threshold.values, "value": threshold_values.get(name)}
            for name, threshold in rules.thresholds.items()
        ],
        "overrides": asdict(session.overrides),
    }


def poll_revision(session: Session) -> JsonObject:
    """Reload the pack if its files changed on disk, and return the session's revision."""
    session.reload_if_changed()
    return {"revision": session.revision}


def get_text_blocks(session: Session, document: int) -> JsonObject:
    """Return the words of `document` in blocks."""
    return {"blocks": rendering.render_text_blocks(_get_document(session, document))}


def _get_document(session: Session, document: int) -> Document:
    if not 0 <= document < len(session.run.prepared_documents):
        raise InputError(f"document {document} is no longer open")
    return session.run.prepared_documents[document]


def explain_spans(session: Session, document: int, spans: list[tuple[int, int]]) -> JsonObject:
    """Explain one mention, or an (anaphor, candidate) pair. Spans are word indices with an exclusive end."""
    word_count = len(_get_document(session, document).words)
    if not 1 <= len(spans) <= 2 or not all(0 <= start < end <= word_count for start, end in spans):
        raise InputError(f"spans must be one or two non-empty ranges within the {word_count} words, got {spans}")
    return asdict(
        explain_coreference(session.get_document_trace(document), *((start, end - 1) for start, end in spans))
    )


def compute_statistics(session: Session) -> JsonObject:
    """Return the error and rule statistics of the open gold corpus."""
    if not session.run.corpus.has_gold:
        raise InputError("errors can be counted only on a corpus with gold annotation")
    return asdict(report.compute_statistics(session.run, (), _MAX_ERROR_CASES))


def open_pasted_text(session: Session, text: str) -> JsonObject:
    """Replace the open documents with `text`."""
    session.open_documents([Document(text, "pasted text")])
    return {}


def open_uploaded_files(session: Session, files: list[tuple[str, str]]) -> JsonObject:
    """Replace the open documents with those in `files`, a list of (file name, content)."""
    documents: list[Document] = []
    for name, content in files:
        if not (format := infer_format(Path(name))) or format not in READERS:
            raise InputError(
                "unknown format; the file name must end in .txt, .md, .conllu or .conll", SourceLocation(name)
            )
        documents += read_chunk(InputChunk(format, content, name, Path(name).stem))
    session.open_documents(documents)
    return {}


def read_file(session: Session, file: str) -> JsonObject:
    """Return the text and version of a rule file."""
    content, version = session.files.read_file(session.files.find_file(file))
    return {"text": content, "version": version}


def save_file(session: Session, file: str, text: str, version: str) -> JsonObject:
    """Save a rule file that is still at `version`, reload the pack, and return the new version."""
    version = session.files.save_file(session.files.find_file(file), text, version)
    session.reload_pack()
    return {"version": version}


def create_file(session: Session, name: str) -> JsonObject:
    """Create an empty rule file in the user pack, and return its ID."""
    file = session.files.get_user_file(name)
    session.files.save_file(file, "", version="")
    session.reload_pack()
    return {"file": file.id}


def check_drafts(session: Session, drafts: dict[str, str]) -> JsonObject:
    """Check the pack as if `drafts`, the unsaved texts by file ID, were saved."""
    texts = {session.files.get_source_path(session.files.find_file(file)): text for file, text in drafts.items()}
    with use_unsaved_texts(texts):
        result = checking.check_pack(session.files.name, session.parser)
        return {**result.to_dict(), "summary": result.format_summary()}


def apply_overrides(session: Session, relaxed: dict[str, bool], thresholds: dict[str, float | None]) -> JsonObject:
    """Replace the session's overrides. A threshold of None is switched off."""
    session.apply_overrides(Overrides(relaxed, thresholds))
    return {}


def save_settings(session: Session) -> JsonObject:
    """Write the session's overrides to the pack's tuned files."""
    session.save_settings()
    return {}


def set_classifiers_enabled(session: Session, on: bool) -> JsonObject:
    """Enable or disable the classifiers."""
    session.set_classifiers_enabled(on)
    return {}


def reset_baseline(session: Session) -> JsonObject:
    """Make the current result the baseline of the diff."""
    session.reset_baseline()
    return {}


ACTIONS: dict[str, Callable[..., JsonObject]] = {
    "state": get_state,
    "poll": poll_revision,
    "text": get_text_blocks,
    "explain": explain_spans,
    "statistics": compute_statistics,
    "read": read_file,
    "check": check_drafts,
    "paste": open_pasted_text,
    "upload": open_uploaded_files,
    "save": save_file,
    "create": create_file,
    "settings": apply_overrides,
    "keep_settings": save_settings,
    "classifiers": set_classifiers_enabled,
    "baseline": reset_baseline,
}
"""The handler of each `POST /api/NAME`."""
