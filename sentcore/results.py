"""What the analyzer found, and the same as Arrow tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from sentcore.document import Composition, Floats, Ints, Mentions, Parsed, Priors, Steps
from sentcore.entities.evidence import find_evidence
from sentcore.entities.resolve import resolve
from sentcore.polarity import NEG, POLARITIES, POS
from sentcore.voices import SENTENCE_NEUTRAL_VOICE, add_up

_PLACE = [("document", pa.int32()), ("sentence_index", pa.int32())]
_SPAN = [("start_char", pa.int32()), ("end_char", pa.int32()), ("text", pa.string())]
_VERDICT = [("polarity", pa.string()), ("score", pa.float64())]
_PROBABILITIES = [(f"p_{polarity}", pa.float64()) for polarity in POLARITIES]
# `document` is the text's place among those analyzed.
SCHEMAS = {
    "documents": pa.schema(
        [_PLACE[0], *_VERDICT, *((f"{p}_sentences", pa.int32()) for p in POLARITIES), ("words", pa.int32())]
    ),
    "sentences": pa.schema([*_PLACE, *_SPAN, *_VERDICT, *_PROBABILITIES]),
    "mentions": pa.schema(
        [
            *_PLACE,
            ("mention_index", pa.int32()),
            *_SPAN,
            *_VERDICT,
            *_PROBABILITIES,
            ("entity_key", pa.string()),
            ("entity_name", pa.string()),
            ("entity_type", pa.string()),
            ("role", pa.string()),
            ("evidence", pa.string()),
            ("evidence_start", pa.int32()),
            ("evidence_end", pa.int32()),
        ]
    ),
}


@dataclass(frozen=True)
class Analysis:
    parsed: Parsed
    priors: Priors
    steps: Steps
    composition: Composition
    mentions: Mentions
    mention_probabilities: Floats

    @property
    def document_probabilities(self) -> Floats:
        words = self.parsed.words
        return add_up(
            words.document, len(words.texts), self.composition.probabilities, SENTENCE_NEUTRAL_VOICE
        )

    def tables(self) -> dict[str, pa.Table]:
        columns = {
            "documents": self._documents(),
            "sentences": self._sentences(),
            "mentions": self._mentions(),
        }
        return {
            name: pa.table([columns[name][field] for field in schema.names], schema=schema)
            for name, schema in SCHEMAS.items()
        }

    def _documents(self) -> dict[str, Any]:
        words = self.parsed.words
        labels = self.composition.probabilities.argmax(1)
        counts = np.bincount(words.document * 3 + labels, minlength=3 * len(words.texts)).reshape(-1, 3)
        spoken = words.spelled(lambda form: any(map(str.isalnum, form)))
        return {
            "document": np.arange(len(words.texts)),
            **_verdicts(self.document_probabilities),
            **{f"{polarity}_sentences": counts[:, code] for code, polarity in enumerate(POLARITIES)},
            "words": np.bincount(words.document[words.sentence[spoken]], minlength=len(words.texts)),
        }

    def _sentences(self) -> dict[str, Any]:
        bounds = self.parsed.words.sentence_bounds
        return self._spans(bounds[:-1], bounds[1:]) | _verdicts(self.composition.probabilities)

    def _mentions(self) -> dict[str, Any]:
        words, mentions = self.parsed.words, self.mentions
        columns = self._spans(mentions.first, mentions.last) | _verdicts(self.mention_probabilities)
        document = columns["document"]
        columns["mention_index"] = np.arange(len(document)) - np.searchsorted(document, document)
        columns |= resolve(words, self.parsed.trees, mentions)._asdict()
        polar, first, last = find_evidence(
            self.parsed, self.priors, self.composition, mentions, self.mention_probabilities.argmax(1)
        )
        evidence = self._spans(first, last)
        rows = pa.array(np.cumsum(polar) - 1, mask=~polar)
        for name, source in (
            ("evidence", "text"),
            ("evidence_start", "start_char"),
            ("evidence_end", "end_char"),
        ):
            columns[name] = pa.array(evidence[source], SCHEMAS["mentions"].field(name).type).take(rows)
        return columns

    def _spans(self, first: Ints, last: Ints) -> dict[str, Any]:
        words = self.parsed.words
        sentence = words.sentence[first]
        document, start, end = words.document[sentence], words.start[first], words.end[last - 1]
        places = zip(document.tolist(), start.tolist(), end.tolist(), strict=True)
        return {
            "document": document,
            "sentence_index": sentence - words.document_bounds[document],
            "start_char": start,
            "end_char": end,
            "text": [words.texts[d][a:b] for d, a, b in places],
        }


def _verdicts(probabilities: Floats) -> dict[str, Any]:
    return {
        "polarity": pa.array(POLARITIES).take(probabilities.argmax(1)),
        "score": probabilities[:, POS] - probabilities[:, NEG],
        **{f"p_{polarity}": probabilities[:, code] for code, polarity in enumerate(POLARITIES)},
    }
