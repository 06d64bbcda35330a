from dataclasses import replace

import numpy as np
import pytest

from sentcore.document import ASPECT_TAGS
from sentcore.entities.mentions import find_mentions
from tests.written_trees import parsed


@pytest.mark.parametrize(
    ("tree", "tags", "expected"),
    [
        ("Easy/ADJ/0/root to/PART/3/mark set/VERB/1/advcl up/ADP/3/compound:prt", "O O B I", ["set"]),
        ("Slow/ADJ/3/amod hard/ADJ/3/amod drive/NOUN/0/root", "O B I", ["drive"]),
        ("Looks/VERB/0/root runs/VERB/1/conj", "B B", ["Looks", "runs"]),
        ("Quietly/ADV/2/advmod runs/VERB/0/root", "O I", ["runs"]),
        ("Quick/ADJ/2/amod fix/NOUN/0/root", "B O", ["fix"]),
        ("The/DET/2/det end/VERB/0/root", "B O", []),
    ],
)
def test_an_aspect_is_a_mention_of_its_own_only_where_it_holds_none(tree, tags, expected):
    found = parsed(tree)
    trees = replace(found.trees, aspect_tag=np.array([ASPECT_TAGS.index(tag) for tag in tags.split()]))
    markers = find_mentions(found.words, trees).marker
    assert [found.words.forms[form] for form in found.words.form[markers]] == expected


def keys(analyzer, text):
    return set(analyzer.analyze([text]).tables()["mentions"]["entity_key"].to_pylist())


@pytest.mark.parametrize(
    ("text", "key", "polarity"),
    [
        ("The kettle is reasonably priced.", "noun:price", "positive"),
        ("The kettle is easy to use and clean.", "noun:use", "positive"),
        ("It is much easier to use than my old one.", "noun:use", "positive"),
        ("The case looks ugly.", "noun:look", "negative"),
        ("The tablet runs smoothly.", "noun:performance", "positive"),
        ("The tablet stopped charging after a week.", "noun:charging", "negative"),
        ("We were served promptly.", "noun:service", "positive"),
    ],
)
def test_a_rated_verb_counts_toward_its_noun(analyzer, text, key, polarity):
    rows = analyzer.analyze([text]).tables()["mentions"].to_pylist()
    assert {row["entity_key"]: row["polarity"] for row in rows}[key] == polarity


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("The nurses use the lift.", {"nurse", "lift"}),
        ("The outlook looks good.", {"outlook"}),
        ("She works well.", set()),
        ("The driver was not charged.", {"driver"}),
        ("The mayor chose not to run.", {"mayor"}),
        ("It is hard to run a country.", {"country"}),
        ("The remark cost her the vote.", {"remark", "vote"}),
    ],
)
def test_other_uses_of_those_verbs_are_no_mentions(analyzer, text, nouns):
    assert keys(analyzer, text) - {None} == {f"noun:{noun}" for noun in nouns}
