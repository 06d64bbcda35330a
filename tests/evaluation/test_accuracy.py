import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from sentcore.corpora.example import Example, Labelled
from sentcore.corpora.treebanks import Annotated
from sentcore.corpora.written import FOLDER, read_line
from sentcore.evaluation.accuracy import Outcomes, measure
from sentcore.evaluation.syntax import syntax_f1
from sentcore.polarity import NEG, NTR, POS
from tests.written_trees import parsed


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_macro_f1_agrees_with_scikit_learn(pairs):
    gold, answer = np.array(pairs).T
    expected = f1_score(gold, answer, average="macro", labels=np.unique(gold))
    assert Outcomes(gold, np.eye(3)[answer]).macro_f1 == pytest.approx(expected)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    assert Outcomes(
        np.array([0, 0, 0, 1]), np.tile([0.9, 0.1, 0], (4, 1))
    ).calibration_error == pytest.approx(0.15)


def test_a_target_takes_the_mention_that_overlaps_it_or_else_is_neutral(analyzer):
    example = Example("The soup was delicious.", targets=(Labelled(0, 8, POS), Labelled(9, 12, POS)))
    assert measure(analyzer, [example]).probabilities.argmax(1).tolist() == [POS, NTR]


def test_one_wrong_arc_of_two_halves_las():
    rows = [
        ["1", "Go", "go", "VERB", "_", "_", "0", "root"],
        ["2", "home", "home", "ADV", "_", "_", "1", "advmod"],
    ]
    gold = [Annotated(["Go", "home"], rows, text="Go home", opens_document=True)]
    ours = parsed("Go/VERB/0/root home/NOUN/1/obj")
    ours.words.start[:] += 1  # documents open with a space
    ours.words.end[:] += 1
    scores = syntax_f1(lambda texts: ours, gold)
    assert (scores["words"], scores["sentences"], scores["LAS"], scores["word classes"]) == (1, 1, 0.5, 0.5)


def test_written_sentences_are_well_formed():
    assert read_line("- The [zip]- split on [day]= two.") == Example(
        "The zip split on day two.", NEG, (Labelled(4, 7, NEG), Labelled(17, 20, NTR))
    )
    examples = [
        read_line(line)
        for path in FOLDER.rglob("*.txt")
        for line in path.read_text("utf-8").split("\n")
        if line
    ]
    assert len(examples) > 1000 and not [e.text for e in examples if "[" in e.text or "]" in e.text]
