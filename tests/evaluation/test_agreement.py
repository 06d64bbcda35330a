import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from sentcore.evaluation.agreement import Agreement
from sentcore.polarity import NEG, POS

COUNTS = np.array([[6, 2, 1], [3, 5, 1], [1, 2, 9]])


def test_errors_are_fatal_greedy_or_lazy():
    assert Agreement(COUNTS).errors == {"FATAL": 0.2, "GREEDY": 0.4, "LAZY": 0.4}


def test_the_two_way_condition_leaves_out_what_either_side_calls_neutral():
    assert (Agreement(COUNTS).two_way().accuracy, Agreement(COUNTS).answered) == (15 / 17, 17 / 21)


def test_krippendorffs_alpha_on_his_binary_example():
    assert Agreement(np.array([[5, 0, 3], [0, 0, 0], [1, 0, 1]])).krippendorff == pytest.approx(
        0.095, abs=1e-3
    )


@given(st.lists(st.integers(1, 20), min_size=9, max_size=9))
def test_the_measures_agree_with_scikit_learn(counts):
    gold, said = np.repeat(np.indices((3, 3)).reshape(2, 9), counts, axis=1)
    ours = Agreement(np.reshape(counts, (3, 3)))
    assert ours.kappa == pytest.approx(metrics.cohen_kappa_score(gold, said))
    assert ours.pearson == pytest.approx(np.corrcoef(gold, said)[0, 1])
    assert ours.precision(POS) == pytest.approx(metrics.precision_score(gold == POS, said == POS))
    assert ours.recall(NEG) == pytest.approx(metrics.recall_score(gold == NEG, said == NEG))
    assert ours.accuracy_of(NEG) == pytest.approx(metrics.accuracy_score(gold == NEG, said == NEG))
