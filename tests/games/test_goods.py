"""Coins and things: giving, buying, splitting and wielding them, who may, and what files keep of them."""

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.games import find_game

KARA = "add Kara max_hp=50 level=5 melee=60 coins=5g weapon=longsword,longbow armor=light"
OGRE = 'add Ogre max_hp=50 coins=77s "items=2 antidotes, a cursed idol" "weapon=greataxe + vampiric 3" --foe'
LADEN = (
    'add Mira max_hp=30 coins="1p 2g 3s 4c" "weapon=mithral sling: d6+1 ranged 8 + range extension 2, d6, d6 + fire 3" '
    '"armor=medium hide + mobility 2 + cold resistance" "shield=steel tower + anchoring" '
    '"items=starting equipment, 1 phase arrow, apprentice wand (in hand), 2 daggers, heavy chitin armor + mobility, '
    'armor 3, small shield, d8: d8 + knockback, a letter: 3 men at dawn, 2 7 league boots"'
)


def table(*lines):
    campaign = Campaign.scratch("ettes", seed=1)
    for line in ("rule abilities book", KARA, "add Finn max_hp=30", OGRE, *lines):
        campaign.do(line)
    return campaign


def sheets(campaign):
    return campaign.do("show").result["characters"]


def test_buying_makes_change():
    campaign = table()
    assert "Kara's coins: 5g - 3g 5c = 1g 99s 95c." in campaign.do("buy Kara healing potion, messenger").log
    assert campaign.sheet("Kara")["items"] == {"healing potion": 1}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("buy Kara 2 healing potions", "costs 6g, and Kara has 5g"),
        ("buy Kara healing potion, antidote, stimulant --force", "costs 6g"),
        ("buy Kara healing potoin", "Did you mean Healing Potion"),
        ("buy Kara greatsword", "no price"),
        ("buy Kara victory chalice", "no price"),
        ("buy Kara kit", "could be"),
        ("buy Kara 5g", "no coins"),
        ("buy Kara rope --price lots", "no sum of money"),
        ("give Kara 500", "no sum of money"),
        ("give Kara -5g", "no sum of money"),
        ("give Kara 2.5g", "no sum of money"),
        ("give Kara 2d6 gold", "Roll them"),
        ("split 3d6g", "Roll them"),
        ("give Kara 1d4 antidotes", "Roll them"),
        ("set Kara coins=2d6g", "no sum of money"),
        ("buy Kara 1 500g", "no sum of money"),
        ("give Kara 0 rope", "whole number from 1"),
        ("give Kara 0g", "nothing at all"),
        ("give Kara 999999d", "at most"),
        ("give Kara horse rental", "service"),
        ("give Kara mithril armor", "light, medium or heavy"),
        ("give Kara longsword + vampyrc", "no rune"),
        ("give Kara rope --cost 1", "no cost"),
        ("give Finn 6g --from Kara", "Find 1g more"),
        ("give Finn rope --from Kara", 'no "rope"'),
        ("give Finn long --from Kara", "could be"),
        ("give Finn 3 antidotes --from Ogre", "only 2"),
        ("give Kara 1g --from Kara", "another"),
        ("take Finn everything", "nothing in the pack"),
        ("split", "dead foes"),
        ("wield Kara longsword", "already"),
        ("wear Kara longbow", "Wield it"),
        ("wear Kara armor", "already"),
        ("stow Ogre idol", "already"),
        ("inscribe Ogre idol vampiric", "takes no rune"),
        ("inscribe Kara longsword vampiric --erase", "lacks"),
        ('set Kara "weapon=vampiric longsword"', "runes follow"),
        ("set Kara coins=5", "no sum of money"),
        ('set Kara "weapon=sword + vampiric + vampiric 2"', "twice"),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(line, words):
    campaign = table()
    before = sheets(campaign)
    with pytest.raises(Refusal, match=words):
        campaign.do(line)
    assert sheets(campaign) == before


@pytest.mark.parametrize(
    "line",
    [
        "give Finn 2g, longbow --from Kara",
        "give Kara everything --from Ogre",
        "take Kara armor, 1c",
        "buy Kara trapper's kit",
        "split --from Ogre",
        "wield Kara longbow",
        "stow Kara armor",
        "inscribe Kara armor mobility",
    ],
)
def test_one_undo_takes_back_each_command(line):
    campaign = table()
    before = sheets(campaign)
    campaign.do(line)
    assert sheets(campaign) != before
    campaign.do("undo")
    assert sheets(campaign) == before


def test_a_split_loses_no_copper_and_deals_things_in_turn():
    campaign = table("add Mira max_hp=9", "take Kara 5g", "split 1s, 4 torches, a map, a ruby")
    shares = [(each["coins"], each["items"]) for each in map(campaign.sheet, ("Kara", "Finn", "Mira"))]
    assert shares == [(34, {"torch": 2}), (33, {"torch": 1, "a map": 1}), (33, {"torch": 1, "a ruby": 1})]


