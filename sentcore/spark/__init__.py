"""The jobs on Spark. No other package imports pyspark."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sentcore.spark.dataframe import score

__all__ = ["score"]


def __getattr__(name: str) -> Any:
    # The nightly job's workers import this package, and have no use for Spark SQL.
    if name == "score":
        from sentcore.spark.dataframe import score

        return score
    raise AttributeError(name)
