"""Learns the lexicon, writes its files, and measures it."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from sentcore.document import Flags
from sentcore.encoder.lemmas import DICTIONARY_FILE
from sentcore.lexicon.entries import ENTRIES_FILE, FORMS_FILE, Entry, WordForm
from sentcore.polarity import NTR, POLARITIES, SIGNS
from sentcore.training.lexicon import (
    assemble,
    classifier,
    features,
    labels,
    usage,
    word_forms,
    wordnet,
    written,
)

SHIPPED = Path(__file__).parents[2] / "models" / "shared"


def build(data: Path, output: Path = SHIPPED, cache: Path = Path("build/lexicon")) -> dict[str, float]:
    """Writes the lexicon and the lemmas' dictionary into `output`. Returns counts and percentages."""
    counts = usage.form_counts(data)
    listed = [term for term in labels.ratings(data) if term.isascii() and term.replace(" ", "").isalpha()]
    net = wordnet.with_words(wordnet.read(), [*listed, *(word for word in counts if counts[word] > 1)])
    known = labels.collect(data, net, counts)
    learned = classifier.learn(net, features.extract(net, cache / "vectors.npz"), known)
    verdicts = assemble.judge(net, known, learned, counts)
    kept = assemble.telling(verdicts)
    entries = (
        Entry(*key, SIGNS[v.polarity] + "~" * v.reverser, v.ambiguity) for key, v in sorted(kept.items())
    )
    output.mkdir(parents=True, exist_ok=True)
    _write(output / ENTRIES_FILE, Entry._fields, entries)
    _write(output / FORMS_FILE, WordForm._fields, word_forms.spell_out(data, net, verdicts, counts))
    (output / DICTIONARY_FILE).write_text(json.dumps(word_forms.dictionary(net)), "utf-8")
    return _census(kept) | _held_out(known, learned.held_out) | _audit(kept)


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    path.write_bytes("".join("\t".join(row) + "\n" for row in (header, *rows)).encode())


def _census(kept: dict[wordnet.Entry, assemble.Verdict]) -> dict[str, float]:
    census = Counter({"entries": len(kept)})
    for (term, word_class), v in kept.items():
        census.update((POLARITIES[v.polarity], f"class {word_class}", f"tag {v.ambiguity}", v.source))
        census.update(reversers=v.reverser, phrases=" " in term)
    return dict(sorted(census.items()))


def _held_out(known: labels.Labels, said: classifier.Judgement) -> dict[str, float]:
    polarity = assemble.polarities(said.polarity)
    right = polarity == known.polarity
    called = (known.polarity != labels.UNLABELLED) & (polarity != NTR)
    polar = (known.polarity != labels.UNLABELLED) & (known.polarity != NTR)
    reverses = said.reverser >= assemble.REVERSER
    shares = {
        "polar precision": right[called],
        "polar recall": right[polar],
        "sign precision, on words that people listed": right[called & known.listed],
        "reverser precision": known.reverser[reverses] == 1,
        "reverser recall": reverses[known.reverser == 1],
    }
    return {f"held-out {name}": _percent(hits) for name, hits in shares.items()}


def _audit(kept: dict[wordnet.Entry, assemble.Verdict]) -> dict[str, float]:
    """Against model-labelled random samples of the entries themselves, most of which are rare words."""
    polar, reversers = (
        [(kept[entry], label) for entry, label in written.read(name).items() if entry in kept]
        for name in ("audit-polarity.txt", "audit-reversers.txt")
    )
    pairs = np.array([(v.polarity, label.polarity) for v, label in polar if v.polarity != NTR])
    return {
        "sampled polar precision": _percent(pairs[:, 0] == pairs[:, 1]),
        "sampled polar entries with the wrong sign": _percent(np.abs(pairs[:, 0] - pairs[:, 1]) == 2),
        "sampled reverser precision": _percent(np.array([x.reverser for v, x in reversers if v.reverser])),
    }


def _percent(hits: Flags) -> float:
    return round(100 * float(hits.mean()), 1)
