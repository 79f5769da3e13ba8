"""A synthetic annotated corpus whose conventions differ from the ud pack's, for training and tuning to learn."""

import random

from helpers import SHE, build_conllu

NAMES = ["Ada", "Bea", "Cy", "Di", "Eve", "Flo", "Gia"]


def noun(form, entity_id=None):
    """Return the sentence "the FORM went", with its subject annotated as `entity_id` if that is given."""
    misc_columns = (f"/Entity=({entity_id}", f"/Entity={entity_id})") if entity_id else ("", "")
    return f"the/DET/2/det/_{misc_columns[0]} {form}/NOUN/3/nsubj/_{misc_columns[1]} went/VERB/0/root"


def document(number, genre="plain"):
    """Return one document as CoNLL-U.

    "the car" and "the auto" corefer, and "the weather" is never annotated. A repeated indefinite corefers only in the
    genre `ads`.
    """
    name = random.Random(number).choice(NAMES)
    sale = "a/DET/2/det/Definite=Ind{} sale/NOUN/0/root/_{}"
    sale = sale.format("/Entity=(e4", "/Entity=e4)") if genre == "ads" else sale.format("", "")
    return build_conllu(
        f"# newdoc id = d{number}",
        f"# meta::genre = {genre}",
        f"{name}/PROPN/2/nsubj/Number=Sing/Entity=(e1) said{number}/VERB/0/root",
        f"She/PRON/2/nsubj/{SHE}/Entity=(e1) smiled/VERB/0/root",
        noun("car", "e2"),
        noun("weather"),
        noun("auto", "e2"),
        noun("weather"),
        *[sale] * (2 if genre == "ads" else 0),
        *[sale.replace("sale", f"{thing}{number}") for thing in ("cat", "dog") for _ in range(2) if genre != "ads"],
    )


def write_corpus(path, numbers, genre="plain"):
    """Write one document for each of `numbers`, and return `path`."""
    path.write_text("".join(document(number, genre) for number in numbers))
    return path
