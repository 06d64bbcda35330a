"""One HTML file that needs no network: the page, its chart library and its data."""

import json
import os
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from sentcore.analytics.formats import plain
from sentcore.analytics.report.content import gather
from sentcore.analytics.request import Request
from sentcore.analytics.tables import consult
from sentcore.batch.store import open_store
from sentcore.errors import UsageError
from sentcore.storage import absolute

SCRIPTS = ("vendor/chart.umd.min.js", "charts.js", "page.js")


def write_report(
    folder: str | os.PathLike[str], output: str | os.PathLike[str], title: str | None = None, **options: Any
) -> None:
    """The options are those of the question `mentioned`, whose entities the report lists."""
    parent, _, name = absolute(output).rpartition("/")
    if not name.lower().endswith((".html", ".htm")):
        raise UsageError(f"--output must be a file whose name ends in .html, not {os.fspath(output)!r}")
    request = Request("mentioned", **options)
    content = consult(folder, request.as_of, lambda tables: gather(tables, request))
    # The folder's name, and not its path, since reports are passed around.
    page = render(title or f"Sentiment in {absolute(folder).rpartition('/')[2]}", content)
    try:
        open_store(parent or "/").put(name, page.encode(errors="replace"))
    except OSError as error:
        raise UsageError(f"cannot write {os.fspath(output)}: {error.strerror or error}") from None


def render(title: str, content: dict[str, Any]) -> str:
    scripts, style = [_asset(name) for name in SCRIPTS], _asset("page.css")
    return Template(_asset("page.html")).substitute(
        title=escape(title),
        # The browser runs our own code alone and fetches nothing, whatever the corpus holds.
        policy=f"default-src 'none'; script-src {' '.join(map(_hash, scripts))}; style-src {_hash(style)}",
        style=style,
        data=json.dumps(plain(content), separators=(",", ":")).replace("<", "\\u003c"),
        licence=_asset("vendor/chart.LICENSE.md"),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
