"""The arithmetic of our linear SVMs.

These are loops rather than BLAS calls, whose rounding would depend on a row's batch mates.
"""

import numpy as np
from numba import njit

from sentcore.document import Floats, Ints


@njit(cache=True)
def project(rows: Floats, weights: Floats) -> Floats:
    products = np.zeros((len(rows), weights.shape[1]), np.float32)
    for row in range(len(rows)):
        for column in range(weights.shape[1]):
            total = 0.0
            for feature in range(len(weights)):
                total += rows[row, feature] * weights[feature, column]
            products[row, column] = total
    return products


@njit(cache=True)
def span_means(values: Floats, sentence_bounds: Ints, first: Ints, last: Ints) -> Floats:
    """The mean of each span of words, as a difference of sums that restart with each sentence."""
    sums = values.astype(np.float64)
    for sentence in range(len(sentence_bounds) - 1):
        for word in range(sentence_bounds[sentence] + 1, sentence_bounds[sentence + 1]):
            for column in range(values.shape[1]):
                sums[word, column] += sums[word - 1, column]
    means = np.empty((len(first), values.shape[1]), np.float32)
    for span in range(len(first)):
        a, b = first[span], last[span]
        for column in range(values.shape[1]):
            means[span, column] = (sums[b - 1, column] - sums[a, column] + values[a, column]) / (b - a)
    return means


def softmax(decisions: Floats) -> Floats:
    raised = np.exp(decisions - decisions.max(-1, keepdims=True), dtype=np.float64)
    return raised / raised.sum(-1, keepdims=True)
