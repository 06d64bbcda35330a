"""Runs the int8 encoder in ONNX Runtime."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from sentcore.document import Floats, Ints, Words
from sentcore.encoder.inputs import describe
from sentcore.encoder.lemmas import Lemmatizer
from sentcore.lexicon import Lexicon
from sentcore.model_files import arrays

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
import onnxruntime

# Positions in one call: enough to fill the matrix kernels, few enough to stay in the cache.
BATCH_POSITIONS = 384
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
        vectors = self._embed([*words.forms, *STAND_INS], self._lexicon.valence)
        lengths = np.diff(words.sentence_bounds)
        for length in np.unique(lengths):
            firsts = words.sentence_bounds[:-1][lengths == length]
            for batch in np.array_split(firsts, -(-len(firsts) * (length + 1) // BATCH_POSITIONS)):
                word = batch[:, None] + np.arange(length, dtype=np.int32)
                rows = np.full((len(batch), length + 1), -1)
                rows[:, 1:] = form[word]
                arcs, *others = self._session.run(None, {"words": vectors[rows]})
                yield Reading(word, arcs, *(output[:, 1:].copy() for output in others))

    def _embed(self, forms: list[str], valence: Callable[[str], int]) -> Floats:
        """A vector for each form, and last the one that opens every sentence."""
        tables, inputs = self._tables, describe(forms, self._tokenizer, valence)
        vectors = np.empty((len(forms) + 1, len(tables["opening"])), np.float32)
        vectors[:-1] = tables["shapes"][inputs.shape]
        vectors[:-1] += tables["valences"][inputs.valence]
        vectors[-1] = tables["opening"]
        share = (inputs.pieces > 0).sum(1).astype(np.float32) ** -0.5
        for column in inputs.pieces.T:
            rows = np.flatnonzero(column)
            piece = column[rows]
            vectors[rows] += tables["pieces"][piece] * (tables["scales"][piece] * share[rows])[:, None]
        return vectors
