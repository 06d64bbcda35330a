import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sentcore.composition.steps import plan_steps
from sentcore.document import bounds_of
from sentcore.linear import span_means
from tests.written_trees import parsed, projective_heads


def test_a_head_joins_what_follows_it_and_then_what_comes_before():
    tree = parsed(
        "We/PRON/3/nsubj never/ADV/3/advmod liked/VERB/0/root the/DET/5/det film/NOUN/3/obj much/ADV/3/advmod"
    )
    steps, forms = plan_steps(tree.trees.head, tree.words.sentence_bounds), tree.words.texts[0].split()
    assert [" ".join(forms[a:b]) for a, b in zip(steps.first[6:], steps.last[6:], strict=True)] == [
        "the film", "liked the film", "liked the film much",
        "never liked the film much", "We never liked the film much",
    ]  # fmt: skip


@given(st.lists(projective_heads(), min_size=1, max_size=3))
def test_every_step_joins_two_neighbours_that_are_already_done(sentences):
    bounds = bounds_of([len(heads) for heads in sentences])
    head = np.concatenate([np.where(h < 0, -1, h + low) for h, low in zip(sentences, bounds, strict=False)])
    steps = plan_steps(head.astype(np.int32), bounds)
    nodes = np.arange(len(head), len(steps.first))
    size = steps.last - steps.first
    assert (size[nodes] == size[steps.head_node] + size[steps.dependent_node]).all()
    assert (np.maximum(steps.head_node, steps.dependent_node) < nodes).all()
    assert (head[steps.dependent] == steps.head).all()
    assert steps.first[steps.root].tolist() == bounds[:-1].tolist()
    assert steps.last[steps.root].tolist() == bounds[1:].tolist()
    values = np.random.default_rng(0).normal(size=(len(head), 2)).astype(np.float32)
    plain = [values[a:b].mean(0) for a, b in zip(steps.first, steps.last, strict=True)]
    np.testing.assert_allclose(span_means(values, bounds, steps.first, steps.last), plain, atol=1e-6)
