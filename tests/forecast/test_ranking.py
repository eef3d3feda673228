"""Actions ranked by the chance of winning afterwards."""

from random import Random

import pytest

from rollkeeper import Campaign
from rollkeeper.core.errors import Refusal
from rollkeeper.forecast.moves.race import Fought, Race
from rollkeeper.odds.watching import Watcher

DUEL = ["add Kara max_hp=6 speed=4 endurance=4 weapon=1d8", "add Orc max_hp=6 speed=4 endurance=4 weapon=1d8 --foe"]


def table_with(*lines, game="cphera"):
    table = Campaign.scratch(game, seed=1)
    for line in lines:
        table.do(line)
    return table


def run(race, fight):
    while heat := race.next_heat():
        for opening, number in heat:
            race.fought[opening].append(fight(opening, number))
    return race.standings()


def test_the_chances_agree_with_exact_forecasts_for_the_creatures_own_side():
    table = table_with(*DUEL, "fight start Orc,Kara")
    result = table.do("options Orc --rank --fights 300").result
    rows = {row["command"]: row for row in result["ranking"]}
    attacking = table.do("forecast").result["lose"]
    table.do("next")
    waiting = table.do("forecast").result["lose"]
    assert (result["side"], result["ranking"][0]["command"]) == ("foes", "attack Orc Kara")
    for command, exact in (("attack Orc Kara", attacking), ("next", waiting)):
        assert abs(rows[command]["win"] - exact) <= rows[command]["margin"]
    assert not rows["next"]["tied"]


def test_alike_targets_are_ranked_once_and_the_figures_sharpen_to_the_same_answer_each_time():
    orcs = "add Orc max_hp=4 melee=30 weapon=d4 --foe --count 3"
    table = table_with(
        "add Kara max_hp=20 melee=70", orcs, 'fight start "Orc 1,Kara,Orc 2,Orc 3"', "next", game="ettes"
    )
    shown, line = [], "options Kara --bare --rank --fights 60"
    result = table.do(line, progress=Watcher(lambda _share: None, shown.append)).result
    attacks = [(row["target"], row["alike"]) for row in result["ranking"] if row["action"] == "Attack"]
    assert sorted(attacks) == [("Orc 1", []), ("Orc 2", ["Orc 3"])]
    assert "Draw" in result["unranked"]
    assert shown[0].result["fights"] < shown[-1].result["fights"] == result["fights"]
    assert table.do(line).result == result


def test_on_a_map_only_what_is_in_reach_is_ranked_and_the_reply_says_what_it_leaves_out():
    ground = ["add Imp --foe", "map new Hall 9x3", "place Kara A1", "place Orc B1", "place Imp H1"]
    result = table_with(*DUEL, *ground, "fight start Kara,Orc,Imp").do("options Kara --rank --fights 8").result
    assert {row["target"] for row in result["ranking"] if row["action"] == "Attack"} == {"Orc"}
    assert any("no distances" in sentence for sentence in result["assumed"])


@pytest.mark.parametrize(
    ("lines", "line", "reason"),
    [
        ([], "options Kara --rank", "in no fight"),
        (["fight start Orc,Kara"], "options Kara --rank", "not Kara's turn"),
        (["fight start Kara,Orc", "damage Orc 100"], "options Kara --rank", "nobody standing|no foe"),
        (["fight start Kara,Orc"], "options Kara --fights 10", "--rank"),
    ],
)
def test_a_ranking_is_refused_where_there_is_nothing_to_win(lines, line, reason):
    with pytest.raises(Refusal, match=reason):
        table_with(*DUEL, *lines).do(line)


def test_fights_go_to_those_that_may_be_best_and_equal_ones_are_not_told_apart():
    chances = [0.2, 0.7, 0.1, 0.7, 0.25]

    def fight(opening, number):
        won = Random(number).random() < chances[opening]
        return Fought(won, won / 2, (not won) / 2, 3)

    standings = run(Race(len(chances), 800), fight)
    assert [(each.opening, each.is_worse) for each in standings[:2]] == [(1, False), (3, False)]
    assert all(each.is_worse and each.fights * 4 < standings[0].fights for each in standings[2:])
    assert all(abs(each.win.value - chances[each.opening]) <= each.win.margin for each in standings)


def test_where_every_move_wins_the_hp_kept_decide():
    kept = [0.5, 0.7, 0.6]
    standings = run(
        Race(3, 300), lambda opening, number: Fought(True, kept[opening] + Random(number).random() / 5, 0, 3)
    )
    assert [(each.opening, each.win.value, each.is_worse) for each in standings] == [
        (1, 1, False),
        (2, 1, True),
        (0, 1, True),
    ]


def test_the_usual_opening_wins_a_tie_and_no_more():
    def first(chances):
        def fight(opening, number):
            won = Random(f"{opening} {number}").random() < chances[opening]
            return Fought(won, won / 2, (not won) / 2, 3)

        return [run(Race(3, 300, usual), fight)[0].opening for usual in (1, 2)]

    assert first([0.5, 0.5, 0.5]) == [1, 2]
    assert first([0.9, 0.2, 0.3]) == [0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_the_first_rivals_have_had_a_fair_share_of_the_fights_and_no_margin_passes_the_whole(seed):
    def fight(opening, number):
        won = Random(f"{seed} {opening} {number}").random() < 0.7
        return Fought(won, won / 2, (not won) / 2, 3)

    first, second, *_ = standings = run(Race(30, 900), fight)
    assert second.fights * 4 >= first.fights
    assert all(each.behind.margin <= 1 and each.win.margin <= 1 for each in standings)
    assert all(each.behind.value <= each.behind.margin for each in standings if each.is_tied)


def test_too_few_fights_are_owned_up_to_first_and_leave_the_choice_to_autoplay():
    lines = [
        "add Kara max_hp=9 melee=60 weapon=d8",
        "add Orc max_hp=9 melee=60 weapon=d8 --foe",
        "fight start Kara,Orc",
    ]
    table = table_with(*lines, game="ettes")
    reply = table.do("options Kara --bare --rank --fights 30")
    assert reply.log[0].startswith("These fights are too few to tell")
    assert reply.result["ranking"][0]["command"] == table.do("autoplay").result["commands"][0]


def test_a_hidden_foe_is_not_named_in_a_ranking():
    reply = table_with(*DUEL, "add Imp --foe --hidden", "fight start Kara,Orc,Imp").do("options Kara --rank --fights 8")
    assert {row["target"] for row in reply.result["ranking"]} - {None} == {"Orc"}
    assert any("cannot see" in sentence for sentence in reply.result["assumed"])
