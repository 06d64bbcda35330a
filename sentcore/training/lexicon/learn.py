"""Learns the lexicon, writes its files, and measures it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from sentcore.lexicon.entries import ENTRIES_FILE, FORMS_FILE, Entry, WordForm
from sentcore.polarity import NTR, POLARITIES, SIGNS
from sentcore.training.lexicon import assemble, classifier, features, labels, usage, word_forms, wordnet

SHIPPED = Path(__file__).parents[2] / "models" / "shared"


def build(data: Path, output: Path = SHIPPED, cache: Path = Path("build/lexicon")) -> dict[str, float]:
    """Writes the lexicon's two files into `output`. Returns its counts, and held-out figures in percent."""
    net, counts = wordnet.read(), usage.form_counts(data)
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
    return _census(kept) | _held_out(known, learned.held_out)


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
    return {f"held-out {name}": round(100 * float(np.mean(hits)), 1) for name, hits in shares.items()}
