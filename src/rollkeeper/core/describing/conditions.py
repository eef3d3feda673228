"""A `when` in words. What is known already, such as the tier, is judged and not said."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.predicates import Predicate, Test
from rollkeeper.core.creature import C
from rollkeeper.core.describing.amounts import amount, is_number
from rollkeeper.core.describing.grammar import YOU, Person, joined, with_article
from rollkeeper.core.describing.phrasebook import TagPhrase, look_up
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.words import listed, spoken

_COMPARISON = re.compile(r"(.+) (>=|<=|>|<|=) (.+)")
_COUNT = re.compile(r"(?:(other|third|source) )?(left|used):(\w+)")
_SIGNS = {
    ">=": (operator.ge, "at least", "less than"),
    "<=": (operator.le, "at most", "more than"),
    ">": (operator.gt, "more than", "at most"),
    "<": (operator.lt, "less than", "at least"),
    "=": (operator.eq, "", "not"),
}


class Deed(NamedTuple):
    """What a condition says of the action, the roll or the damage: a tag or several for each clause."""

    wanted: tuple[tuple[TagPhrase, ...], ...] = ()
    barred: tuple[TagPhrase, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.wanted or self.barred)

    def worded(self, usual: str, *, plural: bool) -> str:
        """Such as "melee attacks against a spell". With no `usual` noun, a tag is named by itself."""
        words = _noun_phrase(self.wanted, usual, plural) or ("anything" if self.barred else "")
        barred = listed((_noun_phrase([[tag]], usual, plural) for tag in self.barred), "or")
        return f"{words} (not {barred})" if barred else words


class Condition(NamedTuple):
    """`clauses` are the rest, each of which can follow "if"."""

    deed: Deed = Deed()
    clauses: tuple[str, ...] = ()

    def worded(self, usual: str) -> str:
        """All of it, to follow "if"."""
        wanted, barred = Deed(self.deed.wanted), (Deed(((tag,),)) for tag in self.deed.barred)
        it_is = [f"it is {wanted.worded(usual, plural=False)}"] if wanted else []
        it_is_not = listed((each.worded(usual, plural=False) for each in barred), "or")
        return joined([*it_is, *([f"it is not {it_is_not}"] if it_is_not else []), *self.clauses], "and")


def _noun_phrase(clauses: Sequence[Sequence[TagPhrase]], usual: str, plural: bool) -> str:
    """A clause whose tags are not all of one sort gives a phrase for each of them."""
    for place, tags in enumerate(clauses):
        if len({(bool(tag.noun), bool(tag.before)) for tag in tags}) > 1:
            each = (_noun_phrase([*clauses[:place], [tag], *clauses[place + 1 :]], usual, plural) for tag in tags)
            return listed(each, "or")
    nouns = [[tag.noun for tag in tags] for tags in clauses if tags[0].noun]
    if not nouns and len(clauses) == 1 and not usual and all(tag.alone for tag in clauses[0]):
        return listed((tag.alone for tag in clauses[0]), "or")
    if not (nouns or usual or clauses):
        return ""
    heads = max(nouns, key=lambda each: (each != ["action"], len(each[0]))) if nouns else [_implied(clauses, usual)]
    forms = [[*head.split("/"), f"{head}s"][plural] for head in heads]
    before = [listed((tag.before for tag in tags), "or") for tags in clauses if tags[0].before]
    after = [
        re.sub(r"(,| or) against", r"\1", listed((tag.after for tag in tags), "or"))
        for tags in clauses
        if tags[0].after
    ]
    words = " ".join([*before, listed(dict.fromkeys(forms), "or"), *after])
    words = re.sub(r"\b(\w+) \1\b", r"\1", words)
    return words if plural or heads[0].endswith(f"/{forms[0]}") else with_article(words)


def _implied(clauses: Sequence[Sequence[TagPhrase]], usual: str) -> str:
    implied = (tags[0].of for tags in clauses if all(tag.of for tag in tags))
    return next(implied, usual or "effect") if usual in ("", "roll", "action") else usual


def tag_phrase(setting: Setting[C], tag: str) -> TagPhrase:
    phrase, word = look_up(setting.phrases.tags, tag)
    if phrase is None:
        return TagPhrase(before=spoken(tag))
    kind = tag.partition(":")[0]
    named = setting.action if kind in ("action", "with") else setting.effect if kind == "effect" else setting.word
    texts = {name: getattr(phrase, name) for name in ("noun", "before", "after", "alone", "yes", "no", "note")}
    return replace(phrase, **{name: setting.say(text, word=word and named(word)) for name, text in texts.items()})


def condition(setting: Setting[C], when: Predicate[C] | None) -> Condition | None:
    """None if it cannot hold."""
    wanted, barred, clauses = [], [], []
    for clause in when.clauses if when else ():
        found = [(test, _judged(setting, test)) for test in clause]
        if any(each is True for _, each in found):
            continue
        if not (left := [(test, each) for test, each in found if not isinstance(each, bool)]):
            return None
        tags = [each for _, each in left if isinstance(each, TagPhrase)]
        if len(tags) == len(left) and all(test.wanted for test, _ in left):
            wanted.append(tuple(tags))
        elif len(tags) == len(left) == 1:
            barred.append(tags[0])
        else:
            clauses.append(joined((_as_clause(setting, test, each) for test, each in left), "or"))
    return Condition(Deed(tuple(wanted), tuple(barred)), tuple(dict.fromkeys(clauses)))


def denied(tests: Iterable[Test[C]]) -> Predicate[C]:
    """What holds unless all of these do."""
    return Predicate([tuple(test._replace(wanted=not test.wanted) for test in tests)])


def _as_clause(setting: Setting[C], test: Test[C], found: str | TagPhrase) -> str:
    if isinstance(found, str):
        return found
    return f"it is {'' if test.wanted else 'not '}{Deed(((found,),)).worded(setting.deed or 'roll', plural=False)}"


def _judged(setting: Setting[C], test: Test[C]) -> bool | str | TagPhrase:
    """Whether the test passes, if that is known; or else its clause, or its tag."""
    if test.fact is None:
        if (known := _known_tag(setting, test.word)) is not None:
            return known == test.wanted
        if test.word == "passed" and setting.passed:
            return setting.passed[not test.wanted]
        tag = tag_phrase(setting, test.word)
        if (assumed := tag.single if setting.single and tag.single is not None else tag.assumed) is not None:
            return assumed == test.wanted
        return (tag.yes if test.wanted else tag.no) or tag
    who = replace(setting.person(test.subject), denied=not test.wanted)
    name = fact_name(setting, test)
    if name is None:
        return _compared(setting, test, who)
    if (known := _known(setting, name, test)) is not None:
        return known == test.wanted
    if f"fact:{name}" in setting.phrases.tags:
        return tag_phrase(setting, f"fact:{name}")
    counter = setting.counter(test.word) if test.fact.arguments == "effect" else None
    phrase = setting.phrases.facts.get(f"{name}:{test.word}", setting.phrases.facts.get(name))
    if isinstance(phrase, bool):
        return phrase == test.wanted
    phrase = (counter and counter.has) or phrase or f"{{who:be}} {spoken(name)}"
    return _clause(setting, phrase, who, word=_argument(setting, test))


def _clause(setting: Setting[C], phrase: str, who: Person, **blanks: str) -> str:
    it, choice, a_target = (Person(name, denied=who.denied) for name in ("it", "the choice", "a target"))
    return setting.say(phrase, who=who, it=it, choice=choice, a_target=a_target, **blanks)


def fact_name(setting: Setting[C], test: Test[C]) -> str | None:
    """None for a tag or a comparison."""
    return next((name for name, fact in setting.edition.vocabulary.facts.items() if fact is test.fact), None)


def asks_for_a_target(setting: Setting[C], clause: Sequence[Test[C]]) -> bool | None:
    """For a clause that only tells whether a target was named, the answer that it wants."""
    is_such = len(clause) == 1 and clause[0].subject == "other" and fact_name(setting, clause[0]) in ("up", "present")
    return clause[0].wanted if is_such else None


def _known_tag(setting: Setting[C], tag: str) -> bool | None:
    if tag.startswith("pick:") and setting.picks:
        is_open = tag.removeprefix("pick:") in setting.picks
        return None if is_open and setting.picks[1:] else is_open
    return tag in setting.tags or None


def _known(setting: Setting[C], name: str, test: Test[C]) -> bool | None:
    """Which entries a creature has is known, and what it has chosen."""
    if name == "chose" and setting.chosen:
        return test.word in setting.chosen
    if name == "chose" and setting.picks and setting.within[-1].kind == "rider":
        return _known_tag(setting, f"pick:{test.word}")
    if name == "sourced":
        return setting.sourced
    if name != "knows" or setting.person(test.subject) is not YOU:
        return None
    if test.word == setting.entry.key:
        return True
    kit = getattr(setting.creature, "kit", None)
    return test.word in kit.in_force(()).entries if kit else False if setting.alone else None


def _argument(setting: Setting[C], test: Test[C]) -> str:
    match test.fact and test.fact.arguments:
        case "effect":
            return setting.effect(test.word)
        case "action":
            return setting.action(test.word)
        case "tag":
            tag = tag_phrase(setting, test.word)
            return tag.alone or Deed(((tag,),)).worded("effect", plural=False)
    return setting.word(test.word)


def _compared(setting: Setting[C], test: Test[C], who: Person) -> bool | str:
    if (phrase := setting.phrases.tests.get(test.word)) is not None:
        return phrase == test.wanted if isinstance(phrase, bool) else _clause(setting, phrase, who)
    first, sign, second = _COMPARISON.findall(test.word)[0]
    left, right = (amount(setting, setting.edition.reader.value(side)) for side in (first, second))
    compare, holds, fails = _SIGNS[sign]
    if is_number(left) and is_number(right):
        return bool(compare(int(left), int(right))) == test.wanted
    if (count := _COUNT.fullmatch(first)) and is_number(right) and (sign != "=" or right == "0"):
        role, sort, key = count.groups()
        least = int(right) + (sign in (">", "<=", "="))
        who = replace(setting.person(role or "me"), denied=test.wanted != (sign in (">", ">=")))
        if sort == "used":
            return _clause(setting, setting.phrases.terms["has_used"], who, word=setting.action(key), n=str(least))
        return _clause(
            setting,
            setting.phrases.terms["has_left"],
            who,
            word=setting.count_of(key, str(least))
            if least > 1
            else f"any {'uses' if setting.is_uses(key) else setting.pool(key)}",
        )
    return " ".join(filter(None, (left, "is", holds if test.wanted else fails, right)))
