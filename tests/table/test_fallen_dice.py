"""A roll that everyone saw is never lost."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.table.entries import entry_in, pending_in

BRANN = "add Brann level=3 primary=speed endurance=4 hit_rolls=8,5,5"
OGRE = "add Ogre max_hp=60 strength=0 attack_bonus=20 speed=8 agility=8 weapon=1d30 --foe"


def played(game, *lines, sample=False):
    campaign = Campaign.scratch(game, sample=sample, seed=1)
    for line in lines:
        campaign.do(line)
    return campaign


@pytest.fixture
def hit():
    """The Ogre has hit Brann, of 24 HP, for 22, and the hit waits for his save."""
    lines = BRANN, OGRE, "add Finn max_hp=20", "fight start Ogre,Finn,Brann", "attack Ogre Brann --dice 10,22"
    with played("cphera", *lines) as campaign:
        assert due(campaign) == ["Brann"]
        yield campaign


@pytest.fixture
def burning():
    """Kara's turn is ending: she has rolled 3 for the fire, and it waits for her check."""
    lines = "fight start Kara,Finn,Ogre", "damage Kara 1d4 fire --persistent", "next --dice 3"
    with played("ettes", *lines, sample=True) as campaign:
        assert due(campaign) == ["Kara"]
        yield campaign


def due(campaign):
    return [each["who"] for each in campaign.do("waiting").result["due"]]


def turn(campaign):
    return campaign.do("show").result["turn"]


def kept(campaign):
    return [entry for entry in campaign.do("log").result["entries"] if entry["unfinished"]]


def public_log(campaign):
    return " ".join(line for entry in campaign.do("log --public").result["entries"] for line in entry["lines"])


@pytest.mark.parametrize(
    "events",
    [
        ["next"],
        ["end-turn Ogre"],
        ["next"] * 4,
        ["fight end"],
        ["fight end", "fight start Finn,Ogre"],
        ["fight leave Ogre"],
        ["set Ogre name=Grum", "add Ogre --foe"],
        ["effect Ogre stunned"],
        ["damage Ogre 500 --dice auto"],
    ],
    ids=", ".join,
)
def test_a_hit_that_waits_for_a_save_outlasts(hit, events):
    for line in events:
        hit.do(line)
    hit.do("answer 15")
    assert (hit.sheet("Brann")["hp"], due(hit), kept(hit)) == (2, [], [])


def test_a_waiting_command_follows_a_rename_in_its_title_its_prompt_and_its_tape(hit):
    for line in ("set Brann name=Bo", "set Ogre name=Brann", "set Finn name=Ogre"):
        hit.do(line)
    [prompt] = hit.do("waiting").result["due"]
    assert (prompt["who"], prompt["command"]) == ("Bo", "attack Brann Bo")
    assert [roll["faces"] for roll in hit.do("answer 15").rolls] == [[10], [22], [15]]
    assert [hit.sheet(name)["hp"] for name in ("Bo", "Brann", "Ogre")] == [2, 60, 20]


def test_a_waiting_command_follows_the_undoing_of_a_rename(hit):
    hit.do("set Brann name=Bo")
    hit.do("undo")
    assert due(hit) == ["Brann"]


def test_a_name_with_a_skill_follows_a_rename():
    campaign = played("ettes", "check Kara melee --aid Finn:thievery --dice 5", "set Finn name=Fay", sample=True)
    assert campaign.do("waiting").result["due"][0]["command"] == "check Kara melee --aid Fay:thievery"
    assert [(roll["who"], roll["faces"]) for roll in campaign.do("answer 30").rolls] == [("Fay", [5]), ("Kara", [30])]


def test_it_lands_on_the_rest_of_its_targets_and_never_on_a_newcomer():
    campaign = played("cphera", BRANN, OGRE, "damage Brann,Ogre 1d30 --half Ogre --dice 22", "remove Ogre", OGRE)
    campaign.do("answer 15")
    assert (campaign.sheet("Brann")["hp"], campaign.sheet("Ogre")["hp"]) == (2, 60)


def test_the_log_keeps_the_roll_of_one_of_several_who_has_gone():
    campaign = played("ettes", "check Kara,Finn melee --dice 77", "remove Kara", sample=True)
    assert campaign.do("answer 30").log[-1].endswith("Melee check, no longer needed: 77.")


