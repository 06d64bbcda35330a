import pyarrow as pa
import pytest

from sentcore.entities.aliases import Aliases
from sentcore.entities.totals import document_entities
from sentcore.errors import UsageError


def mentions(*rows):
    """A row is a text and a key, and perhaps what differs from a neutral company in passing."""
    usual = {
        "document": 0, "sentence_index": 3, "entity_type": "organization", "role": "other",
        "p_positive": 0.0, "p_neutral": 1.0, "p_negative": 0.0,
    }  # fmt: skip
    return pa.Table.from_pylist(
        [
            usual | {"text": text, "entity_name": text, "entity_key": key} | dict(*rest)
            for text, key, *rest in rows
        ]
    )


def ids(csv, table):
    return Aliases.from_csv(csv).apply(table, ["document"])["entity_id"].to_pylist()


def test_an_alias_catches_the_name_and_not_the_noun():
    table = mentions(
        ("Target", "name:target"), ("target", "noun:target", {"entity_type": "noun"}), ("I", None)
    )
    assert ids(b"alias,entity\nTARGET,Target Stores Inc\n", table) == [
        "name:target stores",
        "noun:target",
        None,
    ]


def test_an_alias_holds_where_the_story_spells_the_name_out():
    table = mentions(("Norvane Power Corp", "name:norvane power"), ("NPC", "name:norvane power"))
    assert ids(b"NPC,Norvane\n", table) == ["name:norvane"] * 2


def test_an_alias_for_a_surname_leaves_other_people_alone():
    table = mentions(("Okafor", "name:chidi okafor", {"entity_type": "person"}))
    assert ids(b"Okafor,Amara Okafor\n", table) == ["name:chidi okafor"]


def test_aliases_of_aliases_lead_to_the_end_and_take_its_spelling():
    aliases = Aliases.from_csv(b"NPC,Norvane Power\nNorvane Power,NorVane\nNorvane,NorVane\n")
    table = aliases.apply(mentions(("NPC", "name:npc")), ["document"])
    [row] = aliases.rename(document_entities(table, ["document"])).to_pylist()
    assert (row["entity_id"], row["entity_name"]) == ("name:norvane", "NorVane")


@pytest.mark.parametrize(
    ("csv", "message"), [(b"A1,B1\na1,C1\n", "line 2.*line 1"), (b"A1,B1\nB1,A1\n", "circle")]
)
def test_conflicting_aliases_are_refused(csv, message):
    with pytest.raises(UsageError, match=message):
        Aliases.from_csv(csv)


def test_totals_by_document():
    praise = {"p_positive": 0.9, "p_neutral": 0.1, "sentence_index": 0, "role": "subject"}
    table = mentions(
        ("A", "name:a", praise), ("B", "name:b"), ("A", "name:a"), ("A", "name:a", {"document": 1})
    )
    subject, passing, other = document_entities(
        Aliases.from_csv(None).apply(table, ["document"]), ["document"]
    ).to_pylist()
    assert (subject["mentions"], subject["positive_mentions"], subject["polarity"]) == (2, 1, "positive")
    assert subject["salience"] == other["salience"] == 1 > 0.25 > passing["salience"] > 0
    assert (other["document"], other["polarity"], other["score"]) == (1, "neutral", 0)
