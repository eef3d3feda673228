"""Steps and triggers in words, with the rules of each effect where it is first given."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rollkeeper.core.abilities.entries import Ability, Step, Trigger
from rollkeeper.core.abilities.names import TomlTable, parts_in
from rollkeeper.core.abilities.own_files import tables_in
from rollkeeper.core.abilities.reading import PICKED
from rollkeeper.core.creature import C
from rollkeeper.core.describing.amounts import amount, duration, span
from rollkeeper.core.describing.conditions import Deed, condition, tag_phrase
from rollkeeper.core.describing.grammar import THEY, YOU, Line, Person, amount_of, under
from rollkeeper.core.describing.modifiers import forbidden_lines, modifier_lines
from rollkeeper.core.describing.phrasebook import OccasionPhrase, StepPhrase
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.words import listed, spoken

_GIVING = ("apply", "enter")


def price(setting: Setting[C], cost: dict[str, int]) -> str:
    """An entry's own pool is its uses."""
    own = setting.entry.key if setting.entry.key not in setting.phrases.words else ""
    each = (amount_of(str(n), *(("use", "uses") if pool == own else (setting.pool(pool),))) for pool, n in cost.items())
    return listed(words for words in each if not words.startswith("0 "))


def notes(setting: Setting[C], tags: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (tag_phrase(setting, tag).note for tag in sorted(tags)))))


def rule_lines(setting: Setting[C], ability: Ability[C]) -> list[Line]:
    """What holds while an effect is borne, or during an action."""
    lines = [Line(setting.term("like", effect=setting.effect(ability.like)))] if ability.like else []
    lines += modifier_lines(setting, ability.modifiers)
    lines += forbidden_lines(setting, ability.forbids)
    if ability.suspends:
        lines.append(Line(setting.term("suspends", effect=setting.effect(ability.suspends))))
    if granted := listed(dict.fromkeys(map(setting.action, ability.grants)), most=40):
        lines.append(Line(setting.term("grants", names=granted)))
    if ability.rolls and ability.is_borne:
        lines.append(Line(setting.term("escape", rolls=setting.words(ability.rolls))))
    return lines + trigger_lines(setting, ability.triggers)


def trigger_lines(setting: Setting[C], triggers: Iterable[Trigger[C]]) -> list[Line]:
    """Those that come to the same on several occasions are told together."""
    leads: dict[tuple[Line, ...], list[str]] = {}
    for trigger in triggers:
        lead, lines = _trigger(setting, trigger)
        leads.setdefault(tuple(lines), []).append(lead)
    return [line for lines, each in leads.items() for line in under(", or ".join(dict.fromkeys(each)), lines, ",")]


def _trigger(setting: Setting[C], trigger: Trigger[C]) -> tuple[str, list[Line]]:
    phrase = setting.phrases.occasions.get(trigger.on) or OccasionPhrase(f"on {spoken(trigger.on)}")
    inner = setting.but(other=Person(phrase.other), amount=phrase.amount, deed=phrase.deed.partition("/")[0])
    who = setting.me
    if trigger.side == "source":
        inner = inner.but(me=(who := setting.source))
    elif trigger.side != "own":
        who = Person(setting.term("watched", side=trigger.side, within=amount(setting, trigger.within)))
        inner = inner.but(other=Person(f"that {trigger.side}"), third=Person(phrase.other))
    if (when := condition(inner, trigger.when)) is None:
        return "", []
    deed = when.deed.worded(phrase.deed, plural=False) if when.deed or "[" not in phrase.says else ""
    lead = inner.say(phrase.says, who=who, deed=deed)
    rest = listed(when.clauses) if deed in lead else when.worded(phrase.deed)
    lead += f", if {rest}" if rest else ""
    lines, cost = step_lines(inner, trigger.steps), price(setting, trigger.cost)
    if trigger.offer:
        choices = setting.words(trigger.picks) if trigger.picks[1:] else ""
        offer = inner.term("offer", cost=cost, offer=inner.own_words(trigger.offer), picks=choices)
        return lead, under(offer, lines) or [Line(offer)]
    return lead, under(cost and f"for {cost}", lines, ",")


