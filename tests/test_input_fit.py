"""Input that does not fit the pack: the language of the text or the parser, and the relations of trees."""

import subprocess
import sys
from pathlib import Path

import pytest

import corefsieve
from corefsieve.errors import InputError, ParserError
from corefsieve.frontends import language_model, limits
from corefsieve.frontends.language_check import identify_other_language
from helpers import build_conllu, build_tree_document, list_chains, read_string, write_pack

TEXTS = {
    "en": "The old keeper walked down to the harbour every morning, and he counted the boats that had come back.",
    "es": "Lucía compró un billete para el tren de la tarde, pero lo perdió antes de llegar a la estación.",
    "fr": "Camille a acheté un billet pour le train du soir, mais elle l'a perdu avant d'arriver à la gare.",
    "de": "Jana kaufte eine Fahrkarte für den Abendzug, aber sie verlor sie, bevor sie am Bahnhof angekommen war.",
    "pt": "Joana comprou um bilhete para o comboio da tarde, mas perdeu-o antes de chegar à estação e não voltou.",
    "it": "Giulia ha comprato un biglietto per il treno della sera, ma lo ha perso prima di arrivare alla stazione.",
    "zh": "王建国昨天买了一张去上海的火车票，但是他还没有到车站就把票弄丢了，所以只好回家。",
    "ja": "田中さんは昨日東京行きの切符を買いましたが、駅に着く前に彼はそれを失くしてしまいました。",
    "ar": "اشترت ليلى تذكرة لقطار المساء ولكنها فقدتها قبل أن تصل إلى المحطة فعادت إلى بيتها.",
    "fa": "لیلا برای قطار عصر یک بلیت خرید اما پیش از رسیدن به ایستگاه آن را گم کرد و به خانه برگشت.",
}
SPACY_STYLE = "Mara/PROPN/2/nsubj sat/VERB/0/ROOT on/ADP/2/prep her/PRON/5/poss bed/NOUN/3/pobj"
TIGER_STYLE = "Ada/PROPN/2/sb met/VERB/0/ROOT Bea/PROPN/2/oa"


def format_flat_tree(text, entity="_"):
    first, *others = text.split()
    return " ".join([f"{first}/PROPN/0/root/_/{entity}", *(f"{form}/X/1/dep/_/{entity}" for form in others)])


@pytest.mark.parametrize("actual", TEXTS)
@pytest.mark.parametrize("expected", ["en", "es", "fr", "zh", "ar"])
@pytest.mark.parametrize("repeat_count", [1, 100])
def test_language_is_identified(actual, expected, repeat_count):
    text = " ".join([TEXTS[actual]] * repeat_count)
    assert identify_other_language(text, expected) == (None if actual == expected else actual)


@pytest.mark.parametrize(
    "text",
    [
        "Hola, amigo.",
        f'Ann said: "{TEXTS["es"]} {TEXTS["es"]}" She left.',
        f"Ann read «{TEXTS['fr']}» aloud.",
        f"She read the letter from her sister aloud.\n\n{TEXTS['es']} {TEXTS['es']}\n\nThen she put it away.",
        f"{TEXTS['en']} {TEXTS['fr']} {TEXTS['de']}",
        "María de los Ángeles Fernández, Juan de la Cruz Ibáñez, José del Río y Peña and Íñigo de la Peña met. " * 3,
        "François de La Rochefoucauld met Jean-Baptiste Poquelin and Madame de Sévigné at Saint-Germain-des-Prés.",
        "Ludwig van Beethoven, Johann von Goethe, Vincent van der Meer, Anna van den Berg, Otto von der Leyen. " * 3,
        "".join(f"{number}\tSão Paulo\t{number * 7.5}\tkg\tn/a\n" for number in range(200)),
        "id,name,qty\n" + "".join(f"{number},tortilla,{number}\n" for number in range(99)),
        "def f(x):\n    for i in range(len(x)):\n        del x[i]\n    return os.path.join(tmp, dst)\nimport sys, re\n",
        "static inline int foo(const char *buf, int len) { int idx = 0; if (len) return buf[idx]; else goto err; }",
        "sudo apt install libssl-dev zlib1g-dev\ncd src\nmkdir tmp\ngit rebase origin\nnpm run lint\nls usr bin",
        "lol idk tbh ur gonna luv dis, omg brb ttyl, nah bruh dat aint gon work fr fr",
        "Serum ferritin, transferrin, haptoglobin, bilirubin, albumin, creatinine, urea, amylase, lipase normal.",
        "Menu: paella, tortilla, gazpacho, chorizo, patatas bravas, churros, empanadas, croquetas, sangria.",
        "acgtagctagctagcatcgatcgatgctagctagtcgatcgtagctagctagtcgatcgatcgtagctagctagctgatcg " * 3,
        "We ordered paella de marisco, patatas bravas and pulpo a la gallega.",
        "She cooked coq au vin, then boeuf bourguignon and tarte tatin à la mode.",
        "His motto was dulce et decorum est pro patria mori, and he meant it.",
        "The court held res ipsa loquitur inapplicable, sua sponte, nunc pro tunc.",
        "Juan Pérez y García visited Santa María de la Cabeza with Ana de los Ríos del Valle.",
        "| dish | price |\n| pulpo gallego | 9 |\n| patatas bravas | 4 |\n| pimientos asados | 5 |\n| queso | 3 |",
        "la " * 100,
        "\ud800 " * 50,
    ],
)
def test_ordinary_text_is_accepted(text):
    assert identify_other_language(text, "en") is None


