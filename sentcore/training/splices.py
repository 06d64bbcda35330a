"""More text of a set's own kind for the teacher to label: one sentence's start, and another's end."""

import random
from collections import defaultdict

WORDS = range(4, 36)


def splice(texts: list[str], count: int, rng: random.Random) -> list[str]:
    """The two meet at a word that both have, so the result reads well around the seam."""
    sentences = [words for words in map(str.split, texts) if len(words) > 3]
    endings = defaultdict(list)
    for words in sentences:
        for place in range(1, len(words) - 1):
            endings[words[place]].append(words[place:])
    made: dict[str, None] = {}
    for words in rng.choices(sentences, k=3 * count):
        place = rng.randrange(1, len(words) - 1)
        spliced = words[:place] + rng.choice(endings[words[place]])
        if spliced != words and len(spliced) in WORDS:
            made[" ".join(spliced)] = None
    return list(made)[:count]
