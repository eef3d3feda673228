"""The defender's side of an attack or a spell, among the creatures of a scene."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import fire
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import uphold
from rollkeeper.core.bearing import use_up
from rollkeeper.core.board.spacing import is_spaced
from rollkeeper.core.claims import Price
from rollkeeper.core.legality import added
from rollkeeper.core.offers import accepted
from rollkeeper.core.paying import commit, pay, table_facts
from rollkeeper.core.riders import begin_riders, pay_for_riders, pay_owed, take_up
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes import attack_roll, attacks, intercepting, reactions
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Declaration, Strike
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.checks import Level, Mark
from rollkeeper.games.ettes.contests import after_roll, before_check, is_eventful
from rollkeeper.games.ettes.neighbours import may_take_the_blow
from rollkeeper.games.ettes.opposed import Side, side_of
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS, gain_flow
from rollkeeper.games.ettes.reactions import (
    INTERCEPT,
    STANDING_ORDERS,
    Clash,
    Guard,
    Reaction,
    Readiness,
    assess_reaction,
)
from rollkeeper.games.ettes.rolling import Rolled, moments_of, roll_d100
from rollkeeper.games.ettes.skill_checks import CHECK_STATS, Situation
from rollkeeper.games.ettes.targeting import is_outreached
from rollkeeper.games.ettes.words.attacks import DEFENSES

_SPELL = Weapon("spell", 0, kind="spell")


def readiness(scene: Play, attacker: Character, name: str, strike: Strike, declared: Declaration) -> Readiness:
    """A reaction that was asked for and is impossible is refused before any roll. A standing order just lapses."""
    defender, table, order = scene[name], table_facts(scene, name), declared.react
    if is_spaced(scene) and is_outreached(scene, name, attacker.name, declared.hexes):
        table = replace(table, tags=table.tags | {"outreached"})
    if order is not None and order not in STANDING_ORDERS:
        uphold(scene, name, *assess_reaction(defender, attacker, strike, order, declared.riders, table).objections)
        if declared.ally:
            scene.forbid(intercepting.why_not(scene, name, attacker.name, strike))
        return Readiness(order, table, declared.riders, forced=scene.forced or scene.is_under_way)
    for rider in map(LIBRARY.of(defender).__getitem__, declared.riders):
        price = ACTIONS.payable(tuple(rider.cost.items()), fighting=scene.in_fight(name))
        uphold(scene, name, ACTIONS.shortfall(defender, price, table, rider.name))
    guards = () if declared.riders or scene.atlas.current is None else tuple(_guards(scene, attacker, strike))
    return Readiness(order or defender.sheet.reaction, table, declared.riders, guards=guards)


def _guards(scene: Play, attacker: Character, strike: Strike) -> Iterator[Guard]:
    """Those whose owners have turned the offer on. Nobody is offered it for an attack that does them no harm."""
    tags = strike.situation.tags
    if "harmless" in tags or ("spell" in tags and "single" not in tags):
        return
    for name in intercepting.on_watch(scene, attacker.name, strike):
        if (price := price_to_intercept(scene, name, attacker, strike)) is not None:
            yield Guard(scene[name], price, Readiness(INTERCEPT, table_facts(scene, name)))


def price_to_intercept(scene: Play, name: str, attacker: Character, strike: Strike) -> Price | None:
    """None if it could not, for its points, its state or its place."""
    assessment = assess_reaction(scene[name], attacker, strike, INTERCEPT, (), table_facts(scene, name))
    return (
        None if assessment.objections or intercepting.why_not(scene, name, attacker.name, strike) else assessment.price
    )


def who_can_intercept(
    scene: Play, attacker: Character, target: Character, word: str | None, *, spell: bool
) -> list[str]:
    """The target's allies who could, if the attack were made now with the weapon that the `word` names."""
    carried = (each for each in attacker.sheet.weapons if each.name == word)
    weapon = _SPELL if spell else next(carried, attacks.first_weapon(attacker))
    strike = Strike(weapon, Situation(other=target))
    allies = (name for name in scene.creatures if name not in (attacker.name, target.name))
    allies = (name for name in allies if are_allied(scene[name], target))
    return [name for name in allies if price_to_intercept(scene, name, attacker, strike) is not None]


def judge_intercept(scene: Play, caster: str, target: str, ally: str) -> None:
    """One that is declared against a spell is refused, if it must be, before the spell is rolled."""
    strike = Strike(_SPELL, Situation(other=scene[target]))
    readiness(scene, scene[caster], ally, strike, Declaration(react=INTERCEPT, ally=ally))


