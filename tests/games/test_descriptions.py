"""An entry's description is made from its data: every word has a phrase, and every entry reads at every tier."""

import re

import pytest
from msgspec.structs import fields

from rollkeeper import Campaign
from rollkeeper.core.abilities.vocabulary import TABLE_TAGS
from rollkeeper.core.describing.entries import describe, phrases_of
from rollkeeper.core.describing.phrasebook import look_up
from rollkeeper.games import find_game

ETTES = find_game("ettes")
BOOK = ETTES.library.edition(with_book=True)
TOLD_BY_CODE = ("tier", "held", "amount")
MACHINERY = re.compile(r"[{}\[\]_\0\1]|\w:\w|  |\( | [,.:)]|\bNone\b|[,.:]{2}")


def text_of(key, tier=0):
    return describe(ETTES, BOOK, key, tier).text


@pytest.mark.parametrize("key", ["ettes", "cphera"])
def test_every_word_of_a_game_has_a_phrase(key):
    game = find_game(key)
    words, phrases = game.library.vocabulary, phrases_of(game)
    facts_as_tags = {tag.removeprefix("fact:"): phrase for tag, phrase in phrases.tags.items()}
    tables = {
        "stat": ([stat for stat in words.stats if stat not in words.aptitudes], phrases.stats),
        "fact": ([fact for fact in words.facts if f"fact:{fact}" not in phrases.tags], phrases.facts),
        "tag": ([*words.tags, *TABLE_TAGS], facts_as_tags),
        "quantity": (
            [each for each in words.quantities if each not in TOLD_BY_CODE],
            phrases.steady | phrases.quantities,
        ),
        "step": (words.routines, phrases.steps),
        "occasion": (words.occasions, phrases.occasions),
        "moment": (words.moments, phrases.moments),
        "kind": (words.kinds, phrases.kinds),
    }
    lacking = [
        f"{sort} {word}" for sort, (all_, table) in tables.items() for word in all_ if look_up(table, word)[0] is None
    ]
    for kind, phrase in phrases.kinds.items():
        told = phrase.fields | (phrases.kinds[phrase.like].fields if phrase.like else {})
        lacking += [f"{kind}'s {field.name}" for field in fields(words.kinds[kind].facts) if field.name not in told]
    assert not lacking


def test_every_phrase_for_an_effect_or_a_value_names_one_of_the_book():
    phrases = phrases_of(ETTES)
    values = [stat.split(".") for stat in phrases.stats if "." in stat and "*" not in stat]
    assert not [label for label in phrases.effects if BOOK.borne(label) is None]
    assert not [(key, value) for key, value in values if value not in BOOK.book[key].values]


@pytest.mark.parametrize("tier", range(1, 6))
def test_every_entry_is_described_at_every_tier_with_no_key_or_blank_showing(tier):
    faults = {}
    for key in BOOK.book.headings:
        told = describe(ETTES, BOOK, key, tier)
        lines = [*told.facts, *(line.strip() for line in told.lines)]
        if found := [line for line in lines if MACHINERY.search(line)]:
            faults[key] = found
        assert lines or told.ruling, key
        assert told.link.startswith("https://ettes-eternal.3digit.dev")
    assert not faults


@pytest.mark.parametrize("key", ["ettes", "cphera"])
def test_the_common_abilities_can_be_described_since_homebrew_may_replace_them(key):
    game = find_game(key)
    for each in game.library.content.abilities:
        assert not MACHINERY.search(describe(game, game.library.plain, each).text), each


def test_a_description_has_the_numbers_of_its_tier_and_leaves_out_the_other_tiers_rules():
    low, high = text_of("frost_shard", 1), text_of("frost_shard", 5)
    assert "2 AP and 1 mana, one target, range 10 hexes" in low
    assert "2d8 + your Spellcasting modifier" in low
    assert "further target" not in low
    assert "8d8" in high
    assert "If it is a further target, the target is Slowed for 2 rounds." in high
    assert "critical range" not in text_of("magic_weapon", 2)
    assert "critical range is 5 wider" in text_of("magic_weapon", 3)


def test_uses_costs_durations_and_conditions_are_all_told():
    rage = text_of("rage", 2)
    for words in ("3 uses, regained with a Long Rest", "1 AP and 1 use", "+4 damage", "20 temporary HP", "for 1 hour"):
        assert words in rage
    assert text_of("ironhide", 3) == "You have +3 DR against physical damage."
    assert "Battle Dance" not in text_of("battle_dance")
    assert text_of("last_stand") == "If you are below half HP, your speed goes up by 2."


def test_a_creatures_own_numbers_and_choice_are_filled_in():
    with Campaign.scratch("ettes") as table:
        table.do("rule abilities book")
        table.do(
            'add Sel class=sorcerer level=7 spellcasting=65 spells="frost shard" "perks=hardy, elemental affinity"'
        )
        table.do('choose Sel "elemental affinity" fire')

        def own(name):
            return " ".join(table.do(f"lookup {name} --for Sel").result["entries"][0]["description"])

        assert "4d8 + 6 ice damage" in own("frost shard")
        assert own("hardy") == "Your maximum HP goes up by 7."
        assert "Chosen: fire" in own("elemental affinity")


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_homebrew_is_described_and_its_own_text_stays_as_it_is(game):
    text = """
        [thorns]
        kind = "ability"
        ruling = "Mine."
        reminder = "Roses {grow} [here]."
        triggers = [{ on = "is_hit", when = "melee", steps = [{ do = "damage", to = "other", amount = "1d4" }] }]
    """
    with Campaign.scratch(game) as table:
        table.call("homebrew write", file="ours", text=text)
        reply = table.do("lookup thorns")
    [entry] = reply.result["entries"]
    assert entry["description"] == [
        "When you are hit by a melee attack, the attacker takes 1d4 damage.",
        "Roses {grow} [here].",
    ]
    assert (entry["link"], entry["ruling"]) == ("", "Mine.")
    assert "The GM's ruling: Mine." in reply.reports[0].note
