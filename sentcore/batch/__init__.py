"""The nightly job without Spark: reading input, scoring a shard, and publishing the tables."""
