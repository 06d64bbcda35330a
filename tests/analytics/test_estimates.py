"""The interval means what it says."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from sentcore.analytics.estimates import SUMS, estimated


def intervals(scores):
    """One for each row of documents' scores."""
    flat = scores.ravel()
    counts = {
        "positive_mentions": flat > 0.4,
        "neutral_mentions": abs(flat) <= 0.4,
        "negative_mentions": flat < -0.4,
    }
    ones = np.ones(len(flat), int)
    columns = {
        "sample": np.arange(len(flat)) // scores.shape[1],
        "documents": ones,
        "mentions": ones,
        "score_sum": flat,
    }
    with duckdb.connect() as connection:
        connection.register("scores", pa.table(columns | {name: c.astype(int) for name, c in counts.items()}))
        return connection.sql(estimated(f"SELECT sample, {SUMS} FROM scores GROUP BY ALL")).fetchnumpy()


@pytest.mark.parametrize("documents", [1, 3, 20, 300])
@pytest.mark.parametrize("shares", [(0.05, 0.9, 0.05), (0.5, 0, 0.5), (0.9, 0.05, 0.05)])
def test_it_holds_the_true_mean_about_19_times_in_20_or_more(documents, shares):
    values = np.array([0.95, 0.05, -0.95])
    found = intervals(np.random.default_rng(0).choice(values, (1000, documents), p=shares))
    truth = values @ shares
    assert np.mean((found["low"] <= truth) & (truth <= found["high"])) >= 0.93
    assert np.all((found["low"] >= -1) & (found["low"] <= found["score"]))
    assert np.all((found["score"] <= found["high"]) & (found["high"] <= 1))
    assert np.mean(found["high"] - found["low"]) < 4.2 / np.sqrt(documents)
