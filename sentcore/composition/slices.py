"""The features of a span's polarity sequence (2010, sections 2.1 and 2.2)."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from sentcore.composition.sequence import NO_SLICE, word_slices
from sentcore.document import AMBIGUITIES, RELATIONS, WORD_CLASSES, Ints, Priors, Trees
from sentcore.polarity import NTR

SLICE_KINDS = 4
_SIZES = {"wsd": len(AMBIGUITIES), "pos": len(WORD_CLASSES), "syn": len(RELATIONS)}


class Template(NamedTuple):
    """Which features a slice has: a row of the paper's Table 1."""

    groups: str = "pol"  # with any of .wsd, .pos and .syn
    kind: str = "composite"  # or parallel
    sequence: str = "compressed"  # or raw

    @property
    def blocks(self) -> dict[str, int]:
        """How many features each group has at one position."""
        sizes = {group: _SIZES[group] for group in self.groups.split(".")[1:]}
        if self.kind == "parallel":
            return {"pol": SLICE_KINDS} | sizes
        return {self.groups: SLICE_KINDS * math.prod(sizes.values())}

    @property
    def width(self) -> int:
        return sum(self.blocks.values())


def sequence_features(
    template: Template, trees: Trees, priors: Priors, first: Ints, last: Ints
) -> tuple[Ints, Ints]:
    """Bounds by span, and the features. One is `position * width + its place in a slice`."""
    slices = word_slices(trees.word_class, priors)
    values = {"wsd": priors.ambiguity, "pos": trees.word_class, "syn": trees.relation}
    columns, size = [slices.astype(np.int32)], SLICE_KINDS
    for group in template.groups.split(".")[1:]:
        # Only non-neutral and reversive words have tags.
        tag = values[group].astype(np.int32)
        if template.kind == "parallel":
            columns.append(np.where(slices == NTR, -1, size + tag))
            size += _SIZES[group]
        else:
            columns[0] += np.where(slices == NTR, 0, size * tag)
            size *= _SIZES[group]
    return _walk(slices, np.column_stack(columns), size, template.sequence == "compressed", first, last)


def as_matrix(bounds: Ints, features: Ints, known: Ints) -> sparse.csr_array:
    """By span and `known` feature, which are sorted. So a long span matches as far as it can."""
    column = np.searchsorted(known, features).clip(max=len(known) - 1)
    present = (known[column] == features).astype(np.float32)
    return sparse.csr_array((present, column.astype(np.int32), bounds), (len(bounds) - 1, len(known)))


@njit(cache=True)
def _walk(
    word_slice: Ints, tags: Ints, width: int, compress: bool, first: Ints, last: Ints
) -> tuple[Ints, Ints]:
    bounds = np.zeros(len(first) + 1, np.int32)
    features = np.empty((last - first).sum() * tags.shape[1], np.int32)
    latest = np.full(width, -1, np.int64)  # the last slice that had each feature: features are binary
    count = serial = 0
    for span in range(len(first)):
        position, previous = -1, NO_SLICE
        for word in range(first[span], last[span]):
            if word_slice[word] == NO_SLICE:
                continue
            if word_slice[word] != previous or not compress:
                position, previous, serial = position + 1, word_slice[word], serial + 1
            for tag in tags[word]:
                if tag >= 0 and latest[tag] != serial:
                    latest[tag], features[count] = serial, position * width + tag
                    count += 1
        bounds[span + 1] = count
    return bounds, features[:count]
