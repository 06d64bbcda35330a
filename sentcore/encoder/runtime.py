"""Runs the int8 encoder in ONNX Runtime."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from sentcore.document import Floats, Ints, Words
from sentcore.encoder.inputs import Inputs, describe
from sentcore.encoder.lemmas import Lemmatizer
from sentcore.encoder.veil import BLANK, OPENING, lay_out, veiled_words, windows
from sentcore.lexicon import Lexicon
from sentcore.model_files import arrays

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
import onnxruntime

# Positions in one call: enough to fill the matrix kernels, few enough to stay in the cache.
BATCH_POSITIONS = 384
VEIL_SENTENCES = 24  # in one call, likewise
# What the encoder reads in place of a term of the user's lexicon, by polarity.
STAND_INS = ("excellent", "usual", "terrible")


class Reading(NamedTuple):
    """The heads' outputs for sentences of one length, by sentence and word."""

    word: Ints  # each word's place among all the words
    arcs: Floats  # by sentence, dependent and head; here position 0 is the root's head
    relation: Ints
    word_class: Ints
    lemma: Ints  # into `Lemmatizer.rules`
    name_scores: Floats  # and by tag
    aspect_tag: Ints
    ctx: Floats


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Spark runs a task on every core
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is five times slower
    )


class Encoder:
    def __init__(self, files: dict[str, bytes], lexicon: Lexicon) -> None:
        self._session = open_session(files["encoder.onnx"])
        self._veil = open_session(files["veil.onnx"])
        self._tables = arrays(files, "embeddings.npz")
        self._tokenizer = Tokenizer.from_buffer(files["tokenizer.json"])
        self._lexicon = lexicon
        self.lemmatizer = Lemmatizer(files)
        self.ctx_width: int = self._session.get_outputs()[-1].shape[-1]

    def read(self, words: Words) -> Iterator[Reading]:
        """Reads each sentence once.

        With static scales and no padding, a sentence's bits do not depend on its batch mates.
        """
        stand_in = self._lexicon.overrides(words).astype(np.int32)
        form = np.where(stand_in < 0, words.form, len(words.forms) + stand_in)
        inputs = describe([*words.forms, *STAND_INS], self._tokenizer, self._lexicon.valence)
        vectors, bounds = self._embed(inputs), words.sentence_bounds
        veiled = veiled_words(self._veil_scores(vectors, form, bounds), inputs.shape[form], bounds)
        layout = lay_out(veiled, bounds)
        row = np.append(form, (BLANK, OPENING))[layout.word]
        kinds, kind = np.unique(np.diff([bounds, layout.bounds]), axis=1, return_inverse=True)
        for number, (length, size) in enumerate(kinds.T.tolist()):
            sentences = np.flatnonzero(kind == number)
            for batch in np.array_split(sentences, -(-len(sentences) * size // BATCH_POSITIONS)):
                word = bounds[batch, None] + np.arange(length, dtype=np.int32)
                position = layout.bounds[batch, None] + np.arange(size)
                own, voice = np.zeros((2, len(batch), length + 1), np.int64)
                own[:, 1:], voice[:, 1:] = layout.own[word], layout.voice[word]
                given = {"place": layout.place[position], "part": layout.part[position], "own": own}
                arcs, *others = self._session.run(
                    None, {"words": vectors[row[position]], "voice": voice, **given}
                )
                yield Reading(word, arcs, *(output[:, 1:].copy() for output in others))

    def _veil_scores(self, vectors: Floats, form: Ints, bounds: Ints) -> Floats:
        scores = np.empty(len(form), np.float32)
        for first in range(0, len(bounds) - 1, VEIL_SENTENCES):
            own = bounds[first : first + VEIL_SENTENCES + 1]
            words = slice(own[0], own[-1])
            given = {"words": vectors[form[words]][None], "windows": windows(own - own[0])}
            scores[words] = self._veil.run(None, given)[0][0, :, 0]
        return scores

    def _embed(self, inputs: Inputs) -> Floats:
        """A vector for each form, and last the blank and the one that opens every sentence."""
        tables = self._tables
        vectors = np.empty((len(inputs.shape) + 2, len(tables["opening"])), np.float32)
        vectors[:BLANK] = tables["shapes"][inputs.shape]
        vectors[:BLANK] += tables["valences"][inputs.valence]
        vectors[BLANK], vectors[OPENING] = tables["blank"], tables["opening"]
        share = (inputs.pieces > 0).sum(1).astype(np.float32) ** -0.5
        for column in inputs.pieces.T:
            rows = np.flatnonzero(column)
            piece = column[rows]
            vectors[rows] += tables["pieces"][piece] * (tables["scales"][piece] * share[rows])[:, None]
        return vectors
