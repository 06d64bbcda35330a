"""The three polarities, and the codes that arrays hold them in."""

from typing import Final

POS: Final = 0
NTR: Final = 1
NEG: Final = 2
# A reverser is a fourth kind of slice (2010, section 2.1), never the label of a step.
REV: Final = 3

POLARITIES: Final = ("positive", "neutral", "negative")
SIGNS: Final = "+=-~"
