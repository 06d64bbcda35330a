"""Reads out HTML and typographic variants, and finds the way back to the text's own offsets."""

import html
import re
from typing import NamedTuple

import numpy as np

from sentcore.document import Ints

_BLOCK = (
    "p|div|li|ul|ol|dl|dt|dd|tr|td|th|table|tbody|thead|h[1-6]|hr|blockquote|pre|title|head|body|html"
    "|article|section|header|footer|nav|aside|main|figure|figcaption|meta|link"
)
_INLINE = "a|b|i|u|s|em|strong|span|font|img|sup|sub|small|big|code|cite|mark|abbr|time|center"
# Only known tags, whose attributes have values: newswires write <Norvane Corp> and <A B Foods>.
_ATTRIBUTES = r"(?:\s[^<>=]*=[^<>]*)?\s*/?>"
_MARKUP = re.compile(
    rf"(?=[<&\xad])(?:(?P<line></?br{_ATTRIBUTES})"
    rf"|(?P<block></?(?:{_BLOCK}){_ATTRIBUTES}|<(?P<code>script|style)\b[^<>]*>[^<]*</(?P=code)>)"
    rf"|(?P<inline></?(?:{_INLINE}){_ATTRIBUTES}|<!(?:--|doctype)[^<>]*>|\xad)"
    r"|&(?:amp;)?(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});)",
    re.IGNORECASE,
)
_READ_AS = {"line": "\n", "block": "\n\n", "inline": ""}
_PLAIN = {
    **dict.fromkeys([*range(9), *range(14, 32), *range(0x7F, 0xA1), 0x200B, 0x200E, 0x200F, 0xFEFF], " "),
    **dict.fromkeys(map(ord, "\x0b\x0c\u2028\u2029"), "\n"),
    **dict.fromkeys(map(ord, "‘’‚ʼ´`\x91\x92"), "'"),
    **dict.fromkeys(map(ord, "“”„«»\x93\x94"), '"'),
    **dict.fromkeys(map(ord, "‐‑−"), "-"),
}


class Cleaned(NamedTuple):
    text: str
    # For each replacement: its start and end in `text`, and how far the original is ahead after it.
    edits: list[tuple[int, int, int]]

    def restore(self, start: Ints, end: Ints) -> None:
        """Moves offsets, in place, from the cleaned text to the original."""
        if self.edits:
            opens, closes, ahead = np.array([(-1, -1, 0), *self.edits], np.int32).T
            start += ahead[np.searchsorted(closes, start, "right") - 1]
            end += ahead[np.searchsorted(opens, end, "left") - 1]


def clean(text: str) -> Cleaned:
    edits: list[tuple[int, int, int]] = []

    def read_out(match: re.Match[str]) -> str:
        found = match[0]
        plain = _READ_AS[match.lastgroup] if match.lastgroup else html.unescape(html.unescape(found))
        if match.lastgroup is None and len(plain) > 1:
            return found  # not a character after all, as in "R&D;"
        ahead = edits[-1][2] if edits else 0
        opens = match.start() - ahead
        edits.append((opens, opens + len(plain), ahead + len(found) - len(plain)))
        return plain

    return Cleaned(_MARKUP.sub(read_out, text).translate(_PLAIN), edits)
