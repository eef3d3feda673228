"""Allies, companions and bystanders are neither the party nor its foes."""

import pytest
from forecast_fights import GAMES, table

from rollkeeper import Campaign, Refusal
from rollkeeper.table.seats import playable

INN = (
    "add Kara max_hp=30 weapon=d8",
    "add Finn max_hp=30 weapon=d8",
    "add Guard max_hp=20 weapon=d6 side=ally",
    "add Orc max_hp=20 weapon=d6 --foe",
    "add Innkeeper max_hp=9 --foe side=bystander",
    "add Cat max_hp=9 side=bystander",
)
VETERANS = "add Hero class=fighter level=5 --count 3"
in_both_games = pytest.mark.parametrize("game", GAMES)


def sheets(campaign):
    return {sheet["name"]: sheet for sheet in campaign.do("show").result["characters"]}


def hurt(campaign):
    return [name for name, sheet in sheets(campaign).items() if sheet["hp"] < sheet["max_hp"]]


def order(campaign):
    return sorted(campaign.do("show").result["order"])


@in_both_games
@pytest.mark.parametrize("ending", ["csv", "toml"])
def test_a_side_and_an_order_of_preference_survive_a_party_file(game, ending, tmp_path):
    campaign = table(game, *INN, 'set Kara "weapon=axe: d8, club: d6" prefers=club,axe')
    campaign.call("export", file=str(tmp_path / f"p.{ending}"))
    with Campaign.scratch(game) as other:
        other.call("import", file=str(tmp_path / f"p.{ending}"))
        assert sheets(other) == sheets(campaign)
        assert other.sheet("Kara")["prefers"] == ["club", "axe"]
        assert (other.sheet("Innkeeper")["side"], other.sheet("Innkeeper")["foe"]) == ("bystander", True)


@pytest.mark.parametrize(
    ("line", "name", "side", "foe"),
    [
        ("set Orc side=ally", "Orc", "ally", False),
        ("set Guard foe=yes", "Guard", "foe", True),
        ("set Guard side=party", "Guard", "party", False),
        ("set Cat side=foe", "Cat", "foe", True),
        ("set Innkeeper foe=no", "Innkeeper", "bystander", False),
    ],
)
def test_an_ally_is_never_a_foe_and_a_bystander_may_be_one(line, name, side, foe):
    sheet = table("cphera", *INN, line).sheet(name)
    assert (sheet["side"], sheet["foe"]) == (side, foe)


@pytest.mark.parametrize(("group", "names"), [("party", ["Kara", "Finn"]), ("allies", ["Guard"]), ("foes", ["Orc"])])
def test_a_group_holds_only_its_own_side(group, names):
    assert hurt(table("ettes", *INN, f"damage {group} 2")) == names


def test_allies_still_means_a_name_that_starts_so():
    assert hurt(table("ettes", *INN, 'add "Allies of Old" max_hp=9', "damage allies 2")) == ["Allies of Old"]


@in_both_games
def test_allies_rest_with_the_party_and_bystanders_do_not(game):
    assert hurt(table(game, *INN, "damage everyone 1", "rest")) == ["Orc", "Innkeeper", "Cat"]


@in_both_games
def test_a_bystander_is_in_no_fight_unless_named(game):
    campaign = table(game, *INN, "fight start", "add Maid max_hp=5 side=bystander")
    assert order(campaign) == ["Finn", "Guard", "Kara", "Orc"]
    campaign.do("fight join Cat")
    campaign.do("set Orc side=bystander")
    assert order(campaign) == ["Cat", "Finn", "Guard", "Kara"]


def test_an_encounter_takes_only_foes_unasked_and_starts_with_the_allies():
    campaign = table("ettes", *INN)
    assert campaign.do("encounter save Brawl").result["foes"] == ["Orc"]
    campaign.do("encounter add Brawl Maid max_hp=5 side=bystander")
    campaign.do("encounter add Brawl Sheriff standard side=ally")
    assert campaign.do("encounter start Brawl").result["added"] == ["Orc", "Maid", "Sheriff"]
    assert order(campaign) == ["Finn", "Guard", "Kara", "Orc", "Sheriff"]


def test_the_partys_ambush_does_not_surprise_its_allies():
    campaign = table("ettes", *INN, "fight start Orc,Guard,Kara,Finn --surprise party")
    assert campaign.do("show").result["turn"] == "Guard"


@pytest.mark.parametrize(
    "companion",
    ["add Owl max_hp=3", "add Owl hp=3", "add Wolf max_hp=20 side=ally", "add Maid class=bard side=bystander"],
)
def test_a_companion_does_not_lower_the_partys_level(companion):
    assert table("ettes", VETERANS, companion, "foe Orc standard").sheet("Orc")["max_hp"] == 50


@pytest.mark.parametrize("line", ["foe Orc standard", "encounter add Gate Orc standard"])
def test_a_level_that_may_be_a_companions_doing_says_whom_it_came_from(line):
    told = " ".join(table("ettes", VETERANS, "add Wolf max_hp=20").do(line).log)
    assert "level is 4, from Hero 1, Hero 2, Hero 3 and Wolf. Without Wolf" in told


def test_a_novice_with_a_class_counts_for_the_level_without_a_word():
    campaign = table("ettes", VETERANS, "add Squire class=fighter max_hp=3")
    assert campaign.do("foe Orc standard").log == ["Orc is added with 35 HP."]


