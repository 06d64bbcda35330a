"""An analysis as plain objects, made on request. Their fields are the tables' columns."""

from dataclasses import dataclass, field

from sentcore.results import Analysis


@dataclass(frozen=True)
class Scored:
    sentence_index: int
    start_char: int
    end_char: int
    text: str
    polarity: str
    score: float
    p_positive: float
    p_neutral: float
    p_negative: float


@dataclass(frozen=True)
class Mention(Scored):
    mention_index: int
    entity_key: str | None
    entity_name: str | None
    entity_type: str
    role: str
    evidence: str | None
    evidence_start: int | None
    evidence_end: int | None


@dataclass(frozen=True)
class Sentence(Scored):
    mentions: list[Mention] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    polarity: str
    score: float
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def mentions(self) -> list[Mention]:
        return [mention for sentence in self.sentences for mention in sentence.mentions]


def documents(analysis: Analysis) -> list[Document]:
    rows = {name: table.to_pylist() for name, table in analysis.tables().items()}
    found = [Document(row["polarity"], row["score"]) for row in rows["documents"]]
    for row in rows["sentences"]:
        found[row.pop("document")].sentences.append(Sentence(**row))
    for row in rows["mentions"]:
        found[row.pop("document")].sentences[row["sentence_index"]].mentions.append(Mention(**row))
    return found
