import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentcore.segmenting import segment
from sentcore.segmenting.sentences import MAX_WORDS


def forms(text):
    words = segment([text])
    return " ".join(words.forms[form] for form in words.form)


def sentences(text):
    words = segment([text])
    return [text[words.start[a] : words.end[b - 1]] for a, b in itertools.pairwise(words.sentence_bounds)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don’t think it's O'Brien's.", "I do n't think it 's O'Brien 's ."),
        ("dont, cannot, CAN'T", "do nt , can not , CA N'T"),
        ("a well-made e-mail", "a well - made e-mail"),
        ("$1,250.50 (up 7-3/4%) at 9:30pm", "$ 1,250.50 ( up 7-3/4 % ) at 9:30 pm"),
        (
            "see https://example.org/a?b=1, or ana@example.org.",
            "see https://example.org/a?b=1 , or ana@example.org .",
        ),
        ("@ana #SoGood $NRV :) 👍🏽😡", "@ana #SoGood $NRV :) 👍🏽 😡"),
        ("Dr. J. Reis of U.S. Foods Inc. and AT&amp;T", "Dr. J. Reis of U.S. Foods Inc. and AT&T"),
        ('<p class="x">so <b>go</b>od&nbsp;&#39;n</p><script>f()</script>', "so good ' n"),
        ("<Norvane Corp> bought <A B Foods>", "< Norvane Corp > bought < A B Foods >"),
        ("Mumbai (मुंबई) grew", "Mumbai ( मुंबई ) grew"),
        ("cafe\u0301 na\xadive\x00x", "cafe\u0301 naive x"),
    ],
)
def test_words(text, expected):
    assert forms(text) == expected


def test_offsets_point_into_the_text_as_given():
    text = "😀 <i>I</i> don&#39;t<br />like R&amp;D"
    words = segment([text])
    assert [text[a:b] for a, b in zip(words.start, words.end, strict=True)] == [
        "😀", "I", "do", "n&#39;t", "like", "R&amp;D",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Reis met Norvane Inc. officials.", " They agreed."],
        ["It is sold in the U.S.", " The price is $4.50."],
        ['"Why?" she asked.', ' "Because."', " He left."],
        ["great food.", " slow service!!! 😡", " never again #fail"],
        ["It broke.", "Then it leaked."],
        ["It opened in 1971.[1]", " It closed in May. [2] [3]", " Few noticed."],
        ["Monday, 4 May 2026", " On Sunday the port reopened."],
        ["Port reopens after the storm", " Monday, May 4, 2026", " Ships were queuing by dawn."],
        ["The port shut on Monday, May 4, 2026 and reopened Friday, May 8, 2026.", " Few noticed."],
        ["It sold well.[citation needed]", " Few noticed."],
        ["Exports doubled.23", " The rest was sold at home. 4", " Some was lost."],
        ["Exports doubled.", " 23 ships sailed."],
        ["Mme. Aubert drew Fig. 3 of Vol. 2."],
        ["Its founder (b. March 1950) studied E. coli."],
        ["They chose plan b.", " It worked."],
        ["2.1. Terms of sale"],
        ["It dates from c. 1230, says p. 14 of the guide."],
        ["Bank keeps rates on hold", " The vote was close."],
        ["We played the Xbox One game and read The Long Road."],
        ["Norvane <NRV.L> rose.", " Halden Foods Corporation\n(HFC) fell."],
        ["Loved it", "<br /><br />Truly"],
        ["Norvane wins contract", "\nNorvane won a contract on Monday to heat sixty hospitals in the north."],
        ["Pros:", "\n- light", "\n- cheap"],
        ["1. Open the box.", "\r\n2. Plug it in."],
        [
            "The bank said on Monday that it had agreed to lend\n"
            "Norvane a further ten million for its plant near\nLyon.",
            "\n    Terms were not given.",
        ],
    ],
)
def test_sentences(expected):
    assert sentences("".join(expected)) == [part.strip().removeprefix("<br /><br />") for part in expected]


@pytest.mark.parametrize("unit", ["word ", "one, two and ", "😀"])
def test_endless_sentences_are_cut(unit):
    lengths = np.diff(segment([unit * 2000]).sentence_bounds)
    assert MAX_WORDS // 2 <= lengths[:-1].min() <= lengths.max() <= MAX_WORDS


PIECES = st.sampled_from(
    ["<br>", "</b>", "&amp;", "&#x1F600;", "\n", " ", ". ", "n't", "Mr.", "A", "é", "\x00", "\u200d"]
)
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=20).map("".join)


@given(st.lists(TEXTS, max_size=4))
def test_words_are_ordered_and_do_not_depend_on_other_documents(texts):
    together = segment(texts)
    assert (np.diff(together.sentence_bounds) > 0).all()
    for document, text in enumerate(texts):
        alone = segment([text])
        bounds = together.sentence_bounds[
            together.document_bounds[document] : together.document_bounds[document + 1] + 1
        ]
        assert (bounds - bounds[0]).tolist() == alone.sentence_bounds.tolist()
        assert together.start[bounds[0] : bounds[-1]].tolist() == alone.start.tolist()
        edges = np.column_stack((alone.start, alone.end)).ravel().tolist()
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
        assert (alone.start < alone.end).all()
