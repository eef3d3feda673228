"""Saving and starting encounters, with their tactics."""

import msgspec
import pytest
from forecast_fights import GAMES, table

from rollkeeper import Campaign, Refusal
from rollkeeper.table.entries import Entry

PARTY = "add Hero level=3 max_hp=25 melee=60 weapon=d8 --count 2"
THUG = "Thug max_hp=14 melee=50 weapon=d8"


def names(campaign):
    return [sheet["name"] for sheet in campaign.do("show").result["characters"]]


def saved(campaign):
    return {
        label: [s["name"] for s in foes] for label, foes in campaign.do("encounter list").result["encounters"].items()
    }


@pytest.mark.parametrize("game", GAMES)
def test_a_saved_encounter_outlasts_the_evening_and_forecasts_as_it_did_on_the_table(game, tmp_path):
    with Campaign.create(tmp_path / "c.rk", game, sample=True) as campaign:
        before = campaign.do("forecast --fights 300").result
        campaign.do('encounter save "The Ford: part 2"')
        assert names(campaign) == ["Kara", "Finn", "Mira", "Tobin"]
    with Campaign(tmp_path / "c.rk") as campaign:
        assert campaign.do('forecast "the ford" --fights 300').result == before
        campaign.do("encounter start the")
        assert campaign.sheet("Sniper")["hidden"]
        assert campaign.do("show").result["round"] == 1


def test_starting_is_one_step_to_undo_and_never_uses_a_number_twice():
    campaign = table("ettes", PARTY, f"encounter add Alley {THUG} --count 2", "encounter add Alley Chief boss")
    assert campaign.do("encounter start Alley").result["added"] == ["Thug 1", "Thug 2", "Chief"]
    assert campaign.do("encounter start Alley").result["added"] == ["Thug 3", "Thug 4", "Chief 1"]
    assert len(campaign.do("forecast --fights 9").result["creatures"]) == 8
    campaign.do("undo")
    campaign.do("undo")
    assert names(campaign) == ["Hero 1", "Hero 2"]
    assert campaign.do("show").result["round"] is None
    assert saved(campaign) == {"Alley": ["Thug 1", "Thug 2", "Chief"]}


def test_an_ambush_gives_the_foes_the_first_round():
    campaign = table("ettes", PARTY, f"encounter add Alley {THUG}")
    assert campaign.do("encounter start Alley --surprise foes --dice 10,9,1").result["turn"] == "Thug"


def test_players_learn_nothing_of_an_encounter_before_it_starts():
    campaign = table("ettes", PARTY)
    journal = campaign._table.journal
    written, append = [], journal.append
    journal.append = lambda body, changes, public: (
        written.append((body, public)),
        append(body, changes, public=public),
    )[1]
    for line in (
        "add Lair Rat mook --count 3",
        "add Lair Rat",
        "add Den Wolf level=2",
        "remove Lair Rat 1",
        "remove Den",
    ):
        campaign.do(f"encounter {line}")
    campaign.do("encounter start Lair")
    assert [public for _, public in written] == [False] * 5 + [True]
    assert "Lair" not in " ".join(msgspec.json.decode(written[-1][0], type=Entry).public_lines)


@pytest.mark.parametrize("game", GAMES)
def test_a_copy_of_a_foe_is_unhurt_and_keeps_only_lasting_effects(game):
    campaign = Campaign.scratch(game, sample=True)
    campaign.do("effect Ogre belt endurance=+2 --lasting")
    whole = campaign.sheet("Ogre")
    campaign.do("damage Ogre 5")
    campaign.do("effect Ogre prone")
    campaign.do("encounter add Cave Brute Ogre")
    assert campaign.do("encounter list").result["encounters"]["Cave"] == [whole | {"name": "Brute"}]


def test_a_saved_foe_follows_a_house_rule_that_changed_since():
    campaign = table("cphera", "encounter add Cave Troll level=2 endurance=6 hit_rolls=5,5", "rule endurance_hp full")
    campaign.do("encounter start Cave")
    assert campaign.sheet("Troll")["max_hp"] == 22


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("encounter save alley", "--replace"),
        ("encounter save Other", "No living foe"),
        ("encounter save Other party", "only foes"),
        ("encounter start Aley", "Did you mean Alley"),
        ("encounter add _ mook", "cannot name"),
        ("encounter add Alley Dragon", "no foe or foe template"),
        ("encounter add Alley Thug melee=500", "melee"),
        ("encounter add Alley mook --count 500", "at most 500"),
        ("encounter remove Alley Rat", "Rat"),
        ("encounter add Alley mook side=party", "only foes"),
        ("encounter add Alley mook --tactics sulk", "tactic"),
        ("encounter add Other mook --with Nowhere", "Alley"),
        ("encounter build mook side=ally", "counts foes"),
        ("encounter build mook --risk 101", "from 0 to 100"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(line, message):
    campaign = table("ettes", PARTY, f"encounter add Alley {THUG}")
    with pytest.raises(Refusal, match=message):
        campaign.do(line)
    assert saved(campaign) == {"Alley": ["Thug"]}


def test_a_forecast_follows_the_saved_tactics_unless_given_others_and_says_which():
    campaign = table("ettes", PARTY, f"encounter add Alley {THUG} --count 3 --tactics aid --foe-tactics focus")
    as_saved = campaign.do("forecast Alley --fights 50")
    assert as_saved.result["tactics"] == {"party": ["aid"], "foes": ["focus"]}
    assert "foes are those saved with Alley: focus" in as_saved.log[0]
    overruled = campaign.do("forecast Alley --fights 50 --foe-tactics default")
    assert overruled.result["tactics"] == {"party": ["aid"], "foes": ["plain"]}
    assert "foes are the default, in place of Alley's focus" in overruled.log[0]


def test_an_encounter_keeps_its_tactics_in_the_file_and_through_changes_to_its_foes(tmp_path):
    with Campaign.create(tmp_path / "c.rk", "ettes") as campaign:
        for line in (f"add Alley {THUG} --count 2 --tactics aid", "tactics Alley --foe-tactics focus,stand"):
            campaign.do(f"encounter {line}")
        for line in ("add Alley Rat mook", "remove Alley Thug 1", "tactics Alley --tactics default"):
            campaign.do(f"encounter {line}")
    with Campaign(tmp_path / "c.rk") as campaign:
        assert campaign.do("encounter list").result["tactics"] == {"Alley": {"party": [], "foes": ["focus", "stand"]}}


@pytest.mark.parametrize(
    ("line", "caveat"),
    [
        ("add Innkeeper max_hp=8 --foe", "against Thug and Innkeeper. If Innkeeper should not fight"),
        ("add Owl max_hp=3", "The party is Hero x2 and Owl, against Thug. The party's risks include Owl"),
        ("add Owl max_hp=3 side=ally", "The party is Hero x2, against Thug. It has the help of Owl"),
        ("add Cat max_hp=3 side=bystander", "Left out as no combatant: Cat"),
    ],
)
def test_a_forecast_says_whom_it_counts_when_someone_looks_out_of_place(line, caveat):
    campaign, question = table("ettes", PARTY, f"add {THUG} --foe"), "forecast --method simulated --fights 20"
    assert campaign.do(question).result["caveats"] == []
    campaign.do(line)
    assert caveat in campaign.do(question).log[0]
