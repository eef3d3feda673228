"""What `options` lists is accepted, so it leaves out what a step would refuse."""

import pytest

from rollkeeper import Campaign


@pytest.fixture
def table():
    with Campaign.scratch("ettes") as table:
        table.do("rule abilities book")
        table.do(
            'add Oda class=witch level=9 spellcasting=60 abilities="blood magic" spells="spreading curse,evil eye"'
        )
        table.do("add Orc max_hp=30 --foe")
        yield table


def listed(table):
    return {each["action"] for each in table.do("options Oda --bare").result["options"]}


def test_blood_magic_is_listed_only_with_room_for_mana_and_hp_to_give(table):
    assert "Blood Magic" not in listed(table)
    table.do("set Oda mana=1 hp=6")
    assert "Blood Magic" in listed(table)
    table.do("set Oda hp=5")
    assert "Blood Magic" not in listed(table)


def test_spreading_curse_is_listed_only_against_one_who_bears_a_novice_spell(table):
    assert "Spreading Curse" not in listed(table)
    table.do('cast Oda "evil eye" Orc --dice 20')
    assert "Spreading Curse" in listed(table)


def test_a_second_companion_is_blocked_with_the_reason_for_which_it_would_be_refused(table):
    table.do('set Oda abilities="animal companion"')
    assert "Animal Companion" in listed(table)
    table.do('use Oda "animal companion" --pick wolf')
    blocked = {each["action"]: each["reason"] for each in table.do("options Oda --bare").result["blocked"]}
    assert blocked["Animal Companion"] == "Oda has Wolf already, and keeps one at a time."


def test_a_trade_of_one_skill_asks_for_the_other(table):
    table.do("set Oda arcana=30 nature=50")
    table.do('effect Oda "twist of the divine"')
    [due] = table.do('use Oda "trade skills" --pick arcana').waiting
    assert list(due["options"]) == ["academia", "nature", "religion"]
    table.do("answer nature")
    assert [table.sheet("Oda")["skills"][skill] for skill in ("arcana", "nature")] == [50, 30]


def test_a_loose_curse_that_the_gm_has_given_by_hand_transfers_nothing(table):
    table.do('set Oda abilities="hex mastery"')
    table.do('effect Oda "loose curse"')
    table.do('use Oda "curse transfer" Orc --force')
    assert table.sheet("Orc")["conditions"] == []


def test_a_spell_is_listed_by_the_row_at_which_it_would_be_cast(table):
    table.do('add Sel class=druid level=13 spells="woodland step"')
    along = 'cast Sel "woodland step" Oda'
    assert along in [each["command"] for each in table.do("options Sel --bare").result["options"]]
    table.do("rule spell_scaling heightened")
    assert along not in [each["command"] for each in table.do("options Sel --bare").result["options"]]


def test_one_of_two_actions_with_one_name_is_typed_by_its_key(table):
    table.do("add Bear max_hp=30 abilities=intimidating_roar,intimidating_roar_guardian")
    found = table.do("options Bear --bare").result["options"]
    [line] = {each["command"] for each in found if each["action"] == "Intimidating Roar"}
    assert line == "use Bear intimidating_roar_guardian"
    table.do(line)
