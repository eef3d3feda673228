"""The catalogue at the command line, the names that complete, and the entries on a sheet."""

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.text.completion import completions


@pytest.fixture(scope="module")
def table():
    with Campaign.scratch("ettes") as campaign:
        campaign.do("rule abilities book")
        campaign.do("add Kara class=barbarian level=5 trait=stubborn")
        yield campaign


def names(reply):
    return [entry["name"] for entry in reply.result["entries"]]


def test_with_no_words_it_counts_each_kind_by_how_much_is_automatic(table):
    counts = table.do("lookup").result["counts"]
    assert (sum(counts["spell"].values()), sum(counts["trait"].values())) == (133, 28)
    story = [entry for entry in table.do("lookup traits").result["entries"] if entry["support"] == "story"]
    assert len(story) == counts["trait"]["story"] > 0


def test_a_name_gives_its_entry_with_its_mark_our_ruling_and_the_authors_page(table):
    note = table.do("lookup rage --tier expert").reports[0].note
    for words in ("Automatic.", "+6 damage", "Rollkeeper's ruling:", "https://ettes-eternal.3digit.dev/3.-Classes"):
        assert words in note


def test_other_words_search_names_and_then_descriptions(table):
    assert names(table.do("lookup frost --kind spell"))[:2] == ["Frost Nova", "Frost Shard"]
    assert "Brutal Critical" in names(table.do("lookup persistent bleed --kind perks"))


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("lookup rampge", "Did you mean Rampage"),
        ("lookup --kind spel1", "Did you mean"),
        ("lookup rage --tier 9", "tier"),
    ],
)
def test_what_is_not_there_is_refused_with_a_remedy(table, line, remedy):
    with pytest.raises(Refusal, match=remedy):
        table.do(line)


def test_a_sheet_names_its_entries_with_what_is_left_of_each(table):
    table.do("use Kara rage")
    [rows] = [dict(report.rows) for report in table.do("show Kara").reports if report.title == "Abilities"]
    assert "Rage (2 of 3)" in rows["Class features"]
    assert rows["Ancestry traits"] == "Stubborn (1 of 1)"


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("cast Sel fr", ['"Frost Shard"']),
        ("set Sel spells=frost_n", ['"Frost Nova"']),
        ("set Sel perks=hardy,ironh", ["Ironhide"]),
        ("set Kara path=rage", ['"Rage Knight"']),
        ("set Kara trait=stub", ["Stubborn"]),
        ("set Kara abilities=mud", ["Mudlark"]),
        ("use Kara rag", ["Rage"]),
        ("attack Kara Sel --use power_strike,char", ["Charge"]),
        ("choose Sel elem", ['"Elemental Affinity"']),
        ('choose Sel "elemental affinity" f', ["fire"]),
        ("cast Sel size --pick la", ["larger"]),
        ("lookup rampa", ["Rampage"]),
        ("homebrew show sw", ["swamp"]),
    ],
)
def test_the_names_of_entries_complete(line, offered):
    table = scratch_table("ettes")
    for each in (
        "rule abilities book",
        "add Kara class=barbarian level=5 perks=charge",
        'add Sel class=sorcerer level=5 "spells=frost shard, size shift" "perks=elemental affinity"',
        "homebrew write swamp \"mudlark = {kind = 'ability'}\"",
    ):
        table.submit(read_line(table, each))
    assert [each.text for each in completions(line, table.commands, table.game, table.state())] == offered
