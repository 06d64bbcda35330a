"""The teachers' labels for every word of the distillation text, cached without the text itself."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from sentcore.document import Floats, Words, bounds_of
from sentcore.linear import softmax
from sentcore.polarity import NTR
from sentcore.segmenting import segment
from sentcore.training.lessons import ASPECT, PHRASE, SENTENCE, TARGET, document_words
from sentcore.training.teacher import QuickTeacher, span_means

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parents[2] / "data" / "teacher-labels"
CHUNK_TEXTS = 4000
# The caches hold int8.
STEPS_PER_LOGIT, STEPS_OF_PROBABILITY = 8, 24
REVIEW_TEACHERS_SAY = 0.6  # its share of the logits, where both teachers of sentiment read a text


class TeacherLabel(NamedTuple):
    """Logits, by polarity. A span's are the mean of its words'."""

    sentence: Floats
    phrase: Floats  # by word
    target: Floats  # by word
    aspect: Floats | None = None  # by word and ASPECT_TAGS, where the teacher of reviews read the text


def keys(words: Words) -> list[int]:
    """A hash of each text's words."""
    owned = (words.form[document_words(words, document)] for document in range(len(words.texts)))
    spelled = ("\n".join(words.forms[form] for form in own).encode() for own in owned)
    return [int.from_bytes(hashlib.blake2b(text, digest_size=7).digest()) for text in spelled]


class Cache(NamedTuple):
    folder: Path
    pack: Callable[[Floats, Floats], dict[str, Any]]  # from the logits by text, and by word

    def chunks(self) -> Iterator[tuple[Any, Iterator[tuple[int, slice]]]]:
        """Each file's arrays, and each of its texts' key and words."""
        for chunk in map(np.load, sorted(self.folder.glob("*.npz"))):
            bounds = bounds_of(chunk["sizes"])
            yield chunk, zip(chunk["keys"].tolist(), map(slice, bounds, bounds[1:]), strict=True)

    def known(self) -> set[int]:
        return {key for _, places in self.chunks() for key, _ in places}

    def missing(self, texts: list[str]) -> list[str]:
        by_key = dict(zip(keys(segment(texts)), texts, strict=True))
        return [by_key[key] for key in sorted(by_key.keys() - self.known())]

    def add(self, texts: list[str], checkpoint: Path) -> None:
        quick = QuickTeacher(checkpoint, texts[:100])
        self.folder.mkdir(parents=True, exist_ok=True)
        for first in range(0, len(texts), CHUNK_TEXTS):
            words = segment(texts[first : first + CHUNK_TEXTS])
            sizes = np.diff(words.sentence_bounds[words.document_bounds]).astype(np.int16)
            packed = self.pack(*_logits(quick, words))
            path = self.folder / f"{len(list(self.folder.glob('*.npz'))):02}.npz"
            np.savez_compressed(path, keys=np.array(keys(words)), sizes=sizes, **packed)
            log.info("teacher: labelled %d of %d texts", first + len(sizes), len(texts))


def _logits(quick: QuickTeacher, words: Words) -> tuple[Floats, Floats]:
    outputs = quick.teacher.heads.out_features
    by_text, by_word = np.zeros((len(words.texts), outputs)), np.zeros((len(words), outputs))
    lengths = quick.teacher.pieces(words.texts)["attention_mask"].sum(1).numpy()
    for length in np.unique(lengths):
        batch = np.flatnonzero(lengths == length)
        for document, logits, offsets in zip(batch, *quick([words.texts[d] for d in batch]), strict=True):
            own = document_words(words, document)
            spans = [(0, len(words.texts[document])), *zip(words.start[own], words.end[own], strict=True)]
            means = span_means(logits, offsets, torch.tensor(spans))
            by_text[document], by_word[own] = means[0], means[1:]
    return by_text, by_word


def _pack_heads(heads: dict[str, int], by_text: Floats, by_word: Floats) -> dict[str, Any]:
    """Only differences matter, so the middle logit is left out."""
    packed = {}
    for name, head in heads.items():
        logits = (by_text if head == SENTENCE else by_word)[:, 3 * head : 3 * head + 3]
        relative = np.delete(logits - logits[:, [NTR]], NTR, axis=1)
        packed[name] = np.round(relative * STEPS_PER_LOGIT).clip(-127, 127).astype(np.int8)
    return packed


def _pack_names(_by_text: Floats, by_word: Floats) -> dict[str, Any]:
    return {"tags": np.round(softmax(by_word) * STEPS_OF_PROBABILITY).astype(np.int8)}


SENTIMENT = Cache(FOLDER, partial(_pack_heads, {"sentence": SENTENCE, "phrase": PHRASE, "target": TARGET}))
REVIEWS = Cache(
    FOLDER / "reviews", partial(_pack_heads, {"sentence": SENTENCE, "target": TARGET, "aspect": ASPECT})
)
NAMES = Cache(FOLDER / "names", _pack_names)


def _read_heads(cache: Cache, *names: str) -> Iterator[tuple[int, list[Floats]]]:
    """Each text's key and logits: its sentence's, and then these heads' by word."""
    for chunk, places in cache.chunks():
        sentence, *others = (
            np.insert(chunk[name] / np.float32(STEPS_PER_LOGIT), NTR, 0, axis=1)
            for name in ("sentence", *names)
        )
        for whole, (key, own) in zip(sentence, places, strict=True):
            yield key, [whole, *(logits[own] for logits in others)]


def read_sentiment() -> dict[int, TeacherLabel]:
    labels = {key: TeacherLabel(*logits) for key, logits in _read_heads(SENTIMENT, "phrase", "target")}
    for key, (sentence, target, aspect) in _read_heads(REVIEWS, "target", "aspect"):
        label = labels[key]
        labels[key] = label._replace(
            sentence=label.sentence + REVIEW_TEACHERS_SAY * (sentence - label.sentence),
            target=label.target + REVIEW_TEACHERS_SAY * (target - label.target),
            aspect=aspect,
        )
    return labels


def read_names() -> dict[int, Floats]:
    """Probabilities, by word and tag of NAME_TAGS."""
    labels: dict[int, Floats] = {}
    for chunk, places in NAMES.chunks():
        steps = chunk["tags"].astype(np.float32)
        probabilities = steps / steps.sum(1, keepdims=True)
        labels |= {key: probabilities[own] for key, own in places}
    return labels