def step_in(scene: Play, name: str, attacker: str, strike: Strike) -> None:
    """One who has intercepted goes to the hex where they did so."""
    intercepting.go(scene, name, attacker, strike)


def respond(
    scene: Play, attack: Side, level: Level, attacker: Character, name: str, strike: Strike, ready: Readiness
) -> Clash:
    """The one reaction of a creature that has a kit, to a roll that has been made."""
    if level < Level.NORMAL or scene[name].status == "dead":
        return reactions.verdict(level)
    dice, rules = scene.dice, scene.rules
    strike = replace(strike, situation=strike.situation.tagged(*attacks.LEVEL_TAGS[level]))
    if ready.guards:
        if guard := reactions.guard_who_steps_in(ready, name, dice):
            name = guard.who.name
            return replace(respond(scene, attack, level, attacker, name, strike, guard.ready), guard=name)
        ready = replace(ready, guards=())
    if not dice.logs and _is_one_throw(scene, name, attacker, ready):
        return dice.settle(reactions.answer, attack, level, attacker, scene[name], strike, ready, rules)
    possible = reactions.possible_reactions(scene[name], attacker, strike, ready)
    if (reaction := reactions.choose_reaction(attack, level, scene[name], possible, ready, rules, dice)) is None:
        return reactions.verdict(level)
    # The reaction's own price is still to be paid, and so is not its riders' to spend.
    table = replace(ready.table, held=added(ready.table.held, reaction.assessment.price))
    skill, situation = reaction.skill, reaction.situation
    now = Circumstances(scene[name], situation.other, situation.tags, situation.extras)
    now = pay_owed(scene, take_up(ACTIONS, now, "defending", table, dice))
    situation = replace(situation, tags=now.tags, extras=now.extras)
    if (unrolled := reactions.unrolled_level(scene[name], skill, situation)) is None:
        situation = before_check(scene, name, skill, situation)
    else:
        use_up(scene, situation.of(scene[name], skill), ("unrolled_level",), rolls=False)
    reaction, rolls = replace(reaction, situation=situation, unrolled=unrolled), list[Rolled]()

    def roll(mark: Mark | None = None) -> Level:
        words = reactions.title_of(scene[name], reaction)
        rolls.append(roll_d100(scene[name], skill, rules, replace(situation, mark=mark), table, dice, "defense", words))
        return rolls[0].level

    attack, defence = reactions.sides(attack, scene[name], reaction, rules)
    contest = reactions.react(attack, level, defence, unrolled, dice, roll)
    after = after_roll(scene, name, rolls[0]) if rolls else situation
    return reactions.verdict(level, replace(reaction, situation=after), contest)


def _is_one_throw(scene: Play, name: str, attacker: Character, ready: Readiness) -> bool:
    """Whether a reaction's roll can set nothing off and use nothing up, so that odds may merge its levels."""
    defender = scene[name]
    if ready.riders or ready.order not in ("none", "best", *DEFENSES) or "defending" in moments_of(defender):
        return False
    is_brief = LIBRARY.in_force(defender).brief or LIBRARY.in_force(attacker).brief
    return not (is_brief or scene.bonds(name) or is_eventful(scene, name, Situation(other=attacker)))


def tell_win(scene: Play, name: str, reaction: Reaction) -> None:
    scene.dice.announce(f"{name}'s {reactions.title_of(scene[name], reaction)} wins.", scene[name], outcome="wins")


def pay_for_reaction(scene: Play, name: str, reaction: Reaction, outcome: Clash) -> None:
    price, kit = reaction.assessment.price, scene[name].kit
    if reaction.unrolled is None and kit is None:
        use_up(scene, reaction.situation.of(scene[name], reaction.skill), (reaction.skill, *CHECK_STATS))
    if outcome.refund and dict(price).get("rp"):
        scene.dice.say(f"{name}'s critical against a lesser attack refunds 1 RP.", scene[name])
        price = added(price, (("rp", -1),))
    pay(scene, name, commit(scene, name, reaction.key, price)[0], reaction.assessment.title)
    if kit:
        scene.note_use(name, reaction.key)
        _follow_up(scene, name, reaction, won=not outcome.hit)
    if not outcome.hit and scene.in_fight(name):
        defender = scene[name]
        scene.put(after_won_reaction(defender, reaction, scene.dice))
        if defender.effects and not defender.reacted:
            use_up(scene, reaction.situation.of(defender, reaction.skill), ("flow_earned",), rolls=False)


