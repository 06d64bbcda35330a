"""How often words are used, in the training side of the corpora and in unlabelled text."""

import re
from collections import Counter
from pathlib import Path

from sentcore.corpora import catalog

# SST holds Pang and Lee's sentences, on which the lexicon is tested. Our own sentences are not real usage.
SETS = [name for name in catalog.READERS if name not in ("sst", "written")]
WORD = re.compile(r"(?<![\w'])[a-z]+(?![\w])")


def form_counts(data: Path) -> Counter[str]:
    """Counts of the words in lower case, which leaves names out."""
    texts = [example.text for name in SETS for example in catalog.load(data, name, "train")]
    texts += [path.read_text("latin-1") for path in sorted((data / "abc-news").glob("*.txt"))]
    texts += [path.read_text("utf-8") for path in sorted((data / "wikinews").glob("*.csv"))]
    return Counter(WORD.findall("\n".join(texts)))
