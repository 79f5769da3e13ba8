"""The zh pack and the segmenter front end, on each kind of input. `corefsieve check` runs the rules' own examples."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st
lazy from jieba import Tokenizer
lazy from jieba.posseg import POSTokenizer

import corefsieve
from corefsieve.document import NO_HEAD
from corefsieve.frontends.segmenter import _load_jieba
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corefsieve.packs.frontend_model import DictionaryEntry
from helpers import build_tree_document, list_chains, read_string, write_pack

STORY = "王建国昨天到了上海，他今天去看李小梅。她很高兴。"
STORY_CHAINS = [["王建国", "他"], ["李小梅", "她"]]


@pytest.fixture(scope="module")
def chinese():
    return corefsieve.load("zh")


def get_unspaced_chains(document):
    """Return the mention texts of each entity, with whitespace removed."""
    return [["".join(text.split()) for text in chain] for chain in list_chains(document)]


def create_conll_document(*sentences, name="d", speakers=()):
    """Return a CoNLL-2012 document from sentences of `form[/tag[/parse bit[/named entity]]]`."""
    lines = [f"#begin document ({name}); part 0"]
    for sentence, speaker in zip(sentences, speakers or "-" * len(sentences), strict=True):
        for word in sentence.split():
            form, tag, parse_bit, entity = [*word.split("/"), "-", "-", "-"][:4]
            lines.append(f"d 0 0 {form} {tag} {parse_bit} - - - {speaker} {entity} -")
        lines.append("")
    (document,) = read_string("\n".join([*lines, "#end document"]), "conll")
    return document


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (STORY, STORY_CHAINS),
        ("王建國昨天到了上海，他今天去看李小梅。她很高興。", [["王建國", "他"], ["李小梅", "她"]]),
        ("王建国昨天到了上海,他今天去看李小梅.\u3000她很高兴!", STORY_CHAINS),
        ("😀 王建国 昨天 到 了 上海 ， 他 今天 去 看 李小梅 。\r\n她 很 高兴 。", STORY_CHAINS),
        ("陳美玲對張強說：「我送你回家。」", [["陳美玲", "我"], ["張強", "你"]]),
        ('李梅说:"我迟到了。"张强说:"我送你。"', [["李梅", "我", "你"], ["张强", "我"]]),
        ("记者：您为什么回国？\n陈立：我想家了。\n记者：我明白。", [["您", "我"]]),
        ("法国总统马克龙今天抵达北京。马克龙表示，他很高兴。", [["法国总统马克龙", "马克龙", "他"]]),
        ("被告人张某到案后供述了自己的罪行。法院判处其有期徒刑。", [["被告人张某", "自己", "其"]]),
        ("老人养了一条黄狗。那条狗总跟着他。", [["老人", "他"], ["一条黄狗", "那条狗"]]),
        ("王先生来了。王太太没有来。", []),
        ("其他人在弹吉他，没有人自我介绍。", []),
        ("谁来了？谁走了？", []),
    ],
)
def test_raw_text_resolves_to_expected_chains(chinese, text, expected):
    assert list_chains(chinese(text)) == expected


@pytest.mark.parametrize("width", [7, 11, 16])
def test_line_wrapping_does_not_affect_result(chinese, width):
    text = STORY * 2
    wrapped = "\r\n".join(text[start : start + width] for start in range(0, len(text), width))
    assert chinese(wrapped).words.form == chinese(text).words.form
    assert get_unspaced_chains(chinese(wrapped)) == list_chains(chinese(text))


def test_line_is_paragraph_in_unwrapped_text(chinese):
    document = chinese(f"上海之行\n{STORY}\n他走了。")
    assert [sentence.paragraph for sentence in document.sentences] == [0, 1, 1, 2]


@given(
    st.lists(st.sampled_from([*"他她我的了说，。“”「《》·、和 \n\r\f３a😀", "王建国", "老师", "一个", "看见", "自己"]))
)
def test_words_cover_text_and_form_trees(chinese, fragments):
    text = "他们看见了一个老师和两个学生" + "".join(fragments)
    document = chinese(text)
    words = document.words
    assert "".join(words.form) == "".join(text.split())
    assert ["".join(text[start:end].split()) for start, end in zip(words.start, words.end, strict=True)] == words.form
    assert all(words.head[sentence.start : sentence.end].count(NO_HEAD) == 1 for sentence in document.sentences)


@pytest.mark.parametrize(
    "sentences",
    [
        ("王建国 昨天 到 了 上海 ， 他 今天 去 看 李小梅 。", "她 很 高兴 。"),
        (" ".join("王建国昨天到了上海，他今天去看李小梅。"), " ".join("她很高兴。")),
        (
            "王建国/NR 昨天/NT 到/VV 了/AS 上海/NR ，/PU 他/PN 今天/NT 去/VV 看/VV 李小梅/NR 。/PU",
            "她/PN 很/AD 高兴/VA 。/PU",
        ),
    ],
    ids=["words", "characters", "treebank tags"],
)
def test_pretokenized_input_keeps_tokens(chinese, sentences):
    document = create_conll_document(*sentences)
    resolved = chinese(document)
    assert get_unspaced_chains(resolved) == STORY_CHAINS
    assert resolved.words.form == document.words.form


def test_named_entities_apply_to_character_tokens(chinese):
    document = create_conll_document("哈/-/-/(PERSON* 哈/-/-/*) 回 来 了 。", "她 们 都 在 等 她 。")
    assert get_unspaced_chains(chinese(document)) == [["哈哈", "她"]]


def test_pronouns_resolve_by_speaker(chinese):
    turns = "你 看见 Amy 了 吗 ?", "我会 去 找 她", "我 在 这儿"
    assert list_chains(chinese(create_conll_document(*turns, speakers=["Raj", "Tom", "Amy"]))) == [
        ["你", "我会"],
        ["Amy", "她", "我"],
    ]


TREES = (
    "美国/NR/(TOP(IP(NP(NP(NP*)/(GPE) 总统/NN/(NP*))/* 克林顿/NR/(NP*))/(PERSON) 访问/VV/(VP*/* "
    "中国/NR/(NP*/(GPE) 和/CC/*/* 日本/NR/*))/(GPE) 。/PU/*))/*",
    "他/PN/(TOP(IP(NP*)/* 喜欢/VV/(VP*/* 日本/NR/(NP*/(GPE) 与/CC/*/* 中国/NR/*))/(GPE) 。/PU/*))/*",
)


@pytest.mark.parametrize("named_entities", [True, False])
@pytest.mark.parametrize(("name", "nested_mentions"), [("nw/a", ["克林顿"]), ("bc/a", [])])
def test_parse_bits_yield_nested_name_only_in_newswire(chinese, named_entities, name, nested_mentions):
    trees = [" ".join(word if named_entities else word.rpartition("/")[0] for word in tree.split()) for tree in TREES]
    assert get_unspaced_chains(chinese(create_conll_document(*trees, name=name))) == [
        ["美国总统克林顿", *nested_mentions, "他"],
        ["中国和日本", "日本与中国"],
        ["中国", "中国"],
        ["日本", "日本"],
    ]


def test_numeric_entities_are_pruned():
    sentence = "涨幅/NN/(TOP(IP(NP*)/* 达到/VV/(VP*/* 三成/NN/(NP*))))/({})"
    resolver = corefsieve.load("zh", singletons=True)
    assert list_chains(resolver(create_conll_document(sentence.format("PERCENT")))) == [["涨幅"]]
    assert list_chains(resolver(create_conll_document(sentence.format("EVENT")))) == [["涨幅"], ["三成"]]


def test_universal_dependencies_with_split_names_and_suffixes(chinese):
    document = build_tree_document(
        "總統/NOUN/4/nsubj 陳/PROPN/1/appos 水扁/PROPN/2/flat 訪問/VERB/0/root 北京/PROPN/6/compound 市/PART/4/obj",
        "陳/PROPN/2/nmod 總統/NOUN/3/nsubj 說/VERB/0/root 他/PRON/5/nsubj 喜歡/VERB/3/ccomp 北京/PROPN/5/obj",
    )
    assert get_unspaced_chains(chinese(document)) == [["總統陳水扁", "陳總統", "他"], ["北京市", "北京"]]


def test_spacy_parser_uses_segmenter_words(chinese):
    resolved = corefsieve.load("zh", parser="zh_core_web_sm")(STORY)
    assert resolved.words.form == chinese(STORY).words.form
    assert resolved.words.xpos[0] == "NR"
    assert list_chains(resolved) == STORY_CHAINS


def test_listed_name_sets_gender(chinese):
    text = "李明看见了张伟。她笑了。"
    assert list_chains(chinese(text, names=[{"name": "张伟", "gender": "女"}])) == [["张伟", "她"]]


def test_pack_dictionary_does_not_affect_other_packs(tmp_path, chinese):
    text = "云中来打开了门。云中来笑了。"
    resolver = corefsieve.load(write_pack(tmp_path, "zh", lexicons__dictionary="\ufeff雲中來 nr\r\n"))
    assert list_chains(resolver(text)) == [["云中来", "云中来"]]
    assert "云中来" not in chinese(text).words.form


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"lexicons__dictionary": "# Names\n云中来 nr 5"}, r"dictionary.txt:2: expected a word"),
        ({"lexicons__standard-characters": "臺台"}, r"standard-characters.txt:1: expected a character, a space"),
        ({"segmenter": "segmenter: {dictionary: names}"}, r"segmenter.yaml:1:\d+: there is no word list"),
        ({"segmenter": "segmenter: {split: {a: ab}}"}, "each part of the word in brackets"),
        ({"segmenter": "segmenter: {whole: '('}"}, "bad regular expression"),
    ],
)
def test_invalid_segmenter_files_raise_pack_error(tmp_path, files, message):
    with pytest.raises(corefsieve.PackError, match=message):
        Pack(str(write_pack(tmp_path, "zh", **files)))


def test_training_bootstraps_word_lists(tmp_path, chinese):
    def create_annotated_document(number):
        document = chinese(f"{number}年，花旦来了，她唱了戏。")
        noun, pronoun = (document.words.form.index(form) for form in ("花旦", "她"))
        document.entities = [
            corefsieve.Entity("", [document.create_mention(word, word + 1) for word in (noun, pronoun)])
        ]
        return document

    pack_directory = write_pack(tmp_path, "zh")
    train_pack(Pack(str(pack_directory)), map(create_annotated_document, range(2000, 2004)))
    text = "台上站着花旦。她很高兴。"
    assert list_chains(chinese(text)) == []
    assert list_chains(corefsieve.load(pack_directory)(text)) == [["花旦", "她"]]


# The segmenter uses undocumented attributes of jieba. The following tests fail if a release changes their meaning.


def test_jieba_tagger_matches_normally_initialized_tagger(tmp_path):
    entries = (("云中来", DictionaryEntry(None, "nr")), ("星海科技", DictionaryEntry(2000, "nt")))
    # An artificial variant mapping, so that the standard spellings are not already in jieba's dictionary.
    tagger = _load_jieba(entries, ((ord("鹉"), "武"),))
    # Read before any call of `tagger.cut`, which would merge the added tags as a side effect.
    tag_by_word = dict(tagger.word_tag_tab)

    reference = Tokenizer()
    reference.tmp_dir = str(tmp_path)
    reference.initialize()
    assert list(tmp_path.iterdir()), "normal initialization is expected to write a cache file"
    with reference.get_dict_file() as dictionary_file:
        rows = [line.decode().split() for line in dictionary_file]
    frequency_by_word = {word: int(frequency) for word, frequency, _ in rows}
    for word, frequency, tag in rows:
        if "鹉" in word and int(frequency) > frequency_by_word.get(normalized := word.replace("鹉", "武"), 0):
            reference.add_word(normalized, int(frequency), tag)
    for word, entry in entries:
        reference.add_word(word, entry.frequency, entry.tag)
    reference_tagger = POSTokenizer(reference)

    for text in (STORY, "云中来在星海科技养了鹦武。", "南京市长江大桥", "结婚的和尚未结婚的", "他来到了网易杭研大厦"):
        assert list(tagger.tokenizer.cut(text)) == list(reference.cut(text))
        assert list(map(tuple, tagger.cut(text))) == list(map(tuple, reference_tagger.cut(text)))
    # `suggest_freq` depends on the frequencies of the parts and on the total frequency.
    assert tagger.tokenizer.suggest_freq(("中", "将")) == reference.suggest_freq(("中", "将")) > 0
    assert tagger.tokenizer.total == reference.total
    assert not tagger.tokenizer.FREQ.items() ^ reference.FREQ.items()
    assert [tag_by_word.get(word) for word in ("上海", "云中来", "星海科技", "鹦武")] == ["ns", "nr", "nt", "n"]


def test_segmenter_writes_no_cache_file_and_does_not_modify_global_jieba(tmp_path):
    """Runs in a new process, where neither jieba nor `_load_jieba` has cached anything."""
    pack_directory = write_pack(tmp_path / "pack", "zh", lexicons__dictionary="云中来 nr")
    (temporary_directory := tmp_path / "temporary").mkdir()
    script = dedent("""
        import logging, os, sys, tempfile
        from corefsieve.document import Document
        from corefsieve.frontends import FrontEnd
        from corefsieve.packs import Pack

        text = "云中来打开了门。"
        (document,) = FrontEnd(Pack(sys.argv[1])).prepare_documents([Document(text)])
        assert document.words.form[0] == "云中来"
        assert os.listdir(tempfile.gettempdir()) == []

        import jieba.posseg
        assert not jieba.dt.initialized
        jieba.setLogLevel(logging.ERROR)
        reference = jieba.posseg.POSTokenizer(jieba.Tokenizer())
        assert list(map(tuple, jieba.posseg.cut(text))) == list(map(tuple, reference.cut(text)))
        assert "云中来" not in jieba.lcut(text)
        assert jieba.dt.FREQ == reference.tokenizer.FREQ
        assert jieba.posseg.dt.word_tag_tab == reference.word_tag_tab
        # Normal initialization writes its cache here, so the assertion above inspected the right directory.
        assert os.listdir(tempfile.gettempdir()) == ["jieba.cache"]
    """)
    process = subprocess.run(
        [sys.executable, "-c", script, pack_directory],
        env=os.environ | {"TMPDIR": str(temporary_directory)},
        capture_output=True,
        text=True,
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, "", "")
