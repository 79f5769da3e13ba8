"""The directories of a pack, and the glob patterns of the files in them."""

from enum import Flag, auto
from pathlib import Path

from corefsieve.packs.edited_copies import COPIES_DIRECTORY
from corefsieve.packs.name_record import RECORD_FILENAME

SETTINGS_FILENAME = "pack.yaml"
INDUCTION_FILENAME = "induction.yaml"
GENRES_DIRECTORY = "genres"
LEXICONS_DIRECTORY = "lexicons"
FACTS_DIRECTORY = "facts"
TUNED_DIRECTORY = "tuned"
LEARNED_DIRECTORY = "learned"
INDUCED_DIRECTORY = "induced"

MODELS_PATH = f"{LEARNED_DIRECTORY}/classifiers.npz"
TABLES_PATH = f"{LEARNED_DIRECTORY}/tables.npz"

RULE_SUFFIX = ".yaml"
LEXICON_SUFFIX = ".txt"
FACT_TABLE_SUFFIX = ".tsv"
ARRAY_SUFFIX = ".npz"
CONLLU_SUFFIX = ".conllu"
KNOWN_SUFFIXES = (RULE_SUFFIX, LEXICON_SUFFIX, FACT_TABLE_SUFFIX, ARRAY_SUFFIX, CONLLU_SUFFIX)


class FileRole(Flag):
    """The purposes for which a pack's files are listed."""

    REQUIRED = auto()
    """Resolving or tuning may read the file, so remote workers need it."""
    RULES = auto()
    """The file can affect a result under given tuned settings."""


_ALL_ROLES = FileRole.REQUIRED | FileRole.RULES
# The order is part of the fingerprint of a stored tuning study.
_ROLES_BY_PATTERN = {
    f"*{RULE_SUFFIX}": _ALL_ROLES,
    f"required{CONLLU_SUFFIX}": FileRole.REQUIRED,
    f"*{CONLLU_SUFFIX}": FileRole.RULES,
    f"{GENRES_DIRECTORY}/*{RULE_SUFFIX}": _ALL_ROLES,
    f"{LEXICONS_DIRECTORY}/*{LEXICON_SUFFIX}": _ALL_ROLES,
    f"{FACTS_DIRECTORY}/*.*": _ALL_ROLES,
    f"{TUNED_DIRECTORY}/*{RULE_SUFFIX}": FileRole.REQUIRED,
    f"{LEARNED_DIRECTORY}/*.*": FileRole.REQUIRED,
    f"{LEARNED_DIRECTORY}/*{ARRAY_SUFFIX}": FileRole.RULES,
    f"{INDUCED_DIRECTORY}/*{RULE_SUFFIX}": _ALL_ROLES,
    f"{INDUCED_DIRECTORY}/*{CONLLU_SUFFIX}": FileRole.REQUIRED,
    f"examples{CONLLU_SUFFIX}": FileRole.REQUIRED,
    RECORD_FILENAME: FileRole.REQUIRED,
    # Unlike `**`, these patterns follow symbolic links to directories.
    f"{COPIES_DIRECTORY}/*/*.*": _ALL_ROLES,
    f"{COPIES_DIRECTORY}/*/*/*.*": _ALL_ROLES,
}
SUBDIRECTORIES = tuple(dict.fromkeys(pattern.partition("/")[0] for pattern in _ROLES_BY_PATTERN if "/" in pattern))


def list_pack_files(directory: Path, role: FileRole) -> list[Path]:
    """Return the paths in the pack `directory` that have `role`, ordered by pattern and then by name."""
    patterns = (pattern for pattern, roles in _ROLES_BY_PATTERN.items() if role in roles)
    return [file for pattern in patterns for file in sorted(directory.glob(pattern))]
