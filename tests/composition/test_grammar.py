"""The 2009 paper's section 2."""

import pytest

from sentcore.composition.grammar import GrammarComposer
from tests.written_trees import spelt, stages

TABLE_1 = [
    ("funny/ADJ/2/amod blunders/NOUN/0/root", "+ -", "+"),
    ("error/NOUN/2/compound reduction/NOUN/0/root", "- ~", "+"),
    ("badly/ADV/2/advmod decorated/ADJ/0/root", "- +", "-"),
    ("sick/ADJ/0/root of/ADP/3/case fame/NOUN/1/obl", "- = +", "-"),
    ("market/NOUN/0/root gone/VERB/1/acl sour/ADJ/2/xcomp", "+ = -", "-"),
    ("end/VERB/0/root the/DET/3/det hostility/NOUN/1/obj", "~ = -", "+"),
    ("smiled/VERB/0/root painfully/ADV/1/advmod", "+ -", "-"),
]
PROCESSES = [
    ("funny/ADJ/2/amod things/NOUN/0/root", "+ =", "+"),
    ("no/DET/2/det talent/NOUN/0/root", "~ +", "-"),
    ("tax/NOUN/2/nsubj decreases/VERB/0/root", "- ~", "+"),
    ("bad/ADJ/2/amod luck/NOUN/0/root", "- +", "-"),
    ("abuse/NOUN/2/compound helpline/NOUN/0/root", "- +", "+"),
    ("useless/ADJ/2/amod helpline/NOUN/0/root", "- +", "-"),
]
# In Universal Dependencies a negator joins after all that follows its head.
NEGATORS = [
    ("not/PART/2/advmod good/ADJ/0/root but/CCONJ/4/cc cheap/ADJ/2/conj", "~ + = +", "+"),
    ("not/PART/2/advmod good/ADJ/0/root or/CCONJ/4/cc cheap/ADJ/2/conj", "~ + = +", "-"),
    ("not/PART/2/advmod reduce/VERB/0/root crime/NOUN/2/obj", "~ ~ -", "-"),
    ("no/DET/2/det camera/NOUN/3/nsubj excels/VERB/0/root", "~ = +", "-"),
]


@pytest.mark.parametrize(("tree", "priors", "whole"), TABLE_1 + PROCESSES + NEGATORS)
def test_a_phrase_takes_the_polarity_that_its_ranking_gives(tree, priors, whole):
    assert spelt(GrammarComposer().compose(*stages(tree, priors)).polarity[-1:]) == whole
