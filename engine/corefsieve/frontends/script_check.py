"""Reject documents that are not written in the pack's script."""

from corefsieve.document import Document
from corefsieve.errors import InputError
from corefsieve.packs.layers import list_shipped_packs
from corefsieve.packs.pack import Pack

_SCRIPT_SAMPLE_SIZE = 400
_MIN_SAMPLE_LETTERS = 4


def _matches_script(pack: Pack, document: Document) -> bool:
    """Test an evenly spaced sample of `document` against `pack.script`.

    A fifth of the letters is sufficient, because a text may contain long quotations in another script.
    """
    letters = "".join(filter(str.isalpha, document.text[:: 1 + len(document.text) // _SCRIPT_SAMPLE_SIZE]))
    forms = document.words.form[:: 1 + len(document.words) // _SCRIPT_SAMPLE_SIZE]
    return (
        not pack.script
        or len(letters) < _MIN_SAMPLE_LETTERS
        or 5 * len(pack.script.findall(letters)) >= len(letters)
        # A corpus may follow each word with a transliteration.
        or 2 * sum(bool(pack.script.search(form)) for form in forms) > len(forms)
    )


def require_script(pack: Pack, document: Document) -> None:
    """Raise `InputError` if `document` is not in the script of `pack`. The message suggests shipped packs."""
    if not _matches_script(pack, document):
        compatible = [shipped for shipped in map(Pack, list_shipped_packs()) if _matches_script(shipped, document)]
        suggestions = [shipped for shipped in compatible if shipped.script] or compatible
        names = " or ".join(suggestion.name for suggestion in suggestions)
        message = f"document {document.label} is not in the script of the pack '{pack.name}' (language {pack.language})"
        raise InputError(f"{message}; use --pack {names}", document.location)
