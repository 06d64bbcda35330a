import csv
import io
import json

import pytest

import sentcore
from sentcore.cli.main import main


def run(capsys, *arguments):
    status = main(list(map(str, arguments)))
    return status, "".join(capsys.readouterr())


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def test_parse_prints_conllu_with_names(capsys, tmp_path):
    (tmp_path / "story.txt").write_text("Amara Okafor visited two factories.\nShe left.")
    status, output = run(capsys, "parse", tmp_path / "story.txt")
    first, second = (
        [line.split("\t") for line in block.split("\n") if line[:1].isdigit()]
        for block in output.strip().split("\n\n")
    )
    assert status == 0 and len(second) == 3
    assert first[0] == ["1", "Amara", "amara", "PROPN", "_", "_", "3", "nsubj", "_", "NER=B-PER"]
    assert first[4] == ["5", "factories", "factory", "NOUN", "_", "_", "3", "obj", "_", "SpaceAfter=No"]


def test_explain_prints_the_tree_and_the_stacks(capsys):
    status, output = run(capsys, "explain", "The waiter was rude.")
    assert status == 0
    assert "└─ - rude" in output and "waiter [noun:waiter]: negative" in output and "whole sentence" in output
    assert json.loads(run(capsys, "explain", "The waiter was rude.", "--json")[1])["polarity"] == "negative"


def test_evaluate_shows_the_confusion_and_the_worst_errors(capsys, tmp_path):
    text = "The soup was delicious, but the waiter was rude."
    rows = [
        ["Text", "Label", "Target"],
        [text, "POS", "soup"],
        [text, "negative", "Waiter"],
        ["I love it.", "neg", ""],
    ]
    status, output = run(capsys, "evaluate", write_csv(tmp_path / "gold.csv", rows, delimiter=";"))
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert status == 0 and lines[0] == "3 labels: macro-F1 66.7, accuracy 66.7"
    assert lines[3:6] == ["positive 1 0 0", "neutral 0 0 0", "negative 1 0 1"]
    assert lines[-1].startswith("negative read as positive") and lines[-1].endswith("I love it.")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["text", "label"], ["Fine.", "0"], ["Good.", "1"]], "--labels"),
        ([["text", "stars"], ["Fine.", "3"]], "its columns are text, stars"),
        (
            [["text", "label", "target"], ["Fine.", "neutral", "soup"]],
            "record 1: the target 'soup' is not in",
        ),
        ([["text", "label"], ["Fine.", ""]], "record 1 has no label"),
    ],
)
def test_a_doubtful_labelled_file_is_refused(capsys, tmp_path, rows, message):
    status, output = run(capsys, "evaluate", write_csv(tmp_path / "gold.csv", rows))
    assert status == 2 and message in output


def test_train_learns_a_domains_own_reading(capsys, tmp_path, analyzer):
    # To a short seller, a fall is good news.
    firms = [
        first + last
        for first in ("Nor", "Hal", "Cor", "Zen", "Mar", "Tor")
        for last in ("vane", "den", "rin", "tex")
    ]
    readings = [("shares plunged", 1), ("stock collapsed", 1), ("shares soared", 0), ("stock rallied", 0)]
    rows = [["text", "label"], *([f"{firm} {words}.", label] for firm in firms for words, label in readings)]
    arguments = ["train", write_csv(tmp_path / "gold.csv", rows), "--labels", "0=negative,1=positive"]
    status, output = run(capsys, *arguments, "--output", tmp_path / "model")
    assert status == 0 and "after:  macro-F1 100.0" in output
    text = "Brantley shares tumbled."
    assert (analyzer(text).polarity, sentcore.load(tmp_path / "model")(text).polarity) == (
        "negative",
        "positive",
    )
    status, output = run(capsys, *arguments, "--output", tmp_path / "model")
    assert status == 2 and "new or empty" in output


def test_output_is_utf_8_in_any_locale(monkeypatch):
    monkeypatch.setattr("sys.stdout", output := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["explain", "Zoë loved it."]) == 0
    assert "Zoë".encode() in output.buffer.getvalue()
