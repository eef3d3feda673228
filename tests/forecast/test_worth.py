"""What one thing is worth: the same fights with it and without."""

import random

import pytest
from forecast_fights import table

from rollkeeper import Refusal
from rollkeeper.core.scene import Scene
from rollkeeper.forecast.design.trials import trial_of
from rollkeeper.odds.sampling import Average

DUEL = ("add Kara max_hp=14 melee=55 weapon=sword", "add Guard max_hp=14 melee=55 agility=60 weapon=d8 --foe")
CPHERA = ("add Kara max_hp=10 speed=4 weapon=dagger", "add Guard max_hp=10 speed=4 weapon=dagger --foe")
BY_THE_BOOK = (
    "rule abilities book",
    'add Kara class=barbarian level=5 path="rage knight" perks=hardy:journeyman "weapon=greataxe + vampiric 1,dagger"'
    ' armor=light "items=2 healing potions"',
    "add Wren class=witch level=5 spellcasting=60 weapon=dagger",
    "foe Ogre standard abilities=rage --count 2",
)
SHARP = '[sharp]\nkind = "ability"\nmodifiers = [{ stat = "damage", add = 20 }]\n'


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr("rollkeeper.forecast.parallel.processes.cores", lambda: 1)


@pytest.fixture(scope="module")
def party():
    return table("ettes", *BY_THE_BOOK)


def trial(campaign, text, whose=None):
    return trial_of(campaign._table.game, campaign._table.state(), text, whose)


def sheets(campaign, text, whose=None, of="Kara"):
    """The JSON sheet with it, and without."""
    found, game = trial(campaign, text, whose), campaign._table.game
    return [game.sheet(state.creatures[of], state.rules) for state in (found.with_it, found.without)]


def entries(campaign, state, name):
    return set(campaign._table.game.library.in_force(state.creatures[name]).entries)


@pytest.mark.parametrize(
    ("game", "lines", "thing", "change"),
    [
        ("ettes", DUEL, "greataxe", "set Kara weapon=greataxe"),
        ("ettes", DUEL, "advantage=higher", "rule advantage higher"),
        ("cphera", CPHERA, "attack_bonus=9 --for Guard", "set Guard attack_bonus=9"),
    ],
)
def test_the_two_sides_are_the_forecasts_before_and_after_the_change(game, lines, thing, change):
    lines = (*lines, "effect Kara keen advantage=attacks --lasting") if game == "ettes" else lines
    result = table(game, *lines).do(f"worth {thing} --fights 20").result
    for side, campaign in (("without", table(game, *lines)), ("with", table(game, *lines, change))):
        forecast = campaign.do("forecast --method played --fights 20").result
        for key in ("win", "any_death", "party_hp"):
            assert result["figures"][key][side] == pytest.approx(forecast[key], abs=1e-6)
    assert result["differed"] > 0


def test_the_exact_change_lies_within_the_margin_which_shared_dice_narrow():
    exact = [table("ettes", *DUEL, line).do("forecast").result["win"] for line in ("set Kara melee=65", "show")]
    win = table("ettes", *DUEL).do("worth melee=65 --fights 150").result["figures"]["win"]
    assert abs(win["change"] - (exact[0] - exact[1])) < win["margin"]
    apart = 1.96 * (sum(each * (1 - each) for each in exact) / 150) ** 0.5
    assert win["margin"] < 0.75 * apart


def test_a_class_feature_is_taken_from_one_creature_alone(party):
    found = trial(party, "rage")
    assert found.holders == ["Kara"]
    assert entries(party, found.with_it, "Kara") - entries(party, found.without, "Kara") == {"rage"}
    assert "rage" in entries(party, found.without, "Ogre 1")
    assert trial(party, "rage", "Ogre").holders == ["Ogre 1", "Ogre 2"]


def test_a_path_goes_with_its_features_and_a_perk_with_what_it_adds(party):
    found = trial(party, "rage knight")
    assert len(entries(party, found.with_it, "Kara") - entries(party, found.without, "Kara")) == 2
    with_it, without = sheets(party, "hardy")
    assert without["hp"] == without["max_hp"] < with_it["max_hp"]


def test_what_an_ability_has_brought_goes_with_it():
    campaign = table("ettes", *BY_THE_BOOK, "use Kara rage", "use Wren familiar")
    assert ["rage" in each["conditions"] for each in sheets(campaign, "rage")] == [True, False]
    found = trial(campaign, "familiar")
    assert set(found.with_it.creatures) - set(found.without.creatures) == {"Familiar"}


@pytest.mark.parametrize(
    ("thing", "whose", "field", "with_it", "without"),
    [
        ("greataxe", None, "weapon", "greataxe + vampiric 1, dagger", "dagger"),
        ("maul", "Kara", "weapon", "maul, dagger", "greataxe + vampiric 1, dagger"),
        ("vampiric 2", "Kara", "weapon", "greataxe + vampiric 2, dagger", "greataxe + vampiric 1, dagger"),
        ("vampiric 1", None, "weapon", "greataxe + vampiric 1, dagger", "greataxe, dagger"),
        ("vampiric", "Wren", "weapon", "dagger + vampiric 1", "dagger"),
        ("light armor", None, "armor", "light", None),
        ("mithril", "Kara", "armor", "light mithril armor", "light"),
        ("3 healing potions", "Kara", "items", "5 Healing Potion", "2 Healing Potion"),
        ("healing potions", "Wren", "items", "Healing Potion", None),
        ("frost shard", "Wren", "spells", "Frost Shard", None),
        ("instinct", "Wren", "abilities", "Instinct", None),
        ("magic resistance: ice", "Wren", "choices", "Magic Resistance: ice", None),
    ],
)
def test_gear_and_entries_are_given_and_taken_as_they_are_typed(party, thing, whose, field, with_it, without):
    found, game = trial(party, thing, whose), party._table.game
    scene = Scene(game, found.with_it, Average())
    typed = [
        game.fields_of(scene, state.creatures[whose or "Kara"]).get(field) for state in (found.with_it, found.without)
    ]
    assert typed == [with_it, without]


