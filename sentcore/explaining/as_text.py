"""An explanation for a terminal."""

from collections.abc import Iterator

from sentcore.explaining.outline import Data, branches, mention_heading, remark, share_rows, sign, verdict
from sentcore.polarity import POLARITIES
from sentcore.terminal import one_line


def as_text(data: Data) -> str:
    lines = [f"Document: {verdict(data)}", ""] if len(data["sentences"]) != 1 else []
    for sentence in data["sentences"]:
        lines += [f"Sentence {sentence['sentence_index']}: {verdict(sentence)}", ""]
        lines += [*_tree(sentence["tree"], "", "  ", "  "), "", *_shares(sentence["tree"]["shares"], "  ")]
        for mention in sentence["mentions"]:
            lines.append(f"  {one_line(mention_heading(mention), 200)}")
            lines += [f"    {sign(z)} {z['weight']:4.0%}  {one_line(z['text'])}" for z in mention["stack"]]
            lines += _shares(mention["shares"], "    ") or [""]
    return "\n".join([*lines, data["note"] or ""]).rstrip()


def _tree(node: Data, role: str, stem: str, indent: str) -> Iterator[str]:
    notes = remark(role, node)
    yield f"{stem}{sign(node)} {one_line(node['text'])}" + (f"  ({notes})" if notes else "")
    for side, (twig, trunk) in zip(branches(node), (("├─ ", "│  "), ("└─ ", "   ")), strict=False):
        yield from _tree(side[1], side[0], indent + twig, indent + trunk)


def _shares(shares: Data, indent: str) -> list[str]:
    rows = [
        f"{indent}{name:<9}" + "".join(f"{v:+10.2f}" for v in values) for name, values in share_rows(shares)
    ]
    return [f"{indent}{'':<9}" + "".join(f"{p:>10}" for p in POLARITIES), *rows, ""] if rows else []