def _follow_up(scene: Play, name: str, reaction: Reaction, *, won: bool) -> None:
    """The reaction's riders, those whose moment comes after its roll, and its triggers."""
    now, edition = reaction.situation.of(scene[name], reaction.skill), LIBRARY.of(scene[name])
    now = replace(now, tags=now.tags | {"passed"} if won else now.tags)
    declared = reaction.assessment.extras.riders
    begin_riders(scene, now, tuple(key for key in declared if edition[key].paid == "at_once"))
    for moment in ("reacted", "parried") if won and "parry" in now.tags else ("reacted",):
        now = replace(now, me=scene[name])
        now = pay_owed(scene, take_up(ACTIONS, now, moment, table_facts(scene, name), scene.dice))
    fire(scene, "reacts", name, now.other.name if now.other else None, now.tags, extras=now.extras)


def after_won_reaction(defender: Character, reaction: Reaction, dice: Dice) -> Character:
    """The round's first reaction that succeeds earns Flow."""
    now = reaction.situation.of(defender, reaction.skill)
    every = LIBRARY.why("every_reaction_earns", now) if defender.reacted and defender.kit else None
    if defender.reacted and not every:
        return defender
    flow = LIBRARY.total("flow_earned", attacks.FLOW_FOR_REACTION, now)
    if flow.value <= 0:
        return defender
    reason = every.label if every else "the round's first reaction"
    return gain_flow(replace(defender, reacted=True), flow.value, reason, dice)


def stand_in(scene: Play, defender: str, won: Reaction, declared: Declaration) -> str | None:
    """Who takes the damage of an attack that was avoided: the ally who intercepted it, or whom it is deflected to."""
    now = won.situation.of(scene[defender], won.skill)
    if declared.deflect is None or not (term := LIBRARY.why("deflects", now)):
        return declared.ally or _deflection_offered(scene, now)
    pay_for_riders(scene, defender, won.assessment.extras.riders, (term.label,))
    return declared.deflect


def _deflection_offered(scene: Play, now: Circumstances[Character]) -> str | None:
    """Ruling: it is offered where the attacker has an ally to take the blow. Anyone else must be declared."""
    me, attacker, fight = now.me, now.other, scene.fight
    if not (attacks.by_the_book(me) and "parry" in now.tags and "fighting" in now.tags and fight and attacker):
        return None
    rider = LIBRARY.of(me)["deflection"]
    if not scene.dice.logs or not attack_roll.is_open(rider, now, table_facts(scene, me.name)):
        return None
    others = (scene[name] for name in fight.order if name != attacker.name)
    names = [each.name for each in others if are_opposed(each, me) and each.status != "dead" and not each.hidden]
    names = [name for name in names if may_take_the_blow(scene, attacker.name, me.name, name)]
    price = ACTIONS.rider_price(rider, now)
    victim = accepted(ACTIONS, me, rider.label, "onto whom", price, names, scene.dice) if names else None
    if victim:
        pay_for_riders(scene, me.name, (rider.key,), (rider.label,))
    return victim


def meet_spell(
    scene: Play,
    caster: str,
    target: str,
    level: Level,
    situation: Situation,
    react: str | None = None,
    ally: str | None = None,
) -> str | None:
    """Whom a spell that was cast at this level strikes, if anyone: its target, or the `ally` who intercepts it.

    The target itself reacts only by the house rule that lets spells be dodged.
    """
    may_dodge = scene.rules.dodge_spells != "off"
    if ally is None and not may_dodge and scene.atlas.current is None:
        return target
    defender, strike = ally or target, Strike(_SPELL, replace(situation, other=scene[target]))
    declared = Declaration(react=INTERCEPT if ally else react if may_dodge else "none", ally=ally)
    ready = readiness(scene, scene[caster], defender, strike, declared)
    if not (ally or may_dodge or ready.guards):
        return target
    casting = side_of(scene[caster], strike.skill, scene.rules, strike.situation)
    outcome = respond(scene, casting, level, scene[caster], defender, strike, ready)
    if outcome.reaction is None:
        return target
    if ally := outcome.guard or ally:
        defender = ally
        step_in(scene, ally, caster, strike)
    if not outcome.hit:
        tell_win(scene, defender, outcome.reaction)
    pay_for_reaction(scene, defender, outcome.reaction, outcome)
    return target if outcome.hit else ally
