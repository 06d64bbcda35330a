"""The daily panel, and watch lists as people save them."""

import pytest

from sentcore.analytics.watchlist import read_watch_list

NAMES = ["Norvane, Inc.", "Société Générale", "Quillon Air"]
SAVED = {
    "a name a line": "Norvane, Inc.\nSociété Générale\nQuillon Air",
    "by Excel": '\ufeffName\r\n"Norvane, Inc."\r\nSociété Générale\r\n\r\nQuillon Air \r\n',
    "with empty columns": ',Company,,\n,"Norvane, Inc.",,\n,,,\n,Société Générale,,\n,\u00a0Quillon Air,,\n',
    "among other columns": 'Ticker,Company name\nNVG,"Norvane, Inc."\nGLE,Société Générale\nQA,Quillon Air\n',
    "with a title": "Q1 list;\nName;Owner\nNorvane, Inc.;Al\nSociété Générale;Bo\nQuillon Air;\n",
    "with a title that is a heading": "Watch list\n\nCompany\nNorvane, Inc.\nSociété Générale\nQuillon Air\n",
    "titled, with columns": 'Watch list,\nid,name\n1,"Norvane, Inc."\n2,Société Générale\n3,Quillon Air\n',
    "pasted without a header": "Norvane, Inc.\tNVG\nSociété Générale\tGLE\nQuillon Air\tQA\n",
    "all quoted": '"Norvane, Inc.";"NVG"\r"Société Générale";"GLE"\r"Quillon Air";"QA"\r',
    "in sections": "Companies\nNorvane, Inc.\nSociété Générale\n\nBrand\nQuillon Air\n",
    "typed by hand": 'ticker, name\nNVG, "Norvane, Inc."\nGLE, Société Générale\nQA, Quillon Air\n',
    "with a comment": "# banks and airlines\nNorvane, Inc.\nSociété Générale\nQuillon Air\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_watch_list_gives_its_names_however_it_was_saved(tmp_path, text):
    (tmp_path / "watch.csv").write_bytes(text.encode())
    assert read_watch_list(str(tmp_path / "watch.csv")) == NAMES


def test_a_name_that_holds_a_heading_is_not_a_header(tmp_path):
    names = ["Norvane", "Little, Brown, Company", "Brand Partners"]
    (tmp_path / "watch.csv").write_text("\n".join(names))
    assert read_watch_list(str(tmp_path / "watch.csv")) == names


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_with_the_remedy(query, news, tmp_path, encoding):
    (tmp_path / "watch.csv").write_text("\n".join(NAMES), encoding)
    assert "save it as CSV UTF-8" in query.error(news, "panel", "--watch", tmp_path / "watch.csv")


def test_every_name_has_every_day_and_those_never_matched_are_named(query, news, tmp_path):
    (tmp_path / "watch.csv").write_text("name\nNorvane\nNORVANE INC.\nBrightwel\nScreen\n")
    period = "--from", "2024-02-10", "--to", "2024-02-12"
    rows = query(news, "panel", "--watch", tmp_path / "watch.csv", *period)
    assert [row["name"] for row in rows] == ["Norvane", "Brightwel", "Screen"] * 3
    assert [(row["documents"], row["all_documents"]) for row in rows[::3]] == [(12, 12), (0, 0), (7, 11)]
    assert (rows[3]["mentions"], rows[3]["score"], rows[3]["low"]) == (0, None, None)
    assert {(row["entity_id"], row["documents"]) for row in rows if row["name"] != "Norvane"} == {(None, 0)}
    assert (
        "Never matched: 'Brightwel' (did you mean 'Brightwell'?), 'Screen' (did you mean 'noun:screen'?)"
        in query.notes
    )
    assert "'NORVANE INC.' is the same as 'Norvane'" in query.notes


def test_a_panel_as_of_a_batch_ends_with_it_and_has_no_later_name(query, news):
    rows = query(news, "panel", "Norvane", "Quillon Air", "--as-of", "2024-03-01", "--by", "outlet")
    assert (len(rows), rows[-1]["day"]) == (2 * 11 * 2, "2024-02-20")
    assert sum(row["documents"] for row in rows) == 18
    assert "Never matched: 'Quillon Air'." in query.notes
