"""Changes to a lesson that must not change its labels: other names, other case, a lost full stop."""

import csv
import random
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from sentcore.corpora.sentences import lines
from sentcore.document import NAME_TAGS, Floats, name_spans
from sentcore.training.lessons import CERTAIN, Lesson

Names = dict[int, list[tuple[str, ...]]]  # by opening tag

PER, ORG, LOC = (NAME_TAGS.index(f"B-{kind}") for kind in ("PER", "ORG", "LOC"))
TWIN_RATE, SWAP_RATE = 0.25, 0.15
_SUFFIXES = ("", "", "", "", "", "Inc", "Inc.", "Corp", "Co", "Ltd", "Plc", "AG", "SA", "Group", "& Co")
_LOADED = (
    "Best Happy Lucky Golden Perfect Superior Premier Smart Friendly Victory Hope Triumph Grand Bright "
    "Prosperity Excellent Bad Crazy Dead Broken Wicked Savage Poor Bitter Rotten Angry Lost Grim Ugly "
    "Evil"
).split()
_MIDDLES = ("Valley River Harbor Star Oak Choice Way Point Creek Dog Day Rock Hill Bear Price Home").split()
_TRADES = (
    "Industries Holdings Systems Energy Securities Airways Mining Steel Stores Media Brothers Resources "
    "Technologies Services Pharmaceuticals Logistics Properties Chemical"
).split()
_FIELDS = (
    "Finance Trade Energy Health Labor Transport Education Defense Housing Aviation Tourism Science".split()
)
_BODIES = (
    "Ministry Department Commission Administration Agency Council Board Institute Authority Bureau".split()
)
_ENDINGS = {
    ORG: ("Bank Foods Holdings Capital Airlines Motors Brewing Partners Fund Records Cafe Insurance").split(),
    LOC: ["Road", "Street", "Bay", "Island", "Park", "Lake", "County", "Springs"],
}


def gather_names(tagged: list[Lesson], data: Path, rng: random.Random) -> Names:
    """The names that `tagged` holds, listed companies, and made-up names that hold an opinion word."""
    names: dict[int, set[tuple[str, ...]]] = {PER: set(), ORG: set(), LOC: set()}
    for lesson in tagged:
        for first, last, tag in (
            [] if lesson.name_tags is None else name_spans(lesson.name_tags.argmax(1).tolist())
        ):
            if re.fullmatch(r"[A-Z][\w.&' -]+", " ".join(lesson.forms[first:last])):
                names[tag].add(tuple(lesson.forms[first:last]))
    for row in csv.DictReader(lines(data / "sentfin" / "entity_list_comprehensive.csv")):
        company = re.split(r",| Ltd| Limited| \(", row["Entity"])[0]
        if re.fullmatch(r"[A-Z][\w& ]+", company):
            names[ORG].add(tuple(f"{company} {rng.choice(_SUFFIXES)}".split()))
    surnames = sorted(name[-1] for name in names[PER] if name[-1].istitle())
    for _ in range(len(names[ORG]) // 4):
        founders = rng.choice(("{0}", "{0}", "{0} {1}", "{0} & {1}", "{0} and {1}")).format(
            *rng.sample(surnames, 2)
        )
        names[ORG].add(tuple(f"{founders} {rng.choice(_TRADES)} {rng.choice(_SUFFIXES[3:])}".split()))
    places = sorted(names[LOC])
    for field in _FIELDS:
        for body in _BODIES:
            names[ORG].add(
                rng.choice(((field, body), (body, "of", field), (*rng.choice(places), field, body)))
            )
    for tag, endings in _ENDINGS.items():
        for _ in range(len(names[tag]) // 8):
            middle = rng.sample(_MIDDLES, rng.randrange(2))
            names[tag].add((rng.choice(_LOADED), *middle, rng.choice(endings)))
    return {tag: sorted(found) for tag, found in names.items()}


def swap_names(lesson: Lesson, names: Names, rng: random.Random) -> Lesson:
    """So that the encoder learns new names, and does not learn who is liked from any that the veil misses."""
    forms: list[str] = []
    tags: list[Floats] = []
    opens, closes = np.zeros((2, len(lesson.forms) + 1), np.float32)
    chosen: dict[tuple[str, ...], tuple[str, ...]] = {}
    starts, word = {first: (last, tag) for first, last, tag in lesson.names}, 0
    while word < len(lesson.forms):
        last, tag = starts.get(word, (word + 1, 0))
        new = tuple(lesson.forms[word:last])
        if tag:
            new = chosen.setdefault(new, rng.choice(names[tag]))
            tags += [CERTAIN[tag], *[CERTAIN[tag + 1]] * (len(new) - 1)]
        else:
            tags.append(CERTAIN[0] if lesson.name_tags is None else lesson.name_tags[word])
        opens[word:last], closes[word + 1 : last + 1] = len(forms), len(forms) + len(new)
        forms += new
        word = last
    spans = lesson.spans.copy()
    spans[:, 1], spans[:, 2] = opens[spans[:, 1].astype(int)], closes[spans[:, 2].astype(int)]
    return Lesson(forms, None, spans, None if lesson.name_tags is None else np.array(tags))


def case_change(rng: random.Random) -> Callable[[str], str]:
    """Mostly none."""
    return rng.choices((str, str.lower, str.upper, _headline), (88, 4, 4, 4))[0]


def recase(lesson: Lesson, rng: random.Random) -> Lesson:
    return replace(lesson, forms=list(map(case_change(rng), lesson.forms)))


def _headline(form: str) -> str:
    return form.capitalize() if len(form) > 3 and form.islower() else form


def drop_full_stop(lesson: Lesson) -> Lesson:
    size = len(lesson.forms) - 1
    if lesson.forms[-1] != "." or size == 0 or (lesson.tags is not None and lesson.tags[:, 0].max() > size):
        return lesson
    spans = lesson.spans[lesson.spans[:, 1] < size].copy()
    spans[:, 2] = spans[:, 2].clip(max=size)
    tags = None if lesson.tags is None else lesson.tags[:size]
    name_tags = None if lesson.name_tags is None else lesson.name_tags[:size]
    return Lesson(lesson.forms[:size], tags, spans, name_tags)


def vary(lesson: Lesson, names: Names, rng: random.Random) -> Lesson:
    if lesson.names and rng.random() < TWIN_RATE:
        halved = replace(lesson, spans=lesson.spans * np.repeat([1, 0.5], 3).astype(np.float32))
        return replace(halved, twin=swap_names(halved, names, rng))
    if lesson.names and rng.random() < SWAP_RATE:
        lesson = swap_names(lesson, names, rng)
    return recase(drop_full_stop(lesson) if rng.random() < 0.08 else lesson, rng)
