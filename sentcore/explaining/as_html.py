"""An explanation as a fragment of HTML, with no scripts and its styles inline."""

from html import escape

from sentcore.explaining.outline import Data, branches, mention_heading, remark, share_rows, sign, verdict
from sentcore.polarity import POLARITIES

_BOX = "border:1px solid #9aa4ad;border-radius:4px;margin:2px;padding:2px;text-align:center"
_TINTS = {"positive": "#cdeee0", "neutral": "#eef0f2", "negative": "#fadbd2"}


def as_html(data: Data) -> str:
    parts = [f"<h2>Document: {verdict(data)}</h2>"] if len(data["sentences"]) != 1 else []
    for sentence in data["sentences"]:
        parts += [
            f"<h3>{escape(sentence['text'])} — {verdict(sentence)}</h3>",
            f'<div style="display:flex;overflow-x:auto">{_box(sentence["tree"], "")}</div>',
            _shares(sentence["tree"]["shares"]),
        ]
        for mention in sentence["mentions"]:
            stack = "".join(
                f'<li style="{_tint(z)}">{sign(z)} {z["weight"]:.0%} {escape(z["text"])}</li>'
                for z in mention["stack"]
            )
            heading = escape(mention_heading(mention))
            parts.append(
                f"<details><summary>{heading}</summary><ol>{stack}</ol>{_shares(mention['shares'])}</details>"
            )
    parts.append(f"<p><small>{data['note'] or ''}</small></p>")
    return (
        f'<div style="font:14px sans-serif;color:#1c2329;background:#fff;padding:8px">{"".join(parts)}</div>'
    )


def _box(node: Data, role: str) -> str:
    """A step is a box around its two sides, so the words still read from left to right."""
    inside = "".join(_box(side, side_role) for side_role, side in branches(node)) or escape(node["text"])
    box = (
        f'<div style="{_tint(node)};{_BOX}" title="{escape(remark(role, node))}"><small>{sign(node)}</small>'
    )
    return f'{box}<div style="display:flex;align-items:end;justify-content:center">{inside}</div></div>'


def _tint(node: Data) -> str:
    return f"background:{_TINTS[node['polarity']]}"


def _shares(shares: Data) -> str:
    rows = [
        f"<tr><th>{name}</th>{''.join(f'<td>{value:+.2f}</td>' for value in values)}</tr>"
        for name, values in share_rows(shares)
    ]
    header = "".join(f"<th>{name}</th>" for name in ("", *POLARITIES))
    return f'<table style="text-align:right"><tr>{header}</tr>{"".join(rows)}</table>' if rows else ""
