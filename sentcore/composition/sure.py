"""Decision values for labels that no classifier weighed: a rule's, or the lexicon's."""

import numpy as np

from sentcore.document import Floats, Ints

# About the margin of an SVM that is 95% sure.
MARGIN = 3.5


def sure(polarity: Ints) -> Floats:
    return MARGIN * np.eye(3, dtype=np.float32)[polarity]
