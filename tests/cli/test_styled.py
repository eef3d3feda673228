"""Our lean text and console do what Rich's would."""

import io
import random

import pytest
import rich.console
import rich.style
import rich.text

from rollkeeper.cli.styled import Console, assembled, styled

AS_RICH_HAS_IT = {"brown": "dark_orange3", "grey": "grey50"}
STYLES = ["", "bold", "dim", "bold red reverse", "green", "yellow", "blue", "bold magenta", "cyan", *AS_RICH_HAS_IT]


def test_lines_break_where_richs_do():
    rng, console = random.Random(1), rich.console.Console(file=io.StringIO())
    for _ in range(1500):
        text = "".join(rng.choices(["a", "word", "e\u0301", "勇者", "🐉", " ", " ", "  ", "\n"], k=rng.randrange(20)))
        width = rng.randrange(2, 16)
        theirs = rich.text.Text(text).wrap(console, width, overflow="fold")
        assert [line.plain for line in styled(text).wrapped(width)] == [line.plain for line in theirs]


@pytest.mark.parametrize("term", ["xterm", "xterm-256color", "xterm-kitty", "dumb"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"FORCE_COLOR": "1", "COLUMNS": "33", "LINES": "7"},
        {"FORCE_COLOR": "1", "COLORTERM": "truecolor"},
        {"FORCE_COLOR": "1", "NO_COLOR": "1"},
        {"FORCE_COLOR": "1", "TTY_COMPATIBLE": "0", "COLUMNS": "wide"},
        {"FORCE_COLOR": "", "TTY_COMPATIBLE": "1"},
    ],
)
def test_the_console_obeys_the_environment_as_richs_does(monkeypatch, term, settings):
    for name in ("COLORTERM", "COLUMNS", "LINES", "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"TERM": term, **settings}.items():
        monkeypatch.setenv(name, value)
    # Rich keeps a style's codes from the first console that wrote it.
    rich.style.Style.parse.cache_clear()
    rich.style.Style._add.cache_clear()
    ours, theirs = Console(paper := io.StringIO()), rich.console.Console(file=io.StringIO())
    for style in STYLES:
        ours.write([assembled([("a", style), ("b", "")])])
        theirs.print(rich.text.Text.assemble(("a", AS_RICH_HAS_IT.get(style, style)), "b"))
    assert paper.getvalue() == theirs.file.getvalue()
    assert (ours.width, ours.height) == theirs.size