def test_a_bare_split_empties_the_dead_foes_and_leaves_their_weapons():
    campaign = table("add Imp max_hp=5 coins=9g --foe", "damage Ogre 99", "split --among Finn")
    assert (campaign.sheet("Finn")["coins"], campaign.sheet("Imp")["coins"]) == (7_700, 90_000)
    assert (campaign.sheet("Ogre")["items"], campaign.sheet("Ogre")["weapons"]) == ({}, ["greataxe"])


def test_a_weapon_keeps_its_runes_in_new_hands():
    campaign = table("give Finn greataxe --from Ogre")
    with pytest.raises(Refusal, match="in the pack"):
        campaign.do("attack Finn Ogre --with greataxe")
    campaign.do("wield Finn greataxe")
    assert campaign.sheet("Finn")["runes"] == {"greataxe": ["vampiric 3"]}
    assert campaign.sheet("Ogre")["runes"] == {}


@pytest.mark.parametrize(
    ("lines", "ap", "weapons"),
    [
        (["wield Kara longbow"], 3, ["longbow", "longsword"]),
        (["wield Kara mace"], 3, ["mace", "longbow"]),
        (["wield Kara mace --off-hand"], 4, ["longsword", "mace", "longbow"]),
        (["wield Kara mace --cost 1"], 4, ["mace", "longbow"]),
        (["effect Kara disarmed", "wield Kara longsword"], 4, ["longsword", "longbow"]),
        (["stow Kara longsword"], 4, ["longbow"]),
        (["wear Kara shield"], 4, ["longsword", "longbow"]),
        (["give Finn mace --from Kara"], 4, ["longsword", "longbow"]),
        (["give Kara idol --from Ogre"], 5, ["longsword", "longbow"]),
    ],
)
def test_drawing_and_sheathing_take_1_ap_each(lines, ap, weapons):
    sheet = table("give Kara mace, small shield", "fight start Kara,Finn,Ogre", *lines).sheet("Kara")
    assert (sheet["ap"], sheet["weapons"], sheet["conditions"]) == (ap, weapons, [])


@pytest.mark.parametrize("line", ["stow Kara armor", "buy Kara rope", "inscribe Kara armor mobility"])
def test_armor_shopping_and_runes_wait_for_a_fights_end(line):
    campaign = table("fight start Kara,Ogre")
    with pytest.raises(Refusal, match="fight"):
        campaign.do(line)
    campaign.do(f"{line} --force")


def test_a_potion_that_is_being_drunk_cannot_be_given_away():
    campaign = table("give Kara healing potion", 'use Kara "healing potion" --dice 3')
    with pytest.raises(Refusal, match="waits"):
        campaign.do("give Finn healing potion --from Kara")


@pytest.mark.parametrize(
    ("line", "coins", "things"),
    [
        ("give Kara 1g and 2 antidotes", 60_000, {"antidote": 2}),
        ("give Kara 1g 2 antidotes, and a key", 60_000, {"antidote": 2, "a key": 1}),
        ("give Kara rope and torch, mortar and pestle", 50_000, {"rope": 1, "torch": 1, "mortar and pestle": 1}),
        ("buy Kara 3 days of cart and driver, 50 feet of rope", 48_500, {"rope": 1}),
    ],
)
def test_goods_are_read_as_people_list_them(line, coins, things):
    sheet = table(line).sheet("Kara")
    assert (sheet["coins"], sheet["items"]) == (coins, things)


def test_a_weapon_for_two_hands_goes_in_no_off_hand():
    with pytest.raises(Refusal, match="both hands"):
        table("give Kara greataxe", "wield Kara greataxe --off-hand")


def test_a_player_handles_their_own_goods():
    campaign = table()
    for line in ("buy Kara antidote", "give Finn antidote, 1g", "take Kara 1g", "stow Kara armor", "wear Kara armor"):
        campaign.seat("Kara").do(line)
    assert (campaign.sheet("Kara")["coins"], campaign.sheet("Finn")["coins"]) == (20_000, 10_000)


@pytest.mark.parametrize(
    "line",
    [
        "give Kara 9g",
        "give Kara idol --from Ogre",
        "take Ogre idol",
        "take Finn 1c",
        "buy Kara greatsword --price 0",
        "split 9g",
        "inscribe Kara longsword vampiric",
    ],
)
def test_a_player_neither_makes_goods_nor_touches_anothers(line):
    campaign = table()
    before = sheets(campaign)
    with pytest.raises(Refusal):
        campaign.seat("Kara").do(line)
    assert sheets(campaign) == before


@pytest.mark.parametrize("state", ["damage Kara 99", "effect Kara paralyzed"])
@pytest.mark.parametrize(
    "line", ["give Finn 1g", "take Kara 1g", "buy Kara rope", "wield Kara longbow", "stow Kara armor"]
)
def test_a_character_who_cannot_act_handles_no_goods(state, line):
    with pytest.raises(Refusal, match="cannot act"):
        table(state).seat("Kara").do(line)


