"""`--parser stanza`: Stanza's words, lemmas, word classes and trees, from models fetched beforehand."""

import os
from types import ModuleType
from typing import Any

import numpy as np

from sentcore.document import WORD_CLASSES, Parsed, relation_code
from sentcore.encoder.runtime import Encoder
from sentcore.errors import SentcoreError, UsageError
from sentcore.parsing.given import GivenDocument, GivenWord, adopt, token_spans
from sentcore.segmenting.markup import clean
from sentcore.segmenting.sentences import MAX_WORDS

FOLDER_VARIABLE = "STANZA_RESOURCES_DIR"
# `default_fast` has no character language models, which take most of the default package's time.
_MODELS = {"lang": "en", "package": "default_fast", "processors": "tokenize,mwt,pos,lemma,depparse"}
# Stanza's own batch sizes suit a GPU. On a core these are quicker, in a third of the memory.
_BATCHES = {
    "tokenize_batch_size": 8,
    "pos_batch_size": 500,
    "lemma_batch_size": 200,
    "depparse_batch_size": 500,
}


def _library() -> ModuleType:
    try:
        import stanza
    except ImportError:
        raise UsageError(
            "Stanza is not installed; in sentcore's folder, run pip install '.[stanza]'"
        ) from None
    return stanza


def model_folder() -> str:
    return os.environ.get(FOLDER_VARIABLE) or _library().resources.common.DEFAULT_MODEL_DIR


def fetch(folder: str) -> None:
    stanza = _library()
    try:
        stanza.download(model_dir=folder, verbose=False, **_MODELS)
    except (OSError, ValueError) as error:
        raise SentcoreError(f"could not fetch Stanza's models into {folder}: {error}") from None


class StanzaParser:
    def __init__(self, encoder: Encoder) -> None:
        self._stanza, self._encoder, folder = _library(), encoder, model_folder()
        import torch

        torch.set_num_threads(1)  # Spark runs a task on every core
        try:
            self._pipeline = self._stanza.Pipeline(
                dir=folder,
                download_method=None,
                use_gpu=False,
                verbose=False,
                tokenize_postprocessor=_shorten,
                **_MODELS,
                **_BATCHES,
            )
        except (FileNotFoundError, ValueError):
            raise UsageError(
                f"Stanza's English models are not in {folder}; run `sentcore fetch-stanza` on each machine "
                f"that scores, or set {FOLDER_VARIABLE} to the folder that holds them"
            ) from None

    def parse(self, texts: list[str]) -> Parsed:
        cleaned = [clean(text) for text in texts]
        spoken = [text.text for text in cleaned if text.text.strip()]
        analysed = iter(self._pipeline.bulk_process(spoken) if spoken else ())
        documents = [
            GivenDocument(text, _sentences(next(analysed)) if plain.text.strip() else [])
            for text, plain in zip(texts, cleaned, strict=True)
        ]
        parsed = adopt(documents, self._encoder)
        words = parsed.words
        bounds = words.sentence_bounds[words.document_bounds]
        for plain, start, end in zip(
            cleaned, *(np.split(a, bounds[1:])[:-1] for a in (words.start, words.end)), strict=True
        ):
            plain.restore(start, end)
        return parsed


def _shorten(sentences: list[list[Any]]) -> list[list[Any]]:
    """The parser's memory grows with the square of a sentence's length."""
    return [tokens[at : at + MAX_WORDS] for tokens in sentences for at in range(0, len(tokens), MAX_WORDS)]


def _sentences(document: Any) -> list[list[GivenWord]]:
    return [
        [word for token in sentence.tokens for word in _words(token, document.text)]
        for sentence in document.sentences
    ]


def _words(token: Any, text: str) -> list[GivenWord]:
    """Only the token's offsets are sure. Stanza also replaces a very long one by <UNK>."""
    spelt = text[token.start_char : token.end_char]
    forms = [word.text for word in token.words] if len(token.words) > 1 else [spelt]
    return [
        GivenWord(
            form,
            word.lemma or form,
            *span,
            WORD_CLASSES.index(word.upos),
            word.head,
            relation_code(word.deprel),
        )
        for word, form, span in zip(
            token.words, forms, token_spans(token.start_char, spelt, forms), strict=True
        )
    ]
