"""The papers' methods and the other parsers, under Spark."""

import pytest

import sentcore as library
from sentcore.cli.main import main
from sentcore.parsing.stanza_parser import FOLDER_VARIABLE
from tests.spark.corpus import column, write_lines

TEXTS = {"007": "The soup was delicious, but the waiter was rude.", "b": "Norvane failed to end the losses."}


@pytest.fixture
def corpus(tmp_path):
    return write_lines(tmp_path / "in.jsonl", *({"id": key, "text": text} for key, text in TEXTS.items()))


def assert_scored_as(analyzer, out):
    expected = [(key, m.text, m.score) for key, text in TEXTS.items() for m in analyzer(text).mentions]
    assert expected and column(out, "mentions", "doc_id", "text", "score") == sorted(expected)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "papers"},
        {"composer": "grammar", "scorer": "dist+svm"},
        {"composer": "flat", "scorer": "compos"},
    ],
    ids=str,
)
def test_the_papers_methods(sentcore, corpus, tmp_path, options):
    sentcore("score", corpus, "--output", tmp_path / "out", *(f"--{k}={v}" for k, v in options.items()))
    assert_scored_as(library.load(**options), tmp_path / "out")


def test_stanza(sentcore, context, corpus, tmp_path, stanza_models, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(stanza_models))
    monkeypatch.setitem(context.environment, FOLDER_VARIABLE, str(stanza_models))
    sentcore("score", corpus, "--output", tmp_path / "out", "--parser", "stanza")
    assert_scored_as(library.load(parser="stanza"), tmp_path / "out")


def test_each_document_of_a_conllu_file_is_a_record(sentcore, analyzer, corpus, tmp_path, capsys):
    assert main(["parse", str(corpus)]) == 0
    treebank, out = tmp_path / "in.conllu", tmp_path / "out"
    treebank.write_text(f"# a comment\n{capsys.readouterr().out}# newdoc id = broken\n1 Soup\n")
    assert "add --parser conllu" in sentcore("score", treebank, "--output", out, status=2)["error"]
    sentcore("score", treebank, "--output", out, "--parser", "conllu", "--max-rejects", "50%")
    assert_scored_as(analyzer, out)
    assert column(out, "rejects", "doc_id", "reason") == [("broken", "unreadable")]
