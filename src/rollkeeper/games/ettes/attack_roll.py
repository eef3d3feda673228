"""The roll of an attack by a creature that has a kit, and the moments at which its riders come into play."""

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.effects import Effect
from rollkeeper.core.legality import TableFacts, added, rider_tags
from rollkeeper.core.offers import accepted
from rollkeeper.core.paying import table_facts
from rollkeeper.core.riders import pay_owed, take_up
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import LEVEL_TAGS, Strike, by_the_book
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import after_roll, before_check
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.reactions import raised
from rollkeeper.games.ettes.rolling import Rolled, moments_of, roll_d100
from rollkeeper.games.ettes.skill_checks import Situation


def roll(scene: Play, name: str, strike: Strike) -> tuple[Character, Strike, Level]:
    """Gives the attacker as it rolled, with the effects that it has since used up, and the strike as it is now."""
    if strike.level is not None:
        return scene[name], strike, strike.level
    situation = before_check(scene, name, strike.skill, strike.situation)
    attacker, target = scene[name], situation.other
    unseen, table = target if target and target.hidden else None, table_facts(scene, name)
    rolled = scene.dice.settle(_thrown, attacker, strike.skill, scene.rules, situation, table, unseen)
    strike, level, changed_by = replace(strike, situation=rolled.situation), rolled.level, rolled.changed_by
    if target and level >= Level.NORMAL:
        strike = _after_success(scene, name, target.name, strike, level)
        level, raised_by = raised(scene[name], strike, level, scene.dice)
        changed_by += raised_by
    situation = after_roll(scene, name, replace(rolled, level=level, situation=strike.situation, changed_by=changed_by))
    riders = map(LIBRARY.of(attacker).__getitem__, situation.extras.riders)
    used = tuple(rider.key for rider in riders if rider.paid == "at_once" or rider.label in changed_by)
    return attacker, replace(strike, situation=replace(situation, extras=replace(situation.extras, riders=used))), level


def _thrown(
    attacker: Character,
    skill: str,
    rules: HouseRules,
    situation: Situation,
    table: TableFacts,
    unseen: Character | None,
    dice: Dice,
) -> Rolled:
    return roll_d100(attacker, skill, rules, situation, table, dice, "attack", "{} attack", unseen)


def _after_success(scene: Play, name: str, target: str, strike: Strike, level: Level) -> Strike:
    """The level may still change, so its tags are there for the offers alone."""
    strike = replace(strike, situation=strike.situation.tagged(*LEVEL_TAGS[level]))
    if level < Level.CRITICAL and by_the_book(scene[name]) and _may_accept(scene, scene[name]):
        strike = _with_guaranteed_critical(scene, name, strike)
    strike = at_moment(scene, name, target, strike, "success")
    return replace(strike, situation=replace(strike.situation, tags=strike.situation.tags - LEVEL_TAGS[level]))


def _may_accept(scene: Play, character: Character) -> bool:
    """Odds and forecasts ask nobody, so only a standing order can take an offer there."""
    return scene.dice.logs or bool(character.sheet.offers)


def _with_guaranteed_critical(scene: Play, name: str, strike: Strike) -> Strike:
    """It is common content, and so has no moment of its own. Outside a fight it would be free, and is not offered."""
    situation, rider = strike.situation, LIBRARY.of(scene[name])["guaranteed_critical"]
    now, extras = situation.of(scene[name], strike.skill), situation.extras
    if "fighting" not in now.tags or rider.key in extras.riders or not is_open(rider, now, table_facts(scene, name)):
        return strike
    if accepted(ACTIONS, now.me, rider.label, "", ACTIONS.rider_price(rider, now), (), scene.dice) is None:
        return strike
    extras = replace(extras, riders=(*extras.riders, rider.key))
    return replace(strike, situation=replace(situation.tagged(*rider_tags(rider)), extras=extras))


def is_open(rider: Ability[Character], now: Circumstances[Character], table: TableFacts) -> bool:
    """Whether a common rider could be offered, beside those that were declared and are not paid for yet."""
    edition, carrier = LIBRARY.of(now.me), Effect(rider.key, id=-1)
    unpaid = (rider, *map(edition.__getitem__, (*now.extras.owed, *now.extras.waiting)))
    if ACTIONS.shortfall(now.me, added(*(ACTIONS.rider_price(each, now) for each in unpaid)), table):
        return False
    is_apt = not rider.offered or rider.offered.holds(now, carrier)
    return is_apt and not any(ACTIONS.objections_to(rider, now, carrier))


def at_moment(scene: Play, name: str, other: str, strike: Strike, moment: str, amount: int = 0) -> Strike:
    """With the riders of this moment paid for and run. One that was declared lapses if it can no longer be paid for."""
    me, situation = scene[name], strike.situation
    if me.status != "up" or not (situation.extras.waiting or (_may_accept(scene, me) and moment in moments_of(me))):
        return strike
    now, table = Circumstances(me, scene[other], situation.tags, situation.extras, amount), table_facts(scene, name)
    if now.extras.waiting and not scene.forced:
        edition, fighting = LIBRARY.of(me), "fighting" in table.tags
        prices = {key: ACTIONS.rider_price(edition[key], now) for key in now.extras.waiting}
        due = {key: ACTIONS.payable(price, fighting=fighting) for key, price in prices.items()}
        waiting = tuple(key for key, price in due.items() if not ACTIONS.shortfall(me, price, table))
        now = replace(now, extras=replace(now.extras, waiting=waiting))
    now = pay_owed(scene, take_up(ACTIONS, now, moment, table, scene.dice))
    return replace(strike, situation=replace(situation, tags=now.tags, other=scene[other], extras=now.extras))
