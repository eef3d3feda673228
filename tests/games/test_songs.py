"""What the Bard's worked cases cannot show: the questions that a Song asks, and what players learn of one."""

import re

import pytest

from rollkeeper import Campaign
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
    assert "You gave Ogre blessed. End by hand what is helpful magic." in log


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
