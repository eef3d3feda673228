"""What creatures with kits choose in a forecast."""

import os
from random import Random

import pytest
from forecast_fights import table
from random_characters import build_at_random
from random_play.parties import the_book

from rollkeeper import Refusal
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast.battle import Battle
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.policy.playbook import playbook_of
from rollkeeper.forecast.tactics import ChosenTactics, names_followed, read_tactics, tactics_of

PARTIES = int(os.environ.get("PARTY_HUNTS", "2"))
OGRE = "add Ogre max_hp=400 melee=45 weapon=d8 reaction=none uses_flow=no --foe"
MIRA = 'add Mira class=druid level=5 spellcasting=70 uses_flow=no spells="thorn whip,natures mend"'
ZED = 'add Zed class=sorcerer level=5 spellcasting=70 uses_flow=no spells="scorching burst,mana barrier,light"'
KARA = "add Kara class=barbarian level=2 melee=70 weapon=d12 uses_flow=no"
HOMEBREW = """
[smite]
kind = "ability"
pool = { size = 2, refills = "rest" }
action = { cost = { ap = 2, smite = 1 }, tags = ["hostile"], target = "other", steps = [
    { do = "damage", to = "other", amount = 20, type = "fire" },
] }

[tickle]
kind = "ability"
action = { cost = { ap = 4 }, tags = ["hostile"], target = "other", steps = [
    { do = "damage", to = "other", amount = 1 },
] }

[zap]
kind = "ability"
action = { cost = { ap = 2 }, target = "other", steps = [{ do = "damage", to = "other", amount = 20 }] }

[blood_price]
kind = "ability"
action = { cost = { ap = 1 }, tags = ["hostile"], target = "other", steps = [
    { do = "damage", to = "other", amount = 30 }, { do = "damage", to = "me", amount = 40 },
] }

[last_blow]
kind = "ability"
action = { cost = { ap = 1 }, tags = ["hostile"], target = "other", steps = [
    { do = "damage", to = "other", amount = 150 }, { do = "damage", to = "me", amount = 60 },
] }

[doom]
kind = "ability"
action = { cost = { ap = 1 }, tags = ["hostile"], target = "other", steps = [
    { do = "apply", to = "other", effect = "doom", lasts = "1 round" },
] }
effect = { triggers = [{ on = "ends", steps = [{ do = "damage", to = "bearer", amount = 40 }] }] }

[ballad]
kind = "ability"
action = { cost = { ap = 1 }, steps = [{ do = "say", text = "{name} sings." }] }

[riposting]
kind = "ability"
triggers = [{ on = "is_hit", offer = "hit back", steps = [{ do = "damage", to = "other", amount = 3 }] }]

[overreach]
kind = "ability"
action = { cost = { ap = 2 }, tags = ["hostile"], target = "other", steps = [
    { do = "damage", to = "other", amount = 30 },
    { do = "apply", when = "other bloodied", to = "me", effect = "overreach" },
] }
effect = { triggers = [{ on = "begins", steps = [{ do = "end" }, { do = "apply", effect = "overreach" }] }] }
"""


class Watched(Battle):
    """It notes each attempt with the table before it, and each turn that ends though a plain attack is open."""

    def __init__(self, campaign, party="", foes="plain", seed=0):
        game, self.lineup = campaign._table.game, Lineup(campaign._table.state())
        self.tactics = tactics_of(game)(game, ChosenTactics(read_tactics(game, party), read_tactics(game, foes)))
        super().__init__(self.tactics, self.lineup, self.lineup.state, Streams(str(seed)))
        self.attempts, self.wasted = [], []

    def _take(self, attempt):
        self.attempts.append((attempt, dict(self.creatures)))
        super()._take(attempt)

    def _interrupt(self):
        actor = self[self.turn]
        enemies = (each for each in self.creatures.values() if each.foe != actor.foe and self.tactics.is_standing(each))
        if any(not assess(self, Attempt(actor.name, "attack", each.name)).objections for each in enemies):
            self.wasted.append(actor)
        return super()._interrupt()

    def through(self, rounds):
        while not self.is_over and not (self.fight and self.fight.round > rounds):
            self.step()
        return self

    def actions(self):
        return [attempt.action for attempt, _ in self.attempts]

    def unused(self):
        return {
            each["ability"]: each["reason"] for each in self.tactics.account(self.lineup.state, self.uses, 1)["unused"]
        }


