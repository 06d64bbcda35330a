"""Mentions that are no one's subject: units, dates, words like "thing", bylines and tables of figures."""

import re

CALENDAR = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june "
    "july august september october november december jan feb mar apr jun jul aug sep sept oct nov "
    "dec".split()
)
_TIMES = (
    "second minute min hour hr day week weekend fortnight month mth quarter half year yr decade "
    "century today tonight tomorrow yesterday morning afternoon evening night time moment period "
    "date while ago a.m. p.m. am pm gmt utc est edt q1 q2 q3 q4 fy"
)
_UNITS = (
    "percent cent ct point pt bp hundred thousand million mn billion bn trillion "
    "crore cr lakh dozen stg rs rs. usd eur gbp avg tonne ton kg kilo kilogram "
    "gram lb ounce oz mile km kilometre kilometer metre meter cm mm inch foot ft acre hectare litre "
    "liter gallon barrel bpd bushel degree mph kb mb gb tb mhz ghz kw mw unit total"
)
# The shorthand of financial tables, which is never part of a name.
SHORTHAND = frozenset("oper qtly qtr shr shrs revs cts dlr dlrs mln bln pct nil vs".split())
_VAGUE = (
    "thing stuff one lot bit kind sort type way part piece couple number amount level rest other "
    "fact matter case point reason example instance end side term kinda none addition regard "
    "respect behalf course spite order etc etc. note basis"
)
FILLER_NOUNS = CALENDAR | SHORTHAND | frozenset(f"{_TIMES} {_UNITS} {_VAGUE}".split())
# Units after a number, but subjects in their own right: "the yen fell".
CURRENCIES = frozenset("dollar euro pound yen yuan franc mark rupee peso".split())

# With a capital and no more, each is "the one just named", and no name of its own.
INSTITUTIONS = frozenset(
    "administration agency association authority bank board chairman commission committee community company "
    "corporation council court department exchange firm fund government group institute minister ministry "
    "party president secretary state union".split()
)

_NAME = r"[A-Z][\w.'’-]*(?:,? (?:and |& )?[A-Z][\w.'’-]*){0,7}"
BYLINE = re.compile(
    rf"\(?(?:(?i:(?:additional )?(?:reporting|editing|writing|written|posted|photo|story) )?(?i:by) {_NAME}"
    rf"(?:[;,(].*)?|(?i:photo|image|source|credit|copyright|©):? {_NAME})\W*"
)
# "LYON (Agency) - ", at the start of a story
DATELINE = re.compile(r"[A-Z][A-Z. /-]{2,40}(?:, [\w. ]{2,20}){0,2} ?(?:\([\w ]{2,30}\))? ?[-–—]+ ")
