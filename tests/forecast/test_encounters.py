"""Saving, starting and building encounters."""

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
        ("encounter build mook --risk 101", "from 0 to 100"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(line, message):
    campaign = table("ettes", PARTY, f"encounter add Alley {THUG}")
    with pytest.raises(Refusal, match=message):
        campaign.do(line)
    assert saved(campaign) == {"Alley": ["Thug"]}


@pytest.mark.parametrize(("of", "key"), [("lose", "lose"), ("death", "any_death"), ("drop", "any_drop")])
def test_the_builder_names_the_number_whose_risk_is_closest(of, key):
    result = (
        table("ettes", "add Hero max_hp=90 melee=60 --count 3")
        .do(f"encounter build {THUG} --risk 30 --of {of} --fights 500")
        .result
    )
    risks = [row[key] for row in result["rows"]]
    assert [row["count"] for row in result["rows"]] == list(range(1, len(risks) + 1))
    assert risks[0] < 0.3 < risks[-1]
    assert abs(risks[result["count"] - 1] - 0.3) == min(abs(risk - 0.3) for risk in risks)


def test_a_row_of_the_builder_is_the_forecast_of_that_encounter():
    campaign = table("ettes", PARTY, "encounter add Alley Chief max_hp=40 melee=40")
    rows = campaign.do(f"encounter build {THUG} --with Alley --most 2 --tactics focus").result["rows"]
    campaign.do(f"encounter add Alley {THUG} --count 2")
    assert rows[1]["win"] == pytest.approx(campaign.do("forecast Alley --tactics focus").result["win"], abs=0.02)
    assert rows[0]["win"] > rows[1]["win"] + 0.1


@pytest.mark.parametrize(("foe", "advice"), [("mook", "No number up to 1 reaches it"), ("boss", "Even one is riskier")])
def test_the_builder_says_when_no_number_fits(foe, advice):
    assert advice in table("ettes", PARTY).do(f"encounter build {foe} --risk 30% --fights 300 --most 1").log[0]
