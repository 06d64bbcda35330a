"""Training and export, on a small network with random weights."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from sentcore.corpora.written import read_line
from sentcore.encoder.lemmas import apply_rule, rule_for
from sentcore.encoder.runtime import Encoder
from sentcore.model_files import SHIPPED, gather
from sentcore.options import Options
from sentcore.segmenting import segment
from sentcore.training import augment
from sentcore.training.lessons import CERTAIN, SENTENCE, TARGET, Lesson, aspect_tags
from sentcore.training.splices import splice

torch = pytest.importorskip("torch", reason="needs the training extra")

from sentcore.training import teacher_labels  # noqa: E402
from sentcore.training.export import export  # noqa: E402
from sentcore.training.fitting import TWIN_WEIGHT, losses, network_inputs  # noqa: E402
from sentcore.training.network import LAYERS, Network  # noqa: E402

TEXT = "Norvane did n't ship 12,500 unbreakable kettles 😡"
LESSON = Lesson(
    TEXT.split(), spans=np.array([[SENTENCE, 0, 8, 0, 0, 1], [TARGET, 0, 1, 0, 0, 1]], np.float32)
)
TOKENIZER = Tokenizer.from_file(str(SHIPPED / "shared" / "tokenizer.json"))


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network([(2, 16), (1, 32)] * (LAYERS // 2)).eval()
    for table in (
        network.shapes,
        network.valences,
        network.positions,
        network.opening,
        network.blank,
        network.parts,
        network.heads["distance"].weight,
    ):
        torch.nn.init.normal_(table, std=0.3)
    return network


def veil_some_words(network, inputs):
    with torch.no_grad():
        scores = network(*inputs).veil[0, 1:].sort().values
        cut = 2 + scores[2:-1].diff().argmax()
        network.veil.verdict.bias -= scores[cut : cut + 2].mean()


def test_the_int8_encoder_computes_what_torch_does(network, analyzer, tmp_path):
    veil_some_words(network, network_inputs([LESSON], TOKENIZER, analyzer.lexicon.valence))
    valence = analyzer.lexicon.valence
    export(network, ["0:"], [LESSON], TOKENIZER, valence, tmp_path)
    files = gather(Options()) | {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    [reading] = Encoder(files, analyzer.lexicon).read(segment([TEXT]))
    with torch.no_grad():
        expected = network(*network_inputs([LESSON], TOKENIZER, valence))
    assert 0 < (expected.veil > 0).sum() < len(LESSON.forms)
    np.testing.assert_allclose(reading.ctx, expected.ctx[:, 1:], atol=0.08)
    np.testing.assert_allclose(reading.arcs, expected.arcs, atol=0.08)
    assert (reading.relation == expected.relation[:, 1:].argmax(-1).numpy()).mean() > 0.7


def test_a_swapped_name_keeps_its_labels():
    lesson = Lesson(
        LESSON.forms, None, LESSON.spans, CERTAIN[[0, 0, 0, 0, 0, 0, 1, 0]], ((0, 1, augment.ORG),)
    )
    swapped = augment.swap_names(lesson, {augment.ORG: [("Halden", "Foods")]}, random.Random(0))
    assert swapped.forms[:3] == ["Halden", "Foods", "did"]
    assert swapped.spans[:, 1:3].tolist() == [[0, 9], [0, 2]]
    assert swapped.name_tags.argmax(1).tolist() == [3, 4, 0, 0, 0, 0, 0, 1, 0]


@given(st.text("abc:", min_size=1), st.text("abc:", min_size=1))
def test_a_lemma_rule_gives_its_lemma(form, lemma):
    assert apply_rule(form, rule_for(form, lemma)) == lemma


def test_a_twin_is_pulled_toward_its_lesson_only_where_the_names_differ(network, analyzer):
    def pull(name):
        spans = np.array([[TARGET, 0, 1, 1, 0, 0]], np.float32)
        twin = Lesson([name, "won"], spans=spans)
        batch = [
            Lesson(["It", "rains"], spans=spans),
            Lesson(["Norvane", "won"], spans=spans, twin=twin),
            twin,
        ]
        outputs = network.eval()(*network_inputs(batch, TOKENIZER, analyzer.lexicon.valence))
        return losses(network, outputs, batch)["twins"].item()

    assert pull("Halden") > pull("Norvane") == pytest.approx(2 * TWIN_WEIGHT * 1e-3**0.5)


@given(st.integers(0, 99))
def test_a_splice_meets_at_a_word_that_both_sentences_have(seed):
    texts = ["the soup was very cold", "our waiter was kind enough", "nothing in common here"]
    assert set(splice(texts, 5, random.Random(seed))) <= {
        "the soup was kind enough",
        "our waiter was very cold",
    }


def test_a_cache_misses_only_the_texts_whose_words_it_lacks(tmp_path):
    words = segment(["It rains."])
    np.savez(tmp_path / "00.npz", keys=teacher_labels.keys(words), sizes=[len(words)])
    cache = teacher_labels.NAMES._replace(folder=tmp_path)
    assert cache.missing(["It  rains .", "It pours.", "It pours."]) == ["It pours."]


def test_each_marked_aspect_opens_with_its_own_tag():
    example = read_line("+ Great [battery life]+, [size]+ [price]+")
    words = segment([example.text])
    assert aspect_tags(example, words.start, words.end).tolist() == [0, 1, 2, 0, 1, 1]


def test_the_two_teachers_of_sentiment_are_blended_where_both_read_a_text(tmp_path, monkeypatch):
    def cache(name, texts, logit):
        words = segment(texts)
        filled = getattr(teacher_labels, name)._replace(folder=tmp_path / name)
        filled.folder.mkdir()
        by_text, by_word = (np.tile([logit, 0, 0], (size, 4)) for size in (len(texts), len(words)))
        sizes = np.diff(words.sentence_bounds)
        np.savez(
            filled.folder / "00.npz",
            keys=teacher_labels.keys(words),
            sizes=sizes,
            **filled.pack(by_text, by_word),
        )
        monkeypatch.setattr(teacher_labels, name, filled)

    cache("SENTIMENT", ["It rains.", "It boots fast."], 1.0)
    cache("REVIEWS", ["It boots fast."], 3.0)
    plain, review = teacher_labels.read_sentiment().values()
    assert plain.aspect is None
    assert (plain.target[:, 0] == 1).all()
    assert review.aspect.tolist() == [[3, 0, 0]] * 4
    np.testing.assert_allclose(review.target[:, 0], 1 + 2 * teacher_labels.REVIEW_TEACHERS_SAY)
