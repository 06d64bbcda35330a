"""Parses written out in a test, so that logic is tested with no model loaded."""

import numpy as np
from hypothesis import strategies as st

from sentcore.composition.steps import plan_steps
from sentcore.document import (
    NAME_TAGS,
    WORD_CLASSES,
    Parsed,
    Priors,
    Trees,
    Words,
    bounds_of,
    distinct,
    relation_code,
)
from sentcore.polarity import SIGNS


def parsed(*sentences):
    """One document. A word is `form/CLASS/head/relation`, then perhaps `/NAME-TAG`; heads count from 1."""
    rows = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    bounds = bounds_of([len(sentence) for sentence in rows])
    flat = [word for sentence in rows for word in sentence]
    spellings = [word[0] for word in flat]
    end = np.cumsum([len(form) + 1 for form in spellings], dtype=np.int32) - 1
    start = end - np.array([len(form) for form in spellings], np.int32)
    words = Words([" ".join(spellings)], *distinct(spellings), start, end, bounds, bounds_of([len(rows)]))
    heads = [
        int(w[2]) - 1 + low if int(w[2]) else -1
        for sentence, low in zip(rows, bounds, strict=False)
        for w in sentence
    ]
    trees = Trees(
        np.array([WORD_CLASSES.index(word[1]) for word in flat], np.int32),
        *distinct([{"said": "say"}.get(form, form.lower()) for form in spellings]),
        np.array(heads, np.int32),
        np.array([relation_code(word[3]) for word in flat], np.int32),
        np.array([NAME_TAGS.index(word[4]) if word[4:] else 0 for word in flat], np.int32),
        np.zeros(len(flat), np.int32),
    )
    return Parsed(words, trees, np.zeros((len(flat), 1), np.float32))


@st.composite
def projective_heads(draw, most=12):
    heads = [0] * draw(st.integers(1, most))

    def hang(low, high, head):
        while low < high:
            end = high if head < 0 else draw(st.integers(low + 1, high))
            top = draw(st.integers(low, end - 1))
            heads[top] = head
            hang(low, top, top)
            hang(top + 1, end, top)
            low = end

    hang(0, len(heads), -1)
    return np.array(heads, np.int32)


def priors_of(signs):
    """A sign for each word: `+`, `=` or `-`, then `~` for a reverser. A bare `~` is a neutral one."""
    signs = signs.split()
    polarity = np.array([SIGNS.index(sign.rstrip("~") or "=") for sign in signs], np.int8)
    return Priors(polarity, np.array(["~" in sign for sign in signs]), np.zeros(len(signs), np.int8))


def stages(tree, signs):
    """What a composer takes."""
    found = parsed(tree)
    return found, priors_of(signs), plan_steps(found.trees.head, found.words.sentence_bounds)


def spelt(polarities):
    return " ".join(SIGNS[polarity] for polarity in polarities)
