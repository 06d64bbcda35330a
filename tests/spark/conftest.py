import json

import pytest

from sentcore.cli.main import main
from sentcore.spark.session import spark_context
from tests.batch.s3_server import bucket, s3_server  # noqa: F401


@pytest.fixture(scope="session")
def context(s3_server):  # noqa: F811
    """The commands join this context, so that the tests start one JVM and load one model a core."""
    with spark_context("local[2]") as context:
        context.environment.update(s3_server.environment)
        yield context


@pytest.fixture
def sentcore(context, capsys):
    """Run a command, and give its JSON summary."""

    def run(*args, status=0):
        code = main([*map(str, args), "--json"])
        out, err = capsys.readouterr()
        assert code == status, err
        return json.loads(out)

    return run
