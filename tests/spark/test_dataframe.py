import pytest
from pyspark.sql import SparkSession

import sentcore.spark
from sentcore.errors import UsageError
from tests.spark.corpus import STORIES


@pytest.fixture(scope="module")
def session(context):
    return SparkSession(context)


def test_a_dataframe_gains_one_column_and_its_session_is_left_alone(session, tmp_path):
    (aliases := tmp_path / "aliases.csv").write_text("alias,entity\nNorvane,Brightwell\n")
    texts = [STORIES["a"], None, STORIES["b"], " ", "..."]
    df = session.range(5, numPartitions=1).selectExpr(
        "id", f"""array("{texts[0]}", null, "{texts[2]}", " ", "...")[id] as Body""", "array(id) as other"
    )
    settings = session.sql("set").collect()
    scored = sentcore.spark.score(df, "body", aliases=aliases).collect()
    assert session.sql("set").collect() == settings
    assert [(row.Body, row.other) for row in scored] == [
        (text, [number]) for number, text in enumerate(texts)
    ]
    assert [row.sentiment is None for row in scored] == [False, True, False, True, False]
    expected = sentcore.load().analyze([STORIES["b"]]).tables()
    assert scored[2].sentiment.score == expected["documents"]["score"][0].as_py()
    assert [(m.text, m.score) for m in scored[2].sentiment.mentions] == [
        (row["text"], row["score"]) for row in expected["mentions"].to_pylist()
    ]
    assert "name:brightwell" in [entity.entity_id for entity in scored[0].sentiment.entities]


def test_a_wrong_column_is_refused_at_once(session):
    df = session.range(1).selectExpr("id", "'Good.' as body")
    for arguments, message in [
        ({}, "its columns are id, body"),
        ({"text_column": "id"}, "not string"),
        ({"text_column": "body", "output_column": "ID"}, "output_column"),
    ]:
        with pytest.raises(UsageError, match=message):
            sentcore.spark.score(df, **arguments)
