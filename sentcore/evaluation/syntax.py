"""Sentences, trees and names from raw text, lined up with a treebank by character offsets."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from sentcore.corpora.treebanks import Annotated
from sentcore.document import RELATIONS, WORD_CLASSES, Parsed, name_spans

Place = tuple[int, int, int]  # document, start, end
Items = dict[str, set[tuple[object, ...]]]  # by measure


def running_texts(sentences: list[Annotated]) -> tuple[list[str], list[list[Place]]]:
    """A treebank's documents as they were written, and where each sentence's words stand in them."""
    texts: list[str] = []
    places = []
    for sentence in sentences:
        if sentence.opens_document:
            texts.append("")
        texts[-1] += "\n\n" if sentence.opens_paragraph else " "
        places.append(list(_places(sentence, len(texts) - 1, len(texts[-1]))))
        texts[-1] += sentence.text
    return texts, places


def syntax_f1(parse: Callable[[list[str]], Parsed], sentences: list[Annotated]) -> dict[str, float]:
    """The F1 of each measure that the treebank has labels for, as in the CoNLL 2018 shared task."""
    texts, all_places = running_texts(sentences)
    gold: Items = defaultdict(set)
    for sentence, places in zip(sentences, all_places, strict=True):
        syntax = [(row[3], row[2].lower(), int(row[6]) - 1, row[7]) for row in sentence.rows or ()]
        _collect(gold, places, syntax, sentence.names or [])
    parsed = parse(texts)
    words, trees = parsed.words, parsed.trees
    found: Items = defaultdict(set)
    for document, first, last in zip(
        words.document, words.sentence_bounds, words.sentence_bounds[1:], strict=False
    ):
        own = range(first, last)
        syntax = [
            (
                WORD_CLASSES[trees.word_class[w]],
                trees.lemmas[trees.lemma[w]],
                trees.head[w] - first,
                RELATIONS[trees.relation[w]],
            )
            for w in own
        ]
        _collect(
            found,
            [(document, words.start[w], words.end[w]) for w in own],
            syntax,
            trees.name_tag[own].tolist(),
        )
    return {
        name: 2 * len(items & found[name]) / (len(items) + len(found[name])) for name, items in gold.items()
    }


def _places(sentence: Annotated, document: int, offset: int) -> Iterator[Place]:
    end = 0
    for form in sentence.forms:
        start = sentence.text.find(form, end)
        if start < 0:  # the treebank respells it, so no word of ours can match
            yield (document, offset + end, offset + end)
        else:
            end = start + len(form)
            yield (document, offset + start, offset + end)


def _collect(
    items: Items, places: list[Place], syntax: list[tuple[str, str, int, str]], names: list[int]
) -> None:
    items["sentences"].add((*places[0][:2], places[-1][2]))
    items["words"].update(places)
    for place, (word_class, lemma, head, relation) in zip(places, syntax, strict=False):
        items["word classes"].add((place, word_class))
        items["lemmas"].add((place, lemma))
        items["LAS"].add((place, places[head] if head >= 0 else None, relation.split(":")[0]))
    for first, last, tag in name_spans(names):
        items["names"].add((*places[first][:2], places[last - 1][2], tag))
