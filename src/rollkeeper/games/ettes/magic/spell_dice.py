"""What a spell's damage or healing comes to: its dice, the caster's modifier, the level of success and bonuses."""

import re
from collections.abc import Callable
from functools import partial

from rollkeeper.core.abilities.entries import Modifier
from rollkeeper.core.abilities.in_force import Total, apply_stages
from rollkeeper.core.abilities.vocabulary import Circumstances, is_foes_number
from rollkeeper.core.amounts import Damage, described, merged, read_damage, roll_extra_damage
from rollkeeper.core.creature import without_secrets
from rollkeeper.core.effects import Effect
from rollkeeper.dice.notation import Total as DiceTotal
from rollkeeper.dice.notation import bounds, parse
from rollkeeper.dice.protocol import GM_DETAIL, Dice, Purpose, Who
from rollkeeper.dice.readings import Pool, signed
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import CRITICAL_MULTIPLIER, LEVEL_BONUS
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level, level_in
from rollkeeper.games.ettes.damage_types import TYPES, type_named
from rollkeeper.games.ettes.magic.spell_notes import DIE_STEPS_NOTE
from rollkeeper.games.ettes.magic.spells import Casting
from rollkeeper.games.ettes.skills import modifier

DIE_STEPS = (3, 4, 6, 8, 10, 12, 20)
BONUSES = ("damage", "damage_dice")
_POOL = re.compile(r"(\d+)d(\d+)")

Now = Circumstances[Character]


def bonuses(stat: str, now: Now) -> list[tuple[Modifier[Character], Effect]]:
    """Ruling: a bonus to damage is for attacks, unless its condition names spells or it is declared with this one."""
    declared = LIBRARY.of(now.me).of_extras(now.extras).modifiers["own"].get(stat, ())

    def meets_spells(each: Modifier[Character], effect: Effect) -> bool:
        named = (test.word for test in (each.when.tests if each.when else ()) if test.wanted and not test.fact)
        return not {"spell", "cast"}.isdisjoint(named) or (effect.id < 0 and (each, effect) in declared)

    return [found for found in LIBRARY.applying(stat, now) if meets_spells(*found)]


def changed_type(usual: str, now: Now) -> str:
    picks = (pick for _, effect in LIBRARY.applying("spell_deals_pick", now) for pick in effect.picks)
    return next((pick for pick in picks if pick in TYPES), usual)


def stepped(sides: int, steps: int) -> int:
    """
    >>> stepped(8, 1), stepped(12, 3), stepped(4, -2), stepped(7, 0)
    (10, 20, 3, 7)
    """
    if not steps or sides not in DIE_STEPS:
        return sides
    return DIE_STEPS[max(0, min(len(DIE_STEPS) - 1, DIE_STEPS.index(sides) + steps))]


def _read(text: str, caster: Who, why: Purpose, dice: Dice) -> int:
    if pool := _POOL.fullmatch(text):
        return dice.read(Pool(int(pool[1]), int(pool[2])), caster, why)
    return dice.read(DiceTotal(parse(text), True), caster, why)


def _better_of_two(text: str, caster: Who, first: Purpose, second: Purpose, dice: Dice) -> int:
    return max(_read(text, caster, first, dice), _read(text, caster, second, dice))