@pytest.mark.parametrize("command", ["resolve", "evaluate", "stats", "train", "tune"])
def test_commands_reject_trees_in_another_language(run, command):
    sentences = [format_flat_tree(f"{TEXTS['es']} {number}", "Entity=(e1)") for number in range(3)]
    Path("gold.conllu").write_text(
        "".join(build_conllu(f"# newdoc id = d{index}", sentence) for index, sentence in enumerate(sentences)), "utf-8"
    )
    status, _, errors = run(command, "gold.conllu", "--pack", write_pack(Path("mine"), "en"))
    assert status == 2
    assert "gold.conllu:1: document 'd0' is in language es, but the pack 'mine' is for en; use --pack es" in errors


@pytest.mark.parametrize(("language", "pack"), [("fr", "fr"), ("pt", "ud")])
def test_error_for_raw_text_names_the_pack(english, language, pack):
    with pytest.raises(InputError, match=f"is in language {language}, .* use --pack {pack}"):
        english(TEXTS[language])


@pytest.mark.parametrize(
    ("language", "is_rejected"), [("und", False), ("tlh", False), ("es-MX", False), ("it", True), ("en_GB", True)]
)
def test_user_pack_is_checked_against_its_own_language(load_pack, language, is_rejected):
    resolver, errors = load_pack(pack=f"format: 1\nextends: ud\nlanguage: {language}"), []
    resolved = list(resolver.pipe([build_tree_document(format_flat_tree(TEXTS["es"]))], on_error=errors.append))
    assert (len(errors), len(resolved)) == (is_rejected, not is_rejected)


def test_short_text_does_not_import_the_identifier():
    source = "import sys, corefsieve; corefsieve.load('zh')('他来了。'); print('py3langid' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", source], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize("size", [0, 200])
def test_damaged_identifier_cache_is_rebuilt(tmp_path, monkeypatch, size):
    monkeypatch.setenv("COREFSIEVE_CACHE", str(tmp_path))
    load_identifier = language_model.load_identifier.__wrapped__
    expected = load_identifier().classify(TEXTS["it"])
    (file,) = tmp_path.rglob("priors.npy")
    content = file.read_bytes()
    file.write_bytes(content[:size])
    assert load_identifier().classify(TEXTS["it"]) == load_identifier().classify(TEXTS["it"]) == expected
    assert file.read_bytes() == content


def test_parser_of_another_language_is_rejected():
    with pytest.raises(ParserError, match="'en_core_web_md' is for language en, but the pack 'fr' is for fr"):
        corefsieve.load("fr", parser="en_core_web_md")("Elle dort.")


def test_parser_with_unknown_relations_is_rejected():
    with pytest.raises(ParserError, match=r"'en_core_web_md' produces relations that the pack 'ud' .*'pobj'"):
        corefsieve.load("ud", parser="en_core_web_md")("Mara sat on her bed.")


