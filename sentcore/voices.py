"""How parts add up to a whole: sentences to a document, and mentions to a document's entity."""

import numpy as np

from sentcore.document import Floats, Ints
from sentcore.polarity import NTR

# The voice of a wholly neutral part, beside a polar one's 1: "Arrived Monday. Love it!" is praise.
SENTENCE_NEUTRAL_VOICE = 0.15
MENTION_NEUTRAL_VOICE = 0.5


def voices(whole: Ints, probabilities: Floats, neutral_voice: float) -> Floats:
    """Each part's share of the whole that it belongs to."""
    voice = 1 - (1 - neutral_voice) * probabilities[:, NTR]
    return voice / np.bincount(whole, voice)[whole]


def add_up(whole: Ints, count: int, probabilities: Floats, neutral_voice: float) -> Floats:
    """The probabilities of `count` wholes. One with no parts is neutral."""
    totals = np.zeros((count, 3))
    np.add.at(totals, whole, probabilities * voices(whole, probabilities, neutral_voice)[:, None])
    totals[np.bincount(whole, minlength=count) == 0, NTR] = 1
    return totals
