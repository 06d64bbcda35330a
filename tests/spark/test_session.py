from pathlib import Path

import pytest

from sentcore.batch.errors import RunFailedError
from sentcore.batch.staging import Stage
from sentcore.batch.store import open_store
from sentcore.cli.config import with_config
from sentcore.cli.main import build_parser
from sentcore.errors import UsageError
from sentcore.spark.session import spark_context
from tests.spark.corpus import MONDAY


def test_a_failed_task_is_reported_by_its_cause(context):
    with (
        pytest.raises(RunFailedError, match=r"in Spark: ZeroDivisionError: division by zero$"),
        spark_context(),
    ):
        context.parallelize([0], 1).map(lambda zero: 1 / zero).collect()


def test_executors_that_see_another_disk_are_found_out(context, tmp_path):
    stage = Stage(open_store(tmp_path), MONDAY, "run", "staging")
    with pytest.raises(UsageError, match="every machine mounts"), spark_context():
        context.parallelize([stage], 1).foreach(Stage.check_reach)


def test_the_example_config_and_a_misspelt_one(tmp_path):
    example = Path(__file__).parents[2] / "conf/nightly.toml"
    args = with_config(build_parser(), ["score", "in.jsonl"], str(example))
    assert (args.text_column, args.spark_settings) == (("title", "body"), {"spark.driver.memory": "2g"})
    for text, message in [
        ("[score]\ncolour = 1", "no option --colour"),
        ("keep = 1", "outside"),
        ("[", "not TOML"),
    ]:
        (tmp_path / "wrong.toml").write_text(text)
        with pytest.raises(UsageError, match=message):
            with_config(build_parser(), ["score", "in.jsonl"], str(tmp_path / "wrong.toml"))
