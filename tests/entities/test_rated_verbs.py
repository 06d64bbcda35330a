import pytest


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
