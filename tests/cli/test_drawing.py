import io
import re
from collections import Counter

import pytest

from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.cli import progress
from rollkeeper.cli.drawing import draw
from rollkeeper.cli.output import Output
from rollkeeper.core.report import Bar, Report
from rollkeeper.table.reply import Reply


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def colours(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


def drawn(*reports, stream=io.StringIO):
    draw(reports, out := stream())
    return out.getvalue()


@pytest.mark.parametrize(
    ("share", "marked", "glyphs"),
    [
        (1, 0, "██████████"),
        (0.999, 0, "█████████·"),
        (0.32, 0, "███·······"),
        (0.001, 0, "█·········"),
        (0, 0, "··········"),
        (-2, 0, "··········"),
        (0.6, 0.2, "████▒▒····"),
        (0.2, 0.9, "▒▒········"),
    ],
)
def test_a_bar_shows_its_shares_without_colour(share, marked, glyphs):
    assert drawn(Report("", (), [[Bar("x", share, marked)]])).strip() == f"{glyphs} x"


def test_users_text_is_never_markup_or_a_control_code(capsys):
    text = "[bold]A[/bold] :smile: [/x] \x1b[2J\x9b"
    Output().reply(Reply(log=[text], reports=[Report(text, (text,), [[text]], text)]))
    out = capsys.readouterr().out
    assert out.count("[bold]A[/bold] :smile: [/x]") == 5
    assert not re.search("[\x1b\x9b]", out)


@pytest.mark.parametrize("columns", [50, 80])
@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_nothing_is_cut_off_in_a_narrow_terminal(game, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    table = scratch_table(game, sample=True, seed=1)
    long = [f"add {'W' * 60} max_hp=1000000", f"effect everyone {'q' * 60}", "effect everyone prone", "fight start"]
    for line in [*long, "show", "show Kara", "rule", "help", "help attack", "help fields", "log", "catalog"]:
        for report in table.submit(read_line(table, line)).reports:
            out = drawn(report)
            texts = [cell.text if isinstance(cell, Bar) else cell for row in report.rows for cell in row]
            assert not Counter("".join("".join([*texts, report.note]).split())) - Counter(out), line
            assert max(map(len, out.splitlines())) <= columns, line


def test_one_long_cell_wraps_alone():
    rows = [["a" * 9, "b b" * 12], ["a " * 30, "b b" * 12], ["a" * 9, "b b" * 12]]
    assert len(drawn(Report("", (), rows)).splitlines()) == 4


def test_wide_characters_and_short_rows_keep_the_columns_straight():
    out = drawn(Report("", ("Name", "", "HP"), [["勇者勇", "", "1"], ["Al", "", "2"], ["Bo"]]))
    assert out.splitlines() == ["Name    HP", "──────────", "勇者勇  1", "Al      2", "Bo"]


def test_colour_is_only_for_terminals_and_no_color_turns_it_off(monkeypatch):
    report = Report("", (), [["Kara", Bar("1/9", 0.1)]])
    assert "\x1b[31m" in drawn(report, stream=Terminal)
    assert "\x1b" not in drawn(report)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not re.search(r"\x1b\[3\dm", drawn(report, stream=Terminal))


@pytest.mark.parametrize(
    ("stream", "quiet", "seen"), [(Terminal, 0, True), (Terminal, 60, False), (io.StringIO, 0, False)]
)
def test_progress_shows_only_for_long_work_on_a_terminal(stream, quiet, seen, monkeypatch):
    monkeypatch.setattr("sys.stderr", out := stream())
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    with progress.progress_bar() as report:
        report(0.5)
    assert ("Ctrl-C stops" in out.getvalue()) == seen
