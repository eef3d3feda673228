"""Offers at a table with people at it: who is asked, and what their answers do."""

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.campaign import read_line
from rollkeeper.core.request import GM, Seat
from rollkeeper.games import find_game
from rollkeeper.table.intent import rolled_by

FLOURISH = """
[test_flourish]
kind = "ability"
pool = { size = 3, refills = "rest" }

[test_flourish.actions.twirl]
target = "other"
steps = [{ do = "damage", to = "other", amount = "1d4" }]

[[test_flourish.triggers]]
on = "acted"
when = "action:twirl"
offer = "hurt {other}"
cost = { test_flourish = 1 }
steps = [{ do = "damage", to = "other", amount = "1d6" }]
"""


@pytest.fixture
def gm():
    with find_game("ettes").library.extended(FLOURISH, with_book=True), Campaign.scratch("ettes", seed=1) as campaign:
        campaign.do("rule abilities book")
        campaign.do("add Kara max_hp=30 abilities=test_flourish")
        campaign.do("add Finn max_hp=30")
        campaign.do("add Ogre max_hp=90 --foe")
        yield campaign


def at_the_table(campaign, line, name=None):
    table = campaign._table
    seat = Seat("player", name, table.state().ids[name]) if name else GM
    request = read_line(table, line, seat)
    return table.submit(rolled_by("auto", request, table.commands[request.call.command]), seat)


def uses_left(campaign):
    return campaign.do("show Kara").result["uses"]["test flourish"]


def test_a_script_declines_what_a_table_is_asked(gm):
    assert not gm.do("use Kara twirl Ogre").waiting
    assert [due["who"] for due in at_the_table(gm, "use Kara twirl Ogre").waiting] == ["Kara"]


def test_a_player_who_left_the_dice_to_the_product_answers_an_offer_and_is_asked_nothing_more(gm):
    [due] = at_the_table(gm, "use Kara twirl Ogre", "Kara").waiting
    with pytest.raises(Refusal):
        at_the_table(gm, "answer yes --only", "Finn")
    reply = at_the_table(gm, f'answer yes --only --why "{due["why"]}"', "Kara")
    assert (reply.waiting, uses_left(gm)) == ([], 2)


@pytest.mark.parametrize(("order", "left"), [("always", 1), ("never", 3)])
@pytest.mark.parametrize("seat", [None, "Kara"])
def test_always_and_never_answer_this_offer_and_the_next(gm, order, left, seat):
    at_the_table(gm, "use Kara twirl Ogre", seat)
    assert not at_the_table(gm, f"answer {order} --only", seat).waiting
    assert not at_the_table(gm, "use Kara twirl Ogre", seat).waiting
    assert uses_left(gm) == left


def test_the_gm_goes_on_for_an_absent_player_and_that_spends_nothing(gm):
    at_the_table(gm, "use Kara twirl Ogre", "Kara")
    assert not at_the_table(gm, "answer auto").waiting
    assert uses_left(gm) == 3


def test_rolling_the_rest_still_makes_the_offer_that_follows(gm):
    at_the_table(gm, "use Kara twirl Ogre --dice ask")
    assert [list(due["options"]) for due in at_the_table(gm, "answer auto").waiting] == [["yes", "no"]]


def test_an_offer_outlasts_other_commands(gm):
    at_the_table(gm, "use Kara twirl Ogre", "Kara")
    gm.do("damage Finn 1")
    at_the_table(gm, "answer yes --only", "Kara")
    assert uses_left(gm) == 2


def test_a_secret_command_asks_nobody(gm):
    assert not at_the_table(gm, "use Kara twirl Ogre --secret").waiting


@pytest.mark.parametrize("seat", [None, "Tor"])
def test_no_more_declines_a_whole_run_of_offers_and_sets_no_standing_order(gm, seat):
    gm.do("add Tor class=barbarian melee=90 weapon=greataxe")
    gm.do("add Orc max_hp=90 reaction=none --foe")
    gm.do("fight start Tor,Orc,Ogre")
    gm.do("set Tor flow=6 ap=4")
    at_the_table(gm, "attack Tor Orc --dice 60,auto", seat)
    assert at_the_table(gm, "answer no --only", seat).waiting
    reply = at_the_table(gm, "answer no-more --only", seat)
    assert (reply.waiting, gm.do("show Tor").result["flow"]) == ([], 6 + 2)
    assert at_the_table(gm, "attack Tor Orc --dice 60,auto", seat).waiting
