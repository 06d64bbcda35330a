"""The teachers' labels for every word of the distillation text, cached without the text itself."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from sentcore.document import Floats, Words, bounds_of
from sentcore.linear import softmax
from sentcore.polarity import NTR
from sentcore.segmenting import segment
from sentcore.training.lessons import PHRASE, SENTENCE, TARGET, document_words
from sentcore.training.teacher import QuickTeacher, span_means

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parents[2] / "data" / "teacher-labels"
CHUNK_TEXTS = 4000
# The caches hold int8.
STEPS_PER_LOGIT, STEPS_OF_PROBABILITY = 8, 24


class TeacherLabel(NamedTuple):
    """Logits, by polarity. A span's are the mean of its words'."""

    sentence: Floats
    phrase: Floats  # by word
    target: Floats  # by word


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


def _pack_sentiment(by_text: Floats, by_word: Floats) -> dict[str, Any]:
    """Only differences matter, so the neutral logit is left out."""
    packed = {}
    for name, head, rows in zip(
        TeacherLabel._fields, (SENTENCE, PHRASE, TARGET), (by_text, by_word, by_word), strict=True
    ):
        logits = rows.reshape(-1, 3, 3)[:, head]
        relative = np.delete(logits - logits[:, [NTR]], NTR, axis=1)
        packed[name] = np.round(relative * STEPS_PER_LOGIT).clip(-127, 127).astype(np.int8)
    return packed


def _pack_names(_by_text: Floats, by_word: Floats) -> dict[str, Any]:
    return {"tags": np.round(softmax(by_word) * STEPS_OF_PROBABILITY).astype(np.int8)}


SENTIMENT, NAMES = Cache(FOLDER, _pack_sentiment), Cache(FOLDER / "names", _pack_names)


def read_sentiment() -> dict[int, TeacherLabel]:
    labels = {}
    for chunk, places in SENTIMENT.chunks():
        sentence, phrase, target = (
            np.insert(chunk[name] / np.float32(STEPS_PER_LOGIT), NTR, 0, axis=1)
            for name in TeacherLabel._fields
        )
        for whole, (key, own) in zip(sentence, places, strict=True):
            labels[key] = TeacherLabel(whole, phrase[own], target[own])
    return labels


def read_names() -> dict[int, Floats]:
    """Probabilities, by word and tag of NAME_TAGS."""
    labels: dict[int, Floats] = {}
    for chunk, places in NAMES.chunks():
        steps = chunk["tags"].astype(np.float32)
        probabilities = steps / steps.sum(1, keepdims=True)
        labels |= {key: probabilities[own] for key, own in places}
    return labels
