"""How mentions add up to an entity in a document."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentcore.document import Floats, Ints
from sentcore.polarity import NEG, POLARITIES, POS
from sentcore.voices import MENTION_NEUTRAL_VOICE, add_up

# What a mention adds to salience, beside a name's 1: by its role, and its type.
_ROLE_WEIGHTS = {"subject": 2.0, "speaker": 1.25}
_TYPE_WEIGHTS = {"noun": 0.5, "place": 0.75, "filler": 0.0}
# A mention in the first sentence counts this much more, in the second half as much more, and so on.
_LEAD_WEIGHT = 2.0


def document_entities(mentions: pa.Table, keys: list[str]) -> pa.Table:
    """A row for each entity in each document. `keys` are the columns that name a document."""
    mentions = mentions.filter(pc.is_valid(mentions["entity_id"]))
    document = _groups(mentions, keys)[1]
    first, entity = _groups(mentions, [*keys, "entity_id"])
    probabilities = np.column_stack([mentions[f"p_{polarity}"].to_numpy() for polarity in POLARITIES])
    totals = add_up(entity, len(first), probabilities, MENTION_NEUTRAL_VOICE)
    counts = np.bincount(3 * entity + probabilities.argmax(1), minlength=3 * len(first)).reshape(-1, 3)
    # An entity's first mention is never a pronoun, so it has the name and the type.
    entities = mentions.select([*keys, "entity_id", "entity_name", "entity_type"]).take(first)
    weight = _weights(mentions["role"], _ROLE_WEIGHTS) * (
        1 + _LEAD_WEIGHT / (1 + mentions["sentence_index"].to_numpy())
    )
    presence = np.bincount(entity, weight) * _weights(entities["entity_type"], _TYPE_WEIGHTS)
    most = np.full(len(document), 1e-9)
    np.maximum.at(most, document[first], presence)
    return pa.table(
        {
            **{name: entities[name] for name in entities.column_names},
            "mentions": counts.sum(1).astype(np.int32),
            **{
                f"{polarity}_mentions": counts[:, code].astype(np.int32)
                for code, polarity in enumerate(POLARITIES)
            },
            "polarity": pa.array(POLARITIES).take(totals.argmax(1)),
            "score": totals[:, POS] - totals[:, NEG],
            "salience": presence / most[document[first]],
        }
    )


def _groups(table: pa.Table, columns: list[str]) -> tuple[Ints, Ints]:
    """Each group's first row, and each row's group, in the order that the groups appear."""
    code: Ints = np.zeros(len(table), np.int64)
    for name in columns:
        code = _numbered(pa.array(code * len(table) + _numbered(table[name].combine_chunks())))
    return np.unique(code, return_index=True)[1], code


def _numbered(values: pa.Array) -> Ints:
    return values.dictionary_encode("encode").indices.to_numpy().astype(np.int64)


def _weights(column: pa.ChunkedArray, listed: dict[str, float]) -> Floats:
    place = pc.index_in(column, pa.array(listed.keys())).fill_null(len(listed))
    return np.array([*listed.values(), 1.0])[place.to_numpy()]
