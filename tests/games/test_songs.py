"""What the Bard's worked cases cannot show: the questions that a Song asks, and what players learn of one."""

import re

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.games import find_game

ENTRIES = """
[wards]
kind = "ability"

[wards.effects."red ward"]
tags = ["magical", "beneficial"]

[wards.effects."blue ward"]
tags = ["magical", "beneficial"]
"""


@pytest.fixture
def gm(tmp_path):
    library = find_game("ettes").library
    with library.extended(ENTRIES, with_book=True), Campaign.create(tmp_path / "c", "ettes", seed=1) as campaign:
        play(
            campaign,
            "rule abilities book",
            "add Lyra class=bard level=10 path=songweaver spellcasting=60",
            "add Tor max_hp=90 hp=10 willpower=60 reaction=none",
            "add Finn max_hp=90 hp=10",
            "add Ogre max_hp=90 --foe",
        )
        yield campaign


def play(campaign, *lines):
    return [campaign.do(line) for line in lines][-1]


def conditions(campaign, name):
    return campaign.do(f"show {name}").result["conditions"]


def test_a_major_success_asks_the_singer_for_one_more_target(gm):
    gm.do("use Lyra battlesong")
    gm.do("use Lyra highlight Tor --dice 10,finn")
    assert "battlesong highlight" in conditions(gm, "Finn")


def test_each_ally_chooses_what_their_free_save_is_against(gm):
    play(gm, 'use Lyra "rallying song"', "time 2 hours", "effect Tor slowed", "effect Tor confused")
    gm.do("use Lyra chorus --dice 50,confused,60")
    assert conditions(gm, "Tor") == ["rallying song", "slowed"]


def test_the_singer_chooses_the_one_piece_of_magic_that_the_chorus_unravels(gm):
    play(gm, 'use Lyra "song of unraveling"', "time 2 hours", 'effect Ogre "red ward"', 'effect Ogre "blue ward"')
    gm.do("use Lyra chorus --dice 50,blue-ward")
    assert conditions(gm, "Ogre") == ["song of unraveling", "red ward"]


def test_the_highlight_unravels_all_magic_and_reminds_the_gm_of_their_own_effects(gm):
    play(gm, 'effect Ogre "red ward"', 'effect Ogre "blue ward"', "effect Ogre blessed melee=+5")
    log = play(gm, 'use Lyra "song of unraveling"', "use Lyra highlight Ogre --dice 50").log
    assert conditions(gm, "Ogre") == ["blessed", "song of unraveling"]
    assert "Song of Unraveling spares Ogre's blessed, as it is not known to be helpful magic." in log


def test_a_song_follows_its_singer_through_a_rename(gm):
    play(gm, "use Lyra lifesong", "set Lyra name=Mira", "time 1 hours")
    assert gm.do("show Tor").result["hp"] == 10 + 9
    gm.do("remove Mira")
    assert conditions(gm, "Tor") == []


def test_no_song_gives_away_a_hidden_creature(gm):
    lyra = gm.seat("Lyra")
    play(gm, "add Shade max_hp=9 --foe --hidden", "fight start Lyra,Tor,Shade,Ogre", "set Lyra ap=9")
    play(gm, 'use Lyra "dirge of doubt"', 'use Lyra "song of alacrity"', "use Lyra highlight Ogre --dice 50")
    assert [each["name"] for each in lyra.view()["order"]] == ["Lyra", "Ogre", "Tor"]
    assert "Shade" not in str(lyra.view())


def test_players_do_not_learn_the_numbers_of_a_foes_song(gm):
    tor = gm.seat("Tor")
    play(gm, "add Siren class=bard level=20 path=songweaver --foe", "fight start Siren,Ogre,Tor")
    play(gm, 'use Siren "waltz of warding"', 'use Siren "rallying song"', "next", "next", "next")
    seen = str([tor.view()[part] for part in ("order", "log")])
    assert "Waltz of Warding" in seen
    assert not re.search(r"\b(20|50|temporary|buildup)\b", seen)


def sheet_of(campaign, name):
    return campaign.do(f"show {name}").result


