"""What counts as a word. The cuts follow the English Web Treebank, which the parser learned from."""

import re
import unicodedata

# Their full stop never ends a sentence.
TITLES = (
    "Mr Mrs Ms Mx Messrs Dr Prof Sen Rep Gov Gen Lt Col Maj Capt Sgt Cpl Adm Rev Hon Pres Supt Det Mt Ft "
    "Mme Mlle vs v e.g i.e cf approx"
).split()
# Their full stop may also be the sentence's.
ABBREVIATIONS = (
    "Inc Corp Co Cos Ltd Bros Plc Jr Sr St Ave Blvd Rd Dept Univ Assn Jan Feb Mar Apr Jun Jul Aug Sep "
    "Sept Oct Nov Dec Calif Fla Mich Conn Tenn Ariz Colo Okla Minn Ph.D Rs etc al lbs oz p pp c ca Fig Vol"
).split()
_PREFIXES = "e|anti|co|non|re|pre|post|pro|ex|mid|semi|multi|sub|un|de|mis|inter|neo|vice"
_VERBS_BEFORE_NT = "do|does|did|is|was|were|are|has|have|had|could|would|should|ca|wo|ai"

URL = r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\"'.,;:!?)\]]"
EMOTICON = r"[:;=]['-]?(?:\)+|\(+|[DPpO/|\]\[])(?![\w/])|</?3+(?![\w.])|\^_*\^|-_+-|\(:(?!\S)"
_PICTURE = "[\u2190-\u21ff\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_STYLE = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]{0,2}"
EMOJI = rf"[\U0001f1e6-\U0001f1ff]{{2}}|{_PICTURE}{_STYLE}(?:\u200d{_PICTURE}{_STYLE}){{0,4}}"
# Accents, and the vowel signs of Hebrew, Arabic, the Indic scripts and Thai, which `\w` leaves out.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE80)) if unicodedata.category(c).startswith("M"))
_LETTER = rf"(?:[^\W_]|[{_MARKS}])"
_CLITIC = r"(?i:'(?:s|re|ve|ll|d|m))\b"

_KINDS = (
    rf"(?i:(?:{_VERBS_BEFORE_NT})(?=nt\b)|can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b)|i(?=(?:m|ve)\b))",
    r"[A-Za-z]++(?![^\s,])",  # most words, so the slower kinds below are seldom tried
    URL,
    r"\w[\w.+-]{0,63}@\w[\w.-]{0,80}\.[A-Za-z]{2,}",
    rf"(?:{'|'.join(re.escape(a) for a in TITLES + ABBREVIATIONS)}|MR|MRS|DR|INC|CORP)\.(?!\.)",
    r"(?:[A-Za-z]\.){2,6}(?![a-z]{2})|[A-Z](?:\.[A-Z]){1,5}\b|[A-HJ-Z]\.(?=\s+[A-Z])|Nos?\.(?=\s?\d)",
    r"\w[\w.-]{0,63}\.(?:com|org|net|edu|gov|io|co\.uk|pdf|docx?|xlsx?|html?|jpg)\b",
    r"[A-Z]{1,3}&[A-Z]{1,3}\b|[wb]/[oc]?(?![a-z])",
    r"(?<!\w)(?:[@#][^\W\d]\w*|\$[A-Z]{1,6}\b)|(?:US|A|C|NZ|HK)\$",
    r"\d+(?:st|nd|rd|th|s)\b|\d{3}-\d{3}-\d{4}\b|\d+-\d+/\d+|\d+(?:[.,:/]\d+)+|(?<!\S)\.\d+",
    r"\d+(?=(?i:[ap]m|[kmg]b|k|m|bn|mm|cm|km|kg|lbs?|oz|ft|mph|hrs?|mins?|yrs?)\b)",
    rf"(?i:[a-z]+(?=n't\b)|n't\b)|{_CLITIC}",
    rf"(?i:(?:{_PREFIXES})-)?{_LETTER}++(?:(?:(?!{_CLITIC})'|\*+|_)(?=[A-Za-z]){_LETTER}++){{0,8}}",
    EMOTICON,
    EMOJI,
    r"[.?!]+|-+|\*+|_+|=+|\++|<+|>+|\$+|''|\S",
)
WORD = re.compile(rf"(?=\S)({'|'.join(_KINDS)})")