def test_a_list_that_is_emptied_does_not_come_to_mean_everyone():
    campaign = played("ettes", "damage Kara,Finn 30", "rest Kara --luck --dice 1", "remove Kara", sample=True)
    assert (due(campaign), len(kept(campaign))) == ([], 1)


@pytest.mark.parametrize(
    "events",
    [
        ["remove Ogre"],
        ["remove Ogre", "add Ogre max_hp=5 strength=9 --foe"],
        ["remove Ogre", "undo"],
        ["effect Ogre marked --source Finn", "remove Ogre", "remove Finn", "fight end"],
    ],
)
def test_a_hit_lands_though_its_attacker_has_been_removed(hit, events):
    for line in events:
        hit.do(line)
    before = hit.do("show").result["characters"]
    hit.do("answer 20")
    after = hit.do("show").result["characters"]
    assert [(each["name"], each["hp"]) for each in after] == [
        (each["name"], 2 if each["name"] == "Brann" else each["hp"]) for each in before
    ]
    hit.do("undo")
    assert hit.do("show").result["characters"] == before


def test_a_command_that_changes_which_die_is_due_says_so(hit):
    assert not any("waiting" in line for line in hit.do("damage Finn 1").log)
    assert "Now waiting for Ogre's damage: d4." in hit.do("set Ogre weapon=1d4").log


def test_a_face_for_a_roll_that_is_needed_no_more_is_in_the_log(hit):
    hit.do("effect Brann stone dr=20")
    assert "Brann's Fortitude save against massive damage, no longer needed: 3." in hit.do("answer 3").log


def test_a_secret_effect_changes_the_gms_hint_and_not_the_players(hit):
    def hints():
        return hit.do("waiting").result["due"][0]["hint"], hit.seat("Brann").view()["waiting"][0]["hint"]

    true, known = hints()
    hit.do("effect Brann hex fortitude=-3 --secret")
    assert known
    assert hints()[1] == known
    assert hints()[0] != true


@pytest.mark.parametrize("change", ["agility=-30 athletics=-30", "athletics=-60", "target=-20"])
def test_a_secret_effect_changes_the_gms_chances_to_react_and_not_the_players(change):
    def options(*lines):
        lines = ("fight start Ogre,Kara", *lines, "attack Ogre Kara --react ask --dice 40")
        with played("ettes", *lines, sample=True) as table:
            return table.do("waiting").result["due"][0]["options"], table.seat("Kara").view()["waiting"][0]["options"]

    (true, known), (cursed, known_when_cursed) = options(), options(f"effect Kara hex {change} --secret")
    assert known_when_cursed == known == true
    assert "to win" in cursed["dodge"] != true["dodge"]


def test_a_player_who_finishes_their_own_command_gets_its_result():
    with played("ettes", sample=True) as table:
        table.seat("Kara").do("check Kara agility --dice ask")
        assert table.seat("Kara").do("answer 1").result["passed"]


@pytest.mark.parametrize("ending", ["cancel", "remove Brann"])
def test_the_log_keeps_a_roll_that_cannot_land_and_none_of_its_harm(hit, ending):
    assert "The log keeps its rolls." in " ".join(hit.do(ending).log)
    [entry] = kept(hit)
    assert (entry["command"], due(hit)) == ("attack Ogre Brann", [])
    assert "22" in " ".join(entry["lines"])
    assert "Nothing came of it." in public_log(hit)
    assert "now 2" not in " ".join(entry["lines"])


def test_undo_and_redo_step_over_a_kept_roll(hit):
    hit.do("remove Brann")
    assert hit.do("undo").result["command"] == "remove Brann"
    assert (hit.sheet("Brann")["hp"], kept(hit)[0]["undone"]) == (24, False)
    assert hit.do("redo").result["command"] == "remove Brann"


def test_a_roll_that_is_undone_from_under_is_kept_and_the_undo_can_be_redone():
    campaign = played("cphera", BRANN, "damage Brann 3d6 --dice 6,5", "undo")
    assert "6, 5" in kept(campaign)[0]["lines"][0]
    campaign.do("redo")
    assert campaign.sheet("Brann")["hp"] == 24


@pytest.mark.parametrize("line", ["check Kara,Finn melee --secret", "check Sniper,Finn melee"])
def test_a_kept_roll_has_the_audience_that_it_had(line):
    campaign = played("ettes", f"{line} --dice 77", "cancel", sample=True)
    assert (len(kept(campaign)), public_log(campaign)) == (1, "")


