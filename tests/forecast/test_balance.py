"""The chart of classes, and the builds that it rests on."""

import csv
from xml.etree import ElementTree

import pytest
from forecast_fights import table

from rollkeeper import Refusal
from rollkeeper.core.building import builder_for
from rollkeeper.core.scene import Scene
from rollkeeper.forecast.design.balance_reports import FIGURES
from rollkeeper.forecast.design.balance_samples import Sample, pooled_figures
from rollkeeper.forecast.design.workshop import workshop_of
from rollkeeper.games.ettes.workshop.workshop import EttesWorkshop
from rollkeeper.odds.sampling import Average

QUICK = "--encounters standard --fights 4 --tactics plain --foe-tactics plain"
TITAN = """
[titan]
kind = "class"
name = "<Titan> & Co"
hit_die = "d20"
weapons = ["mace"]
features = { stare = 1 }

[stare]
kind = "feature"
modifiers = [{ stat = "damage", add = "{insight modifier} + 30" }]
"""


@pytest.fixture(autouse=True)
def one_core_and_few_foes(monkeypatch):
    monkeypatch.setattr("rollkeeper.forecast.parallel.processes.cores", lambda: 1)
    monkeypatch.setitem(EttesWorkshop.encounters, "standard", {"standard": 2})


def built(campaign, level):
    """The fields of each path's build, by its title."""
    game, state = campaign._table.game, campaign._table.state()
    workshop, found = workshop_of(game), {}
    for class_path in workshop.class_paths(Scene(game, state, Average())):
        scene = Scene(game, state, Average())
        found[class_path.title] = workshop.build(scene, class_path, level, ["Hero"])
        assert not builder_for(game, state.rules).owed(scene, "Hero"), class_path
    return found


@pytest.fixture(scope="module")
def builds():
    return built(table("ettes", "rule abilities book"), 5)


def test_every_path_is_built_as_the_build_command_allows(builds):
    campaign = table("ettes", "rule abilities book")
    assert len(builds) == 18
    for number, fields in enumerate(list(builds.values())[::5]):
        campaign.call("build", name=f"Hero {number}", fields=fields)


@pytest.mark.parametrize(
    ("path", "skills", "gear"),
    [
        ("Barbarian: Primal Titan", "melee,willpower", {"weapon": "greataxe", "armor": "medium"}),
        ("Fighter: Defender", "melee,endurance", {"weapon": "axe", "shield": "large"}),
        ("Hunter: Ambusher", "ranged", {"weapon": "shortbow"}),
        ("Monk: Storm", "melee", {"weapon": "unarmed"}),
        ("Bard: Songweaver", "melee,spellcasting", {"weapon": "dagger"}),
        ("Druid: Spiritcaller", "spellcasting", {"armor": "light"}),
    ],
)
def test_a_build_has_the_skills_and_the_gear_that_its_features_ask_for(builds, path, skills, gear):
    assert builds[path]["class_skills"].startswith(skills)
    assert gear.items() <= builds[path].items()


def test_spells_and_perks_bear_on_a_fight(builds):
    druid, sorcerer = (set(builds[each]["spells"].split(",")) for each in ("Druid: Primal Form", "Sorcerer: Wild Mage"))
    assert {"natures_mend", "thorn_whip", "poison_bloom"} <= druid
    assert not (druid | sorcerer) & {"druidcraft", "water_walking", "light", "message", "alter_self"}
    assert all("critical_focus" in each["perks"] and "multiclass" not in each["perks"] for each in builds.values())


def test_a_cell_is_the_forecast_of_four_such_characters():
    result = table("ettes", "add Other max_hp=9").do(f"balance --classes storm --levels 1 {QUICK}").result
    campaign = table("ettes", "rule abilities book")
    for number in range(1, 5):
        campaign.call("build", name=f"Hero {number}", fields=result["builds"][0]["fields"])
    forecast = campaign.do(
        "forecast --against Standard --count 2 --fights 4 --tactics plain --foe-tactics plain"
    ).result
    foes = [each for each in forecast["creatures"] if each["foe"]]
    lead = forecast["party_hp"] - sum(each["hp"] for each in foes) / sum(each["max_hp"] for each in foes)
    figures = result["rows"][0]["figures"]
    assert (figures["win"], figures["lead"]) == (forecast["win"], pytest.approx(lead, abs=1e-5))


def test_a_class_of_homebrew_is_charted_beside_the_book_s(tmp_path):
    campaign = table("ettes", "rule abilities book")
    campaign.call("homebrew write", file="titans", text=TITAN)
    campaign.do("rule abilities manual")
    files = f"--csv {tmp_path}/a.csv --svg {tmp_path}/a.svg"
    result = campaign.do(f"balance --classes fighter,co --levels 1 {QUICK} {files}").result
    assert result["classes"] == ["<Titan> & Co", "Fighter: Weapon Master", "Fighter: Defender"]
    assert result["builds"][0]["fields"]["class_skills"].startswith("melee,insight")
    assert "titans" in " ".join(result["assumed"])
    titan, master, defender = (row["figures"] for row in result["rows"] if row["level"] == row["encounter"] == "all")
    assert master == defender
    assert titan["lead"] > master["lead"]
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["lead"]) for row in rows] == [row["figures"]["lead"] for row in result["rows"]]
    texts = [each.text for each in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert {*result["classes"], f"{titan['lead'] * 100:+.0f}"} <= set(texts)
    assert campaign.do("rule").result["rules"]["abilities"]["value"] == "manual"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--classes wizard", "no class or path"),
        ("--classes s", "Type more"),
        ("--classes none", "empty"),
        ("--levels 0..3", "no range of levels"),
        ("--levels high", "no range of levels"),
        ("--levels 21", "20"),
        ("--encounters dragon", "lieutenant"),
        ("--show fun", "no figure"),
        ("--svg a.png", "table.svg"),
    ],
)
def test_a_mistake_is_refused_before_any_fight(flags, message):
    with pytest.raises(Refusal, match=message):
        table("ettes").do(f"balance {flags}")


def test_a_game_without_classes_names_what_to_do_instead():
    with pytest.raises(Refusal, match=r"no classes.*forecast --over"):
        table("cphera").do("balance")


def test_a_pooled_chance_has_no_wider_a_margin_than_a_single_one():
    pooled = pooled_figures([Sample(dict.fromkeys(FIGURES, fights)) for fights in ([1, 1, 0, 0], [1, 1, 1, 0])])
    assert 0 < pooled["margins"]["any_death"] < 0.45 < pooled["margins"]["rounds"]