def test_a_follower_is_on_its_owners_side():
    campaign = table("ettes", "rule abilities book", "add Wren class=witch level=4", "use Wren familiar")
    assert campaign.sheet("Familiar")["side"] == "ally"
    for side, its in (("bystander", "bystander"), ("foe", "foe"), ("party", "ally")):
        campaign.do(f"set Wren side={side}")
        assert campaign.sheet("Familiar")["side"] == its


def test_only_the_party_is_offered_seats_and_a_bystanders_numbers_stay_secret():
    campaign = table("ettes", *INN)
    assert [each.name for each in playable(campaign._table.state())] == ["Kara", "Finn"]
    seen = {each["name"]: each["hp"] for each in campaign.viewer().view()["others"]}
    assert (seen["Innkeeper"], seen["Guard"]) == (None, 20)


@pytest.mark.parametrize(("helper", "gangs_up"), [("Guard", True), ("Cat", False)])
def test_an_ally_gangs_up_and_a_bystander_does_not(helper, gangs_up):
    places = ("map new Inn 9x9", "place Orc C3", "place Kara C2", f"place {helper} C4")
    campaign = table("ettes", *INN, "set Cat weapon=d6", *places)
    assert ("ganging up" in " ".join(campaign.do("attack Kara Orc --react none --dice 99").log)) == gangs_up


@in_both_games
@pytest.mark.parametrize(("watcher", "threatens"), [("Orc", True), ("Innkeeper", False)])
def test_a_bystander_is_provoked_by_no_move(game, watcher, threatens):
    places = ("map new Inn 9x9", "place Kara C2", f"place {watcher} C3", f"fight start Kara,{watcher}")
    campaign = table(game, *INN, "set Innkeeper weapon=d6", *places)
    assert (watcher in " ".join(campaign.do("move Kara E1 --provoke take").log)) == threatens


def test_an_ability_for_every_enemy_passes_over_a_bystander():
    howl = "howl = { kind = 'ability', action = { steps = [{ do = 'each', among = 'enemies', steps = [BITE] }] } }"
    howl = howl.replace("BITE", "{ do = 'damage', to = 'other', amount = 2 }")
    campaign = table("ettes", *INN, f'homebrew write ours "{howl}"', "set Kara,Orc abilities=howl", "use Kara howl")
    assert hurt(campaign) == ["Orc"]
    campaign.do("use Orc howl")
    assert hurt(campaign) == ["Kara", "Finn", "Guard", "Orc"]


def test_what_an_ability_does_to_all_but_allies_spares_a_bystander():
    gloat = "{ on = 'fells', when = 'not other ally', steps = [{ do = 'apply', to = 'me', effect = 'prone' }] }"
    ours = f"homebrew write ours \"gloat = {{ kind = 'ability', triggers = [{gloat}] }}\""
    campaign = table("ettes", *INN, ours, "set Kara abilities=gloat", "set Innkeeper,Orc hp=1")
    for target, conditions in (("Innkeeper", []), ("Orc", ["prone"])):
        campaign.do(f"attack Kara {target} --react none --dice 20,auto")
        assert (campaign.sheet(target)["status"], campaign.sheet("Kara")["conditions"]) == ("dead", conditions)


@in_both_games
def test_no_hostile_option_is_offered_against_a_bystander(game):
    offered = table(game, *INN).do("options Kara").result["options"]
    attacks = " ".join(each["command"] for each in offered if each["command"].startswith("attack"))
    assert ("Orc" in attacks, "Innkeeper" in attacks, "Cat" in attacks) == (True, False, False)


def test_a_recap_tells_the_party_from_its_allies(tmp_path):
    campaign = table("ettes", *INN, "fight start Kara,Finn,Guard,Orc,Innkeeper", "fight end")
    campaign.call("export", file=str(tmp_path / "recap.md"))
    recap = (tmp_path / "recap.md").read_text(encoding="utf-8")
    assert "The fight with Orc\n" in recap
    assert "Finn and Kara, with Guard, fought" in recap


@in_both_games
@pytest.mark.parametrize("start", [(), ("fight start Innkeeper,Kara,Finn,Guard,Orc,Cat",)])
def test_a_bystander_changes_no_forecast(game, start):
    with_them = table(game, *INN, *start).do("forecast --fights 200").result
    without = table(game, *INN[:4], *(["fight start Kara,Finn,Guard,Orc"] if start else [])).do("forecast --fights 200")
    assert with_them["creatures"] == without.result["creatures"]


@pytest.mark.parametrize("method", ["simulated", "played"])
def test_an_ally_fights_for_the_party_and_is_not_in_its_figures(method):
    campaign = table("ettes", "add Kara max_hp=200 melee=70 weapon=d8", "add Orc max_hp=60 melee=70 weapon=d8 --foe")
    alone = campaign.do(f"forecast --fights 20 --method {method}").result
    campaign.do("add Guard max_hp=2 melee=90 weapon=20 side=ally")
    result = campaign.do(f"forecast --fights 20 --method {method}").result
    kara, _, guard = result["creatures"]
    assert result["rounds"]["mean"] < alone["rounds"]["mean"]
    assert guard["drop"] > 0.1
    assert result["any_drop"] == 0
    assert result["party_hp"] == pytest.approx(kara["hp"] / 200)


def test_allies_alone_are_no_party():
    with pytest.raises(Refusal, match="no player character"):
        table("ettes", *INN[2:]).do("forecast")