def test_a_cancelled_command_in_which_no_die_fell_leaves_no_entry():
    assert played("ettes", "check Kara melee --dice ask", "cancel", sample=True).do("log").result["entries"] == []


def test_a_die_that_a_run_does_not_reach_is_not_rolled_again():
    campaign = played("ettes", "fight start Kara,Ogre", "set Ogre reaction=none", "set Kara weapon=3d6", sample=True)
    first = campaign.do("attack Kara Ogre --dice 60,6").rolls
    campaign.do("set Ogre reaction=dodge")
    campaign.do("answer 99")
    assert campaign.do("answer 1,1").rolls[-1]["faces"][0] == first[-1]["faces"][0] == 6


@pytest.mark.parametrize("second", ["next", "next --dice 99", "end-turn Kara"])
def test_a_second_end_to_the_turn_goes_on_with_the_first(burning, second):
    hp = burning.sheet("Kara")["hp"]
    assert burning.do(second).rolls[0]["faces"] == [3]
    assert (turn(burning), burning.sheet("Kara")["hp"], due(burning)) == ("Finn", hp - 3, [])


def test_a_second_next_that_asks_queues_nothing(burning):
    for _ in range(2):
        burning.do("next --dice ask")
    assert (due(burning), turn(burning)) == (["Kara"], "Kara")


def test_a_second_next_takes_the_place_of_one_in_which_no_die_fell(burning):
    burning.do("cancel")
    burning.do("next --dice ask")
    assert "is dropped" in burning.do("next --dice ask").log[0]
    assert len(due(burning)) == 1


def test_only_the_turn_that_is_ending_can_be_ended_again(burning):
    with pytest.raises(Refusal, match="not Finn's turn"):
        burning.seat("Finn").do("end-turn")


def test_next_goes_on_with_a_total_defense_that_waits(burning):
    burning.do("cancel")
    burning.do("act Kara total_defense --dice ask")
    burning.do("next")
    assert (turn(burning), due(burning)) == ("Finn", [])
    assert burning.do("log").result["entries"][-1]["command"].startswith("act Kara")


def test_another_way_to_end_the_turn_does_not_roll_a_fallen_die_again(burning):
    with pytest.raises(Refusal, match="already ending"):
        burning.seat("Kara").do("act Kara total_defense")


@pytest.mark.parametrize(
    ("events", "whose"), [(["fight end"], None), (["fight turn Ogre"], "Ogre"), (["undo", "undo"], None)]
)
def test_an_overtaken_end_of_a_turn_passes_none_and_keeps_its_roll(burning, events, whose):
    for line in events:
        burning.do(line)
    assert (turn(burning), due(burning), len(kept(burning))) == (whose, [], 1)
    assert "3" in " ".join(kept(burning)[0]["lines"])


def test_an_end_of_a_turn_outlasts_a_rename_of_whoever_is_acting(burning):
    burning.do("set Kara name=Kay")
    burning.do("answer 99")
    assert turn(burning) == "Finn"


def test_a_players_end_turn_rolls_nothing_that_is_anothers():
    campaign = played("ettes", "set Finn hp=0 status=dying", "fight start Kara,Finn", sample=True)
    campaign.do("next --dice ask")
    reply = campaign.seat("Kara").do("end-turn")
    assert (reply.rolls, reply.waiting, due(campaign), turn(campaign)) == ([], [], ["Finn"], "Kara")


def test_a_players_end_turn_tells_nothing_of_a_secret_one(burning):
    burning.do("cancel")
    burning.do("next --dice 3 --secret")
    reply = burning.seat("Kara").do("end-turn")
    assert (reply.rolls, reply.waiting, due(burning)) == ([], [], ["Kara"])
    assert "fire" not in " ".join(reply.log)


@pytest.fixture
def swing():
    """Kara has 3 AP left. Her attack on the Ogre, for 2, has hit and waits for its damage."""
    lines = "fight start Kara,Ogre,Finn", "set Kara ap=3", "attack Kara Ogre --react none --dice 60"
    with played("ettes", *lines, sample=True) as campaign:
        yield campaign


def offered(campaign, name):
    return {option["action"] for option in campaign.do(f"options {name} --bare").result["options"]}


