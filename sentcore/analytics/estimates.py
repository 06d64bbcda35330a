"""A score and its 95% interval, as SQL over sums that add up across days and batches.

The interval is Bonett and Price's adjusted Wald interval for a difference of paired proportions: one
wholly positive and one wholly negative document are added to the real ones. The tables hold no sum of
squares, so the share of polar mentions stands in for the mean squared score, which errs on the wide side.
"""

from sentcore.polarity import POLARITIES

Z = 1.96
COUNTS = ("documents", "mentions", *(f"{polarity}_mentions" for polarity in POLARITIES))
# As doubles, counts are still exact, and add up faster than as DuckDB's 128-bit sums of integers.
SUMS = ", ".join(
    f"coalesce(sum({name}::DOUBLE), 0)::BIGINT AS {name}" for name in COUNTS if "neutral" not in name
)
SUMS += ", sum(score_sum) AS score_sum"
# What every answer shows of an estimate.
SHOWN = ", ".join(["score", "low", "high", *COUNTS])


def estimated(sums: str) -> str:
    """A query with the `SUMS`, plus `score`, `low`, `high`, and the `centre` and `variance` behind them."""
    return f"""(
        SELECT *,
            mentions - positive_mentions - negative_mentions AS neutral_mentions,
            score_sum / nullif(documents, 0) AS score,
            score_sum / (documents + 2) AS centre,
            greatest((positive_mentions + negative_mentions) / mentions, abs(score)) AS mean_square,
            ((documents * mean_square + 2) / (documents + 2) - centre * centre) / (documents + 2) AS variance,
            {_interval("centre", "variance", 1, "low", "high")}
        FROM ({sums}))"""


def difference(later: str, earlier: str, name: str) -> str:
    """Columns for one estimate less another: `name`, `name_low` and `name_high`."""
    centre, variance = f"{later}.centre - {earlier}.centre", f"{later}.variance + {earlier}.variance"
    interval = _interval(centre, variance, 2, f"{name}_low", f"{name}_high")
    return f"{later}.score - {earlier}.score AS {name}, {interval}"


def _interval(centre: str, variance: str, bound: int, low: str, high: str) -> str:
    ends = ((low, "greatest", "-"), (high, "least", "+"))
    return ", ".join(
        f"CASE WHEN {centre} IS NOT NULL THEN "
        f"{clip}({sign}{bound}, {centre} {sign} {Z} * sqrt({variance})) END AS {name}"
        for name, clip, sign in ends
    )
