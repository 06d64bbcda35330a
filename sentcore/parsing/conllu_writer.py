"""Trees as CoNLL-U, with names in MISC."""

from collections.abc import Iterator

from sentcore.document import NAME_TAGS, RELATIONS, WORD_CLASSES, Trees, Words


def conllu_sentences(words: Words, trees: Trees, document_ids: list[str]) -> Iterator[str]:
    for sentence, document in enumerate(words.document):
        first, last = words.sentence_bounds[sentence : sentence + 2]
        number = sentence - words.document_bounds[document]
        name = " ".join(document_ids[document].split())
        rows, text = [], ""
        for word in range(first, last):
            form, misc = words.forms[words.form[word]], []
            if trees.name_tag[word]:
                misc.append(f"NER={NAME_TAGS[trees.name_tag[word]]}")
            joined = word + 1 < last and words.end[word] == words.start[word + 1]
            if joined:
                misc.append("SpaceAfter=No")
            text += form if joined else f"{form} "
            head = 0 if trees.head[word] < 0 else trees.head[word] - first + 1
            columns = (
                word - first + 1, form, trees.lemmas[trees.lemma[word]], WORD_CLASSES[trees.word_class[word]],
                "_", "_", head, RELATIONS[trees.relation[word]], "_", "|".join(misc) or "_",
            )  # fmt: skip
            rows.append("\t".join(map(str, columns)))
        opening = [f"# newdoc id = {name}"] if number == 0 else []
        comments = [f"# sent_id = {name.replace(' ', '_')}-{number + 1}", f"# text = {text.rstrip()}"]
        yield "\n".join([*opening, *comments, *rows, "", ""])