@pytest.fixture(params=[(1, 1), (5, 2), (10, 3), (14, 4), (17, 5)], ids=lambda each: f"tier {each[1]}")
def tier(gm, request):
    """Lyra has Performer and Expanded Repertoire at this tier, though a Songweaver is never an Apprentice."""
    level, tier = request.param
    play(gm, "remove Lyra", f"add Lyra hit_die=d8 level={level} spellcasting=60")
    play(gm, 'set Lyra "abilities=Performer,Expanded Repertoire"')
    return tier


def test_the_waltz_of_warding_takes_2_a_tier_off_a_hit_and_its_highlight_4(gm, tier):
    play(gm, "set Tor hp=90", 'use Lyra "waltz of warding"', "damage Tor 25 slashing")
    assert sheet_of(gm, "Tor")["hp"] == 65 + 2 * tier
    play(gm, "set Tor hp=90", "use Lyra highlight Tor --dice 50", "damage Tor 25 ice")
    assert sheet_of(gm, "Tor")["hp"] == 65 + 4 * tier


def test_the_rallying_song_gives_5_temporary_hp_a_tier(gm, tier):
    play(gm, 'use Lyra "rallying song"')
    assert sheet_of(gm, "Tor")["temp_hp"] == 5 * tier


def test_lifesong_heals_3_a_d10_and_a_d6_for_each_tier(gm, tier):
    play(gm, "use Lyra lifesong", "use Lyra highlight Finn --dice 50" + ",10" * tier, "time 2 hours")
    assert sheet_of(gm, "Tor")["hp"] == 10 + 2 * 3 * tier
    play(gm, "set Finn hp=10", "use Lyra chorus --dice 50" + ",6" * tier)
    assert sheet_of(gm, "Finn")["hp"] == 10 + 6 * tier


def test_the_song_of_striking_adds_2_damage_a_tier(gm, tier):
    play(gm, "set Tor melee=50 weapon=7", 'use Lyra "song of striking"', "attack Tor Ogre --react none --dice 50")
    assert sheet_of(gm, "Ogre")["hp"] == 90 - 7 - 2 * tier


def test_the_chorus_of_dissonance_adds_1_mana_a_tier(gm, tier):
    play(gm, 'add Sel class=sorcerer level=5 spellcasting=72 "spells=Frost Shard" --foe')
    play(gm, "use Lyra dissonance", "time 2 hours", "use Lyra chorus --dice 50", 'cast Sel "frost shard" Tor --dice 90')
    assert sheet_of(gm, "Sel")["mana"] == 13 - 1 - tier


def test_the_highlight_of_dissonance_stops_a_silent_spell_too(gm):
    play(gm, 'add Sel class=sorcerer level=5 spellcasting=72 "spells=Frost Shard" "abilities=Silent" --foe')
    play(gm, "effect Sel silenced", 'cast Sel "frost shard" Tor --use silent --dice 90', "end-effect Sel silenced")
    play(gm, "use Lyra dissonance", "use Lyra highlight Sel --dice 50")
    with pytest.raises(Refusal, match="even silently"):
        gm.do('cast Sel "frost shard" Tor --use silent')


def test_the_song_of_poise_asks_whether_four_are_adjacent_only_if_four_are_up(gm):
    play(gm, "add Orc max_hp=9 melee=50 weapon=1 --foe --count 3", 'use Lyra "song of poise"')
    assert gm.do('attack "Orc 1" Tor --ganging-up --dice yes,55').result["hit"]
    assert not gm.do('attack "Orc 1" Tor --ganging-up --dice 55').result["hit"]
    play(gm, "remove Ogre")
    with pytest.raises(Refusal):
        gm.do('attack "Orc 1" Tor --ganging-up --dice yes,55')


def test_the_song_of_unraveling_asks_whether_an_effect_of_the_gms_is_helpful_magic(gm):
    play(gm, "effect Ogre blessed dr=+2 --rounds 8", "effect Ogre drunk --rounds 8")
    play(gm, "use Lyra unraveling --dice yes,no", "time 4 rounds")
    assert sheet_of(gm, "Ogre")["conditions"] == ["drunk", "song of unraveling"]
    play(gm, "effect Ogre blessed dr=+2", "use Lyra highlight Ogre --dice 50,no,yes")
    assert sheet_of(gm, "Ogre")["conditions"] == ["drunk", "song of unraveling"]
