"""The parts of an entry in words: its own facts, its pools and its choice, and each action, rider and effect."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import fields

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.values import Value
from rollkeeper.core.creature import C
from rollkeeper.core.describing.amounts import amount
from rollkeeper.core.describing.conditions import Deed, condition, tag_phrase
from rollkeeper.core.describing.grammar import Line, Person, fill, sentence
from rollkeeper.core.describing.modifiers import refusal_lines
from rollkeeper.core.describing.phrasebook import KindPhrase
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.describing.steps import effect_lines, notes, price, rule_lines, step_lines, usual_duration
from rollkeeper.core.words import listed, spoken


class Passage(NamedTuple):
    """One part. `terms` are its sort, cost, reach and the like. What goes by the entry's name has no `title`."""

    title: str
    terms: tuple[str, ...]
    lines: tuple[Line, ...]


def kind_phrase(setting: Setting[C]) -> KindPhrase:
    return setting.phrases.kinds.get(setting.entry.kind) or KindPhrase(spoken(setting.entry.kind))


def facts(setting: Setting[C]) -> Iterator[str]:
    """Those of its kind, such as what a perk asks for."""
    own, phrases = setting.entry.facts, kind_phrase(setting).fields
    for field in fields(own) if isinstance(own, Struct) else ():
        if value := getattr(own, field.name):
            phrase = phrases.get(field.name, f"{spoken(field.name)}: {{value}}")
            whole, each = (phrase, "{key} {value}") if isinstance(phrase, str) else phrase
            words = _fact(setting, value, each, "or" if "{any}" in whole else "and")
            if text := fill(_for_value(phrases, field.name, words) or whole, {"value": words, "any": words}).strip():
                yield text[0].upper() + text[1:]


def _for_value(phrases: dict[str, str | tuple[str, str]], field: str, value: str) -> str:
    """A fact may have a phrase for one value, as `stacks:1` has. A blank one says nothing."""
    return str(phrases.get(f"{field}:{value}", ""))


def _fact(setting: Setting[C], value: object, each: str, joiner: str) -> str:
    if isinstance(value, dict):
        rows = ({"key": setting.word(key), "value": _fact(setting, row, each, joiner)} for key, row in value.items())
        return listed((fill(each, row) for row in rows), joiner, most=40)
    if isinstance(value, tuple):
        return setting.words(value, joiner)
    return amount(setting, value) if isinstance(value, Value) else setting.word(str(value))


def pool_lines(setting: Setting[C]) -> Iterator[Line]:
    for key, pool in setting.entry.pools.items():
        is_uses = key == setting.entry.key and key not in setting.phrases.words and pool.starts is None
        yield Line(
            setting.term(
                "uses" if is_uses else "pool" if pool.starts is None else "counter",
                pool=setting.pool(key),
                size=amount(setting, pool.size),
                starts=amount(setting, pool.starts),
                refills=setting.term(f"refills:{pool.refills}"),
            )
        )


def choice_lines(setting: Setting[C]) -> Iterator[Line]:
    if choice := setting.entry.choice:
        kind = setting.edition.vocabulary.kinds.get(choice.of)
        yield Line(
            setting.term(
                "choice" if choice.options or kind else "free_choice",
                count=amount(setting, choice.count) or "1",
                options=setting.words(choice.options, "and") or (f"the {kind.plural}" if kind else ""),
                daily=setting.term("daily") if choice.daily else "",
                gives=setting.term("gives") if choice.grants else "",
                chosen=setting.words(setting.carrier.picks, "and"),
            )
        )


def passages(setting: Setting[C]) -> Iterator[Passage]:
    """What always holds comes first. An effect has a passage only if no step has told of it."""
    entry = setting.entry
    lines = [*pool_lines(setting), *choice_lines(setting)]
    if entry.standing:
        lines += rule_lines(setting.but(held=str(setting.carrier.amount or 1)), entry.standing)
    found = [Passage("", (), tuple(lines))]
    for part in sorted(entry.parts, key=lambda part: (part.is_borne, "unlisted" in part.tags, part.key != entry.key)):
        if (part.key, part.is_borne) not in setting.told:
            setting.told.add((part.key, part.is_borne))
            found.append(_effect(setting, part) if part.is_borne else _action(setting.but(label=part.name), part))
    for title, terms, told in found:
        if terms or told:
            yield Passage(title, terms, tuple(Line(sentence(line.text), line.depth) for line in told))


def _effect(setting: Setting[C], effect: Ability[C]) -> Passage:
    kind, name = kind_phrase(setting), setting.effect(effect.key)
    is_own = effect.key == setting.entry.name.lower()
    bearer = Person("the bearer", whose="their")
    inner = setting.but(me=bearer, bearer=bearer, label=name)
    if is_own and kind.held in setting.entry.values:
        inner = inner.but(held=amount(setting, setting.entry.values[kind.held]))
    if setting.counter(effect.key) or not (lines := effect_lines(inner, effect)):
        return Passage("", (), ())
    title = kind.effect if is_own and kind.effect else "" if not effect.entry else name
    terms = ("Condition" if effect.is_condition else "Effect", usual_duration(inner, effect))
    return Passage(title, tuple(filter(None, terms)), tuple(lines))


def _action(setting: Setting[C], part: Ability[C]) -> Passage:
    rides = tag_phrase(setting, part.rides) if part.rides else None
    setting = setting.but(deed=(rides.noun.partition("/")[0] or "roll") if rides else part.kind)
    if part.takes_amount:
        setting = setting.but(amount=setting.term("named_amount"))
    lines = list(refusal_lines(setting, part.refused))
    if part.picks[1:]:
        lines.append(
            Line(setting.term("picks", picks=setting.words(part.picks), most=amount(setting, part.most_picks)))
        )
    if part.rolls:
        lines.append(Line(setting.term("rolls", rolls=setting.words(part.rolls))))
    lines += [*step_lines(setting.but(within=(part,)), part.steps), *rule_lines(setting, part)]
    lines += map(Line, notes(setting, part.tags))
    if (
        part.moment
        and part.offered
        and (when := condition(setting, part.offered))
        and (words := when.worded(setting.deed))
    ):
        lines.insert(0, Line(f"only if {words}"))
    if part.while_helpless:
        lines.append(Line(setting.term("while_helpless")))
    sort = part.kind.capitalize()
    if rides:
        deed = Deed(((rides,),)).worded("roll", plural=False)
        moment = part.moment and setting.phrases.moments.get(part.moment, spoken(part.moment))
        sort = setting.term("rider", deed=deed, moment=moment)
    terms = (sort, price(setting, part.cost) or setting.term("free"), *_reach(setting, part))
    return Passage("" if part.name == setting.entry.name else part.name, tuple(filter(None, terms)), tuple(lines))


def _reach(setting: Setting[C], part: Ability[C]) -> Iterator[str]:
    most, reach = amount(setting, part.most), amount(setting, part.range)
    if part.area:
        yield setting.term(f"area:{part.area}", size=amount(setting, part.size))
    if most or not part.area:
        yield setting.term(f"target:{'other' if most == '1' else part.target}", most=most)
    if reach:
        yield setting.term("range:1" if reach == "1" else "range", range=reach)
    if part.limit:
        yield setting.term("limit:1" if part.limit == 1 else "limit", limit=str(part.limit))
