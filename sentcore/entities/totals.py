"""How mentions add up to an entity in a document."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sentcore.polarity import NEG, POLARITIES, POS


def document_entities(mentions: pa.Table, keys: list[str]) -> pa.Table:
    """A row for each entity in each document. `keys` are the columns that name a document."""
    mentions = mentions.filter(pc.is_valid(mentions["entity_id"]))
    for polarity in POLARITIES:
        mentions = mentions.append_column(polarity, pc.equal(mentions["polarity"], polarity).cast(pa.int32()))
    totals = mentions.group_by([*keys, "entity_id"], use_threads=False).aggregate(
        [
            ("entity_name", "first"),
            ("entity_type", "first"),
            ("sentence_index", "min"),
            ([], "count_all"),
            *((polarity, "sum") for polarity in POLARITIES),
            *((f"p_{polarity}", "mean") for polarity in POLARITIES),
        ]
    )
    means = np.column_stack([totals[f"p_{polarity}_mean"].to_numpy() for polarity in POLARITIES])
    count, opening = totals["count_all"].to_numpy(), totals["sentence_index_min"].to_numpy()
    return pa.table(
        {
            **{name: totals[name] for name in (*keys, "entity_id")},
            "entity_name": totals["entity_name_first"],
            "entity_type": totals["entity_type_first"],
            "mentions": totals["count_all"].cast(pa.int32()),
            **{f"{p}_mentions": totals[f"{p}_sum"].cast(pa.int32()) for p in POLARITIES},
            "polarity": pa.array(POLARITIES).take(means.argmax(1)),
            "score": means[:, POS] - means[:, NEG],
            "salience": 1 - 1 / (1 + count / 3 + 1 / (1 + opening)),
        }
    )
