"""Output folders, written by the job's own shard scorer and commit, without Spark."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa

from sentcore.batch import sums
from sentcore.batch.manifest import FORMAT_VERSION
from sentcore.batch.memory import AliasFile
from sentcore.batch.publish import hold
from sentcore.batch.runs import close_batch, now, record_counts
from sentcore.batch.schemas import SCHEMAS
from sentcore.batch.shard import ShardScorer
from sentcore.batch.sources.records import NO_TEXT, Record, Reject, digest
from sentcore.batch.sources.settings import Keep
from sentcore.batch.staging import new_run_id
from sentcore.batch.store import open_store
from sentcore.batch.tally import Tally
from sentcore.batch.triage import Verdict
from sentcore.entities.names import name_key
from sentcore.polarity import POLARITIES
from sentcore.results import SCHEMAS as ANALYZED

MENTION = re.compile(r"\{(?P<text>[^{}|]+)\|(?P<score>[-+.\d]+)(\|(?P<type>\w+))?\}")
EVIDENCE = re.compile(r"\*([^*]+)\*")


class Story(NamedTuple):
    text: str
    day: str | None = None
    kept: tuple = ()
    doc_id: str | None = None


class Scripted:
    """Reads its scores off the text, so that no test depends on the model's opinions.

    A line is a sentence: `{Norvane|+0.8} had a *fine* year, said {Reporter|0|filler}.`
    """

    def analyze(self, texts):
        self.rows = {table: [] for table in ANALYZED}
        for document, text in enumerate(texts):
            offset, earlier = 0, len(self.rows["mentions"])
            for index, line in enumerate(text.split("\n")):
                offset += self._sentence({"document": document, "sentence_index": index}, line, offset) + 1
            mentions = self.rows["mentions"][earlier:]
            for index, mention in enumerate(mentions):
                mention["mention_index"] = index
            self.rows["documents"].append({"document": document, **verdict(mentions[0]["score"])})
        return self

    def tables(self):
        return {table: pa.Table.from_pylist(rows, ANALYZED[table]) for table, rows in self.rows.items()}

    def _sentence(self, place, line, offset):
        text = EVIDENCE.sub(r"\1", MENTION.sub(r"\g<text>", line))

        def span(words):
            return offset + text.index(words), offset + text.index(words) + len(words)

        evidence = next(iter(EVIDENCE.findall(line)), None)
        for found in MENTION.finditer(line):
            name, scores = found["text"], verdict(float(found["score"]))
            row = {**place, **scores, **dict(zip(("start_char", "end_char"), span(name), strict=True))}
            if evidence and scores["polarity"] != "neutral":
                row["evidence"], (row["evidence_start"], row["evidence_end"]) = evidence, span(evidence)
            key, kind = (
                (f"noun:{name}", "noun") if name.islower() else (f"name:{name_key(name)}", "organization")
            )
            labels = {"entity_key": key, "entity_name": name, "entity_type": found["type"] or kind}
            self.rows["mentions"].append(row | labels | {"text": name, "role": "subject"})
        bounds = {"start_char": offset, "end_char": offset + len(text)}
        self.rows["sentences"].append({**place, **bounds, "text": text, **verdict(0)})
        return len(text)


def verdict(score):
    shares = [max(score, 0), 1 - abs(score), max(-score, 0)]
    by_polarity = {f"p_{polarity}": share for polarity, share in zip(POLARITIES, shares, strict=True)}
    return {"polarity": POLARITIES[shares.index(max(shares))], "score": score, **by_polarity}


def publish(folder, batch_date, stories, keep=(), *, model="one", aliases=None, rejects=0, analyzer=None):
    """A batch of two shards, in place of any that has this date. `keep` is like `["stars:int"]`."""
    store, kept = open_store(folder), tuple(map(Keep.parse, keep))
    alias_file = AliasFile(aliases, bool(aliases))
    alias_file.remember(store)
    records = [_record(batch_date, number, story) for number, story in enumerate(stories)]
    refused = [Reject("input.jsonl", -number, None, NO_TEXT, "has no text") for number in range(rejects)]
    with hold(store, batch_date, new_run_id()) as (lease, stage):
        scorer, files = ShardScorer(stage, kept, "UTC", alias_file, "recipe", {}), []
        for shard in range(2):
            result = scorer(
                shard, Verdict(records[shard::2], refused[shard::2], Tally()), analyzer or Scripted
            )
            files += result.files
        sources = [stage.stored(file) for file in files if file.table == "document_entities"]
        partials = (rows for source in sources for _, rows in sums.partial_sums(source, 1))
        files.append(stage.write("entities", "all", sums.entities(partials)))
        run = dict.fromkeys(SCHEMAS["runs"].names) | record_counts(len(records), Counter({NO_TEXT: rejects}))
        run |= {
            "started_at": now(),
            "finished_at": now(),
            "records_read": len(records) + rejects,
            "model": "contextual",
            "model_fingerprint": model,
            "aliases_fingerprint": alias_file.fingerprint,
            "settings": json.dumps({"keep": list(keep)}),
            "format_version": FORMAT_VERSION,
        }
        close_batch(lease, stage, files, run, kept)
    return str(folder)


def _record(batch_date, number, story):
    text, day, kept, doc_id = Story(story) if isinstance(story, str) else story
    time = day and datetime.fromisoformat(day).replace(tzinfo=UTC)
    return Record(
        "input.jsonl", number, doc_id or f"{batch_date}-{number}", False, text, digest(text), time, kept
    )