def by_the_book(*lines):
    return table("ettes", "rule abilities book", *lines)


def with_homebrew(game, abilities, tmp_path, *lines):
    (tmp_path / "own.toml").write_text(HOMEBREW)
    hero, field = ("melee=60 uses_flow=no", "abilities") if game == "ettes" else ("speed=6 attack_bonus=8", "specials")
    hero = f"add Hero max_hp=90 {hero} weapon=d8 {field}={abilities}"
    ogre = OGRE if game == "ettes" else "add Ogre max_hp=400 speed=4 attack_bonus=12 weapon=d4 --foe"
    return table(game, f'import "{tmp_path / "own.toml"}"', hero, ogre, *lines)


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_homebrew_is_played_and_what_is_not_has_its_reason(game, tmp_path):
    campaign = with_homebrew(game, "smite,tickle,ballad,riposting", tmp_path)
    battle = Watched(campaign).through(6)
    assert battle.uses["Hero", "smite"] == 2
    assert battle.uses["Hero", "riposting"] > 0
    assert battle.unused() == {"Tickle": "worth_less", "Ballad": "story"}
    assert Watched(campaign, "no-daily-uses").through(2).unused()["Smite"] == "held_back"
    assert Watched(campaign, "plain").through(2).unused()["Smite"] == "plain"


def test_an_ability_that_is_refused_on_its_way_is_undone_and_the_turn_goes_on(tmp_path):
    campaign = with_homebrew("ettes", "overreach", tmp_path, "set Ogre hp=100", "fight start Hero,Ogre")
    battle = Watched(campaign).through(1)
    assert battle.uses["Hero", "attack"] == 2
    assert battle["Ogre"].hp > 70
    assert battle.unused() == {"Overreach": "refused"}


def test_a_spell_is_not_thrown_at_one_who_shrugs_it_off(tmp_path):
    imp = "add Imp max_hp=400 resist_fire=50 weapon=d4 --foe"
    campaign = with_homebrew("ettes", "smite", tmp_path, imp)
    attempts = [attempt for seed in range(4) for attempt, _ in Watched(campaign, seed=seed).through(1).attempts]
    assert {each.target for each in attempts if each.action == "smite"} == {"Ogre"}


def test_the_dying_are_helped_first_and_the_unhurt_are_not_healed():
    campaign = by_the_book(MIRA, "add Pip max_hp=20 weapon=d6", OGRE, "fight start Mira,Pip,Ogre")
    assert "natures_mend" not in Watched(campaign).through(1).actions()
    campaign.do("damage Pip 20")
    first, _ = Watched(campaign).through(1).attempts[0]
    assert (first.action, first.target) == ("natures_mend", "Pip")


def test_a_rage_is_begun_once_and_the_prone_stand_up():
    campaign = by_the_book(KARA, OGRE, "fight start Kara,Ogre")
    assert Watched(campaign).through(1).actions()[0] == "rage"
    campaign.do("use Kara rage")
    campaign.do("effect Kara prone")
    campaign.do("set Kara ap=5")
    actions = Watched(campaign).through(1).actions()
    assert "rage" not in actions
    assert actions.index("stand") < actions.index("attack")


def test_an_area_catches_as_many_as_theatre_of_the_mind_says_and_mana_can_be_held_back():
    campaign = by_the_book(ZED, "add Orc max_hp=300 weapon=d4 --count 9 --foe")
    attempts = [attempt for seed in range(3) for attempt, _ in Watched(campaign, seed=seed).through(3).attempts]
    caught = {len(each.targets) for each in attempts if each.action == "scorching_burst"}
    assert {1, 2, 3} <= caught <= {1, 2, 3, 4}
    held = Watched(campaign, "no-mana").through(2)
    assert held["Zed"].drawn == ()
    assert held.unused()["Scorching Burst"] == "held_back"


