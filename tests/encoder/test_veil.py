import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentcore.document import bounds_of
from sentcore.encoder.inputs import EVERYDAY
from sentcore.encoder.veil import BLANK, OPENING, lay_out, veiled_words, windows

SENTENCES = st.lists(st.lists(st.booleans(), min_size=1, max_size=9), max_size=4)


def laid_out(sentences):
    veiled = np.array([flag for sentence in sentences for flag in sentence], bool)
    return lay_out(veiled, bounds_of([len(sentence) for sentence in sentences]))


def seen_by_all(layout):
    shown = layout.part == 0
    return (layout.word[shown] == BLANK).tolist(), layout.place[shown].tolist()


def test_a_name_gives_way_to_one_blank_and_follows_the_sentence():
    layout = laid_out([[True, True, False, True]])  # Amara Okafor left Lyon
    assert layout.word.tolist() == [OPENING, BLANK, 2, BLANK, 0, 1, 3]
    assert layout.place.tolist() == [0, 1, 2, 3, 1, 1, 3]
    assert layout.own.tolist() == [4, 5, 2, 6]
    assert layout.voice.tolist() == [1, 1, 2, 3]
    assert len({0, *layout.part[4:].tolist()}) == 4


@given(SENTENCES)
def test_each_word_is_read_once_and_only_veiled_ones_out_of_sight(sentences):
    layout, flags = laid_out(sentences), [flag for sentence in sentences for flag in sentence]
    first = np.repeat(layout.bounds[:-1], [len(sentence) for sentence in sentences])
    assert layout.word[first + layout.own].tolist() == list(range(len(flags)))
    assert (layout.part[first + layout.own] > 0).tolist() == flags
    assert (layout.word[first + layout.voice] == BLANK).tolist() == flags


@given(SENTENCES)
def test_the_length_of_a_name_does_not_show(sentences):
    longer = [[flag for flag in sentence for _ in range(1 + flag)] for sentence in sentences]
    assert seen_by_all(laid_out(longer)) == seen_by_all(laid_out(sentences))


def test_an_everyday_word_is_veiled_only_inside_a_name():
    forms = "Bank of Norvane rose".split()
    shape = np.array([EVERYDAY if form.islower() else EVERYDAY + 2 for form in forms])
    assert veiled_words(np.ones(4), shape, np.array([0, 4])).tolist() == [True, True, True, False]


def test_windows_stay_inside_their_sentence():
    assert windows(np.array([0, 2, 3]))[0].tolist() == [[-1, 0, 1], [0, 1, -1], [-1, 2, -1]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Critics say that {} has mishandled the talks.", ("Okafor", "Donald Trump", "Ewa Maria Kowalski")),
        ("The deal with {} was signed on Monday.", ("Norway", "Iran", "North Korea")),
        ("Shares of {} rose after the results.", ("Norvane", "Halden Foods Inc", "Microsoft")),
    ],
)
def test_who_is_named_does_not_move_a_sentences_score(analyzer, text, names):
    scores = analyzer.analyze(text.format(name) for name in names).composition.probabilities
    assert np.ptp(scores, axis=0).max() < 0.02
