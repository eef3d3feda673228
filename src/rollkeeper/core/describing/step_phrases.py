"""The phrase of one step, and the words for its blanks."""

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.vocabulary import PICKED
from rollkeeper.core.creature import C
from rollkeeper.core.describing.amounts import amount, is_number, quantity, span
from rollkeeper.core.describing.conditions import Deed, condition, tag_phrase
from rollkeeper.core.describing.grammar import Person
from rollkeeper.core.describing.phrasebook import StepPhrase
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.words import spoken

TARGET = Person("the target")
_ALL = 20
"""A count as high as this means every one."""


def worded(setting: Setting[C], key: str, blanks: dict[str, str | Person]) -> str:
    phrase = setting.phrases.steps[key]
    return setting.say(phrase if isinstance(phrase, str) else phrase.says, **blanks)


def step_phrase(setting: Setting[C], step: Step[C]) -> StepPhrase:
    """A step may have a phrase of its own for one of its fields or tags, as `end:effect` is."""
    given = [
        name for name in step.__struct_fields__[2:] if getattr(step, name) not in (None, "", (), frozenset(), "me")
    ]
    keys = [*(f"{step.do}:{word}" for word in (*sorted(step.tags), *given)), step.do]
    found = next((setting.phrases.steps[key] for key in keys if key in setting.phrases.steps), spoken(step.do))
    return StepPhrase(found) if isinstance(found, str) else found


def step_blanks(setting: Setting[C], step: Step[C], phrase: StepPhrase) -> dict[str, str | Person]:
    to = setting.person(phrase.to if step.to == "me" and phrase.to and not step.source else step.to)
    tags = tuple(tag_phrase(setting, tag) for tag in sorted(step.tags))
    effect = step.effect and setting.effect(step.effect)
    numbers = {name: amount(setting, getattr(step, name)) for name in ("amount", "count", "within", "modifier")}
    numbers["modifier"] = numbers["modifier"] if numbers["modifier"] != "0" else ""
    by = setting.person(step.source or "me")
    if phrase.adds and numbers["amount"] and phrase.plain not in step.tags:
        numbers["amount"] += f" + {quantity(setting.but(me=by), phrase.adds)}"
    if is_number(numbers["count"]) and int(numbers["count"]) >= _ALL:
        numbers["count"] = "all"
    among = step.among and setting.phrases.terms[f"among:{step.among}"].split("/")
    if among and step.has_place and "{within" not in phrase.says:
        among = [f"{each} {_place(setting, step, numbers['within'])}" for each in among]
    return {
        **numbers,
        "to": to,
        "by": by,
        "effect": effect,
        "type": ""
        if not step.type
        else setting.term("picked_type")
        if step.type == PICKED
        else setting.word(step.type),
        "pool": step.pool and ("uses" if setting.is_uses(step.pool) else setting.pool(step.pool)),
        "points": step.pool and setting.count_of(step.pool, numbers["amount"]),
        "action": step.action and setting.action(step.action),
        "entry": step.entry and setting.word(step.entry),
        "rolls": setting.words(step.rolls),
        "against": setting.words(step.against),
        "need": step.need and setting.say(setting.phrases.terms.get(f"need:{step.need}", step.need)),
        "lasts": span(setting.but(bearer=to, source=setting.me), step.lasts),
        "tied": _tie(setting, step),
        "picks": setting.words(step.picks),
        "table": ", ".join(f"{place} {setting.word(pick)}" for place, pick in enumerate(step.picks, 1)),
        "picked": "" if step.pick in ("", PICKED) else setting.word(step.pick),
        "text": setting.own_words(step.text) or (setting.entry.reminder if step.do == "remind" else ""),
        "one": setting.say(among[0], effect=effect) if among else "",
        "all": setting.say(among[1], effect=effect) if among else "",
        "tagged": Deed((tags,)).worded("", plural=True) if step.do == "end" and tags else "",
        "free": "" if "paid" in step.tags else "at no cost",
    }


def _place(setting: Setting[C], step: Step[C], within: str) -> str:
    follower = step.entry and Person(f"the {setting.word(step.entry).lower()}")
    centre = follower or (setting.person(step.around) if step.around else "")
    return setting.term(f"where:{step.where}" if step.where else "where", within=within, centre=centre)


def _tie(setting: Setting[C], step: Step[C]) -> str:
    label, _, spell = step.tied.partition(":")
    if not label or label == step.effect:
        return ""
    return setting.term(f"tied:{label}") if spell else setting.term("tied", effect=setting.effect(label))


def scaling_of(setting: Setting[C], step: Step[C]) -> str:
    words = ""
    for verb, when in (("doubled", step.double), ("halved", step.halve)):
        if when and (found := condition(setting, when)) is not None:
            words += f", {verb} if {clause}" if (clause := found.worded(setting.deed or "action")) else f", {verb}"
    return words
