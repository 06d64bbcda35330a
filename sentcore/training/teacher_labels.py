"""The teacher's label for every word of the distillation text, cached without the text itself."""

import hashlib
import logging
import random
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from sentcore.corpora import catalog, documents, treebanks
from sentcore.corpora.example import detokenize
from sentcore.document import Floats, Words, bounds_of
from sentcore.polarity import NTR
from sentcore.segmenting import segment
from sentcore.segmenting.markup import clean
from sentcore.training.lessons import PHRASE, SENTENCE, TARGET, document_words
from sentcore.training.splices import splice
from sentcore.training.teacher import QuickTeacher, Teacher, span_means

log = logging.getLogger(__name__)

CACHE = Path(__file__).parents[2] / "data" / "teacher-labels"
CHUNK_TEXTS = 4000
STEPS_PER_LOGIT = 8  # the cache holds int8
# Labelled texts gain the labels that their set lacks, such as their other nouns'. These sets give a sample.
LABELLED_QUOTAS = {"sst": 5000, "pros-cons": 10000, "dong": 3500}
# Sets of one kind, and how many sentences are spliced from them.
SPLICE_QUOTAS = {
    "dynasent-1 dynasent-1 dynasent-2 restaurants opener": 20000, "laptops huliu": 7000,
    "mams restaurants": 4000, "tweeteval tweeteval vader-tweets": 5000, "nyt newsmtsc-rw": 11000,
    "sentfin": 7000, "written": 12000,
}  # fmt: skip


class TeacherLabel(NamedTuple):
    """Logits, by polarity. A span's are the mean of its words'."""

    sentence: Floats
    phrase: Floats  # by word
    target: Floats  # by word


def _sentences(texts: list[str]) -> list[str]:
    words = segment(texts)
    first, last = words.sentence_bounds[:-1], words.sentence_bounds[1:]
    fitting = (last - first > 2) & (last - first < 45)
    places = zip(
        words.document[fitting], words.start[first[fitting]], words.end[last[fitting] - 1], strict=True
    )
    return [texts[document][start:end] for document, start, end in places]


def _unlabelled(data: Path) -> list[tuple[list[str], int]]:
    """Each source's sentences, and how many of them the teacher labels."""
    rng = random.Random(0)
    sources = [
        ([detokenize(s.forms)[0] for s in treebanks.tweets_with_names(data)], 11000),
        ([s.text for s in treebanks.ewt(data, "train")], 10000),
        (_sentences(documents.abc_news(data)), 13000),
        (_sentences(documents.wikinews(data)), 5000),
        (_sentences([row["DOCUMENT"] for row in documents.persent(data, "dev")]), 7000),
        (_sentences(documents.imdb(data)[:4000]), 18000),
    ]
    for names, quota in SPLICE_QUOTAS.items():
        texts = [example.text for name in names.split() for example in catalog.load(data, name, "train")]
        sources.append((splice(texts, quota, rng), quota))
    return sources


def _usable(data: Path, texts: Iterable[str]) -> list[str]:
    plain = (" ".join(clean(text).text.split()) for text in texts)
    return [text for text in plain if not catalog.is_reserved(data, text)]


def cached_sentences(data: Path, labels: dict[int, TeacherLabel]) -> list[str]:
    """The sentences that have no label but the teacher's."""
    words = segment(_usable(data, dict.fromkeys(text for texts, _ in _unlabelled(data) for text in texts)))
    return [text for text, found in zip(words.texts, keys(words), strict=True) if found in labels]


def texts_to_label(data: Path) -> list[str]:
    """Shuffled, so that a cache which holds only the first chunks is a fair sample."""
    rng = random.Random(0)
    drawn = (rng.sample(texts, min(quota, len(texts))) for texts, quota in _unlabelled(data))
    texts = _usable(data, chain.from_iterable(drawn))
    for name in catalog.READERS:
        pool = catalog.load(data, name, "train")
        texts += [example.text for example in rng.sample(pool, LABELLED_QUOTAS.get(name, len(pool)))]
    return rng.sample(texts, len(texts))


def keys(words: Words) -> list[int]:
    """A hash of each text's words."""
    owned = (words.form[document_words(words, document)] for document in range(len(words.texts)))
    spelled = ("\n".join(words.forms[form] for form in own).encode() for own in owned)
    return [int.from_bytes(hashlib.blake2b(text, digest_size=7).digest()) for text in spelled]


def chunk_path(number: int) -> Path:
    return CACHE / f"{number:02}.npz"


def missing_chunks(data: Path) -> list[int]:
    count = -(-len(texts_to_label(data)) // CHUNK_TEXTS)
    return [number for number in range(count) if not chunk_path(number).exists()]


def label(data: Path, checkpoint: Path, chunks: list[int]) -> None:
    teacher = Teacher().eval()
    teacher.load_state_dict(torch.load(checkpoint))
    texts = texts_to_label(data)
    quick = QuickTeacher(teacher, texts[:100])
    CACHE.mkdir(parents=True, exist_ok=True)
    for number in chunks:
        if not chunk_path(number).exists():
            chunk = segment(texts[number * CHUNK_TEXTS : (number + 1) * CHUNK_TEXTS])
            np.savez_compressed(chunk_path(number), **_label_chunk(quick, chunk))
            log.info("teacher: labelled chunk %d", number)


def _label_chunk(quick: QuickTeacher, words: Words) -> dict[str, Any]:
    owned = [document_words(words, document) for document in range(len(words.texts))]
    by_word, by_text = np.zeros((len(words), 3, 3)), np.zeros((len(owned), 3))
    lengths = quick.teacher.pieces(words.texts)["attention_mask"].sum(1).numpy()
    for length in np.unique(lengths):
        batch = np.flatnonzero(lengths == length)
        for document, logits, offsets in zip(batch, *quick([words.texts[d] for d in batch]), strict=True):
            own = owned[document]
            spans = [(0, len(words.texts[document])), *zip(words.start[own], words.end[own], strict=True)]
            means = span_means(logits.flatten(1), offsets, torch.tensor(spans)).unflatten(1, (3, 3))
            by_text[document], by_word[own] = means[0, SENTENCE], means[1:]
    return {
        "keys": np.array(keys(words)),
        "sizes": np.array([own.stop - own.start for own in owned], np.int16),
        "sentence": _pack(by_text),
        "phrase": _pack(by_word[:, PHRASE]),
        "target": _pack(by_word[:, TARGET]),
    }


def _pack(logits: Floats) -> np.ndarray:
    """Only differences matter, so the neutral logit is left out."""
    relative = np.delete(logits - logits[:, [NTR]], NTR, axis=1)
    return np.round(relative * STEPS_PER_LOGIT).clip(-127, 127).astype(np.int8)


def read_cache() -> dict[int, TeacherLabel]:
    labels = {}
    for path in sorted(CACHE.glob("*.npz")):
        chunk = np.load(path)
        sentence, phrase, target = (
            np.insert(chunk[name] / np.float32(STEPS_PER_LOGIT), NTR, 0, axis=1)
            for name in TeacherLabel._fields
        )
        bounds = bounds_of(chunk["sizes"])
        for i, text_key in enumerate(chunk["keys"].tolist()):
            own = slice(bounds[i], bounds[i + 1])
            labels[text_key] = TeacherLabel(sentence[i], phrase[own], target[own])
    return labels
