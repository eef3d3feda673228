"""A day of saved encounters, and what the party does between them."""

import pickle

import pytest
from forecast_fights import table

from rollkeeper import Refusal
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast.parallel.workers import packed
from rollkeeper.forecast.preparation.day import Day, EncounterStop, setting_out
from rollkeeper.forecast.preparation.respite import respite_of
from rollkeeper.forecast.tactics import ChosenTactics, tactics_of

PARTY = "add Hero max_hp=24 speed=4 weapon=d8 --count 2"
GATE = "encounter add Gate Orc max_hp=12 speed=4 weapon=d8 --count 2"
BY_THE_BOOK = ("rule abilities book", "add Kara max_hp=60 medicine=1")
DRUID = 'add Dara class=druid level=5 spellcasting=90 medicine=1 "spells=Shed Skin"'


def stops(campaign, line):
    return campaign.do(f"encounter day {line}").result["stops"]


def respite(campaign, *tactics):
    game = campaign._table.game
    chosen = tactics_of(game)(game, ChosenTactics(frozenset(tactics)))
    return respite_of(game)(chosen, setting_out(game, campaign._table.state()), Streams("1"))


def left(respite, name, pool):
    return respite.game.actions.left(respite.state.creatures[name], pool)


@pytest.mark.parametrize(("game", "skill"), [("ettes", "melee=70"), ("cphera", "")])
def test_a_days_first_fight_is_the_forecast_and_its_chances_multiply(game, skill):
    campaign = table(game, PARTY, GATE, f"encounter add Gate Chief max_hp=9 weapon=d10 {skill} --foe-tactics focus")
    before = campaign.do("show").result
    day = campaign.do("encounter day Gate,Gate --days 16").result
    first, second = day["stops"]
    assert first["win"] == campaign.do("forecast Gate --method played --fights 16").result["win"] == second["reach"]
    assert day["win"] == pytest.approx(first["win"] * second["win"])
    assert 0 < first["left"]["party_hp"] < day["start"]["party_hp"]
    assert 0 < second["any_death"] == day["any_death"] >= first["any_death"]
    assert campaign.do("show").result == before


@pytest.mark.parametrize(("game", "word", "heals"), [
    ("ettes", "rest", True), ("ettes", "8h", True), ("ettes", "short", False), ("ettes", "7 hours", False),
    ("cphera", "rest", True), ("cphera", "bed", True), ("cphera", "sleep", False), ("cphera", "90 minutes", False),
])  # fmt: skip
def test_a_rest_heals_as_the_games_own_command_does(game, word, heals):
    campaign = table(game, PARTY, GATE, "set party hp=12")
    assert (stops(campaign, f"{word},Gate --days 1")[0]["left"]["party_hp"] > 0.5) == heals


def test_what_is_spent_stays_spent_until_a_rest():
    sorcerer = 'add Sel class=sorcerer level=9 max_hp=900 spellcasting=80 "spells=Acid Spray" "prefers=acid spray"'
    campaign = table("ettes", BY_THE_BOOK[0], sorcerer, "encounter add Gate Rat mook")
    uses = [stop["left"]["pools"]["mana"] for stop in stops(campaign, "Gate,short,Gate,rest --days 1")]
    assert uses[3] > uses[0] == uses[1] > uses[2]


def test_an_ally_who_comes_with_an_encounter_stays_behind():
    titan = "encounter add Gate Titan max_hp=900 melee=99 weapon=90 side=ally"
    campaign = table("ettes", PARTY, GATE, titan, "encounter add Lair Dragon max_hp=80 melee=80 weapon=30")
    assert [stop["win"] for stop in stops(campaign, "Gate,Lair,Gate --days 5")] == [1, 0, None]


def test_an_encounters_whole_label_comes_before_a_word_for_a_rest():
    campaign = table("ettes", PARTY, GATE, "encounter add Rest mook", 'encounter add "Short Cut" mook')
    kinds = [(stop["name"], stop["kind"]) for stop in stops(campaign, "rest,short,short c --days 1")]
    assert kinds == [("Rest", "encounter"), ("A rest of 1 hour", "rest"), ("Short Cut", "encounter")]