class SpellRoll:
    """One step's damage or healing, for one creature. The dice that it rolls stay in the `casting` for the others.

    A `bare` one has its dice alone.
    """

    def __init__(self, casting: Casting, step: int, now: Now, dice: Dice, *, bare: bool) -> None:
        self._casting, self._step, self._now, self._dice, self._bare = casting, step, now, dice, bare
        self._working, self._veiled = "", False

    def own_dice(self, amount: int | str, what: str) -> int:
        """`what` is damage or healing."""
        if isinstance(amount, int):
            return amount
        return self._kept("", lambda: (("", self._roll(amount, what)),))[0][1]

    def damage(self, amount: int | str, kind: str) -> Damage:
        """Ruling: the bonus for the level is added as a weapon's is, and a critical multiplies the whole."""
        level, others = level_in(self._now.tags), []
        own = self._with_modifier(self.own_dice(amount, "damage"))
        if not self._bare:
            if level >= Level.NORMAL and (bonus := LEVEL_BONUS[level]):
                own += self._term(bonus, f"for {level.key}")
            found = bonuses("damage", self._now)
            own += self._terms(apply_stages(0, [each for each in found if self._is_flat(*each)], self._now))
            others = self._extra_dice([each for each in found if not self._is_flat(*each)], kind)
        parts = self._finished(merged(((kind, max(0, own)), *others)), hurts=True)
        self._tell("deals", described(parts))
        return parts

    def healing(self, amount: int | str) -> int:
        total = self._with_modifier(self.own_dice(amount, "healing"))
        if not self._bare:
            total += self._terms(LIBRARY.total("spell_healing", 0, self._now))
        total = self._finished((("", max(0, total)),))[0][1]
        self._tell("heals", str(total))
        return total

    def _kept(self, label: str, roll: Callable[[], Damage]) -> Damage:
        rolls, key = self._casting.rolls, (self._step, label)
        if key not in rolls:
            rolls[key] = roll()
        return rolls[key]

    def _roll(self, text: str, what: str) -> int:
        now, dice, veiled = self._now, self._dice, False
        if (pool := _POOL.fullmatch(text)) and what == "damage" and not self._bare:
            count = apply_stages(int(pool[1]), bonuses("damage_dice", now), now)
            steps = LIBRARY.total("spell_die_steps", 0, now)
            noted = sum(int(tag.removeprefix(DIE_STEPS_NOTE)) for tag in now.tags if tag.startswith(DIE_STEPS_NOTE))
            text = f"{max(0, count.value)}d{stepped(int(pool[2]), steps.value or noted)}"
            veiled = any(term.secret for term in count.terms + steps.terms)
            causes = [term.label for term in count.terms + steps.terms]
            if noted and not steps.value:
                causes.append("the dice of its casting")
            if labels := " and ".join(dict.fromkeys(causes)):
                dice.say(f"With {labels}, {now.me.name}'s {pool[0]} is {text}.", *self._about(veiled))
            if count.value <= 0:
                return 0
        if cause := LIBRARY.why("spell_maximized", now):
            most = bounds(parse(text), True)[1] or 0
            dice.say(f"{now.me.name}'s {what}: {text} with {cause.label} is {most}.", *self._about(cause.secret))
            return most
        first = Purpose(what, what, veiled)
        if what == "damage" and (cause := LIBRARY.why("spell_rolls_twice", now)):
            second = Purpose(f"{what}:again", f"second roll for {cause.label}", veiled)
            return dice.settle(_better_of_two, text, now.me, first, second)
        return _read(text, now.me, first, dice)

    def _with_modifier(self, rolled: int) -> int:
        self._working, caster = str(rolled), self._now.me
        if self._bare:
            return rolled
        bonus = modifier(caster.skill("spellcasting"))
        self._veiled |= bonus != modifier(without_secrets(caster).skill("spellcasting"))
        return rolled + self._term(bonus, "Spellcasting")

    def _term(self, amount: int, name: str) -> int:
        self._working += f"{signed(amount)} {name}" if amount else ""
        return amount

    def _terms(self, total: Total) -> int:
        self._working += total.working()
        self._veiled |= any(term.secret for term in total.terms)
        return total.value

    def _is_flat(self, bonus: Modifier[Character], effect: Effect) -> bool:
        self._veiled |= effect.secret or is_foes_number(effect, self._now.other)
        return bonus.add is None or str(bonus.add.at(self._now, effect)).lstrip("+-").isdecimal()

    def _extra_dice(self, found: list[tuple[Modifier[Character], Effect]], kind: str) -> list[tuple[str, int]]:
        """One ability from two sources counts once."""
        texts = {effect.label: (str(each.add.at(self._now, effect)), effect) for each, effect in found if each.add}
        parts: list[tuple[str, int]] = []
        for label, (text, effect) in texts.items():
            rolled = self._kept(label, partial(self._roll_extra, text, effect, kind))
            self._working += f" + {described(rolled)} {label}".replace("+ -", "- ")
            parts += rolled
        return parts

    def _roll_extra(self, text: str, effect: Effect, kind: str) -> Damage:
        if LIBRARY.why("spell_maximized", self._now):
            typed = read_damage(text, type_named)
            return ((typed.default or kind, bounds(typed.expression, True)[1] or 0),)
        return roll_extra_damage(self._now.me, [(text, effect)], kind, type_named, self._dice, rounds_up=True)[0][1]

    def _finished(self, parts: Damage, *, hurts: bool = False) -> Damage:
        now = self._now
        if level_in(now.tags) is Level.CRITICAL and "own_critical" not in now.tags:
            times = (
                LIBRARY.total("critical_multiplier", CRITICAL_MULTIPLIER, now) if hurts else Total(CRITICAL_MULTIPLIER)
            )
            causes = "".join(f" with {term.label}" for term in times.terms)
            self._veiled |= any(term.secret for term in times.terms)
            whole = self._working if self._working.isdecimal() else f"({self._working})"
            self._working = f"{whole} x {times.value} for the critical{causes}"
            parts = tuple((kind, amount * times.value) for kind, amount in parts)
        if self._bare:
            return parts
        wholes = [(kind, LIBRARY.total("spell_whole", amount, now)) for kind, amount in parts]
        changes: dict[str, int] = {}
        for term in (term for _, whole in wholes for term in whole.terms):
            changes[term.label] = changes.get(term.label, 0) + term.amount
            self._veiled |= term.secret
        for label, change in changes.items():
            self._term(change, label)
        return tuple((kind, max(0, whole.value)) for kind, whole in wholes)

    def _tell(self, verb: str, total: str) -> None:
        line = f"{self._now.me.name} {verb} {self._working} = {total}."
        if self._dice.logs and line not in self._casting.told and not self._working.isdecimal():
            self._casting.told.add(line)
            self._dice.say(line, *self._about(self._veiled))

    def _about(self, veiled: bool) -> tuple[Who, ...]:
        return (self._now.me, GM_DETAIL) if veiled else (self._now.me,)
