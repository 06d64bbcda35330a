"""Reviewers often name what they rate with a verb: "reasonably priced" rates the price."""

import numpy as np

from sentcore.document import RELATIONS, WORD_CLASSES, Flags, Trees, Words

# Each verb's lemma, and the noun whose entity it counts toward.
NOUN_OF_VERB = {
    **{word: word for word in "boot build cost design look price shape size taste use".split()},
    "built": "build", "carry": "portability", "charge": "charging", "cook": "cooking", "decorate": "decor",
    "deliver": "delivery", "designed": "design", "handle": "handling", "install": "installation",
    "load": "loading", "locate": "location", "navigate": "navigation", "operate": "operation",
    "package": "packaging", "perform": "performance", "priced": "price", "respond": "response",
    "run": "performance", "seat": "seating", "serve": "service", "set": "setup", "ship": "shipping",
    "shut": "shutdown", "start": "boot", "transport": "portability", "type": "typing", "work": "performance",
}  # fmt: skip
_PLAIN = ("boot", "cost", "price", "priced")  # these need no rating word
_PHRASAL = ("set", "shut", "start")  # only with "up" or "down"
_FUNCTIONS = ("charge", "install", "load", "run", "start", "work")  # rated by failing: "it stopped charging"
_ONE_SENSE = ("install", "navigate", "type", "use")
_EASE = frozenset(
    "easy easier easiest simple simpler quick fast convenient comfortable intuitive fun nice great light "
    "small straightforward pleasant enjoyable effortless painless breeze joy pleasure dream snap hard harder "
    "difficult slow awkward heavy uncomfortable impossible tricky confusing complicated frustrating annoying "
    "challenging awful cumbersome pain nightmare hassle chore forever".split()
)
_MANNERS = (_EASE - {"hard", "harder", "heavy", "difficult", "impossible", "forever"}) | frozenset(
    "well good fine ok okay perfect excellent amazing awesome wonderful fantastic beautiful gorgeous superb "
    "flawless smooth seamless solid sturdy reliable efficient quiet silent cool instant prompt immediate "
    "reasonable fair moderate affordable decent sleek fresh delicious proper correct timely charm champ "
    "bad poor terrible horrible cheap flimsy "
    "stylish chic pretty ugly sluggish hot loud noisy better best worse faster slower".split()
)


def _adverb(adjective: str) -> str:
    if adjective.endswith("le"):
        return f"{adjective[:-1]}y"
    return f"{adjective[:-1]}ily" if adjective.endswith("y") else f"{adjective}ly"


_HOW_WELL = _MANNERS | frozenset(map(_adverb, _MANNERS))
_HOW_EASILY = _EASE | (_MANNERS - {"well"})


def rated_verbs(words: Words, trees: Trees) -> Flags:
    """By word: whether it is a listed verb with a word of how well, how easily, or that it fails."""
    head, governed = trees.head, trees.head >= 0

    def attached(*relations: str) -> Flags:
        return np.isin(RELATIONS, relations)[trees.relation]

    def has(dependent: Flags) -> Flags:
        return np.bincount(head[dependent & governed], minlength=len(head)) > 0

    manner = words.spelled(lambda form: form.lower() in _HOW_WELL)
    how = has(manner & attached("advmod", "xcomp", "obl", "advcl", "obj")) | words.beside(manner, 1)
    easy = words.spelled(lambda form: form.lower() in _HOW_EASILY)
    infinitive = words.beside(trees.has_lemma(("to",)), -1)
    ease = infinitive & (words.beside(easy | trees.has_lemma(("enough",)), -2) | (easy[head] & governed))
    ease |= ease[head] & attached("conj")
    negated = has(trees.has_lemma(("not", "n't", "nt", "never", "rarely"))) & ~infinitive
    ends = trees.has_lemma(("stop", "cease", "quit", "fail", "unable"))[head] & attached("xcomp", "advcl")
    fails = (negated | ends) & trees.has_lemma(_FUNCTIONS) & ~has(attached("aux:pass"))
    listed = trees.has_lemma(NOUN_OF_VERB.keys() - _PHRASAL) | (
        trees.has_lemma(_PHRASAL) & has(trees.has_lemma(("up", "down")))
    )
    # With an object, the others mostly have another sense: "easier to run a country", "served him well".
    rated = (how | ease | fails) & (trees.has_lemma(_ONE_SENSE) | ~has(attached("obj") & ~manner))
    # "She works well" rates her, and she is a mention already. "It cost her the vote" names no price.
    person = trees.has_lemma(("i", "we", "you", "he", "she", "who")) | np.isin(trees.name_tag, (1, 2))
    # "Norvane looks good" is a tip, and not about its looks.
    good = words.spelled(lambda form: form.lower() in ("good", "better", "best"))
    listed &= ~(trees.has_lemma(("look",)) & (has(good) | has(trees.name_tag > 0)))
    return (
        listed
        & np.isin(WORD_CLASSES, ("VERB", "ADJ"))[trees.word_class]
        & (rated | trees.has_lemma(_PLAIN))
        & ~(has((person & attached("nsubj")) | attached("iobj")) | words.beside(person, 1))
    )
