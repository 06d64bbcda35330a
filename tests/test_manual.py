"""The manual's commands run, and its links lead somewhere. docs/analysis.md has tests of its own."""

import re
import shlex
from pathlib import Path

import pytest

from sentcore.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    """Each command in a page's `sh` blocks, as its arguments."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ")
    return [shlex.split(line) for line in re.findall(r"^(?:\.venv/bin/)?sentcore (.*)", lines, re.MULTILINE)]


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["commands", "lexicon", "papers"])
def test_the_commands_run(name, in_a_clone, capsys):
    found = commands(ROOT / "docs" / f"{name}.md")
    assert found
    for arguments in found:
        assert main(arguments) == 0, arguments
        assert capsys.readouterr().out


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "docs" / "commands.md"], ids=lambda page: page.name
)
def test_python_examples_print_what_their_comments_say(page, capsys):
    [code] = blocks(page, "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