def step_lines(setting: Setting[C], steps: Iterable[Step[C]]) -> list[Line]:
    """Steps in a row that have one condition are told under it."""
    found = ((condition(setting, step.when), step) for step in steps)
    worded = [(when.worded(setting.deed or "action"), step) for when, step in found if when is not None]
    lines = []
    for words, alike in groupby(worded, key=lambda each: each[0]):
        lines += under(words and f"if {words}", [line for _, step in alike for line in _step(setting, step)], ",")
    return lines


def _step(setting: Setting[C], step: Step[C]) -> list[Line]:
    if step.do in _GIVING:
        return _given(setting, step)
    if step.do == "end" and (counter := setting.counter(step.effect)):
        return [Line(setting.say(counter.ended, to=setting.person(step.to)))] if counter.ended else []
    if step.do == "take" and (taken := _told_in_place(setting, step)) is not None:
        return taken
    phrase = _phrase(setting, step)
    blanks = _blanks(setting, step, phrase)
    if any(blanks[name] == "0" for name in ("amount", "count")) and step.do != "roll" and not step.steps:
        return [] if f"{step.do}:0" not in setting.phrases.steps else [Line(_say(setting, f"{step.do}:0", blanks))]
    words = setting.say(phrase.says, **blanks) + _scaling(setting, step)
    if words and (remarks := notes(setting, step.tags)):
        words += f" ({'; '.join(remarks)})"
    if not step.steps:
        return [Line(words)] if words else []
    is_another = phrase.other and step.among != "targets"
    inner = setting.but(other=Person(phrase.other), third=setting.other) if is_another else setting
    lines = step_lines(inner, step.steps)
    return [Line(words), *lines] if words.endswith(".") else under(words, lines, ",")


def _say(setting: Setting[C], key: str, blanks: dict[str, str | Person]) -> str:
    phrase = setting.phrases.steps[key]
    return setting.say(phrase if isinstance(phrase, str) else phrase.says, **blanks)


def _phrase(setting: Setting[C], step: Step[C]) -> StepPhrase:
    """A step may have a phrase of its own for one of its fields or tags, as `end:effect` is."""
    given = [
        name for name in step.__struct_fields__[2:] if getattr(step, name) not in (None, "", (), frozenset(), "me")
    ]
    keys = [*(f"{step.do}:{word}" for word in (*sorted(step.tags), *given)), step.do]
    found = next((setting.phrases.steps[key] for key in keys if key in setting.phrases.steps), spoken(step.do))
    return StepPhrase(found) if isinstance(found, str) else found


def _blanks(setting: Setting[C], step: Step[C], phrase: StepPhrase) -> dict[str, str | Person]:
    to = setting.person(phrase.to if step.to == "me" and phrase.to and not step.source else step.to)
    tags = tuple(tag_phrase(setting, tag) for tag in sorted(step.tags))
    effect = step.effect and setting.effect(step.effect)
    numbers = {name: amount(setting, getattr(step, name)) for name in ("amount", "count", "within", "modifier")}
    among = step.among and setting.phrases.terms[f"among:{step.among}"].split("/")
    return {
        **numbers,
        "to": to,
        "by": setting.person(step.source or "me"),
        "effect": effect,
        "type": ""
        if not step.type
        else setting.term("picked_type")
        if step.type == PICKED
        else setting.word(step.type),
        "pool": step.pool and setting.pool(step.pool),
        "action": step.action and setting.action(step.action),
        "entry": step.entry and setting.word(step.entry),
        "rolls": setting.words(step.rolls),
        "against": setting.words(step.against),
        "need": step.need and setting.say(setting.phrases.terms.get(f"need:{step.need}", step.need)),
        "lasts": span(setting.but(bearer=to, source=setting.me), step.lasts),
        "tied": _tie(setting, step),
        "picks": setting.words(step.picks),
        "table": ", ".join(f"{place} {setting.word(pick)}" for place, pick in enumerate(step.picks, 1)),
        "picked": step.pick and setting.word(step.pick),
        "text": setting.own_words(step.text) or (setting.entry.reminder if step.do == "remind" else ""),
        "one": setting.say(among[0], effect=effect) if among else "",
        "all": setting.say(among[1], effect=effect) if among else "",
        "tagged": Deed((tags,)).worded("effect", plural=True) if step.do == "end" and tags else "",
        "free": "" if "paid" in step.tags else "at no cost",
    }


