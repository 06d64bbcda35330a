import pytest

from sentcore.batch.sources.listing import list_inputs
from sentcore.batch.staging import new_run_id
from sentcore.errors import UsageError

FILES = ["a.jsonl", "sub/b.csv.gz", "sub/deep/c.jsonl", "copy [2]/d.txt", "_day=1/e.parquet"]
NOT_INPUT = [
    "_SUCCESS",
    "sub/.b.csv",
    "_temporary/f.jsonl",
    "out/_sentcore/batches/2024-03-01.json",
    f"out/sentences/batch_date=2024-03-01/{new_run_id()}-00000.parquet",
]


@pytest.fixture
def listed(store):
    for key in [*FILES, *NOT_INPUT, "notes.docx"]:
        store.put(key, b"x")

    def listed(*inputs, forced=None, exclude=()):
        listing = list_inputs([store.uri(key) for key in inputs], forced, [store.uri(key) for key in exclude])
        return [file.uri.removeprefix(store.uri("")) for file in listing.files]

    return listed


def test_folders_and_globs(listed, store):
    assert listed("") == listed("", "sub", "a.jsonl") == listed("**") == sorted(FILES)
    assert listed("*.jsonl") == ["a.jsonl"]
    assert listed("**/*.jsonl") == ["a.jsonl", "sub/deep/c.jsonl"]
    assert listed("s?b/*") == ["sub/b.csv.gz", "sub/deep/c.jsonl"]
    assert listed("copy [2]") == ["copy [2]/d.txt"]
    assert listed("sub", exclude=["sub/b.csv.gz"]) == ["sub/deep/c.jsonl"]
    assert listed("notes.docx", forced="text") == ["notes.docx"]
    assert list_inputs([store.root], None).skipped == [store.uri("notes.docx")]


def test_what_gives_no_file_says_why(listed):
    for given, message in [
        ("missing", "does not exist"),
        ("*.tsv", "no file matches"),
        ("notes.docx", "--input-format"),
        ("out", "own output is never read"),
    ]:
        with pytest.raises(UsageError, match=message):
            listed(given)
