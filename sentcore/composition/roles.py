"""Each word's relation to its head, told apart further where its conjunction matters to sentiment."""

import numpy as np

from sentcore.document import RELATIONS, Ints, Trees

# By role: the relations that it refines, and the function words that mark it.
_MARKED = {
    "contrast": (("conj",), ("but", "yet")),
    "alternative": (("conj",), ("or", "nor")),
    "concession": (("advcl", "obl"), ("although", "though", "while", "whereas", "despite", "albeit")),
}
ROLES = (*RELATIONS, *_MARKED)


def roles(trees: Trees) -> Ints:
    """By word: a place in ROLES."""
    role = trees.relation.astype(np.int32)
    links = np.flatnonzero(np.isin(RELATIONS, ("cc", "mark", "case"))[role] & (trees.head >= 0))
    for name, (relations, lemmas) in _MARKED.items():
        marked = trees.head[links[trees.has_lemma(lemmas)[links]]]
        role[marked[np.isin(RELATIONS, relations)[trees.relation[marked]]]] = ROLES.index(name)
    return role
