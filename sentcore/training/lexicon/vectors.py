"""A vector for each word, from the sentence encoder that the shipped encoder starts from."""

from pathlib import Path

import numpy as np

from sentcore.document import Floats

BASE = "sentence-transformers/all-MiniLM-L6-v2"


def word_vectors(words: list[str], cache: Path) -> Floats:
    """Unit vectors. They take minutes to compute, so those of earlier runs are kept in `cache`."""
    known: dict[str, Floats] = {}
    if cache.exists():
        with np.load(cache) as saved:
            known = dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))
    if missing := sorted(set(words) - known.keys()):
        known |= _embed(missing)
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, words=np.array(list(known)), vectors=np.array(list(known.values())))
    return np.array([known[word] for word in words], dtype=np.float32)


def _embed(words: list[str]) -> dict[str, Floats]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(BASE).eval()
    pieces = AutoTokenizer.from_pretrained(BASE)(words)["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    vectors: dict[str, Floats] = {}
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, len(alike) // 256 + 1):
            with torch.inference_mode():
                means = model(torch.tensor([pieces[i] for i in batch])).last_hidden_state.mean(1)
            units = torch.nn.functional.normalize(means).half().numpy()
            vectors.update(zip((words[i] for i in batch), units, strict=True))
    return vectors
