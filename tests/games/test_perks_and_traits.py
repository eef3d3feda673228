"""What the skill perks and the ancestry traits tell the table. Their numbers are in tests/cases/book/."""

import pytest

from rollkeeper import Campaign
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.facts import FACTS


def told(fields: str, *lines: str) -> str:
    """The log of the last line, at a table with Ada and a Large foe who has 6 of her 10 mana."""
    with Campaign.scratch("ettes") as table:
        table.do("rule abilities book")
        table.do(f"add Ada hit_die=d8 level=9 arcana=60 perception=60 religion=60 academia=60 {fields}")
        table.do("add Hag class=witch level=5 spellcasting=40 size=large --foe")
        table.do("set Hag mana=6")
        return "\n".join([table.do(line).log for line in lines][-1])


@pytest.mark.parametrize(
    ("perks", "lines", "words"),
    [
        ("Illusion Sense", ['use Ada "illusion sense" --dice 60'], "spell level 5 or lower"),
        ("Illusion Sense", ['check Ada perception --use "illusion sense" --dice 60'], "spell level 5 or lower"),
        ("Voice Mimic", ['use Ada "voice mimic"'], "listened for 10 minutes"),
        ("True Sight", ['use Ada "true sight"'], "spell level 5 or lower"),
        ("Mana Sight", ['use Ada "mana sight" Hag --dice 30'], "Hag has 6 mana"),
        ("Mana Sight", ['use Ada "mana sight" Hag --dice 31'], "half their mana or more"),
        ("Mana Sight", ["set Hag mana=4", 'use Ada "mana sight" Hag --dice 31'], "under half"),
        ("Mana Sight", ["set Hag mana=0", 'use Ada "mana sight" Hag --dice 31'], "no mana"),
        ("Prophetic Dreams", ["rest --dice 20"], "Tell Ada something useful"),
        ("Prophetic Dreams", ["rest --dice 21"], "nothing useful"),
        ("Research Assistant", ['use Ada "research assistant" --dice 60', "time 8 hours"], "The local is back"),
        ("Heretic Hunter", ['use Ada "heretic hunter" Hag --dice 30'], "Opposing Deity"),
        ("Treasure Hunter", ['check Ada perception --use "treasure hunter" --dice 60'], "worth the most"),
        ("Acrobat", ["use Ada move --use acrobat"], "provokes no Reaction Attack"),
        ("Reactive Roll,Enhanced Reactive Roll", ["effect Ada prone", "use Ada reactive"], "1 hex, and provokes no"),
        ("Strongman", ["use Ada strongman"], "3 times"),
    ],
)
def test_a_perk_tells_what_it_has_found_or_done(perks, lines, words):
    assert words in told(f'"perks={perks}"', *lines)


@pytest.mark.parametrize(("perk", "roll"), [("Illusion Sense", 61), ("Treasure Hunter", 61), ("Heretic Hunter", 31)])
def test_a_check_that_falls_short_finds_nothing(perk, roll):
    target = "Hag" if perk == "Heretic Hunter" else ""
    assert "for the GM" not in told(f'"perks={perk}"', f'use Ada "{perk}" {target} --dice {roll}')


def test_a_large_creature_threatens_the_nimble_one_hex_less():
    assert "against them is only 1" in told("trait=nimble", "use Ada nimble Hag")


def test_each_trait_belongs_to_an_ancestry_and_each_ancestry_has_a_choice():
    book = LIBRARY.edition(with_book=True).book
    ancestries = [book[key].facts.ancestry for key in book.keys_of("trait")]
    assert len(ancestries) == 28
    assert {name for name in ancestries if ancestries.count(name) > 1} == set(FACTS.ancestries)


def test_a_gadget_may_be_of_any_novice_spell_and_of_no_other():
    book = LIBRARY.edition(with_book=True).book
    assert set(book.action("tinker").picks) == {k for k in book.keys_of("spell") if book[k].facts.tier == "novice"}
