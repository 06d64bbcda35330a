import pytest

from sentcore.batch.sources.listing import list_inputs
from sentcore.batch.sources.settings import SourceSettings
from sentcore.batch.sources.survey import DAY_FIRST, Conventions, read_files
from sentcore.batch.store import open_store
from tests.batch.s3_server import bucket, s3_server  # noqa: F401


@pytest.fixture(params=["local", "s3"])
def store(request, tmp_path):
    return open_store(
        f"{request.getfixturevalue('bucket')}/out" if request.param == "s3" else tmp_path / "out"
    )


@pytest.fixture
def read(tmp_path):
    """Save a file, and give its records and rejects as the job would shuffle them."""

    def read(name, content=None, **settings):
        path = tmp_path / name
        if content is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        source = SourceSettings(**settings)
        *items, survey = read_files(list_inputs([str(path)], source.format).files, source)
        survey.check(source)
        assert survey.records == len(items)
        return list(map(Conventions(source.keep, DAY_FIRST in survey.date_orders).apply, items))

    return read
