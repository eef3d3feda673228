"""Building and levelling Ettes Eternal characters. The expected values are model-labelled."""

import random
from collections import Counter

import pytest
from random_characters import build_at_random

from rollkeeper import Campaign, Refusal
from rollkeeper.games.ettes.skill_points import MAJOR_A_SESSION, sessions_before

ROLLS = "rolls=36,33,31,29,27,26,23,20"
NAMES_ONLY = "Use rule abilities book."


@pytest.fixture
def table():
    with Campaign.scratch("ettes", seed=1) as campaign:
        campaign.do("rule abilities book")
        yield campaign


def sheet(table, name="A"):
    return table.do(f"show {name}").result


def owed(table, name="A"):
    return Counter(each["choice"] for each in table.do(f"owed {name}").result["owed"])


def said(table, line):
    return " ".join(table.do(line).log)


def test_the_points_by_level_are_those_of_the_book_s_table():
    book = [3, 6, 12, 18, 24, 30, 39, 48, 57, 66, 78, 90, 102, 114, 129, 144, 159, 174, 189]
    assert [MAJOR_A_SESSION * sum(map(sessions_before, range(2, level + 1))) for level in range(2, 21)] == book


@pytest.mark.parametrize("seed", range(12))
def test_a_random_character_is_owed_nothing_and_one_undo_takes_it_back(table, seed):
    rng = random.Random(seed)
    level = rng.randint(1, 20)
    build_at_random(table, "A", rng, level=level, prefer={"multiclass"} if seed % 2 else ())
    built = sheet(table)
    assert (built["level"], len(built["perks"]), len(built["class_skills"])) == (level, level, 8)
    assert (built["path"] is not None, owed(table)) == (level >= 5, {})
    table.do("undo")
    assert table.do("show").result["characters"] == []


@pytest.mark.parametrize("seed", range(12))
def test_lowering_a_level_gives_the_character_that_there_was_at_that_level(table, seed):
    rng = random.Random(seed)
    low = rng.randint(1, 12)
    build_at_random(table, "A", rng, level=low)
    before = table._table.state().creatures["A"]
    build_at_random(table, "A", rng, level=rng.randint(low + 1, 20), prefer={"multiclass", "weapon_proficiency"})
    assert "gives back" in said(table, f"set A level={low}")
    assert table._table.state().creatures["A"] == before


def test_a_caster_knows_four_novice_and_two_apprentice_spells_and_two_more_a_level(table):
    table.do(f"build A level=7 class=sorcerer {ROLLS} --dice auto")
    assert len(sheet(table)["spells"]) == 18
    with pytest.raises(Refusal, match="Journeyman tier"):
        table.do(f'build B level=4 class=sorcerer {ROLLS} "spells=alter self" --dice auto')


def test_no_more_spells_are_owed_than_the_list_has(table):
    table.do(f"build A level=20 class=druid {ROLLS} perks=skip --dice auto")
    assert (len(sheet(table)["spells"]), owed(table)) == (35, {"perks": 20})


def test_a_second_class_by_the_perk_learns_one_spell_a_level_and_journeyman_ones_from_the_second_stack(table):
    table.do("add A class=fighter level=7 secondary_class=sorcerer secondary_level=0 perks=Multiclass:journeyman")
    assert owed(table)["spells"] == 6 + 2
    rest = "perks=skip class_skills=skip ancestry=skip path=skip multiclass=skip"
    with pytest.raises(Refusal, match="Journeyman tier"):
        table.do(f'build A "spells=alter self" {rest}')
    table.do("perk A Multiclass")
    table.do(f'build A "spells=alter self" {rest} --dice auto')
    assert "Alter Self" in sheet(table)["spells"]


def test_a_bought_feature_has_a_choice_of_its_own_and_a_path_is_kept(table):
    table.do(f"build A level=9 class=fighter {ROLLS} --dice auto")
    table.do("build A level=10 perks=multiclass secondary_class=witch multiclass=familiar familiar=Crow --dice auto")
    assert owed(table) == {}
    table.do('build A level=11 perks=multiclass "multiclass=hex mastery" --dice auto')
    with pytest.raises(Refusal, match="another path than Hexweaver"):
        table.do('build A level=12 perks=multiclass "multiclass=blood arts" --dice auto')


def test_a_level_in_a_second_class_brings_its_spells_and_its_path_and_has_cost_a_perk(table):
    table.do("add A class=fighter level=10 path=defender secondary_class=witch secondary_level=5")
    assert [owed(table)[key] for key in ("spells", "secondary_path", "perks")] == [6 + 8, 1, 5]


def test_a_character_of_release_1_is_asked_for_what_it_lacks_and_keeps_its_skills():
    with Campaign.scratch("ettes", sample=True) as table:
        table.do("rule abilities book")
        skills = sheet(table, "Mira")["skills"]
        assert owed(table, "Mira") == {"class_skills": 8, "trait": 1, "path": 1, "spells": 14, "perks": 5}
        table.do("build Mira --dice auto")
        assert (owed(table, "Mira"), sheet(table, "Mira")["skills"]) == ({}, skills)
        assert "has yet to choose 2 spells and 1 perk" in said(table, "level-up Mira")


