"""The report, in headless Chromium with the network off."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from sentcore.cli.main import main
from sentcore.storage import read_bytes
from tests.analytics.folders import Story, publish

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!--<script>"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def report(browser, tmp_path):
    """Opens a folder's report. It must log no error and ask for no other file."""

    @contextmanager
    def opened(folder, *options):
        output, errors, requests = tmp_path / "report.html", [], []
        assert main(["report", str(folder), "--output", str(output), *options]) == 0
        with browser.new_page(offline=True) as page:
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: errors.append(message.text))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(output.as_uri())
            yield page
        assert (errors, requests) == ([], [output.as_uri()])

    return opened


def plotted(page, canvas, label):
    return page.evaluate(
        """([canvas, label]) => {
            const chart = Chart.getChart(canvas);
            const index = chart.data.datasets.findIndex((set) => set.label === label);
            const points = chart.data.labels.map((day, i) => [day, chart.data.datasets[index].data[i]]);
            return [chart.getDatasetMeta(index).yAxisID, Object.fromEntries(points.filter(([, y]) => y))];
        }""",
        [canvas, label],
    )


def test_an_analyst_goes_from_the_overview_to_the_sentences(report, news):
    with report(news, "--by", "outlet") as page:
        expect(page.locator("#tiles b").first).to_have_text("74")
        assert sum(plotted(page, "volume", "negative")[1].values()) == 16
        expect(page.locator("#groups td:first-child")).to_have_text(["Courier", "Post", "(none)"])
        expect(page.locator("#worst a")).to_have_text(["Quillon Air", "screen"])
        expect(page.locator("#movers a")).to_have_text(["Norvane", "Brightwell"])
        expect(page.locator("#movers mark")).to_have_text(["costly recall", "won"])

        page.locator("#movers a").last.click()
        expect(page.locator("#name")).to_have_text("Brightwell")
        expect(page.locator("#name")).to_be_in_viewport()
        assert plotted(page, "trend", "score") == ["y", {"2024-02-12": -0.7, "2024-03-04": 0.9}]
        expect(page.locator("#sentences mark")).to_have_text(["won"] * 3 + ["dim"] * 3)
        expect(page.locator("#sentences b")).to_have_text(["Brightwell"] * 6)
        expect(page.locator("#sentences blockquote").first).to_contain_text("2024-03-05 · Post")

        page.fill("#search", "okaf AMARA")
        expect(page.locator("#list a")).to_have_text(["Amara Okafor"])
        page.fill("#search", "")
        page.select_option("#type", "noun")
        page.get_by_role("button", name="Score").click()
        expect(page.locator("#list a")).to_have_text(["battery", "target", "screen"])


def test_markup_anywhere_in_the_corpus_is_shown_as_text(report, tmp_path):
    text = f"😀😀 {MARKUP} {{<b>Nor$vane</b>|+0.9}} is *<i>good</i>* &amp; more"
    folder = publish(
        tmp_path / "out",
        "2024-03-01",
        [Story(text, None, (MARKUP,), f"{MARKUP}{n}") for n in (1, 2)],
        ["outlet"],
    )
    with report(folder, "--by", "outlet", "--title", MARKUP) as page:
        assert page.title() == MARKUP
        page.locator("#best a").click()
        expect(page.locator("#sentences .sentence")).to_have_text(
            f"😀😀 {MARKUP} <b>Nor$vane</b> is <i>good</i> &amp; more"
        )
        expect(page.locator("#sentences mark")).to_have_text("<i>good</i>")
        expect(page.locator("#name")).to_have_text("<b>Nor$vane</b>")
        expect(page.locator("#groups td").first).to_have_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)


def test_a_change_of_model_is_announced_even_if_only_the_movers_cross_it(report, tmp_path):
    for day, model in (("2024-03-01", "one"), ("2024-03-20", "two")):
        publish(tmp_path / "out", day, ["{Reuter|0|filler}"], model=model)
    with report(tmp_path / "out", "--from", "2024-03-20") as page:
        expect(page.locator("#notes")).to_contain_text("the model changed with batch 2024-03-20")
        expect(page.locator("#detail")).to_be_hidden()


def test_it_holds_nothing_from_outside_its_selection_nor_the_folders_path(news, bucket):
    assert (
        main(
            [
                "report",
                news,
                "--output",
                f"{bucket}/post.html",
                "--where",
                "outlet=Post",
                "--to",
                "2024-02-29",
            ]
        )
        == 0
    )
    page = read_bytes(f"{bucket}/post.html").decode()
    assert "Brightwell" in page
    for absent in ("Courier", "Okafor", "the prize", str(Path(news).parent)):
        assert absent not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "tables.parquet"], "ends in .html"),
        (["--output", "taken.html"], "cannot write taken.html"),
        (["--output", "r.html", "--from", "2030-01-01"], "days run from 2024-02-10"),
    ],
)
def test_a_wrong_request_writes_nothing(news, tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    Path("taken.html").mkdir()
    assert main(["report", news, *options]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*")] == ["taken.html"]
