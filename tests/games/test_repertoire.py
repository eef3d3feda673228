"""What `options` and a sheet's rows say of a real character is what play does."""

import random
from contextlib import suppress

import pytest
from web.real_characters import CLASSES, FOES, KARA, SEL, with_everything

from rollkeeper import Refusal
from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.core.binding import bind
from rollkeeper.core.claims import Ledger
from rollkeeper.core.options import options, typed
from rollkeeper.core.perform import perform
from rollkeeper.core.repertoire import repertoire_of
from rollkeeper.core.rows import groups_of
from rollkeeper.core.scene import Scene
from rollkeeper.dice.live import LiveDice, Waiting
from rollkeeper.dice.supply import Supply


def table_with(*lines):
    table = scratch_table("ettes", seed=1)
    for line in ("rule abilities book", *FOES, *lines):
        do(table, line)
    return table


def do(table, line):
    return table.submit(read_line(table, line))


def own(table, name):
    return repertoire_of(table.game, Scene(table.game, table.state(), LiveDice()), name)


def rows(table, name):
    return {row.title: row for group in groups_of(own(table, name)) for row in group.rows}


def played(table, call, dice):
    """The first action that a call pays for."""
    state, ledger = table.state(), Ledger()
    call = bind(call, table.commands, state.creatures)
    perform(table.game, state, table.commands[call.command], call.args, dice, ledger=ledger)
    return ledger.made[0]


@pytest.fixture(scope="module", params=CLASSES)
def hero(request):
    """At level 20 in a fight, after a few actions at random, which open others."""
    items = '"items=healing potion" weapon=longsword'
    table = table_with(f"{with_everything('Hero', request.param)} {items}", KARA, "fight start Hero,Kara,Ogre,Orc")
    rng = random.Random(1)
    for _ in range(4):
        do(table, "set Hero ap=5 flow=6")
        scene = own(table, "Hero").scene
        legal = [each.attempt for each in own(table, "Hero").best.values() if not each.objection]
        with suppress(Refusal):
            do(table, typed(scene, rng.choice([each for each in legal if scene.edition[each.action].entry])))
        do(table, "fight turn Hero")
    do(table, "set Hero ap=5 flow=6")
    return table


def test_every_command_that_options_lists_takes_that_action_at_that_price(hero):
    scene = own(hero, "Hero").scene
    legal = [each for each in options(scene, "Hero") if not each.objection and each.attempt.target != "Orc"]
    assert len(legal) > 20
    for option in legal:
        line = typed(scene, option.attempt)
        paid = played(hero, read_line(hero, line).call, LiveDice(Supply(auto=True), random.Random(1)))
        assert (paid.action, paid.price) == (option.attempt.action, option.assessment.price), line


def test_a_row_takes_its_own_action_and_gives_the_chance_of_its_first_roll(hero):
    has, found, rolled = own(hero, "Hero"), rows(hero, "Hero"), 0
    for key, option in has.best.items():
        ability = has.edition[key]
        assert has.action_in(has.call_for(ability)) is ability
        if found[ability.name].instant and not option.objection:
            assert played(hero, has.call_for(ability), LiveDice(Supply(auto=True), random.Random(1))).action == key
        if (chance := has.chance(option)) and not option.objection:
            with pytest.raises(Waiting) as stop:
                played(hero, read_line(hero, typed(has.scene, option.attempt)).call, LiveDice(Supply(asked="everyone")))
            assert f"({chance})" in stop.value.due[0].hint, key
            rolled += 1
    assert rolled


def test_a_rider_that_is_paid_on_a_hit_is_priced_apart():
    table = table_with(KARA.replace("longsword", "greataxe"), "fight start Kara,Ogre")
    reply = do(table, "options Kara --bare")
    [option] = [each for each in reply.result["options"] if each["action"] == "Attack with Devastating Strike"]
    assert (option["cost"], option["later"]) == ({"ap": 2}, {"flow": 2})
    assert ("Devastating Strike", "2 Flow once it hits") in [row[:2] for row in reply.reports[1].rows]


def test_options_has_one_row_for_a_spell_and_one_for_a_rider_however_they_combine():
    table = table_with(SEL, "choose Sel basic_metamagic extend", "fight start Sel,Ogre,Orc", "set Sel mana=2")
    actions, riders, blocked = do(table, "options Sel --bare").reports
    assert sum(row[0].startswith(("Frost Shard", "Mana Barrier")) for row in actions.rows) == 2
    assert [row[0] for row in riders.rows].count("Extend") == 1
    assert ("Dancing Blade (3)", "Sel has 2 Mana left.") in blocked.rows


def test_what_cannot_be_paid_for_says_why_and_a_turn_moves_nothing():
    table = table_with(SEL, KARA, "fight start Kara,Sel,Ogre")
    before = rows(table, "Kara")
    assert (before["Rage"].notes, before["Rage"].blocked) == (("1 AP", "3 of 3 left"), "")
    do(table, "next")
    assert list(rows(table, "Kara")) == list(before)
    assert rows(table, "Kara")["Rage"].blocked == "Not Kara's turn."
    do(table, "set Sel mana=1")
    spells = rows(table, "Sel")
    assert [spells[name].blocked for name in ("Frost Shard", "Dancing Blade")] == ["", "Not enough Mana."]


def test_using_a_row_moves_no_other_and_ending_something_is_never_one_tap():
    table = table_with(KARA.replace("level=1", "level=5"), "fight start Kara,Ogre")

    def actions():
        return [row.title for row in groups_of(own(table, "Kara"))[0].rows]

    before = actions()
    do(table, "use Kara rage")
    assert actions() == [*before, "End Rage"]
    assert [rows(table, "Kara")[each].instant for each in ("Rage", "End Rage", "Ready Action")] == [True, False, False]


def test_a_row_with_no_target_gives_the_reason_that_holds_for_every_target():
    table = table_with(KARA.replace("level=1", "level=5 path=rage_knight"), SEL, "fight start Kara,Sel,Ogre")
    assert rows(table, "Kara")["Battle Focus"].blocked == "Battle Focus needs a Rage, and Kara is not raging."
    for line in ("use Kara rage", 'use Kara "battle focus" Ogre'):
        do(table, line)
    assert rows(table, "Kara")["Battle Focus"].blocked == "It has no target now."