def test_an_order_of_preference_is_obeyed_and_a_spell_that_is_running_is_not_cast_again():
    campaign = by_the_book(ZED, OGRE, 'set Zed prefers="mana barrier"', "fight start Zed,Ogre")
    battle = Watched(campaign).through(4)
    castings = [table["Zed"] for attempt, table in battle.attempts if attempt.action == "mana_barrier"]
    assert battle.actions()[0] == "mana_barrier"
    assert not any(effect.label == "mana barrier" for each in castings for effect in each.effects)
    assert "scorching_burst" in battle.actions()
    plain = Watched(campaign, "plain")
    assert "The tactic plain ignores the order of preference of Zed." in plain.tactics.caveats(plain)


def test_to_prefer_an_ability_is_not_to_prefer_ending_it():
    assert "end_rage" not in Watched(by_the_book(f"{KARA} prefers=rage", OGRE)).through(2).actions()


def test_a_creature_with_no_kit_takes_its_preferred_weapon_and_else_fights_plainly():
    campaign = table("ettes", "add Kara max_hp=90 melee=60 weapon=greataxe,dagger prefers=dagger", OGRE)
    assert {(each.action, each.pick) for each, _ in Watched(campaign).through(2).attempts} == {("attack", "dagger")}


def test_named_tactics_hold_beside_the_default():
    kara = "add Kara class=barbarian level=2 melee=70 weapon=d12"
    campaign = by_the_book(
        kara, OGRE, "add Imp max_hp=300 weapon=d4 --foe", "effect Ogre prone", "fight start Kara,Ogre,Imp"
    )
    attempts = [attempt for attempt, _ in Watched(campaign, "focus,power-strike").through(1).attempts]
    attacks = [each for each in attempts if each.action == "attack"]
    assert attempts[0].action == "rage"
    assert "power_strike" in attacks[0].riders
    assert {each.target for each in attacks} == {"Imp"}


def test_a_rogue_gangs_up_only_beside_an_ally_who_fights_in_melee():
    def tags(weapon):
        finn = "add Finn class=rogue melee=60 weapon=dagger uses_flow=no"
        campaign = by_the_book(finn, f"add Pip max_hp=90 weapon={weapon} uses_flow=no", OGRE)
        attacks = (each for each, _ in Watched(campaign).through(1).attempts if each.action == "attack")
        return {(each.actor, *each.tags) for each in attacks}

    assert tags("club") == {("Finn", "ganging_up"), ("Pip",)}
    assert tags("shortbow") == {("Finn",), ("Pip",)}


def test_a_preference_for_what_a_creature_lacks_is_refused():
    with pytest.raises(Refusal, match='has nothing called "fireball"'):
        by_the_book(KARA).do("set Kara prefers=fireball")


def test_in_cphera_everyone_attacks_unless_the_tactic_is_plain():
    heroes, orcs = (
        "add Hero level=3 speed=6 weapon=longsword --count 2",
        "add Orc level=5 weapon=longsword --count 12 --foe",
    )
    campaign = table("cphera", heroes, orcs)
    usual, plain = (campaign.do(f"forecast --fights 200 {more}").result for more in ("", "--foe-tactics plain"))
    assert (usual["win"], plain["win"]) == (0, 1)
    assert any("No attack comes from Orc 1" in each for each in plain["caveats"])


