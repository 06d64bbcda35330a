"""The 2009 paper's section 3."""

import numpy as np
import pytest
from sklearn.svm import SVC

from sentcore.composition.grammar import GrammarComposer
from sentcore.corpora.example import Example, Labelled
from sentcore.document import Mentions
from sentcore.entities.committee import Committee, kernel_row, template
from sentcore.entities.cumulative import CumulativeScorer, compos
from sentcore.entities.distance import THETA, Distance
from sentcore.entities.stack import Stacks, build_stacks
from sentcore.evaluation.matching import match_targets
from sentcore.model_files import COMMITTEE, SHIPPED
from sentcore.polarity import NEG, NTR, POS
from sentcore.training.papers.fitting import MEMBER_COST, fit_committee
from sentcore.training.papers.samples import Sample
from tests.written_trees import spelt, stages

# The paper's parser nests the compounds.
CREDIT = (
    "EU/PROPN/2/nsubj opposes/VERB/0/root credit/NOUN/4/compound crunch/NOUN/5/compound "
    "rescue/NOUN/6/compound package/NOUN/2/obj",
    "= - + - + =",
)
LONDON = (
    "Finch/PROPN/2/nsubj said/VERB/0/root the/DET/4/det decision/NOUN/12/nsubj to/PART/6/mark "
    "withdraw/VERB/4/acl the/DET/8/det application/NOUN/6/obj was/AUX/12/cop a/DET/12/det "
    "dispiriting/ADJ/12/amod decision/NOUN/2/ccomp which/PRON/15/nsubj will/AUX/15/aux "
    "harm/VERB/12/acl:relcl London/PROPN/18/nmod:poss 's/PART/16/case reputation/NOUN/15/obj "
    "as/ADP/21/case a/DET/21/det city/NOUN/15/obl which/PRON/25/nsubj:pass is/AUX/25/aux:pass "
    "well/ADV/25/advmod governed/VERB/21/acl:relcl and/CCONJ/30/cc which/PRON/30/nsubj "
    "hitherto/ADV/30/advmod has/AUX/30/aux had/VERB/25/conj a/DET/33/det welcoming/ADJ/33/amod "
    "attitude/NOUN/30/obj to/ADP/37/case major/ADJ/37/amod overseas/ADJ/37/amod investors/NOUN/33/nmod",
    "= = = = = = = = = = - = = = - = = + = = = = = + = = = = = = = + = = = = =",
)


def stack_of(marker, tree, signs):
    parsed, priors, steps = stages(tree, signs)
    polarity = GrammarComposer().compose(parsed, priors, steps).polarity
    stacks = build_stacks(np.array([marker]), parsed.trees.word_class, steps, polarity)
    return parsed, priors, steps, polarity, stacks


def score(measures, marker, tree, signs):
    given, at = stages(tree, signs), np.array([marker])
    return CumulativeScorer(measures).score(
        *given, GrammarComposer().compose(*given), Mentions(at, at + 1, at, at)
    )[0]


def test_the_six_subcontexts_of_credit():
    *_, polarity, stacks = stack_of(2, *CREDIT)
    assert spelt(polarity[stacks.node]) == "+ - + + - -"
    # Each adds one word of six, and three change the polarity.
    assert stacks.weight * 6 == pytest.approx([1, 1.75, 1.75, 1, 1.75, 1])


def test_london_ranks_negative_positive_neutral():
    assert np.argsort(-score({"dist": Distance()}, 15, *LONDON)).tolist() == [NEG, POS, NTR]


def test_a_neighbour_counts_less_the_further_away_it_is():
    given = stack_of(2, "bad/ADJ/3/amod good/ADJ/3/amod luck/NOUN/0/root", "- + =")
    assert Distance("prior")(*given)[-1] == pytest.approx([THETA, 0, THETA / 2])


def test_a_hybrid_scorer_is_the_mean_of_its_parts():
    parts = {"compos": compos, "dist": Distance()}
    alone = [score({name: measure}, 2, *CREDIT) for name, measure in parts.items()]
    assert score(parts, 2, *CREDIT) == pytest.approx(np.mean(alone, axis=0))


def test_a_subcontext_without_a_polar_word_is_neutral():
    shipped = Committee(**np.load(SHIPPED / "papers" / COMMITTEE))
    always_positive = shipped._replace(intercepts=shipped.intercepts + 1e6)
    votes = always_positive(*stack_of(1, "the/DET/2/det lamp/NOUN/3/nsubj broke/VERB/0/root", "= = -"))
    assert votes.tolist() == [[0, 5, 0], [0, 5, 0], [5, 0, 0]]


def test_a_member_votes_as_scikit_learn_predicts(analyzer):
    verdicts = {POS: ("fine", "lovely", "superb"), NTR: ("nice", "fair"), NEG: ("awful", "bad", "broken")}
    examples = [
        Example(f"The {noun} is {word}.", targets=(Labelled(4, 8, polarity),))
        for polarity, words in verdicts.items()
        for word in words
        for noun in ("lamp", "door", "soup")
    ]
    sample = Sample.of(examples, analyzer)
    found, targets = sample.analysis, match_targets(sample.analysis, examples)
    given = found.parsed, found.priors, found.steps, found.composition.polarity
    marker, root = found.mentions.marker[targets.place], found.steps.root
    rows = template(*given, marker, root)
    kernel = np.array([kernel_row(row, rows.T.copy()) for row in rows])
    expected = SVC(C=MEMBER_COST, kernel="precomputed", class_weight="balanced").fit(kernel, targets.gold)
    nodes = np.column_stack((marker, root)).ravel()
    votes = fit_committee([sample])(*given, Stacks(np.arange(0, len(nodes) + 1, 2), nodes, nodes))
    assert votes[1::2].argmax(1).tolist() == expected.predict(kernel).tolist()
