"""Reviewers often name what they rate with a verb: "reasonably priced" rates the price."""

import numpy as np

from sentcore.document import ASPECT_TAGS, NAME_TAGS, RELATIONS, WORD_CLASSES, Flags, Trees, Words, governs

# The noun whose entity a verb counts toward, where that is not spelt as the verb's lemma.
NOUN_OF_VERB = {
    "assemble": "assembly", "browse": "browsing", "built": "build", "carry": "portability",
    "charge": "charging", "clean": "cleaning", "configure": "configuration", "connect": "connection",
    "construct": "build", "cook": "cooking", "customize": "customization", "decorate": "decor",
    "deliver": "delivery", "designed": "design", "edit": "editing", "function": "performance",
    "handle": "handling", "install": "installation", "learn": "learning", "load": "loading",
    "locate": "location", "maintain": "maintenance", "make": "build", "multitask": "multitasking",
    "navigate": "navigation", "operate": "operation", "pack": "packaging", "package": "packaging",
    "perform": "performance", "prepare": "preparation", "present": "presentation", "priced": "price",
    "print": "printing", "respond": "response", "run": "performance", "scroll": "scrolling",
    "seat": "seating", "serve": "service", "set": "setup", "ship": "shipping", "shut": "shutdown",
    "start": "boot", "stream": "streaming", "surf": "browsing", "transport": "portability",
    "travel": "portability", "type": "typing", "weigh": "weight", "work": "performance",
}  # fmt: skip
_CAN_NAME = np.isin(WORD_CLASSES, ("VERB", "ADJ", "X"))
_IS_PERSON = np.isin(NAME_TAGS, ("B-PER", "I-PER"))
_MODIFIES = np.isin(RELATIONS, ("amod", "compound"))  # the noun that it leans on is the mention


def unnamed_aspects(words: Words, trees: Trees, in_mention: Flags) -> Flags:
    """By word: whether it opens an aspect that holds no mention. "Hard drive" holds one, "set up" none."""
    tagged = trees.aspect_tag > 0
    opens = tagged & ((trees.aspect_tag == ASPECT_TAGS.index("B")) | ~words.beside(tagged, -1))
    aspect = np.cumsum(opens)
    named = np.bincount(aspect, tagged & in_mention) > 0
    can_name = _CAN_NAME[trees.word_class] & ~_MODIFIES[trees.relation]
    return opens & ~named[aspect] & can_name & ~_has_another_sense(words, trees)


def _has_another_sense(words: Words, trees: Trees) -> Flags:
    """By word: whether it is used as reviews do not use it. The encoder learned aspects from them alone."""

    def has(relation: str, dependent: Flags | bool = True) -> Flags:
        return governs(trees.head, (trees.relation == RELATIONS.index(relation)) & dependent)

    person = trees.has_lemma(("he", "she", "her", "who")) | _IS_PERSON[trees.name_tag]
    # "She works well" rates her, and "it cost her the vote" names no price.
    of_a_person = has("nsubj", person) | words.beside(person, 1)
    # "Was not charged" does not say how, as "was served promptly" does.
    bare_passive = has("aux:pass") & ~has("advmod", ~trees.has_lemma(("not", "never")))
    forecast = trees.has_lemma(("look",)) & has("xcomp", trees.has_lemma(("good",)))
    return of_a_person | bare_passive | forecast