def test_any_entry_of_the_book_is_tried_or_refused_with_a_remedy(party):
    state = party._table.state()
    edition = party._table.game.edition(state.rules, state.shelves)
    by_kind = {}
    for key in random.Random(1).sample(sorted(edition.book.headings), len(edition.book.headings)):
        by_kind.setdefault(edition.book.headings[key].kind, []).append(key)
    for key in (key for keys in by_kind.values() for key in keys[:1]):
        try:
            found = trial(party, key, "Kara")
        except Refusal as refusal:
            assert "Try" in str(refusal), key
        else:
            assert entries(party, found.with_it, "Kara") - entries(party, found.without, "Kara"), key


def test_a_common_reaction_is_worth_what_doing_without_it_costs():
    with_dodge = ("add Kara max_hp=14 melee=55 agility=80 weapon=sword reaction=dodge", DUEL[1])
    without = table("ettes", *with_dodge).do("worth dodge --fights 20").result["figures"]["party_hp"]
    none = table("ettes", *with_dodge).do("worth reaction=none --fights 20").result["figures"]["party_hp"]
    assert without["change"] == -none["change"] > 0


def test_homebrew_is_worth_the_same_given_taken_or_as_a_file_and_the_opposite_to_a_foe():
    campaign = table("cphera", *CPHERA)
    campaign.call("homebrew write", file="edges", text=SHARP)
    given = campaign.do("worth sharp --fights 10").result["figures"]
    against = campaign.do("worth sharp --for Guard --fights 10").result["figures"]
    assert given["party_hp"]["change"] > 0 > against["party_hp"]["change"]
    campaign.do("set Kara specials=sharp")
    assert campaign.do("worth sharp --fights 10").result["figures"] == given
    assert campaign.do("worth edges --fights 10").result["figures"] == given


def test_an_ability_that_is_used_says_how_often_and_what_it_costs():
    campaign = table("ettes", "rule abilities book", "add Kara class=barbarian melee=60 weapon=greataxe")
    campaign.do("encounter add Gate Guard max_hp=40 melee=60 weapon=d10")
    result = campaign.do("worth rage --encounter Gate --fights 10").result
    [rages] = [each for each in result["spent"] if each["pool"] == "Rage"]
    assert rages["without"] == 0 < rages["with"] == result["used"]
    reply = campaign.do("worth rage --encounter Gate --fights 10 --tactics no-daily-uses")
    assert (reply.result["used"], reply.result["differed"]) == (0, 0)
    assert "never used in 10 fights: held back" in reply.log[0]


def test_what_changes_nothing_or_too_little_is_said_to():
    campaign = table("ettes", *DUEL)
    assert "made no difference to any of 10 fights" in campaign.do("worth arcana=90 --fights 10").log[0]
    reply = campaign.do("worth melee=59 --fights 30")
    assert reply.result["differed"] > 0
    assert "cannot be told from nothing" in reply.log[0]


def test_a_one_sided_fight_says_so_and_leads_with_what_moves():
    campaign = table(
        "ettes", "add Kara max_hp=200 melee=70 weapon=sword", "define foe Rat max_hp=40 melee=50 weapon=d4"
    )
    reply = campaign.do("worth weapon=d20+9 --against Rat --fights 20")
    assert reply.result["one_sided"]
    assert reply.log[0].startswith("weapon=d20+9 for Kara lowers the rounds of a fight by")
    assert "cannot move: try a harder one" in reply.log[0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rgae", "Did you mean Rage"),
        ("Kara rage", "--for"),
        ("maul", "Say who"),
        ("rage --for Nobody", "Nobody"),
        ("barbarian", "balance"),
        ("wolf --for Kara", "ability or the spell"),
        ("vampiric 9 --for Kara", "comes in tier"),
        ("mithril --for Wren", "no armor"),
        ("rage: red --for Wren", "no choice"),
        ("level=5 --for Kara", "changes nothing"),
        ("melee=500 --for Kara", "1 to 100"),
        ("dodge_spells --for Kara", "everyone alike"),
        ("dodge_spells=maybe", "off or on"),
        ("homebrew=none", "no homebrew"),
        ("rage --count 2", "--against"),
    ],
)
def test_what_cannot_be_tried_is_refused_with_its_remedy(party, words, message):
    with pytest.raises(Refusal, match=message):
        party.do(f"worth {words}")


def test_the_book_must_be_in_play_for_its_entries():
    with pytest.raises(Refusal, match="rule abilities book"):
        table("ettes", *DUEL).do("worth rage")


def test_an_unknown_setting_is_answered_with_the_house_rules():
    with pytest.raises(Refusal, match=r"no field or house rule.*dodge_spells"):
        table("ettes", *DUEL).do("worth stun=any")


@pytest.mark.parametrize("word", ["Kara", "lieutenant"])
def test_a_creature_is_not_a_thing_to_try(word):
    with pytest.raises(Refusal, match="is a creature"):
        table("ettes", *DUEL).do(f"worth {word}")


def test_a_file_with_windows_line_ends_is_resumed(tmp_path):
    campaign, file = table("ettes", *DUEL), tmp_path / "w.part"
    line = f"worth melee=70 --for Kara --fights 10 --resume {file}"
    result = campaign.do(line).result
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    again = campaign.do(line)
    assert (again.result, again.log[0].startswith("Took 10 pairs")) == (result, True)
