"""The sentiment grammar (2009, section 2.2 and Table 1), over Universal Dependencies.

A row says which side of a step is superordinate when their polarities conflict, and which side may
reverse the other. The first row that fits a step counts. A step that none fits is ranked HEAD, NEITHER.
"""

from typing import NamedTuple

HEAD, DEPENDENT = 1, 2
NEITHER, EITHER = 0, HEAD | DEPENDENT
# What else a step does. An APART dependent is a statement of its own, out of reach of the head's negators.
# A SPENDS one is all that a reversing head applies to. A PASSES reverser lends the head its power.
PLAIN, APART, SPENDS, PASSES = range(4)
ANY = ""


class Ranking(NamedTuple):
    roles: str  # the dependent's, from ROLES
    head_classes: str
    superordinate: int
    reverses: int
    effect: int
    example: str


RANKINGS = tuple(Ranking(*row) for row in (
    # The seven rows of Table 1.
    ("amod",                 ANY,          DEPENDENT, EITHER,    PLAIN,  "funny blunders"),
    ("compound",             ANY,          HEAD,      EITHER,    PLAIN,  "error reduction"),
    ("advmod",               "ADJ ADV",    DEPENDENT, DEPENDENT, PLAIN,  "badly decorated"),
    ("obl",                  "ADJ",        HEAD,      HEAD,      PLAIN,  "sick of fame"),
    ("acl acl:relcl",        ANY,          DEPENDENT, NEITHER,   PLAIN,  "market gone sour"),
    ("obj",                  ANY,          HEAD,      EITHER,    SPENDS, "end the hostility"),
    ("advmod",               ANY,          DEPENDENT, DEPENDENT, PLAIN,  "smiled painfully"),
    # Noun phrases.
    ("det",                  ANY,          HEAD,      DEPENDENT, PASSES, "no talent"),
    ("nmod",                 ANY,          HEAD,      HEAD,      SPENDS, "cure for cancer"),
    ("nmod:poss nummod",     ANY,          HEAD,      EITHER,    PLAIN,  "the war's end"),
    ("case mark cc",         ANY,          HEAD,      DEPENDENT, PLAIN,  "without fear"),
    ("appos",                ANY,          DEPENDENT, NEITHER,   APART,  "the star, a known fraud"),
    # Clauses.
    ("nsubj nsubj:pass",     ANY,          HEAD,      EITHER,    PLAIN,  "crime decreases"),
    ("xcomp ccomp",          ANY,          HEAD,      HEAD,      SPENDS, "failed to recover"),
    ("obl obl:agent",        ANY,          HEAD,      NEITHER,   PLAIN,  "injured at the wedding"),
    ("aux aux:pass cop",     ANY,          HEAD,      DEPENDENT, PLAIN,  "doesnt help"),
    # Statements side by side.
    ("alternative",          ANY,          HEAD,      NEITHER,   PLAIN,  "not good or cheap"),
    ("contrast",             ANY,          DEPENDENT, NEITHER,   APART,  "not good, but cheap"),
    ("conj list",            ANY,          HEAD,      NEITHER,   APART,  "not cheap, and ugly"),
    ("concession advcl",     ANY,          HEAD,      NEITHER,   APART,  "won despite the injury"),
    ("parataxis",            ANY,          DEPENDENT, NEITHER,   APART,  "looks great; it broke"),
    ("discourse punct",      ANY,          DEPENDENT, NEITHER,   APART,  "great :("),
))  # fmt: skip