def test_a_day_is_the_same_in_a_worker_and_in_any_order():
    campaign = table("cphera", PARTY, GATE)
    start = setting_out(campaign._table.game, state := campaign._table.state())
    gate = EncounterStop("Gate", state.shelves["encounter"]["Gate"].foes, ChosenTactics())
    day = Day(campaign._table.game, start, [gate, respite_of(campaign._table.game).rests["rest"], gate], 1)
    assert list(map(pickle.loads(packed(day)), (2, 1, 0))) == list(map(day, range(3)))[::-1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Gate,nap", 'no encounter called "nap".*A rest is short, rest'),
        ("rest,short", "needs a saved encounter"),
        ("Gate,2 days", "more than a day"),
        (",".join(["Gate"] * 21), "at most 20"),
    ],
)
def test_a_day_that_cannot_be_read_is_refused(line, message):
    with pytest.raises(Refusal, match=message):
        stops(table("ettes", PARTY, GATE), line)


def test_in_ettes_the_dying_get_first_aid_and_get_up():
    campaign = table("ettes", "add Kara max_hp=30 level=5", "add Mira medicine=90", "damage Kara 99")
    kara = respite(campaign).after_a_fight().creatures["Kara"]
    assert (kara.status, kara.first_aided, kara.treated, kara.effects) == ("up", True, True, ())


def test_in_cphera_a_heal_check_saves_the_dying_and_gives_no_hp():
    lines = ("add Kara max_hp=30 endurance=9", "add Mira heal_bonus=40", "set Kara hp=-1 bleeding=1")
    kara = respite(table("cphera", *lines)).after_a_fight().creatures["Kara"]
    assert (kara.status, kara.bleeding, kara.hp < 0) == ("stable", 0, True)


@pytest.mark.parametrize(("hp", "tactics", "drinks"), [(25, (), True), (35, (), False), (25, ("no-items",), False)])
def test_a_potion_goes_to_one_at_half_hp_unless_items_are_held_back(hp, tactics, drinks):
    between = respite(table("ettes", *BY_THE_BOOK, f'set Kara hp={hp} "items=1 healing potion"'), *tactics)
    kara = between.after_a_fight().creatures["Kara"]
    assert (kara.hp > hp, not kara.sheet.pack) == (drinks, drinks)


def test_a_healer_keeps_half_their_mana_for_the_next_fight_and_spends_the_rest_before_a_night():
    between = respite(table("ettes", *BY_THE_BOOK, DRUID, "set Kara max_hp=200 hp=5"))
    full = left(between, "Dara", "mana")
    after_the_fight = between.after_a_fight().creatures["Kara"].hp
    assert (after_the_fight > 5, left(between, "Dara", "mana")) == (True, full // 2)
    unaided = respite(table("ettes", *BY_THE_BOOK, f"set Kara max_hp=200 hp={after_the_fight}"))
    rest = between.rests["rest"]
    assert between.pause(rest).creatures["Kara"].hp > unaided.pause(rest).creatures["Kara"].hp
    assert left(between, "Dara", "mana") == full


def test_a_days_headline_gives_the_size_of_a_certain_sample_and_names_the_party_once():
    inn = "encounter add Rest Rat max_hp=1 melee=1"
    campaign = table(
        "ettes", "add Kara max_hp=90 melee=90", "add Dog side=ally", inn, inn.replace("Rest Rat", "Gate Imp")
    )
    (headline,) = campaign.do("encounter day rest,Gate --days 3").log
    assert "in all of 3 samples, and someone dies in none of 3 samples." in headline
    assert (headline.count("The party is Kara"), headline.count("the help of Dog")) == (1, 1)
    assert "taken for the encounter Rest" in headline


@pytest.mark.parametrize(("line", "remedy"), [("Gate rest Gate", "with commas"), ("Gate --fights 5", "it is --days")])
def test_a_slip_in_asking_for_a_day_gets_its_remedy(line, remedy):
    with pytest.raises(Refusal, match=remedy):
        stops(table("ettes", PARTY, GATE), line)


def test_an_encounter_of_bystanders_has_no_foes_yet():
    assert "has no foes yet, only Cook" in table("ettes", PARTY).do("encounter add Inn Cook side=bystander").log[-1]


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_the_help_says_what_each_tactic_means(game):
    campaign = table(game)
    meanings = campaign.do("help tactics").result["tactics"]
    assert set(meanings) == {"default", "plain", *tactics_of(campaign._table.game).meanings}
    assert campaign.do("help encounter day").reports[-1].title == "Tactics"