def test_file_with_the_parsers_relations_is_converted(english):
    words = english(build_tree_document(SPACY_STYLE)).words
    assert (words.deprel, words.head) == (["nsubj", "root", "case", "nmod:poss", "obl"], [1, -1, 4, 4, 1])


@pytest.mark.parametrize(("pack", "tree", "label"), [("ud", SPACY_STYLE, "prep"), ("en", TIGER_STYLE, "sb")])
def test_file_with_unknown_relations_is_rejected(pack, tree, label):
    with pytest.raises(InputError, match=f"input.conllu:1: .* neither knows nor converts \\('{label}'"):
        corefsieve.load(pack)(build_tree_document(tree))


def test_user_pack_converts_its_own_relations(load_pack):
    steps = """
        conversion:
          labels:
            where: word.parent != none
            set: {deprel: nsubj if word.deprel == "sb" else obj}
        """
    assert load_pack(parser=steps)(build_tree_document(TIGER_STYLE)).words.deprel == ["nsubj", "root", "obj"]


def test_subtypes_and_isolated_unknown_relations_are_accepted():
    document = build_tree_document("Ada/PROPN/2/nsubj:rare ran/VERB/0/root x/X/2/typo" + " y/X/2/obl:other" * 60)
    assert corefsieve.load("ud")(document).words.deprel == document.words.deprel


def test_heads_without_relations_are_not_trees():
    with pytest.raises(InputError, match="has no trees"):
        corefsieve.load("ud")(build_tree_document("Ada/PROPN/2/_ ran/VERB/0/_"))


def test_named_parser_replaces_the_trees_of_the_input(english):
    dependencies = build_tree_document("Mara/X/0/root lost/X/1/dep her/X/1/dep keys/X/1/dep")
    rows = ["Mara FW (TOP(X*", "lost FW *", "her FW *", "keys FW *))"]
    lines = ["#begin document (d); part 0", *(f"d 0 0 {row} - - - - * -" for row in rows), "#end document"]
    (constituents,) = read_string("\n".join(lines), "conll")
    resolver = corefsieve.load("en", parser="en_core_web_md")
    for document in (dependencies, constituents):
        assert list_chains(english(document)) != list_chains(resolver(document)) == [["Mara", "her"]]
        assert resolver(document).words.deprel == ["nsubj", "root", "nmod:poss", "obj"]


def test_unusable_parser_is_reported_for_a_file_with_trees(run):
    status, _, errors = run("resolve", "story.conllu", "--parser", "no/such/parser")
    assert status == 2
    assert "'no/such/parser' is neither" in errors


@pytest.mark.parametrize(
    ("pack", "unit", "repeat_count", "expected"),
    [("en", "She ran, too. ", 600_000, r"11\.\d"), ("zh", "他来了。", 1_000_000, r"9\.\d")],
)
def test_oversized_text_is_rejected_with_its_memory_requirement(pack, unit, repeat_count, expected):
    with pytest.raises(InputError, match=f"would need about {expected} GB of memory, and the limit is 2,100,000 words"):
        corefsieve.load(pack)(unit * repeat_count)


def test_word_limit_applies_to_tokenized_input(english, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_WORDS", 2)
    with pytest.raises(InputError, match="has 3 words"):
        english({"sentences": [["a", "b", "c"]]})


def test_megabyte_of_long_words_is_resolved(english):
    document = english(("abcdefg" * 100 + " ") * 1500 + "\n\nMara lost her keys.")
    assert (len(document.words), list_chains(document)[-1]) == (1505, ["Mara", "her"])


def test_shared_alias_is_reported(caplog):
    names = {"Robert Hale": ["Bob", "Rob"], "Robert Stone": ["Bob", "Kim"], "Kim": [], "Ann Lee": ["Ann", "ANN"]}
    corefsieve.load("en", names=names)
    assert caplog.messages == [
        "The alias 'Bob' is ignored, because several names share it: 'Robert Hale', 'Robert Stone'",
        "The alias 'Kim' is ignored, because several names share it: 'Robert Stone', 'Kim'",
    ]