@pytest.mark.parametrize("seed", range(PARTIES))
def test_a_random_party_wastes_no_turn_accounts_for_all_it_has_and_fights_alike_whatever_came_before(seed):
    rng, book, campaign = Random(seed), the_book(), by_the_book("foe Orc standard --count 2")
    build_at_random(campaign, "Ada", rng, level=rng.randint(1, 20 if PARTIES > 2 else 7))
    spells, perks = (",".join(rng.sample(book.keys_of(kind), 3)) for kind in ("spell", "perk"))
    campaign.do(
        f"add Bran level=7 max_hp=40 melee=55 spellcasting=60 weapon=d6 spells={spells} abilities={perks} --force"
    )
    playbook_of.cache_clear()
    battles = [Watched(campaign, foes="", seed=number).through(4) for number in (0, 1)]
    assert [each.wasted for each in battles] == [[], []]

    battle = battles[0]
    account = battle.tactics.account(battle.lineup.state, battle.uses, 1)
    for name in ("Ada", "Bran"):
        told = {each["ability"] for each in account["used"] + account["unused"] if each["name"] == name}
        had = battle.game.library.in_force(battle.lineup.state.creatures[name]).actions.values()
        listed = (each for each, _ in had if not ("unlisted" in each.tags or each.granted))
        creature, is_incidental = battle.lineup.state.creatures[name], battle.tactics.adapter.is_incidental
        assert {each.name for each in listed if not is_incidental(creature, book[each.entry])} <= told

    playbook_of.cache_clear()
    assert Watched(campaign, foes="", seed=1).through(4).creatures == battles[1].creatures


@pytest.mark.parametrize(
    ("game", "fields", "name"),
    [
        ("ettes", "weapon=d8", "plain"),
        ("ettes", "legendary_actions=1", "default"),
        ("ettes", "prefers=shove", "default"),
        ("cphera", "speed=8 endurance=4 weapon=knife", "plain"),
        ("cphera", "speed=1 endurance=1 agility=5 weapon=club", "default"),
    ],
)
def test_a_side_with_no_tactic_is_called_plain_only_if_it_fights_exactly_so(game, fields, name):
    usual = "speed=8 endurance=4 weapon=knife" if game == "cphera" else ""
    both = table(game, f"add Ash max_hp=9 {usual}", f"add Orc max_hp=9 {fields} --foe")._table
    tactics, everyone = tactics_of(both.game)(both.game, ChosenTactics()), both.state().creatures.values()
    assert [names_followed(tactics, everyone, foe=foe) for foe in (False, True)] == [["plain"], [name]]


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_homebrew_that_damages_is_used_without_the_tag_hostile_and_by_its_owner_alone(game, tmp_path):
    campaign = with_homebrew(game, "zap", tmp_path)
    battle = Watched(campaign, foes="").through(2)
    assert {each.target for each, _ in battle.attempts if each.action == "zap"} == {"Ogre"}
    assert not battle.tactics.goes_by_policy(battle["Ogre"])


def test_under_plain_the_attacks_of_one_with_abilities_count_as_used(tmp_path):
    battle = Watched(with_homebrew("ettes", "smite", tmp_path), "plain").through(1)
    assert battle.uses["Hero", "attack"] == 2


def test_the_flow_actions_of_bare_hands_are_listed_as_unused_only_if_preferred():
    campaign = by_the_book("add Owl max_hp=3", OGRE)
    assert "Weapon Turn" not in Watched(campaign).unused()
    campaign.do('set Owl prefers="weapon turn"')
    assert "Weapon Turn" in Watched(campaign).unused()


@pytest.mark.parametrize(("tactic", "is_told"), [("", True), ("no-mana", False)])
def test_the_count_of_an_area_is_a_caveat_only_for_one_who_would_use_it(tactic, is_told):
    battle = Watched(by_the_book(ZED, OGRE, OGRE.replace("Ogre", "Troll")), tactic)
    assert any(line.startswith("The area attacks of Zed") for line in battle.tactics.caveats(battle)) is is_told


@pytest.mark.parametrize("allies", [(), (KARA,)])
def test_what_needs_an_ally_beside_the_target_is_used_only_while_one_stands(allies):
    fern = 'add Fern class=druid level=3 melee=60 prefers="pack tactics" --force'
    campaign = by_the_book(fern, *allies, OGRE, "use Fern wildshape --pick predator --dice auto")
    battle = Watched(campaign).through(4)
    assert (("Fern", "pack_tactics_predator") in battle.uses) is bool(allies)
    assert ("Pack Tactics" in battle.unused()) is not bool(allies)


