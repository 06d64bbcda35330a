"""The encoder tells a lemma by a rule: how many letters to drop from the lower-case word, and what to add.

It seldom knows how a rare word is spelt, so a dictionary checks its nouns, verbs and
comparatives like "heavier".
"""

import json
from os.path import commonprefix

from sentcore.document import WORD_CLASSES
from sentcore.lexicon.inflection import regular_bases

KEEP = "0:"
RULES_FILE, DICTIONARY_FILE = "lemma-rules.txt", "lemma-dictionary.json"


def rule_for(form: str, lemma: str) -> str:
    form, lemma = form.lower(), lemma.lower()
    shared = len(commonprefix([form, lemma]))  # noqa: RUF071
    return f"{len(form) - shared}:{lemma[shared:]}"


def apply_rule(form: str, rule: str) -> str:
    drop, _, add = rule.partition(":")
    form = form.lower()
    return (form[: len(form) - int(drop)] + add if int(drop) <= len(form) else "") or form


class Lemmatizer:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.rules = files[RULES_FILE].decode().split("\n")
        self._dictionary: dict[int, tuple[set[str], dict[str, list[str]]]] = {
            WORD_CLASSES.index(name): (set(known["bases"].split()), known["irregular"])
            for name, known in json.loads(files[DICTIONARY_FILE]).items()
        }

    def __call__(self, form: str, word_class: int, rule: int) -> str:
        guess, form = apply_rule(form, self.rules[rule]), form.lower()
        if word_class not in self._dictionary:
            return guess
        possible = self.bases(form, word_class)
        return guess if guess in possible or not possible else possible[0]

    def bases(self, form: str, word_class: int) -> list[str]:
        """The dictionary's words that this may be a form of. It has no names."""
        bases, irregular = self._dictionary[word_class]
        return [*irregular.get(form, ()), *(base for base in (*regular_bases(form), form) if base in bases)]
