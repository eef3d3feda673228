"""What an entry says of an effect by the way in which it gives it: its amount, its source and its duration."""

from rollkeeper.core.abilities.entries import Ability, Step
from rollkeeper.core.abilities.names import TomlTable, parts_in
from rollkeeper.core.abilities.own_files import tables_in
from rollkeeper.core.creature import C
from rollkeeper.core.describing.amounts import amount, duration
from rollkeeper.core.describing.conditions import condition
from rollkeeper.core.describing.grammar import YOU, Person
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.describing.step_phrases import TARGET, step_phrase


def as_borne(setting: Setting[C], effect: Ability[C]) -> Setting[C]:
    """For the rules of an effect, with what is the same wherever the entry gives it."""

    sourced = {bool(step.source or step.tied) and (step.source or "me") != step.to for step in giving(setting, effect)}
    return setting.but(
        held=held_by(setting, effect),
        sourced=sourced.pop() if len(sourced) == 1 else None,
        other=TARGET if setting.me is YOU else Person("their target"),
        label=setting.effect(effect.key),
        chosen=(),
        picks=(),
        tags=frozenset(),
        deed="",
        single=False,
        within=(*setting.within, effect),
    )


def held_by(setting: Setting[C], effect: Ability[C]) -> str:
    amounts = amounts_given(setting, effect)
    return amounts.pop() if len(amounts) == 1 else f"the amount of {setting.effect(effect.key)}"


def usual_duration(setting: Setting[C], effect: Ability[C]) -> str:
    lasts = _written(setting, effect).get("lasts")
    return duration(setting, str(lasts)) if lasts else ""


def _written(setting: Setting[C], effect: Ability[C]) -> TomlTable:
    """A game's own conditions last as its players know."""
    if not effect.entry:
        own = (tables_in(text).get(effect.key) for text in setting.edition.homebrew.values())
        return next(filter(None, own), {})
    parts = parts_in(effect.entry, setting.edition.book.table_of(effect.entry))
    return next((part for key, field, part in parts if key == effect.key and field.startswith("effect")), {})


def is_told_here(setting: Setting[C], effect: Ability[C]) -> bool:
    """The entry's own are, unless one gives another, and those of an entry that is nothing but effects."""
    if not effect.entry or (effect.key, True) in setting.told:
        return False
    if (owner := setting.edition.book[effect.entry]) is setting.entry:
        return "quiet" in effect.tags or not any(each.is_borne for each in setting.within)
    return not owner.standing and all(part.is_borne for part in owner.parts)


def giving(setting: Setting[C], effect: Ability[C]) -> list[Step[C]]:
    steps = (step for part in (setting.entry.standing, *setting.entry.parts) if part for step in part.all_steps())
    return [
        step
        for step in steps
        if step.effect == effect.key and step_phrase(setting, step).gives and condition(setting, step.when) is not None
    ]


def amounts_given(setting: Setting[C], effect: Ability[C]) -> set[str]:
    """They are read on the giver. One that depends on the moment counts as two, since it is no one amount."""
    steps = [step for step in giving(setting, effect) if step.amount]
    found = {amount(setting.but(me=YOU, other=TARGET), step.amount) for step in steps}
    return (
        found | {""}
        if any(step.amount and step.amount.names & {"amount", "held"} for step in steps) and found
        else found
    )
