"""A lemma is told by a rule: how many letters to drop from the lower-case word, and what to add."""

from os.path import commonprefix

KEEP = "0:"


def rule_for(form: str, lemma: str) -> str:
    form, lemma = form.lower(), lemma.lower()
    shared = len(commonprefix([form, lemma]))  # noqa: RUF071
    return f"{len(form) - shared}:{lemma[shared:]}"


def apply_rule(form: str, rule: str) -> str:
    drop, _, add = rule.partition(":")
    form = form.lower()
    return (form[: len(form) - int(drop)] + add if int(drop) <= len(form) else "") or form