def test_whatever_needs_a_run_up_on_a_map_is_left_to_the_gm_without_one():
    book = the_book()
    parts = [part for key in book.headings for part in book[key].parts]
    charges = [part for part in parts if any("hexes or more before" in each.says for each in part.refused)]
    assert charges
    assert [part.key for part in charges if "judged" not in part.tags] == []


def test_a_preferred_spell_that_only_tells_a_story_is_not_cast():
    battle = Watched(by_the_book(ZED + ' prefers="light,mana barrier"', OGRE)).through(1)
    assert battle.actions()[0] == "mana_barrier"
    assert battle.unused()["Light"] == "story"


def test_what_opens_other_actions_is_not_said_to_need_a_map_or_to_gain_nothing():
    fern = 'add Fern class=druid level=3 spellcasting=70 spells="thorn whip,healing bark" items=rope,torch'
    unused = Watched(by_the_book(fern, KARA, OGRE)).unused()
    assert (unused["Wildshape"], unused["Healing Bark"]) == ("worth_less", "worth_less")
    assert not {"Rope", "Torch"} & unused.keys()


def test_a_fight_that_is_decided_lists_nothing_as_unused():
    assert Watched(by_the_book(ZED, OGRE, "fight start Zed,Ogre", "damage Ogre 900")).unused() == {}


@pytest.mark.parametrize(("athletics", "shoves"), [(10, False), (70, True)])
def test_a_shove_is_tried_only_if_it_has_a_fair_chance(athletics, shoves):
    orc = f"add Orc max_hp=60 melee=55 athletics={athletics} weapon=d8 --foe"
    battle = Watched(by_the_book("add Wren max_hp=200", orc), "plain", "").through(3)
    assert ("shove" in battle.actions()) is shoves


WITCH = 'add Mab class=witch level=3 melee=30 spellcasting=65 weapon=dagger uses_flow=no spells="creeping rot"'


@pytest.mark.parametrize(("endurance", "is_cast"), [(10, True), (90, False)])
def test_persistent_damage_is_worth_more_on_one_who_will_not_shake_it_off(endurance, is_cast):
    battle = Watched(by_the_book(WITCH, f"{OGRE} endurance={endurance}", "set Mab max_hp=200 hp=200")).through(1)
    assert ("creeping_rot" in battle.actions()) is is_cast


def test_a_preferred_hex_is_not_cast_again_on_one_who_suffers_it():
    campaign = by_the_book(WITCH + ' prefers="creeping rot"', OGRE, "set Mab max_hp=200 hp=200")
    casts = [table for attempt, table in Watched(campaign).through(4).attempts if attempt.action == "creeping_rot"]
    assert casts
    assert not any(each["Ogre"].persistent for each in casts)


def test_an_ability_that_is_never_used_changes_nothing_that_its_owner_does(tmp_path):
    campaigns = (with_homebrew("ettes", each, tmp_path, "set Hero uses_flow=yes") for each in ("blood_price", "ballad"))
    with_it, without = (Watched(each).through(4) for each in campaigns)
    assert with_it.uses == without.uses
    assert with_it.unused()["Blood Price"] == "worth_less"


def test_nobody_spends_their_last_hp_on_an_action_unless_they_prefer_it(tmp_path):
    campaign = with_homebrew("ettes", "last_blow", tmp_path, "fight start Hero,Ogre")
    assert Watched(campaign).through(1).uses["Hero", "last_blow"] == 1
    campaign.do("set Hero max_hp=50")
    assert Watched(campaign).through(1).unused() == {"Last Blow": "cannot_pay"}
    campaign.do('set Hero prefers="last blow"')
    assert Watched(campaign).through(1).uses["Hero", "last_blow"] == 1


def test_damage_that_comes_as_an_effect_ends_is_valued(tmp_path):
    assert "doom" in Watched(with_homebrew("ettes", "doom", tmp_path)).through(1).actions()
