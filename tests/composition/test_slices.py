"""The 2010 paper's sections 2 and 3."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentcore.composition.flat import FlatComposer, FlatModel
from sentcore.composition.lexical import FEATURES, LexicalComposer, LexicalWeights
from sentcore.composition.second_pass import mask_gaps_and_islands
from sentcore.composition.sequence import MAX_SLICES
from sentcore.composition.slices import Template, sequence_features
from sentcore.document import WORD_CLASSES, bounds_of
from sentcore.polarity import NEG, NTR, POS, REV
from tests.written_trees import priors_of, spelt, stages

EXAMPLE_1 = (
    "Our lives+ will never~ be the same again , having lost- our loved+ ones and everything we had "
    "having been destroyed- , Moussa told IRIN ."
)


def features(text, template, word_class="NOUN"):
    """Words carry their sign. Sequences do not depend on the arcs, so the tree is flat."""
    words = text.split()
    tree = " ".join(
        f"{word}/{word_class if word[0].isalpha() else 'PUNCT'}/{min(place, 1)}/dep"
        for place, word in enumerate(words)
    )
    parsed, priors, _ = stages(tree, " ".join(word[-1] if word[-1] in "+-~" else "=" for word in words))
    return sequence_features(template, parsed.trees, priors, np.array([0]), np.array([len(words)]))[1]


def test_23_slices_compress_to_11():
    raw, compressed = (features(EXAMPLE_1, Template(sequence=kind)) for kind in ("raw", "compressed"))
    assert spelt(raw % 4) == "= + = ~ = = = = = - = + = = = = = = = - = = ="
    assert spelt(compressed % 4) == "= + = ~ = - = + = - ="
    assert (compressed // 4).tolist() == list(range(11))


@given(st.lists(st.sampled_from("+=-~"), min_size=1, max_size=30))
def test_compression_merges_like_neighbours_and_nothing_else(signs):
    found = features(" ".join(f"word{sign}" for sign in signs), Template())
    assert spelt(found % 4).split() == [sign for sign, _ in groupby(signs)]


def test_a_tag_is_part_of_a_composite_feature_and_beside_a_parallel_one():
    adjective, composite, parallel = (
        WORD_CLASSES.index("ADJ"),
        Template("pol.pos"),
        Template("pol.pos", "parallel"),
    )
    assert features("so bad-", composite, "ADJ").tolist() == [NTR, composite.width + 4 * adjective + NEG]
    assert features("so bad-", parallel, "ADJ").tolist() == [
        NTR, parallel.width + NEG, parallel.width + 4 + adjective,
    ]  # fmt: skip


def test_a_single_word_bypasses_the_classifier():
    always_negative = FlatModel(Template(), np.array([0]), np.zeros((1, 3)), np.array([0.0, 0, 1]))
    compose = FlatComposer(always_negative).compose
    assert spelt(compose(*stages("Lovely/ADJ/0/root !/PUNCT/1/punct", "+ =")).polarity) == "+ = +"
    assert spelt(compose(*stages("Lovely/ADJ/2/amod day/NOUN/0/root", "+ =")).polarity) == "+ = -"


def test_the_second_pass_gives_a_neutral_root_the_polarity_of_its_words():
    always_neutral = FlatModel(Template(), np.array([0]), np.zeros((1, 3)), np.array([0.0, 1, 0]))
    found = FlatComposer(always_neutral).compose(
        *stages("a/DET/3/det fine/ADJ/3/amod day/NOUN/0/root", "= + =")
    )
    assert spelt(found.polarity[3:]) == "= +"


@pytest.mark.parametrize(
    ("shown", "masked"),
    [
        ("+ + = = +", "+ + + + +"),
        ("+ = -", "+ = -"),
        ("- - + - - -", "- - - - - -"),
        ("- - - - - - + + +", "- - - - - - + + +"),
        ("= =", "= ="),
    ],
)
def test_gaps_and_islands_are_masked(shown, masked):
    polarity = priors_of(shown).polarity
    assert spelt(mask_gaps_and_islands(polarity, bounds_of([len(polarity)]))) == masked


def test_a_recursive_step_sees_the_decision_below_it_and_not_the_priors():
    weights = np.zeros((FEATURES, 3), np.float32)
    weights[POS : 4 * MAX_SLICES : 4, POS] = weights[NEG : 4 * MAX_SLICES : 4, NEG] = 1
    weights[REV, NEG] = 2  # a sequence that opens with a reverser
    composer = LexicalComposer(LexicalWeights(weights, np.array([0, 0.5, 0], np.float32)))
    given = stages("has/VERB/0/root no/DET/3/det talent/NOUN/1/obj", "= ~ +")
    no_talent, whole = (row[row >= 0] % 4 for row in composer.trace(*given).features[3:, :MAX_SLICES])
    assert (spelt(no_talent), spelt(whole)) == ("~ +", "= -")
