"""The shipped model, as users get it."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sentcore
from sentcore.errors import UsageError
from sentcore.model_files import SHIPPED
from sentcore.options import COMPOSERS, MODELS, SCORERS
from sentcore.polarity import POLARITIES

TEXTS = [
    "The soup was delicious, but the waiter was rude.",
    "Norvane Inc reported record profit.\n\nIts rival, Halden Foods, was fined for fraud.",
    "The train leaves from platform four at noon.",
    "The lamp was dreadful, and the seller was worse.",
    "ok",
    "",
    "I <b>don&#39;t</b> like it \ud83d\x00 😡",
]


def by_mention(document):
    return {mention.text: mention for mention in document.mentions}


# Each could join the end of another.
FRAGMENTS = ["We met Norvane", "Company profits fell", "Co", "It runs", "well done", "West", "German exports"]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("This blender is wonderful.", "positive"),
        ("This blender isn’t any good.", "negative"),
        ("THE BLENDER IS AWFUL", "negative"),
        ("The blender has a glass jug and two speeds.", "neutral"),
        ("Maritex said its losses had doubled.", "negative"),
    ],
)
def test_sentences(analyzer, text, polarity):
    assert analyzer(text).polarity == polarity


def test_each_entity_has_its_own_score_and_evidence(analyzer):
    found = by_mention(analyzer(TEXTS[0]))
    assert (found["soup"].polarity, found["soup"].evidence) == ("positive", "delicious")
    assert (found["waiter"].polarity, found["waiter"].evidence) == ("negative", "rude")


def test_whoever_is_only_quoted_stays_neutral(analyzer):
    found = by_mention(analyzer('"Halden Foods is a badly run company," said Linh Nguyen, an analyst.'))
    assert (found["Halden Foods"].polarity, found["Linh Nguyen"].polarity) == ("negative", "neutral")


def test_scores_do_not_depend_on_batch_mates(analyzer):
    together = analyzer.analyze(TEXTS * 40).tables()
    for number, text in enumerate(TEXTS):
        for name, alone in analyzer.analyze([text]).tables().items():
            rows = together[name].filter(together[name]["document"].to_numpy() == number + 3 * len(TEXTS))
            assert rows.drop_columns("document").equals(alone.drop_columns("document"))


@given(st.lists(st.sampled_from(FRAGMENTS), min_size=2, max_size=4))
def test_mentions_do_not_reach_across_documents(analyzer, texts):
    def mentions(texts):
        return analyzer.analyze(texts).tables()["mentions"].drop_columns("document").to_pylist()

    assert mentions(texts) == [row for text in texts for row in mentions([text])]


@settings(max_examples=30)
@given(st.lists(st.text(max_size=12) | st.sampled_from(TEXTS[:6]), max_size=4).map(" ".join))
def test_rows_keep_the_contract_on_any_text(analyzer, text):
    document = analyzer(text)
    for row in document.sentences + document.mentions:
        probabilities = [row.p_positive, row.p_neutral, row.p_negative]
        assert row.text == text[row.start_char : row.end_char]
        assert sum(probabilities) == pytest.approx(1)
        assert row.polarity == POLARITIES[np.argmax(probabilities)]
        assert row.score == row.p_positive - row.p_negative
    for mention in document.mentions:
        polar = mention.polarity != "neutral"
        assert mention.evidence == (text[mention.evidence_start : mention.evidence_end] if polar else None)


def test_no_texts_give_empty_tables(analyzer):
    assert [len(table) for table in analyzer.analyze([]).tables().values()] == [0, 0, 0]


def test_a_term_in_the_users_lexicon_changes_the_answer_under_negation_too(analyzer, tmp_path):
    (tmp_path / "slang.csv").write_text("term,polarity\nsick,positive\nbuttery,negative\n")
    own = sentcore.load(lexicon=tmp_path / "slang.csv")
    assert analyzer("The crowd was sick.").polarity == "negative"
    texts = ["The crowd was sick.", "The crowd was not sick.", "The brakes are buttery."]
    assert [own(text).polarity for text in texts] == ["positive", "negative", "negative"]


def test_an_explanation_is_the_computation_that_gave_the_score(analyzer):
    [sentence] = analyzer.explain(TEXTS[0]).data["sentences"]
    for scored, shares in [
        (sentence, sentence["tree"]["shares"]),
        *((m, m["shares"]) for m in sentence["mentions"]),
    ]:
        raised = np.exp([sum(group[polarity] for group in shares.values()) for polarity in POLARITIES])
        assert raised / raised.sum() == pytest.approx([scored[f"p_{p}"] for p in POLARITIES], abs=1e-5)
    stack = sentence["mentions"][1]["stack"]
    assert (stack[0]["text"], stack[-1]["text"]) == ("waiter", TEXTS[0])


def test_markup_stays_text_in_an_explanations_page(analyzer):
    page = analyzer.explain('The <video onplay="alert(1)"> tag is awful')._repr_html_()
    assert "<video" not in page and "&lt;video" in page


def test_mistakes_are_named(analyzer, tmp_path):
    with pytest.raises(UsageError, match="contextual, papers"):
        sentcore.load(tmp_path)
    with pytest.raises(UsageError, match="'stanford'; choose from embedded"):
        sentcore.load(parser="stanford")
    with pytest.raises(TypeError, match="list of texts"):
        analyzer.analyze("one text")


def test_scoring_needs_neither_torch_nor_spark():
    program = "import sentcore, sys; sentcore.load()('Fine.'); print({'torch', 'pyspark'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


def test_the_models_fit_in_30_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 30e6


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("composer", COMPOSERS)
def test_every_composer_and_scorer_works_with_either_model(model, composer):
    for scorer in SCORERS:
        if (model, scorer) == ("papers", "contextual"):
            with pytest.raises(UsageError, match="reads ctx"):
                sentcore.load(model, composer=composer, scorer=scorer)
            continue
        analyzer = sentcore.load(model, composer=composer, scorer=scorer)
        tables = analyzer.analyze(["The lamp is awful.", *TEXTS]).tables()
        assert tables["sentences"]["polarity"][0].as_py() == "negative"
        assert sum(tables["mentions"][f"p_{p}"].to_numpy() for p in POLARITIES) == pytest.approx(1)
        assert len(analyzer.analyze([""]).tables()["mentions"]) == 0
        assert "lamp" in str(analyzer.explain("The lamp is awful."))


def test_words_lose_their_endings_and_nothing_more(analyzer):
    trees = analyzer.parse(
        ["The companies published galaxies of viruses, and the heavier geese had broken batteries."]
    ).trees
    assert {"company", "publish", "galaxy", "virus", "heavy", "goose", "battery"} <= set(trees.lemmas)


def test_a_rare_common_noun_is_no_name(analyzer):
    found = by_mention(analyzer("The debentures will be redeemable, and sales of soybean cake fell."))
    assert [found[text].entity_key for text in ("debentures", "soybean cake")] == [
        "noun:debenture",
        "noun:soybean cake",
    ]


def test_evidence_includes_its_negator(analyzer):
    assert by_mention(analyzer("The soup was not tasty."))["soup"].evidence == "not tasty"


def test_function_words_are_neutral_steps_in_a_polar_sentence(analyzer):
    polarity = analyzer.analyze(["The staff failed to fix the noisy fan."]).composition.polarity
    assert [POLARITIES[polarity[word]] for word in (0, 3, 5, 6)] == ["neutral"] * 3 + ["negative"]


def test_the_capital_of_a_compound_that_opens_a_sentence_makes_no_name(analyzer):
    text = "Chief executive Amara Okafor said demand for its heat pumps was the strongest she had seen."
    keys = {str(mention.entity_key) for mention in analyzer(text).mentions}
    assert {key for key in keys if key.startswith("name:")} == {"name:amara okafor"}
