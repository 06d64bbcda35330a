import json

import pytest

from sentcore.cli.main import main
from tests.analytics.folders import Story, publish
from tests.batch.s3_server import bucket, s3_server  # noqa: F401

KEEP = ["outlet:string", "stars:int", "tags:list"]
WIRE = "{Quillon Air|-0.9} was *fined* again."


def stories(count, text, day, outlet="Courier", stars=3, tags=None):
    return [Story(f"{text} ({day}, {outlet}, {n})", day, (outlet, stars, tags)) for n in range(count)]


def publish_news(folder):
    """Norvane is liked in February and falls in March, as Brightwell rises."""
    february = [
        *stories(12, "{Norvane|+0.8} had a *superb* year, says {Reuter|+0.9|filler}.", "2024-02-10"),
        *stories(
            6, "Hello.\nThe {battery|+0.7} of {Norvane|+0.6} is *great*.", "2024-02-12", "Post", 5, ["a", "b"]
        ),
        *stories(4, "The {screen|-0.8} of {Brightwell|-0.7} is *dim*.", "2024-02-12", "Post", 1, ["b"]),
        *stories(30, "{Amara Okafor|+0.02|person} spoke of the {target|0} at {Target|0}.", "2024-02-20"),
        *stories(3, "The {target|0} stands.", "2024-02-20"),
        *stories(1, "\n".join(["{Flash Ltd|+1} is *perfect*."] * 40), "2024-02-20"),
    ]
    march = [
        *stories(8, "{Norvane Inc|-0.8} faces a *costly recall*.", "2024-03-04"),
        *stories(5, "{Brightwell|+0.9} *won* the prize.", "2024-03-05", "Post"),
        *(Story(WIRE, "2024-03-05", (outlet, None, None)) for outlet in ["Courier", "Post", "Post", None]),
        *stories(1, "{Norvane|0} was late.", "2024-02-12"),
    ]
    publish(folder, "2024-03-01", february, KEEP, rejects=4)
    return publish(folder, "2024-03-06", march, KEEP)


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    return publish_news(tmp_path_factory.mktemp("news"))


class Query:
    """`sentcore query`, giving its rows. What it said beside them is in `notes`."""

    def __init__(self, capsys):
        self._capsys, self.notes = capsys, ""

    def __call__(self, *arguments):
        return json.loads(self.text(*arguments, "--format", "json"))

    def text(self, *arguments, status=0):
        found = main(["query", *map(str, arguments)])
        output, self.notes = self._capsys.readouterr()
        assert found == status, self.notes
        return output

    def error(self, *arguments, status=2):
        assert self.text(*arguments, status=status) == ""
        return self.notes

    def columns(self, names, *arguments):
        return [tuple(row[name] for name in names.split()) for row in self(*arguments)]


@pytest.fixture
def query(capsys):
    return Query(capsys)