def test_what_the_gm_typed_in_stays_when_a_level_goes(table):
    table.do("add A class=fighter level=6 endurance=60 perks=Hardy:journeyman")
    table.do("perk A Ironhide")
    assert "out of step" in said(table, "set A level=4")
    assert [each["name"] for each in sheet(table)["perks"]] == ["Hardy"]


def test_the_terminal_asks_one_choice_at_a_time_and_back_rolls_nothing_again(table):
    [first] = table.do("build A class=monk").waiting
    [second] = table.do("answer melee").waiting
    assert "melee" in first["options"]
    assert "melee" not in second["options"]
    reply = table.do("answer back")
    assert (reply.waiting[0]["why"], len(reply.rolls)) == (first["why"], 8)
    table.do("answer arcana")
    table.do("answer auto")
    assert sheet(table)["class_skills"][0] == "arcana"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ("class=monk path=storm", 'no choice called "path"'),
        ("class=monk perks=charge,fleet", "fewer perks"),
        ("class=monc", "Did you mean Monk"),
        ("class=monk ancestry=elf trait=lucky", "no trait called"),
        ("class=rogue proficiencies=axe", "no weapon proficiency called"),
        ("class=rogue armor=heavy", "not proficient"),
        ("class=monk rolls=50,1", "each from 14 to 42"),
        ("class=monk level=21", "no level called"),
        ("class=monk level=3 points=melee,arcana:1", "needs its number"),
    ],
)
def test_a_choice_that_cannot_be_obeyed_is_refused(table, fields, complaint):
    with pytest.raises(Refusal, match=complaint):
        table.do(f"build A {fields} --dice auto")
    assert table.do("show").result["characters"] == []


def test_the_gm_may_force_a_locked_choice(table):
    assert "The GM allows it" in said(table, f"build A class=rogue {ROLLS} armor=heavy perks=hardy --force --dice auto")
    assert (sheet(table)["armor"], sheet(table)["perks"][0]["name"]) == ("heavy", "Hardy")


def test_a_class_of_homebrew_is_built_as_the_book_s_are(table, tmp_path):
    (tmp_path / "own.toml").write_text(
        '[blood_knight]\nkind = "class"\nhit_die = "d10"\nfeatures = { oath = 2 }\n'
        'spells = "witch"\ngrants = ["mana"]\n[oath]\nkind = "feature"\nchoice = { options = ["sun", "moon"] }\n'
    )
    table.do(f'import "{tmp_path / "own.toml"}"')
    log = said(table, f'build A level=2 "class=blood knight" {ROLLS} oath=moon --dice auto')
    assert "A's level 2 Oath choice: Moon." in log
    assert (sheet(table)["hit_die"], len(sheet(table)["spells"]), sheet(table)["max_mana"] > 0) == ("d10", 8, True)


def test_a_party_file_keeps_what_came_with_each_level(table, tmp_path):
    build_at_random(table, "A", random.Random(3), level=8, prefer={"sorcerer"})
    table.do(f'export "{tmp_path / "party.csv"}"')
    with Campaign.scratch("ettes") as other:
        other.do("rule abilities book")
        other.do(f'import "{tmp_path / "party.csv"}"')
        assert said(other, "set A level=3") == said(table, "set A level=3")


def test_what_is_limited_to_a_session_returns_as_it_ends(table):
    table.do('add A class=bard level=5 "perks=Safe House:journeyman"')
    table.do('use A "safe house"')
    table.do("rest")
    assert sheet(table)["uses"]["safe house"] == 0
    table.do("session end --unproductive")
    assert sheet(table)["uses"]["safe house"] == 1


def test_a_typed_name_that_would_do_nothing_is_pointed_out(table):
    log = said(
        table, 'add A class=rogue level=5 ancestry=Elf trait=lucky path=storm "perks=Fleat,Hearts of Living Flame"'
    )
    for doubt in ("Did you mean Fleet?", "is a Mythic Perk", "A is no Halfling", "no path of the Rogue"):
        assert doubt in log


@pytest.mark.parametrize("line", ["add B class=rogue", "perk A Fleet", "level-up A", "set A spells=light"])
def test_where_abilities_are_only_names_it_is_said_once_how_to_switch(line):
    with Campaign.scratch("ettes") as table:
        assert NAMES_ONLY not in said(table, "add A hit_die=d8")
        assert NAMES_ONLY in said(table, line)
        table.do("undo")
        assert NAMES_ONLY not in said(table, line) + said(table, "log")


def test_switching_shows_what_changes_and_what_would_count_twice():
    with Campaign.scratch("ettes") as table:
        table.do("add A class=barbarian level=5 endurance=65 perks=Hardy:journeyman")
        table.do("effect A my-hardy max_hp=+5 --lasting")
        table.do("effect A tough max_hp=+5 --lasting")
        table.do("effect A blessed melee=+5 --lasting")
        log = said(table, "rule abilities book")
        assert "Now at work: Barbarian, Rage, Instinct and Hardy." in log
        assert "max HP 110 to 115" in log
        assert '"my-hardy" stands for Hardy' in log
        assert '"tough" changes max HP, and by the book so does Hardy' in log
        assert "blessed" not in log
        assert "Now only names: Barbarian" in said(table, "rule abilities manual")
