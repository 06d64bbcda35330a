"""Joins pronouns, and phrases like "the company", to what they stand for. Doubtful ones stay unresolved."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from sentcore.entities.names import FEMALE_TITLES, MALE_TITLES
from sentcore.entities.references import Reference

_GENDERS = {
    **dict.fromkeys((*"he him his himself".split(), *MALE_TITLES), "male"),
    **dict.fromkeys((*"she her herself".split(), *FEMALE_TITLES), "female"),
}
_NEUTER = ("it", "its", "itself")
_FIRMS = ("noun:company", "noun:firm")
# Someone without a name may be who "he" or "she" means.
_PEOPLE = frozenset(
    "man woman boy girl guy lady child baby son daughter father mother dad mom mum husband wife "
    "brother sister friend partner spokesman spokeswoman spokesperson official analyst economist "
    "dealer trader banker source president minister chairman director manager owner officer doctor "
    "nurse lawyer judge teacher student driver waiter waitress server chef author writer actor "
    "actress character victim suspect person king queen leader player coach worker customer".split()
)
# How far back to look: in sentences, and in mentions so that time stays linear.
_SENTENCES, _MENTIONS = 3, 40


def join_pronouns(found: list[Reference]) -> None:
    genders = {
        r.key: _GENDERS[title]
        for r in found
        if (title := r.before.rstrip(".")) in MALE_TITLES | FEMALE_TITLES
    }
    for place, reference in enumerate(found):
        is_firm = (
            reference.before == "the"
            and reference.kind == "noun"
            and (reference.key in _FIRMS or reference.text.istitle())
        )
        if reference.kind != "pronoun" and not is_firm:
            continue
        word, antecedent = reference.text.lower(), None
        earlier = [
            r
            for r in found[max(0, place - _MENTIONS) : place]
            if r.sentence >= reference.sentence - _SENTENCES
        ]
        if is_firm:
            antecedent = _organization(reference, earlier)
        elif word in _GENDERS:
            antecedent = _person(reference, earlier, genders)
            if antecedent:
                genders[antecedent.key] = _GENDERS[word]
        elif word in _NEUTER:
            antecedent = _thing(reference, earlier)
        if antecedent and antecedent.key:
            reference.key, reference.name = antecedent.key, antecedent.name
            if is_firm:
                reference.kind = antecedent.kind


def _leads(reference: Reference) -> bool:
    return reference.role in ("subject", "speaker")


def _only(candidates: Iterable[Reference]) -> Reference | None:
    by_key = {r.key: r for r in candidates}
    return by_key.popitem()[1] if len(by_key) == 1 else None


def _organization(noun: Reference, earlier: list[Reference]) -> Reference | None:
    """For "the company", the one that was lately a subject; for "the Bank", the one so named."""
    named = [r for r in earlier if r.kind == "organization"]
    if noun.key in _FIRMS:
        return _only(filter(_leads, named))
    return _only(r for r in named if noun.text in str(r.name).split())


def _person(pronoun: Reference, earlier: list[Reference], genders: dict[str | None, str]) -> Reference | None:
    gender = _GENDERS[pronoun.text.lower()]

    def fits(r: Reference) -> bool:
        if r.kind == "pronoun":
            return _GENDERS.get(r.text.lower()) == gender
        is_human = r.kind == "person" or (r.kind == "noun" and str(r.name).rpartition(" ")[2] in _PEOPLE)
        return (is_human or (r.role == "speaker" and r.kind != "organization")) and genders.get(
            r.key, gender
        ) == gender

    people = [r for r in earlier if fits(r)]
    # "President Okafor" and "a spokesman, Tom Reyes" are each one person.
    for noun, name in pairwise(people.copy()):
        if noun.kind == "noun" and name.kind == "person" and name.first - noun.last < 2:
            people[people.index(noun)] = replace(name, role=noun.role)
    if pronoun.role == "object" and not pronoun.text.lower().endswith("self"):  # "Ana thanked her" is not Ana
        subjects = [r for r in people if r.sentence == pronoun.sentence and _leads(r)]
        people = [r for r in people if not subjects or r.key != subjects[-1].key]
    for sentence in range(pronoun.sentence, pronoun.sentence - _SENTENCES - 1, -1):
        here = [r for r in people if r.sentence == sentence]
        if here:
            chosen = _only([r for r in here if _leads(r) or r.kind == "pronoun"] or here)
            return chosen if chosen and chosen.is_name else None
    return None


def _thing(pronoun: Reference, earlier: list[Reference]) -> Reference | None:
    def is_thing(r: Reference) -> bool:
        return r.text.lower() in _NEUTER if r.kind == "pronoun" else r.kind not in ("person", "filler")

    here = [r for r in earlier if r.sentence == pronoun.sentence and is_thing(r)]
    if here:
        subject = _only(r for r in here if _leads(r))
        # "Norvane said it would", "Norvane cut its prices", "the hinge broke, so I returned it"
        if subject and (subject.role == "speaker" or pronoun.text.lower() != "it" or _only(here)):
            return subject
        speaker = _only(r for r in here if r.role == "speaker" and r.kind != "noun")
        return speaker if pronoun.role != "object" else None
    last = [r for r in earlier if r.sentence == pronoun.sentence - 1 and is_thing(r)]
    if pronoun.role == "speaker":
        return _only(r for r in last if r.role == "speaker") or _only(
            r for r in last if _leads(r) and r.is_name
        )
    subject = _only(r for r in last if _leads(r))
    return subject if subject and subject.is_name and _leads(pronoun) else _only(last)
