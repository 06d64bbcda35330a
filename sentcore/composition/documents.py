"""How sentences add up to a document."""

import numpy as np

from sentcore.document import Floats, Words
from sentcore.polarity import NTR

# The voice of a wholly neutral sentence, beside a polar one's 1: "Arrived Monday. Love it!" is praise.
NEUTRAL_VOICE = 0.15


def voices(words: Words, probabilities: Floats, neutral_voice: float = NEUTRAL_VOICE) -> Floats:
    """Each sentence's share of its document."""
    voice = 1 - (1 - neutral_voice) * probabilities[:, NTR]
    return voice / np.bincount(words.document, voice)[words.document]


def document_probabilities(
    words: Words, probabilities: Floats, neutral_voice: float = NEUTRAL_VOICE
) -> Floats:
    totals = np.zeros((len(words.texts), 3))
    np.add.at(totals, words.document, probabilities * voices(words, probabilities, neutral_voice)[:, None])
    totals[np.diff(words.document_bounds) == 0, NTR] = 1
    return totals
