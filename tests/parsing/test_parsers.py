"""One contract for every parser, and then what is particular to each."""

import numpy as np
import pytest

import sentcore
from sentcore.cli.main import main
from sentcore.document import RELATIONS, name_spans
from sentcore.errors import UsageError
from sentcore.parsing.conllu_writer import conllu_sentences
from sentcore.parsing.stanza_parser import FOLDER_VARIABLE
from sentcore.segmenting.sentences import MAX_WORDS

TEXTS = [
    "The soup was delicious, but the waiter was rude. We don't recommend it.",
    "",
    "Norvane &amp; Halden Foods<br />won’t merge 😡",
    "word " * 400,
    " \n",
    "ok",
]


def as_conllu(analyzer, text):
    parsed = analyzer.parse([text])
    return "".join(conllu_sentences(parsed.words, parsed.trees, ["1"]))


def conllu(*rows):
    """Rows of ID, form, UPOS, head, relation and MISC."""
    cells = (row.split() for row in rows)
    return "".join("\t".join((c[0], c[1], "_", c[2], "_", "_", c[3], c[4], "_", c[5])) + "\n" for c in cells)


@pytest.fixture(scope="module")
def given():
    return sentcore.load(parser="conllu")


@pytest.fixture(params=["embedded", "stanza", "conllu"])
def parser_and_input(request, analyzer, monkeypatch):
    if request.param == "stanza":
        monkeypatch.setenv(FOLDER_VARIABLE, str(request.getfixturevalue("stanza_models")))
    texts = [as_conllu(analyzer, text) for text in TEXTS] if request.param == "conllu" else TEXTS
    return sentcore.load(parser=request.param), texts


def test_every_parser_keeps_the_contract(parser_and_input):
    analyzer, texts = parser_and_input
    analysis = analyzer.analyze(texts)
    words, trees, steps = analysis.parsed.words, analysis.parsed.trees, analysis.steps
    assert (np.diff(words.document_bounds) > 0).tolist() == [bool(text.strip()) for text in TEXTS]
    assert 0 < np.diff(words.sentence_bounds).min() <= np.diff(words.sentence_bounds).max() <= MAX_WORDS
    # One root a sentence, and no arcs that cross: each step is the two spans that it joins.
    assert words.sentence[trees.head < 0].tolist() == list(range(len(words.document)))
    assert ((trees.relation == RELATIONS.index("root")) == (trees.head < 0)).all()
    size = steps.last - steps.first
    assert (size[len(words) :] == size[steps.head_node] + size[steps.dependent_node]).all()
    for number, text in enumerate(words.texts):
        own = words.document[words.sentence] == number
        spelt = "".join(
            text[a:b] for a, b in dict.fromkeys(zip(words.start[own], words.end[own], strict=True))
        )
        assert "".join(spelt.split()) == "".join(text.replace("<br />", "").split())
    mentions = analysis.tables()["mentions"].to_pylist()
    assert mentions and all(
        words.texts[m["document"]][m["start_char"] : m["end_char"]] == m["text"] for m in mentions
    )
    alone = analyzer.analyze(texts[:1]).tables()["sentences"]
    assert alone.equals(analysis.tables()["sentences"].slice(0, len(alone)))


def test_what_parse_prints_scores_as_the_text_does(analyzer, given):
    assert given(as_conllu(analyzer, TEXTS[0])) == analyzer(TEXTS[0])


def test_given_trees_names_and_multiword_tokens_are_kept(given):
    parsed = given.parse([conllu(
        "1 Best PROPN 2 compound NER=B-ORG", "2 Trust PROPN 5 nsubj NER=E-ORG", "3-4 won't _ _ _ _",
        "3 will AUX 5 aux _", "4 not PART 5 advmod _", "5 pay VERB 0 root SpaceAfter=No", "5.1 x _ _ _ _",
        "6 . PUNCT 5 punct _",
    )])  # fmt: skip
    assert parsed.words.texts == ["Best Trust won't pay."]
    assert parsed.trees.head.tolist() == [1, 4, 4, 4, -1, 4]
    assert [span[:2] for span in name_spans(parsed.trees.name_tag.tolist())] == [(0, 2)]


def test_a_crossing_arc_moves_up(given):
    rows = "1 Talks NOUN 2 nsubj _", "2 began VERB 0 root _", "3 on ADP 4 case _", "4 pay NOUN 1 nmod _"
    assert given.parse([conllu(*rows)]).trees.head.tolist() == [1, -1, 3, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("The soup was cold.", "line 1: expected ten columns"),
        (conllu("1 Good ADJ 0 root _", "3 soup NOUN 1 dep _"), "line 2: ID '3'"),
        (conllu("1 Good JJ 0 root _"), "UPOS is 'JJ'"),
        (conllu("1 Good ADJ 7 root _"), "HEAD is '7'"),
    ],
)
def test_a_fault_in_conllu_is_named_with_its_line(given, text, message):
    with pytest.raises(UsageError, match=message):
        given.parse([text])


def test_without_stanzas_models_the_error_says_how_to_fetch_them(tmp_path, monkeypatch, capsys):
    pytest.importorskip("stanza")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert main(["explain", "Fine.", "--parser", "stanza"]) == 2
    assert "sentcore fetch-stanza" in capsys.readouterr().err
