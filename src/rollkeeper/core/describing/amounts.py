"""Values and durations in words, with every number that is known filled in."""

import re
from collections.abc import Sequence
from typing import TypeVar

from rollkeeper.core.abilities.values import Formula, Span, Value
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import C
from rollkeeper.core.describing.grammar import YOU, amount_of
from rollkeeper.core.describing.phrasebook import look_up
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.words import fold, spoken
from rollkeeper.dice.notation import bounds, parse

T = TypeVar("T")

_BLANK = re.compile(r"\{([^{}]*)\}")
_SUM = re.compile(r"(?:[-+*/(),\d ]|min|max)+")
_BOUND = re.compile(r"(min|max)\(([^(),]+), ([^(),]+)\)")
_NUMBER = re.compile(r"-?\d+")
_IDLE = re.compile(r"(?<![\d.])1 \* | \* 1(?![\dd])| [+-] 0(?![\dd])|^0 \+ ")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _row(setting: Setting[C], rows: Sequence[T]) -> T:
    return rows[min(len(rows), setting.carrier.tier) - 1]


def amount(setting: Setting[C], value: Value[C] | None) -> str:
    """A number, or dice, or a formula in words; nothing if there is no value."""
    if value is None:
        return ""
    row = _row(setting, value.rows)
    return _formula(setting, row.text) if isinstance(row, Formula) else str(row)


def _formula(setting: Setting[C], text: str) -> str:
    for part, phrase in setting.phrases.formulas.items():
        text = text.replace(part, setting.say(phrase))

    def filled(blank: re.Match[str]) -> str:
        words = quantity(setting, blank[1])
        in_a_die = text[blank.end() :].startswith("d") or text[: blank.start()].endswith("d")
        is_a_sum = blank[0] != text and re.search(" [-+] ", words)
        return f"({words})" if (in_a_die and not is_number(words)) or is_a_sum else words

    text = _BLANK.sub(filled, text)
    if _SUM.fullmatch(text):
        return str(bounds(parse(text), setting.edition.vocabulary.rounds_up)[0] or 0)
    text = _BOUND.sub(
        lambda found: f"the {'lower' if found[1] == 'min' else 'higher'} of {found[2]} and {found[3]}", text
    )
    return _IDLE.sub("", text).replace(" * ", " × ").replace("+ -", "- ").replace(" // ", " / ")


def quantity(setting: Setting[C], name: str) -> str:
    first, _, rest = name.partition(" ")
    if first == "half" and rest:
        whole = quantity(setting, rest)
        return str((int(whole) + setting.edition.vocabulary.rounds_up) // 2) if is_number(whole) else f"half {whole}"
    if first in ("other", "third", "source") and rest:
        return quantity(setting.but(me=setting.person(first)), rest)
    if name in ("tier", "held", "amount"):
        return {"tier": str(setting.carrier.tier), "held": setting.held, "amount": setting.amount}[name]
    if "." in name:
        return _entry_value(setting, name)
    phrase, word = look_up(setting.phrases.steady, name)
    if phrase and setting.creature and setting.me is YOU:
        return str(setting.edition.vocabulary.quantities[name].of(Circumstances(setting.creature), setting.carrier))
    if not phrase:
        phrase, word = look_up(setting.phrases.quantities, name)
    if name.startswith("left:") and setting.is_uses(word):
        return setting.term("uses_left")
    named = setting.pool if name.startswith("left:") else setting.action if name.startswith("used:") else setting.word
    return setting.say(phrase or f"{{who:'s}} {spoken(name)}", word=word and named(word))


def value_name(setting: Setting[C], name: str) -> str:
    """What `ENTRY.VALUE` is called."""
    key, _, value = name.partition(".")
    phrase, _ = look_up(setting.phrases.stats, name)
    return setting.say(phrase.label if phrase else f"the {spoken(value)} of {{word}}", word=setting.word(key))


def _entry_value(setting: Setting[C], name: str) -> str:
    """One that the entry's own effects change has no one number."""
    key, _, value = name.partition(".")
    book = setting.edition.book
    if key not in book or value not in book[key].values:
        return "0"
    if any(each.stat == name for part in book[key].parts if part.is_borne for each in part.modifiers if not each.when):
        return value_name(setting, name)
    if setting.creature and is_number(usual := amount(setting, book[key].values[value])):
        now = Circumstances(setting.creature)
        return str(setting.edition.value_of(name, now, setting.carrier)) if setting.me is YOU else usual
    return amount(setting, book[key].values[value])


def span(setting: Setting[C], lasts: Span[C] | None) -> str:
    return duration(setting, _row(setting, lasts.rows).text) if lasts else ""


def duration(setting: Setting[C], text: str) -> str:
    """With its "for" or "until". The setting's `bearer` and `source` are the effect's."""
    if f"lasts:{fold(text)}" in setting.phrases.terms:
        return setting.term(f"lasts:{fold(text)}")
    if timed := re.fullmatch(r"(\S+|.*\}\)?)(?: (second|round|minute|hour|day)s?)?", text):
        unit = timed[2] or "round"
        if "{" in text or timed[1].isdecimal():
            return f"for {amount_of(_formula(setting, timed[1]), unit, f'{unit}s')}"
    words = _BLANK.sub(lambda blank: quantity(setting, blank[1]), text)
    return words if words.startswith("until") else f"for {words}"
