"""A document's mentions, as the rules of coreference see them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sentcore.document import (
    MENTION_KINDS,
    RELATIONS,
    WORD_CLASSES,
    Flags,
    Floats,
    Mentions,
    Trees,
    Words,
)
from sentcore.entities.aspects import NOUN_OF_VERB
from sentcore.entities.fillers import BYLINE, CURRENCIES, DATELINE, FILLER_NOUNS, INSTITUTIONS, SHORTHAND
from sentcore.entities.names import LEGAL_SUFFIXES, TITLES, name_key

SPEECH_VERBS = frozenset(
    "say tell add note write state comment explain remark reply ask tweet recall observe".split()
)
_NO_NAMES = LEGAL_SUFFIXES - {"ab", "ag", "sa", "se"} | {"user"}  # "@user" stands for any handle
ROLES = ("other", "subject", "object", "speaker")
_ROLE_OF = {"nsubj": 1, "nsubj:pass": 1, "obj": 2, "iobj": 2}
_ROLE_CODES = np.array([_ROLE_OF.get(relation, 0) for relation in RELATIONS])


@dataclass(slots=True)
class Reference:
    text: str
    kind: str  # one of MENTION_KINDS, or "filler"
    role: str
    sentence: int  # within the document
    first: int  # words
    last: int
    before: str  # the word before it, in lower case
    key: str | None = None  # its entity, as `name:...` or `noun:...`
    name: str | None = None

    @property
    def is_name(self) -> bool:
        return self.key is not None and self.key.startswith("name:")


def references(words: Words, trees: Trees, mentions: Mentions) -> Iterator[list[Reference]]:
    """Each document's mentions, with the keys that they have on their own."""
    forms, lower = words.forms, [form.lower() for form in words.forms]
    governor = trees.head[mentions.marker]
    speaks = trees.has_lemma(SPEECH_VERBS)[governor]
    role = _ROLE_CODES[trees.relation[mentions.marker]]
    role[(role == 1) & speaks] = ROLES.index("speaker")
    sentence = words.sentence[mentions.first]
    opens = mentions.first == words.sentence_bounds[sentence]
    counted = ~opens & (trees.word_class[mentions.first - 1] == WORD_CLASSES.index("NUM"))
    in_document = sentence - words.document_bounds[words.document[sentence]]
    columns = (
        mentions.first, mentions.last, mentions.kind, role, in_document,
        np.where(opens, -1, words.form[mentions.first - 1]), trees.lemma[mentions.last - 1], counted,
        np.isin(WORD_CLASSES, ("VERB", "ADJ"))[trees.word_class[mentions.last - 1]],
        _tables_of_figures(words, trees)[sentence],
    )  # fmt: skip
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    form, spaced = words.form.tolist(), (words.start != np.roll(words.end, 1)).tolist()
    bounds = np.searchsorted(mentions.first, words.sentence_bounds[words.document_bounds]).tolist()
    for document in range(len(words.texts)):
        found = []
        for first, last, kind, role_code, index, before, lemma, after_number, is_verb, tabular in rows[
            bounds[document] : bounds[document + 1]
        ]:
            text = forms[form[first]]
            for word in range(first + 1, last):
                text += " " * spaced[word] + forms[form[word]]
            reference = Reference(
                text, MENTION_KINDS[kind], ROLES[role_code], index, first, last, lower[before] * (before >= 0)
            )
            if reference.kind == "noun":
                noun = trees.lemmas[lemma]
                noun = NOUN_OF_VERB.get(noun, noun) if is_verb else noun
                _key_noun(reference, lower[form[last - 1]], noun, after_number)
            elif reference.kind != "pronoun":
                _key_name(reference)
            if tabular and reference.key and (index or not reference.is_name):  # a headline may be as terse
                reference.kind = "filler"
            found.append(reference)
        _mark_bylines(found, words, document)
        yield found


def _key_noun(reference: Reference, ending: str, lemma: str, after_number: bool) -> None:
    reference.name = (reference.text.lower()[: -len(ending)] + lemma).lstrip("#")
    unit, _, rest = reference.name.partition(" ")
    if after_number and rest and unit in FILLER_NOUNS:  # "a 2 percent decline" is a decline
        reference.name = rest
    reference.key = f"noun:{reference.name}"
    if lemma in FILLER_NOUNS or ending in FILLER_NOUNS or len(reference.name) == 1:
        # "Delivery time" is something, and "Friday night" is not.
        if after_number or all(word in FILLER_NOUNS for word in reference.name.split()[:-1]):
            reference.kind = "filler"
    elif after_number and lemma in CURRENCIES:
        reference.kind, reference.key = "filler", f"noun:{ending}"  # a sum, not the currency


def _key_name(reference: Reference) -> None:
    title, _, rest = reference.text.partition(" ")
    if rest and title.lower().rstrip(".") in TITLES and reference.kind in ("person", "name"):
        reference.text, reference.before, reference.kind = rest, title.lower(), "person"
    key = name_key(reference.text)
    reference.key, reference.name = f"name:{key}", reference.text
    if reference.text.lower() in INSTITUTIONS:
        reference.kind, reference.key, reference.name = "noun", f"noun:{key}", key
    elif (
        key in _NO_NAMES
        or not SHORTHAND.isdisjoint(key.split())
        or (reference.kind == "name" and (key in FILLER_NOUNS or len(key) == 1))
    ):
        reference.kind = "filler"


def _tables_of_figures(words: Words, trees: Trees) -> Flags:
    """By sentence: whether it is a row like "Net 1,200 vs 900"."""

    def count(*wanted: str) -> Floats:
        return np.bincount(
            words.sentence, np.isin(WORD_CLASSES, wanted)[trees.word_class], len(words.document)
        )

    figures, size = count("NUM"), np.diff(words.sentence_bounds)
    # Among figures, "net" or "loss" is often taken for a verb.
    terse = (count("VERB") == 0) | (figures >= 4)
    return (figures >= 2) & (figures >= 0.25 * size) & terse & (count("AUX", "DET", "PRON") == 0)


def _mark_bylines(found: list[Reference], words: Words, document: int) -> None:
    """Credits and datelines stand among a story's first and last sentences."""
    low, high = words.document_bounds[document : document + 2].tolist()
    if high - low < 2:
        return
    for index in {0, 1, min(2, high - low - 1), high - low - 2, high - low - 1}:
        first, last = words.sentence_bounds[low + index : low + index + 2].tolist()
        start = words.start[first]
        text = words.texts[document][start : words.end[last - 1]]
        signs_off = low + index == high - 1 and last - first == 1
        credit = BYLINE.fullmatch(text[:200]) or (DATELINE.match(text) if index < 3 else None)
        if signs_off or credit:
            reach = start + (credit.end() if credit else len(text))
            for reference in found:
                # Alone on its line, a name is often taken for a noun.
                named = reference.is_name or (reference.kind == "noun" and reference.text[0].isupper())
                if reference.sentence == index and named and words.start[reference.first] < reach:
                    reference.kind = "filler"