def test_the_gm_takes_from_one_who_cannot_act():
    campaign = table("fight start Kara,Finn,Ogre", "effect Kara paralyzed", "give Finn 1g, armor --from Kara")
    assert campaign.sheet("Finn")["coins"] == 10_000


@pytest.mark.parametrize("line", ["take Kara armor", "give Finn armor"])
def test_a_player_sheds_no_armor_in_a_fight(line):
    with pytest.raises(Refusal, match="too long"):
        table("fight start Kara,Finn,Ogre").seat("Kara").do(line)


def test_a_player_pays_1_ap_to_hand_something_to_a_foe():
    campaign = table("fight start Kara,Finn,Ogre")
    campaign.seat("Kara").do("give Ogre 1g")
    assert campaign.sheet("Kara")["ap"] == 4


@pytest.mark.parametrize("line", ["give Finn 1g --from Kara", "wield Kara torch"])
def test_handling_something_else_picks_up_no_weapon(line):
    sheet = table("give Kara torch", "fight start Kara,Finn,Ogre", "effect Kara disarmed", line).sheet("Kara")
    assert (sheet["ap"], sheet["conditions"]) == (4, ["disarmed"])


def test_players_learn_nothing_of_a_foes_goods():
    campaign = table(
        "add Imp max_hp=5 --foe",
        "give Ogre 31s, mace + flurry, light chitin armor",
        "give Imp idol --from Ogre",
        "wield Ogre mace",
        "wear Ogre armor",
        "take Ogre antidote",
        "inscribe Ogre mace knockback",
    )
    seat = campaign.seat("Kara")
    seen = f"{seat.do('give Ogre 1g').log} {seat.view()} {campaign.viewer().view()}".lower()
    assert "ogre gets 1g from kara" in seen
    assert not [word for word in ("77s", "31s", "8s", "idol", "antidote", "flurry", "chitin", "mace") if word in seen]


@pytest.mark.parametrize("ending", ["toml", "json", "csv"])
def test_a_party_file_has_it_all_in_its_fields(tmp_path, ending):
    campaign, again, path = table(LADEN), Campaign.scratch("ettes"), tmp_path / f"party.{ending}"
    campaign.do(f"export {path}")
    again.do("rule abilities book")
    again.do(f"import {path}")
    assert sheets(again) == sheets(campaign)
    assert "state" not in path.read_text(encoding="utf-8")


def test_a_campaign_keeps_it_all(tmp_path):
    with Campaign.create(tmp_path / "game.rk", "ettes") as campaign:
        campaign.do("rule abilities book")
        campaign.do(LADEN)
        before = campaign.sheet("Mira")
    with Campaign(tmp_path / "game.rk") as campaign:
        assert campaign.sheet("Mira") == before
    assert before["runes"]["d6 2"] == ["elemental damage 3 fire"]


def test_where_abilities_are_names_goods_are_kept_and_do_nothing():
    campaign = Campaign.scratch("ettes")
    log = campaign.do('add Kara max_hp=9 "armor=light adamantine" coins=3g').log
    assert any("only names" in line for line in log)
    campaign.do("buy Kara healing potion")
    assert (campaign.sheet("Kara")["reduction"], campaign.sheet("Kara")["items"]) == (2, {"healing potion": 1})
    campaign.do("rule abilities book")
    assert campaign.sheet("Kara")["reduction"] == 4


@pytest.mark.parametrize(("rune", "effect"), [("slow", "slowed"), ("stun", "stunned"), ("paralysis", "paralyzed")])
def test_a_protection_rune_gives_advantage_on_the_save(rune, effect):
    save = f'{{ do = "resist", rolls = ["willpower"], effect = "{effect}" }}'
    gaze = f'[gaze]\nkind = "action"\ntarget = "other"\nsteps = [{save}]'
    with find_game("ettes").library.extended(gaze, with_book=True):
        campaign = table(f"inscribe Kara armor protection vs {rune}")
        assert "Kara resists." in campaign.do("use Ogre gaze Kara --dice 90,20").log


def test_the_spy_glass_sees_through_an_illusion_with_no_roll():
    save = '{ do = "resist", rolls = ["insight"] }'
    mirage = f'[mirage]\nkind = "action"\ntags = ["illusion"]\ntarget = "other"\nsteps = [{save}]'
    with find_game("ettes").library.extended(mirage, with_book=True):
        reply = table("give Kara spy glass with true sight", 'use Kara "spy glass"').do("use Ogre mirage Kara")
        assert ("Kara resists." in reply.log, list(reply.rolls)) == (True, [])


def test_a_summoned_creature_leaves_its_goods_to_its_owner():
    campaign = table(
        'add Dru class=druid level=5 spellcasting=60 "spells=summon animal"',
        'cast Dru "summon animal" --dice 50',
        'give "Summoned Animal 1" 5g, rope',
        'end-effect Dru "summon animal"',
    )
    assert (campaign.sheet("Dru")["coins"], campaign.sheet("Dru")["items"]) == (50_000, {"rope": 1})
