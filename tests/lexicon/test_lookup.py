import pytest

from sentcore.document import AMBIGUITIES
from sentcore.errors import UsageError
from sentcore.lexicon import USER_FILE, Lexicon
from sentcore.lexicon.entries import ENTRIES_FILE, FORMS_FILE, columns
from sentcore.model_files import SHIPPED
from sentcore.polarity import SIGNS
from tests.written_trees import parsed

ENTRIES = [
    "fine ADJ + POSNTR", "fine NOUN - NONE", "fail VERB -~ NONE", "not * =~ NONE", "best ADJ + NONE",
    "rip_off VERB - NONE", "rip VERB - NEGNTR", "👍 * + NONE",
]  # fmt: skip


def signs(tree, own=None):
    rows = ["term word_class polarity ambiguity", *ENTRIES, ""]
    files = {
        ENTRIES_FILE: "\n".join(rows).replace(" ", "\t").replace("_", " ").encode(),
        FORMS_FILE: b"form\tvalence\tusual_class\tbase\n",
    }
    found = parsed(tree)
    priors = Lexicon.from_files(files | ({USER_FILE: own} if own else {})).priors(found.words, found.trees)
    return " ".join(
        SIGNS[polarity] + "~" * int(reverser) for polarity, reverser, _ in zip(*priors, strict=True)
    )


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("FINE/ADJ/2/amod fine/NOUN/0/root", "+ -"),
        ("not/PART/2/advmod fail/VERB/0/root 👍🏽/SYM/2/discourse", "=~ -~ +"),
        ("rip/VERB/0/root off/ADP/1/compound:prt", "- ="),
        ("Best/ADJ/2/amod/B-ORG Trust/PROPN/0/root/I-ORG", "= ="),
    ],
)
def test_priors_go_by_word_class_and_phrase_and_stay_out_of_names(tree, expected):
    assert signs(tree) == expected


@pytest.mark.parametrize(
    "saved",
    [
        b"term,polarity\nfine,negative\ntop-notch,positive\n",
        b"\xef\xbb\xbfMy words\r\n\r\nPolarity;Term\r\nNEG;Fine\r\n+;top notch\r\n",
        b"fine\t-2\ntop-notch\t1.5\n",
    ],
)
def test_the_users_terms_overrule_ours_however_the_file_is_saved(saved):
    assert signs("fine/ADJ/0/root top/ADJ/3/amod notch/NOUN/1/conj", saved) == "- = +"


def test_a_term_with_a_word_class_holds_in_that_class_only():
    assert (
        signs("fine/ADJ/2/amod fine/NOUN/0/root", b"term,polarity,word class\nfine,neutral,noun\n") == "+ ="
    )


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"term,polarity\nfine,nice\n", "line 2: unknown polarity 'nice'"),
        (b"term,polarity\nfine,+\nFine,-\n", "lines 2 and 3: two polarities"),
    ],
)
def test_a_wrong_row_is_named(saved, message):
    with pytest.raises(UsageError, match=message):
        signs("fine/ADJ/0/root", saved)


def test_the_shipped_lexicon_is_as_large_as_the_papers():
    terms, _, polarities, tags = columns((SHIPPED / "shared" / ENTRIES_FILE).read_bytes(), 4)
    assert len(terms) >= 57_000
    assert sum("~" in polarity for polarity in polarities) >= 1_700
    assert set(tags) == set(AMBIGUITIES)
