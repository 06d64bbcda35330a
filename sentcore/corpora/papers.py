"""The 2010 paper's three gold standards (section 4.1). Nothing shipped may learn from MPQA."""

import html
import re
import tarfile
from pathlib import Path

from sentcore.corpora.example import Example, detokenize
from sentcore.corpora.sentences import lines
from sentcore.polarity import NEG, NTR, POLARITIES, POS

_ANNOTATION = re.compile(
    rb"^\d+\t(\d+),(\d+)\t\w+\tGATE_(?:expressive-subjectivity|direct-subjective)\t"
    rb'.*\bpolarity="(positive|neutral|negative)"',
    re.MULTILINE,
)


def mpqa(data: Path) -> list[Example]:
    """Subjective expressions, each without its sentence."""
    with tarfile.open(data / "mpqa2" / "mpqa_2_0_database.tar.gz") as archive:
        files = {m.name: file.read() for m in archive if (file := archive.extractfile(m))}
    examples = []
    for name in sorted(name for name in files if name.endswith("/gateman.mpqa.lre.2.0")):
        document = files[name.replace("/man_anns/", "/docs/").rpartition("/")[0]]
        for start, end, polarity in _ANNOTATION.findall(files[name]):
            if words := document[int(start) : int(end)].decode("latin-1").split():
                examples.append(Example(" ".join(words), POLARITIES.index(polarity.decode())))
    return examples


def pang_lee(data: Path) -> list[Example]:
    return [
        Example(detokenize(line.split())[0], polarity)
        for suffix, polarity in (("pos", POS), ("neg", NEG))
        for line in lines(data / "rt-polarity" / f"rt-polarity.{suffix}", "cp1252")
    ]


def headlines(data: Path, part: str = "test", polar_from: int = 1) -> list[Example]:
    """SemEval-2007's `test` or `trial` headlines. Their valence runs from -100 to 100."""
    stem = data / "semeval07-affective" / f"affectivetext_{part}"
    valence = {key: int(value) for key, value in map(str.split, lines(stem.with_suffix(".valence.gold")))}
    found = re.findall(r'<instance id="(\d+)">(.*)</instance>', stem.with_suffix(".xml").read_text("utf-8"))
    return [
        Example(
            html.unescape(text), NTR if abs(valence[key]) < polar_from else POS if valence[key] > 0 else NEG
        )
        for key, text in found
    ]