def test_a_fallen_die_holds_its_points_until_it_lands(swing):
    with pytest.raises(Refusal, match="holds 2 AP") as refused:
        swing.do("attack Kara Ogre")
    assert refused.value.code == "cannot_pay"
    assert "Attack" not in offered(swing, "Kara") | offered(swing.seat("Kara"), "Kara")
    swing.do("act Kara move")
    swing.do("answer auto")
    assert swing.sheet("Kara")["ap"] == 0


def test_held_points_count_in_the_odds(swing):
    for question in ("odds attack Kara Ogre", "odds attack Kara Ogre --over react"):
        with pytest.raises(Refusal, match="holds 2 AP"):
            swing.do(question)
    assert swing.odds("--of Kara.ap attack Kara Ogre --cost 1")["odds"] == {2: 1}
    swing.do("cancel")
    assert swing.odds("--of Kara.ap attack Kara Ogre")["odds"] == {1: 1}


def test_held_points_follow_a_rename_and_are_freed_by_a_cancel(swing):
    swing.do("set Kara name=Kay")
    assert "Attack" not in offered(swing, "Kay")
    swing.do("cancel")
    assert "Attack" in offered(swing, "Kay")


def test_a_hit_that_lands_a_round_late_takes_nothing_from_the_new_turns_points(swing):
    for _ in range(3):
        swing.do("next")
    ap, hp = swing.sheet("Kara")["ap"], swing.sheet("Ogre")["hp"]
    swing.do("answer 8 auto")
    assert (swing.sheet("Kara")["ap"], swing.sheet("Ogre")["hp"] < hp) == (ap, True)


def test_a_command_holds_nothing_before_its_first_die_and_is_overtaken_by_one_that_does(swing):
    swing.do("cancel")
    first = swing.do("attack Kara Ogre --react none --dice ask").waiting[0]["id"]
    reply = swing.do("attack Kara Ogre --react none --dice 60")
    assert f"waiting command {first} " in " ".join(reply.log)
    assert len(due(swing)) == 1


def test_action_points_that_are_paid_last_are_held_all_the_same(hit):
    [cost] = {
        each["cost"]["ap"] for each in hit.do("options Ogre --bare").result["options"] if each["action"] == "Attack"
    }
    left = hit.sheet("Ogre")["max_ap"] - cost
    with pytest.raises(Refusal, match=f"holds {cost} AP"):
        hit.do(f"spend Ogre {left + 1}")
    hit.do(f"spend Ogre {left}")
    hit.do("answer 15")
    assert hit.sheet("Brann")["hp"] == 2
    assert "Move" not in offered(hit, "Ogre")


MISHAPS = [
    "attack {a} {b} --force --dice {face}",
    "attack {a} {b} --dice {face}",
    "damage {a},{b} 3d20 --dice {face}",
    "damage {a} 1{face}0",
    "next --dice {face}",
    "next --dice ask",
    "next",
    "fight start {a},{b}",
    "fight end",
    "fight turn {a}",
    "set {a} name={b}x",
    "set {a}x name={b}",
    "remove {a}",
    "add {a} max_hp=30",
    "add {b} max_hp=60 --foe",
    "set {a} status=up hp=20",
    "answer {face}",
    "answer auto",
    "cancel",
    "undo",
    "redo",
]


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_whatever_happens_a_fallen_die_waits_or_is_in_the_log_and_the_history_can_be_imported(game, tmp_path):
    rng, campaign, settled = random.Random(3), played(game, sample=True), 0
    journal = campaign._table.journal
    for _ in range(1200):
        before, head = pending_in(journal), journal.head().id
        a, b = rng.sample(["Kara", "Finn", "Mira", "Ogre"], 2)
        with suppress(Refusal):
            campaign.do(rng.choice(MISHAPS).format(a=a, b=b, face=rng.randint(1, 20)))
        after = pending_in(journal)
        written = [entry_in(journal.entry(id + 1)) for id in range(head, journal.head().id)]
        for id, pending in before.items():
            holders = [after[id]] if id in after else written
            settled += id not in after and bool(faces_in(pending))
            assert not faces_in(pending) or any(faces_in(pending) <= faces_in(each) for each in holders)
    assert settled > 10
    campaign.call("export", file=str(tmp_path / "all.json"), history=True)
    again = played(game)
    again.call("import", file=str(tmp_path / "all.json"))
    for line in ("log --last 500", "undo", "show"):
        assert again.do(line).result == campaign.do(line).result


def faces_in(record):
    return Counter((roll.key, face) for roll in record.tape for face in roll.faces)
