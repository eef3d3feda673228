"""Long sweeps that are stopped, and go on from a file."""

import json

import pytest
from forecast_fights import table

from rollkeeper import Refusal
from rollkeeper.games.ettes.workshop.workshop import EttesWorkshop

DUEL = ("add Kara max_hp=4 melee=55 weapon=d8", "add Guard max_hp=4 melee=50 weapon=d8 --foe")
ODDS = "odds attack Kara Guard --over melee=40..70:10"


@pytest.fixture(autouse=True)
def one_core_and_few_foes(monkeypatch):
    monkeypatch.setattr("rollkeeper.forecast.parallel.processes.cores", lambda: 1)
    monkeypatch.setitem(EttesWorkshop.encounters, "standard", {"mook": 1})


@pytest.fixture
def file(tmp_path):
    return tmp_path / "work.txt"


@pytest.fixture
def duel():
    return table("ettes", *DUEL)


def cells_in(file):
    return [json.loads(line.partition(" ")[2])[0] for line in file.read_text().splitlines()[1:]]


@pytest.mark.parametrize(
    "line",
    [
        ODDS,
        "forecast --over melee=40,101,60,70 --show win,rounds,hp_lost --method played --fights 5",
        "worth melee=70 --fights 10",
        "balance --classes storm --levels 1,2 --encounters standard --fights 4 --tactics plain",
    ],
)
def test_a_stopped_run_goes_on_to_the_same_answer_and_repeats_nothing(duel, file, line):
    def stop(_share):
        if file.exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        duel.do(f"{line} --resume {file}", progress=stop)
    before = cells_in(file)
    resumed, unbroken = table("ettes", *DUEL).do(f"{line} --resume {file}"), duel.do(line)
    assert json.dumps(resumed.result) == json.dumps(unbroken.result)
    assert resumed.reports == unbroken.reports
    assert resumed.log[0].startswith(f"Took {len(before)} ")
    assert cells_in(file) == list(range(len(cells_in(file)))) != before


def test_a_file_that_is_cut_anywhere_gives_the_same_table_and_says_what_it_left_out(duel, file):
    whole, text = duel.do(f"{ODDS} --resume {file}").result, file.read_bytes()
    heading = text.index(b"\n")
    for end in (0, 9, heading, heading + 1, heading + 30, len(text) - 1):
        file.write_bytes(text[:end])
        reply = duel.do(f"{ODDS} --resume {file}")
        assert (reply.result, file.read_bytes()) == (whole, text)
        assert any("Left out 1 damaged" in line for line in reply.log) == (end not in (0, heading + 1))


def test_a_changed_cell_or_one_from_another_sweep_is_worked_out_again(duel, file, tmp_path):
    whole = duel.do(f"{ODDS} --resume {file}").result
    duel.do(f"{ODDS.replace('40', '30')} --resume {tmp_path / 'other'}")
    lines = file.read_text().splitlines(keepends=True)
    lines[1] = lines[1].replace("0x", "0x1", 1)
    lines[2] = (tmp_path / "other").read_text().splitlines(keepends=True)[2]
    file.write_text("".join(lines))
    reply = duel.do(f"{ODDS} --resume {file}")
    assert reply.result == whole
    assert reply.log == [f"Took 2 cells from {file}.", f"Left out 2 damaged or unfinished lines of {file}."]


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ("show", "--seed 2", "another question"),
        ("show", "--tactics focus", "another question"),
        ("show", "--over agility=30", "another question"),
        ("damage Guard 1", "", "before this one changed"),
        ("rule advantage higher", "", "before this one changed"),
        ("homebrew write own \"own = {kind = 'ability'}\"", "", "before this one changed"),
    ],
)
def test_a_file_of_another_question_or_state_is_refused_and_kept(duel, file, change, flags, message):
    line = f"forecast --over melee=50 --method played --fights 1 --resume {file}"
    duel.do(line)
    text = file.read_bytes()
    duel.do(change)
    with pytest.raises(Refusal, match=message):
        duel.do(f"{line} {flags}")
    assert file.read_bytes() == text


def test_a_file_of_another_version_is_refused(duel, file, monkeypatch):
    duel.do(f"{ODDS} --resume {file}")
    monkeypatch.setattr("rollkeeper.odds.resuming._code_of", lambda _package: "changed")
    with pytest.raises(Refusal, match="another version"):
        duel.do(f"{ODDS} --resume {file}")


@pytest.mark.parametrize("text", [b"SQLite format 3\x00\xff", b"notes\n", b"{}\n", b"[" * 5000])
def test_any_other_file_is_left_as_it_is(duel, file, text):
    file.write_bytes(text)
    with pytest.raises(Refusal, match="not the file of a sweep"):
        duel.do(f"{ODDS} --resume {file}")
    assert file.read_bytes() == text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("forecast --resume {}/a", "--over"),
        ("forecast --over level=1 --resume {}", "not a file"),
        ("forecast --over level=1 --resume {}/no/a", "no folder"),
        ("forecast --over level=1 --resume {0}/a.csv --csv {0}/a.csv", "two files"),
        ("worth xyzzy --resume {}/a", "nothing called"),
    ],
)
def test_a_refusal_leaves_no_file(duel, tmp_path, line, message):
    with pytest.raises(Refusal, match=message):
        duel.do(line.format(tmp_path))
    assert not list(tmp_path.iterdir())
