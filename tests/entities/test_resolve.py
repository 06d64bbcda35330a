import pytest

from sentcore.entities.mentions import find_mentions
from sentcore.entities.names import name_key
from sentcore.entities.resolve import resolve
from tests.written_trees import parsed

OKAFOR = "Amara/PROPN/3/nsubj/B-PER Okafor/PROPN/1/flat/I-PER resigned/VERB/0/root"
NORVANE = (
    "Norvane/PROPN/2/compound/B-ORG Power/PROPN/3/compound/I-ORG Corp/PROPN/4/nsubj/I-ORG grew/VERB/0/root"
)


def resolved(*sentences, column="entity_key"):
    tree = parsed(*sentences)
    return getattr(resolve(tree.words, tree.trees, find_mentions(tree.words, tree.trees)), column)


def spoke(name, tag="/B-PER", word_class="PROPN"):
    return f"{name}/{word_class}/2/nsubj{tag} left/VERB/0/root"


@pytest.mark.parametrize(
    "spellings",
    [
        (
            "Norvane",
            "NORVANE INC.",
            "Norvane's",
            "The Norvane Company",
            "Norvane & Co",
            "@norvane",
            "Norvane, Ltd",
        ),
        ("Société Halden", "Societe Halden S.A."),
        ("United States", "U.S.", "the USA"),
        ("Reis & Sons", "Reis and Sons"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len({name_key(spelling) for spelling in spellings}) == 1


def test_a_name_is_never_stripped_to_nothing():
    assert [name_key(name) for name in ("The Limited", "Co", "!!!", "C++")] == ["limited", "co", "!!!", "c++"]


def test_a_compound_is_one_mention_and_a_name_in_it_another():
    sentence = "Zenda/PROPN/3/compound/B-ORG battery/NOUN/3/compound life/NOUN/4/nsubj "
    sentence += "impressed/VERB/0/root me/PRON/4/obj"
    assert resolved(sentence) == ["name:zenda", "noun:battery life", None]


def test_title_surname_and_pronoun_join_the_full_name():
    titled = "Ms/PROPN/2/nmod:desc Okafor/PROPN/3/nsubj/B-PER thanked/VERB/0/root "
    titled += "her/PRON/5/nmod:poss team/NOUN/3/obj"
    assert resolved(OKAFOR, titled) == ["name:amara okafor"] * 3 + ["noun:team"]
    assert resolved(OKAFOR, titled, spoke("He", "", "PRON"))[-1] is None


def test_a_surname_that_two_people_share_joins_neither():
    chidi = OKAFOR.replace("Amara", "Chidi")
    assert resolved(OKAFOR, chidi, spoke("Okafor")) == [
        "name:amara okafor",
        "name:chidi okafor",
        "name:okafor",
    ]


def test_a_pronoun_with_two_candidates_stays_unresolved():
    both = "Reis/PROPN/2/nsubj/B-PER said/VERB/0/root Haddad/PROPN/4/nsubj/B-PER lied/VERB/2/ccomp"
    assert resolved(both, spoke("He", "", "PRON"))[-1] is None


@pytest.mark.parametrize("short", [spoke("Norvane"), spoke("NPC", "/B-ORG"), spoke("It", "", "PRON")])
def test_a_company_keeps_one_key_whatever_type_is_guessed(short):
    assert resolved(NORVANE, short) == ["name:norvane power"] * 2


def test_a_country_is_not_short_for_a_company():
    airline = NORVANE.replace("Norvane", "Japan")
    assert resolved(airline, spoke("Japan", "/B-LOC")) == ["name:japan power", "name:japan"]


def test_units_dates_and_bylines_are_fillers():
    byline = "By/ADP/2/case Linh/PROPN/0/root/B-PER Nguyen/PROPN/2/flat/I-PER"
    story = "Sales/NOUN/2/nsubj rose/VERB/0/root 4/NUM/4/nummod percent/NOUN/2/obl Monday/PROPN/2/obl"
    assert resolved(byline, story, column="entity_type") == ["filler", "noun", "filler", "filler"]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Halden/PROPN/6/nsubj/B-ORG ,/PUNCT/3/punct Inc./PROPN/1/appos", "name:halden"),
        ("Reis/PROPN/6/nsubj/B-PER &/CCONJ/3/cc Co/PROPN/1/conj/B-ORG", "name:reis"),
        (
            "Energy/PROPN/2/compound/B-ORG Research/PROPN/3/compound/I-ORG Agency/PROPN/6/nsubj",
            "name:energy research agency",
        ),
        ("S/PROPN/6/nsubj/B-PER and/CCONJ/3/cc P/PROPN/1/conj/B-PER", "name:s and p"),
        ("Council/PROPN/6/nsubj/B-ORG on/ADP/3/case Trade/PROPN/1/nmod", "name:council on trade"),
        ("West/PROPN/2/compound/B-LOC German/ADJ/3/amod bank/NOUN/6/nsubj", "noun:bank"),
        ("the/DET/3/det German/ADJ/3/amod/B-LOC bank/NOUN/6/nsubj", "noun:bank"),
        ("2/NUM/2/nummod percent/NOUN/3/compound rise/NOUN/6/nsubj", "noun:rise"),
        ("The/DET/3/det Finance/NOUN/3/compound Ministry/PROPN/6/nsubj", "name:finance ministry"),
        ("Prime/PROPN/2/compound Minister/PROPN/3/nmod:desc Okafor/PROPN/6/nsubj/B-PER", "name:okafor"),
    ],
)
def test_a_name_is_whole_even_where_its_tags_are_not(name, key):
    assert resolved(f"{name} has/AUX/6/aux now/ADV/6/advmod agreed/VERB/0/root") == [key]


def test_a_bare_institution_is_the_one_just_named_or_else_a_noun():
    bank = "The/DET/2/det Bank/PROPN/3/nsubj/B-ORG agreed/VERB/0/root"
    assert resolved(NORVANE.replace("Corp", "Bank"), bank) == ["name:norvane power bank"] * 2
    assert resolved(bank) == ["noun:bank"]


def test_rows_of_figures_are_fillers():
    assert resolved("Net/NOUN/0/root 120/NUM/1/nummod vs/ADP/4/case 90/NUM/2/nmod", column="entity_type") == [
        "filler"
    ]


def test_a_terse_headline_keeps_its_name():
    row = "Norvane/PROPN/2/compound/B-ORG net/NOUN/0/root 120/NUM/2/nummod vs/ADP/5/case 90/NUM/3/nmod"
    assert resolved(row, column="entity_type") == ["organization", "filler"]


def test_a_capital_that_only_opens_sentences_makes_no_name():
    later = "Ask/VERB/0/root dealer/NOUN/1/obj"
    assert resolved(later, spoke("Dealers", "")) == ["noun:dealer"] * 2
    assert resolved(later, spoke("Dealers", "/B-ORG")) == ["noun:dealer", "name:dealers"]


def test_an_acronym_keeps_its_ampersand():
    full = "Reis/PROPN/4/nsubj/B-ORG and/CCONJ/3/cc/I-ORG Halden/PROPN/1/conj/I-ORG grew/VERB/0/root"
    assert resolved(full, spoke("R&H", "/B-ORG")) == ["name:reis and halden"] * 2


def test_a_sign_off_is_a_filler_even_where_it_is_taken_for_a_noun():
    assert resolved(NORVANE, "Newswire/NOUN/0/root", column="entity_type") == ["organization", "filler"]
