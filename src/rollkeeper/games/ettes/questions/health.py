"""Ettes Eternal: Safe or Luck, how long a character lasts, and how long they take to heal."""

from typing import Annotated, Literal

from rollkeeper.core.amounts import read_damage
from rollkeeper.core.command import Arg, Name
from rollkeeper.core.errors import Refusal
from rollkeeper.core.report import Cell, Report
from rollkeeper.dice.branching import Explorer
from rollkeeper.dice.notation import Parts
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import percent
from rollkeeper.games.ettes import recovery as rules
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.damage import take_hit
from rollkeeper.games.ettes.damage_types import type_named
from rollkeeper.games.ettes.questions.scenes import scene_of
from rollkeeper.odds.asking import question
from rollkeeper.odds.blows import Blow
from rollkeeper.odds.display import amount, bar
from rollkeeper.odds.inquiry import Answer, Figure, Inquiry
from rollkeeper.odds.questions.durations import Hits, WayToRest, nights_to_heal, rounds_to_drop


@question("odds recovery", "odds recovery Kara")
def recovery(
    inquiry: Inquiry,
    name: Name,
    *,
    care: Annotated[
        Literal["normal", "hard", "major", "critical"], Arg("The level of a healer's Medicine check.")
    ] = "normal",
) -> Answer:
    """Compare a Safe and a Luck Recovery Roll, given the HP that is missing."""
    who = scene_of(inquiry)[name]
    if who.status == "dead":
        raise Refusal(f"{name} is dead, and takes no Recovery Roll. Name someone living.")
    level, missing = Level[care.upper()], who.max_hp - who.hp
    safe, pool = rules.safe_recovery(who.max_hp, level), rules.luck_dice(who.sheet.level, who.sheet.hit_die, level)
    explorer = Explorer()
    rolled = explorer.reading(pool)

    def gained(luck: bool, dice: Dice) -> int:
        return rules.recovery_roll(who, luck, dice, level).hp - who.hp

    gains = {way: explorer.explore(gained, way == "luck") for way in ("safe", "luck")}
    means = {way: each.mean() for way, each in gains.items()}
    full = {way: each.chance(lambda gain: gain == missing) for way, each in gains.items()}
    best = max(means, key=means.__getitem__)
    result = {
        "safe": safe,
        "luck_mean": rolled.mean(),
        "luck_better": rolled.chance(lambda total: total > safe),
        "missing": missing,
        "means": means,
        "full": full,
        "best": best,
        "exact": True,
    }
    rows: list[list[Cell]] = [
        ["Gives", str(safe), f"{pool.count}d{pool.sides}, mean {amount(rolled.mean())}"],
        ["HP that fit, on average", *map(amount, means.values())],
        ["At worst", *(str(min(each.outcomes)) for each in gains.values())],
        ["Back to full", *map(bar, full.values())],
    ]
    more = gains["luck"].chance(lambda gain: gain > means["safe"])
    less = gains["luck"].chance(lambda gain: gain < means["safe"])
    note = f"Take {best.capitalize()}: Luck heals more {percent(more)} of the time, and less {percent(less)}."
    report = Report(f"{name} lacks {missing} HP", ("", "Safe", "Luck"), rows, note if missing else "Neither adds any.")
    figures = [Figure("Safe", ("safe",), is_chance=False), Figure("Luck (mean)", ("luck_mean",), is_chance=False)]
    return Answer(result, [report], figures)


@question("odds lasts", 'odds lasts Kara "2d6+3 slashing, 1d6 fire"')
def lasts(inquiry: Inquiry, name: Name, damage: Hits) -> Answer:
    """Give the number of rounds until someone drops, under the same hits each round."""
    house_rules = scene_of(inquiry).rules

    def hit(text: str) -> Blow[Character]:
        typed = read_damage(text, type_named)
        reading = Parts(typed.expression, inquiry.game.rounds_up, typed.default)
        return Blow(
            lambda who, parts, dice: take_hit(who, parts, house_rules, dice),
            lambda dice: typed.typed(dice.read(reading, None, "")),
        )

    return rounds_to_drop(inquiry, name, damage, hit, ("hp", "temp_hp"))


@question("odds nights", "odds nights Kara")
def nights(inquiry: Inquiry, name: Name) -> Answer:
    """Give the number of Long Rests until someone has all their HP, by Safe and by Luck."""
    luck = WayToRest[Character](("luck",), lambda who, dice: rules.long_rest(who, True, dice))
    return nights_to_heal(inquiry, name, {"safe": WayToRest(), "luck": luck})
