"""`--parser conllu`: each text is one document in CoNLL-U, parsed beforehand.

Offsets count in the text that its tokens spell, with one space after each but where `SpaceAfter=No`.
"""

import re
from collections.abc import Iterator

from sentcore.document import NAME_TAGS, WORD_CLASSES, Parsed, relation_code
from sentcore.encoder.runtime import Encoder
from sentcore.errors import UsageError
from sentcore.parsing.given import NO_TAG, GivenDocument, GivenWord, adopt, token_spans

_ID = re.compile(r"([1-9]\d*)(?:-(\d+))?", re.ASCII)
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_NAME = re.compile(r"(?:^|\|)ner=(?:([BIESLU])-(\w+)|O)", re.IGNORECASE)
_NAME_TYPES = {"PER": "PER", "PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC"}

Line = tuple[int, list[str]]  # its number, and its ten columns


class ConlluParser:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def parse(self, texts: list[str]) -> Parsed:
        return adopt(list(map(read_document, texts)), self._encoder)


def read_document(conllu: str) -> GivenDocument:
    pieces, sentences, at = [], [], 0
    for block in _blocks(conllu):
        size = sum("-" not in columns[0] for _, columns in block)
        words: list[GivenWord] = []
        for (_, token), parts in _tokens(block):
            spans = token_spans(at, token[1], [columns[1] for _, columns in parts])
            words += [_word(line, span, size, token[9]) for line, span in zip(parts, spans, strict=True)]
            pieces.append(token[1] if "SpaceAfter=No" in token[9] else token[1] + " ")
            at += len(pieces[-1])
        sentences.append(words)
    return GivenDocument("".join(pieces).removesuffix(" "), sentences)


def _blocks(conllu: str) -> Iterator[list[Line]]:
    block: list[Line] = []
    for number, line in enumerate([*conllu.removeprefix("\ufeff").split("\n"), ""], 1):
        if not line.strip():
            if block:
                yield block
            block = []
        elif not line.startswith("#"):
            columns = line.rstrip("\r").split("\t")
            if len(columns) != 10 or not columns[1].strip():
                raise _fault(
                    number, f"expected ten columns between tabs, with a form, but found {line[:60]!r}"
                )
            if not _EMPTY_NODE.fullmatch(columns[0]):
                block.append((number, columns))


def _tokens(block: list[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each token's line and its words' lines, which are the same but for a multiword token."""
    place, due = 0, 1
    while place < len(block):
        number, columns = block[place]
        found = _ID.fullmatch(columns[0])
        last = int(found[2]) if found and found[2] else due
        skip = bool(found and found[2])
        parts = block[place + skip : place + skip + max(last - due + 1, 0)]
        if (
            not parts
            or [c[0] for _, c in parts] != [str(due + i) for i in range(len(parts))]
            or due + len(parts) <= last
        ):
            raise _fault(number, f"ID {columns[0]!r} stands where word {due} should")
        yield block[place], parts
        place, due = place + skip + len(parts), last + 1


def _word(line: Line, span: tuple[int, int], size: int, token_misc: str) -> GivenWord:
    number, (_, form, lemma, word_class, _, _, head, relation, _, misc) = line
    if word_class not in WORD_CLASSES:
        raise _fault(number, f"UPOS is {word_class!r}; it must be one of {', '.join(WORD_CLASSES)}")
    if not (head.isdecimal() and int(head) <= size):
        raise _fault(
            number, f"HEAD is {head!r}; it must be 0 or the ID of one of the sentence's {size} words"
        )
    return GivenWord(
        form,
        form if lemma == "_" else lemma,
        *span,
        WORD_CLASSES.index(word_class),
        int(head),
        relation_code(relation),
        _name_tag(f"{misc}|{token_misc}"),
    )


def _name_tag(misc: str) -> int:
    if not (found := _NAME.search(misc)):
        return NO_TAG
    kind = _NAME_TYPES.get((found[2] or "").upper())
    return NAME_TAGS.index(f"{'B' if found[1].upper() in 'BSU' else 'I'}-{kind}") if kind else 0


def _fault(line: int, problem: str) -> UsageError:
    return UsageError(f"not CoNLL-U at line {line}: {problem}")
