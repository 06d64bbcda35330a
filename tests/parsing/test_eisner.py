import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sentcore.parsing.name_tags import best_name_tags
from sentcore.parsing.projective import best_trees
from sentcore.segmenting import segment
from tests.written_trees import projective_heads


def is_projective_tree(heads):
    def ancestors(word):
        for _ in heads:
            if word >= 0:
                yield word
                word = heads[word]

    roots = [word for word, head in enumerate(heads) if head < 0]
    return (
        len(roots) == 1
        and all(roots[0] in ancestors(word) for word in range(len(heads)))
        and all(h in ancestors(w) for d, h in enumerate(heads) if h >= 0 for w in range(min(d, h), max(d, h)))
    )


@given(st.integers(1, 4), st.integers(0, 999))
def test_it_finds_the_best_of_all_projective_trees(size, seed):
    arcs = np.random.default_rng(seed).normal(size=(1, size + 1, size + 1)).astype(np.float32)
    trees = filter(is_projective_tree, itertools.product(range(-1, size), repeat=size))
    best = max(trees, key=lambda heads: sum(arcs[0, d + 1, h + 1] for d, h in enumerate(heads)))
    assert best_trees(arcs)[0].tolist() == list(best)


@given(projective_heads())
def test_a_projective_tree_comes_back_whole(heads):
    arcs = np.zeros((1, len(heads) + 1, len(heads) + 1), np.float32)
    arcs[0, np.arange(len(heads)) + 1, heads + 1] = 1
    assert best_trees(arcs)[0].tolist() == heads.tolist()


@given(st.integers(0, 999))
def test_name_tags_are_the_best_that_are_well_formed(seed):
    scores = np.random.default_rng(seed).normal(size=(3, 7)).astype(np.float32)
    allowed = (
        tags
        for tags in itertools.product(range(7), repeat=3)
        if all(b in (0, 1, 3, 5) or a in (b - 1, b) for a, b in itertools.pairwise((0, *tags)))
    )
    assert best_name_tags(segment(["a b c"]), scores).tolist() == list(
        max(allowed, key=lambda t: scores[range(3), t].sum())
    )


def test_a_doubtful_name_follows_its_own_document_and_no_other():
    sure, doubtful, plain = 9 * np.eye(7)[3], np.array([0, 1, 0, 0.5, 0, 0, 0]), 9 * np.eye(7)[0]
    scores = np.array([sure, plain, doubtful, doubtful], np.float32)
    assert best_name_tags(segment(["Norvane and NORVANE", "Norvane"]), scores).tolist() == [3, 0, 3, 1]