def _tie(setting: Setting[C], step: Step[C]) -> str:
    label, _, spell = step.tied.partition(":")
    if not label or label == step.effect:
        return ""
    return setting.term(f"tied:{label}") if spell else setting.term("tied", effect=setting.effect(label))


def _scaling(setting: Setting[C], step: Step[C]) -> str:
    words = ""
    for verb, when in (("doubled", step.double), ("halved", step.halve)):
        if when and (found := condition(setting, when)) is not None:
            words += f", {verb} if {clause}" if (clause := found.worded(setting.deed or "action")) else f", {verb}"
    return words


def _told_in_place(setting: Setting[C], step: Step[C]) -> list[Line] | None:
    """An action that nobody takes by name is no more than steps that several places share."""
    action = setting.edition.book.action(step.action)
    if action is None or "unlisted" not in action.tags or action.cost:
        return None
    if action in setting.within:
        return [Line(setting.term("again"))]
    setting.told.add((action.key, False))
    other = setting.other if step.to == "me" and not step.source else setting.person(step.to)
    inner = setting.but(me=setting.person(step.source or "me"), other=other, within=(*setting.within, action))
    return step_lines(inner, action.steps) + rule_lines(inner, action)


def _given(setting: Setting[C], step: Step[C]) -> list[Line]:
    blanks, to = _blanks(setting, step, StepPhrase("")), setting.person(step.to)
    ability, counter = setting.edition.borne(step.effect), setting.counter(step.effect)
    borne = setting.but(bearer=to, source=setting.me)
    blanks["lasts"] = blanks["lasts"] or blanks["tied"] or (usual_duration(borne, ability) if ability else "")
    if blanks["count"] == "0" or str(blanks["lasts"]).startswith("for 0 "):
        return []
    if counter:
        return [Line(setting.say(counter.given, **blanks) + _scaling(setting, step))] if counter.given else []
    lines, is_one_amount = [], ability is not None and len(set(_amounts_given(setting, ability))) <= 1
    if ability and _is_told_here(setting, ability):
        setting.told.add((ability.key, True))
        who = YOU if to is YOU else THEY
        held = blanks["amount"] if is_one_amount and blanks["amount"] else "its amount"
        inner = borne.but(me=who, bearer=who, held=held, label=blanks["effect"], deed="", other=Person("the target"))
        lines = effect_lines(inner, ability)
    if lines and is_one_amount:
        blanks["amount"] = ""
    key = "apply:condition" if ability and not ability.entry and ability.kind == "condition" else "apply"
    words = _say(setting, key, blanks) + _scaling(setting, step)
    return under(words, lines) or [Line(words)]


def effect_lines(setting: Setting[C], effect: Ability[C]) -> list[Line]:
    lines = rule_lines(setting, effect)
    return [*lines, *map(Line, notes(setting, effect.tags & {"stacks"}))] if lines else []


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


def _is_told_here(setting: Setting[C], effect: Ability[C]) -> bool:
    """The entry's own are, and those of an entry that is nothing but effects. A game's conditions are known."""
    if not effect.entry or (effect.key, True) in setting.told:
        return False
    owner = setting.edition.book[effect.entry]
    return owner is setting.entry or (not owner.standing and all(part.is_borne for part in owner.parts))


def _amounts_given(setting: Setting[C], effect: Ability[C]) -> Iterator[str]:
    entry = setting.entry
    for part in filter(None, (entry.standing, *entry.parts)):
        for step in part.all_steps():
            if step.effect == effect.key and step.amount and condition(setting, step.when) is not None:
                yield amount(setting, step.amount)
