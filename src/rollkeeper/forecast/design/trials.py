"""From what a designer has typed to two tables that differ in that alone."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from rollkeeper.core import homebrew
from rollkeeper.core.abilities.finding import by_name_only, find_key, matching, names_of, plainly
from rollkeeper.core.commands import house_rules as rule_commands
from rollkeeper.core.commands.homebrew import find_file
from rollkeeper.core.commands.staging import stem, templates
from rollkeeper.core.creature import C
from rollkeeper.core.entry_fields import with_book
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import field_name, items
from rollkeeper.core.game import Game
from rollkeeper.core.house_rules import find_rule, house_rules
from rollkeeper.core.names import find_names
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, R, State
from rollkeeper.core.words import did_you_mean, fold, key_of, listed, pick, plain_text, quoted
from rollkeeper.forecast.design.things import BorneEffect, CommonAction, FieldValue, ListedGear, OwnEntry
from rollkeeper.forecast.design.workshop import Thing, Workshop, has_or_have, workshop_of
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.odds.sampling import Average

_MOST_TOLD = 8
_ADVICE = "Name an ability, a piece of gear, an effect or a house rule, or give FIELD=VALUE or homebrew=FILE."


class WithAndWithout(NamedTuple, Generic[C, R]):
    """`holders` are those who are with it and without it, and are none for what binds the whole table.

    `keys` are those of the entries or actions by which it is used, and `told` says what was done, for people.
    """

    name: str
    holders: Sequence[str]
    keys: Sequence[str]
    with_it: State[C, R]
    without: State[C, R]
    told: Sequence[str]


def trial_of(game: Game[C, R], state: State[C, R], text: str, whose: str | None) -> WithAndWithout[C, R]:
    """The word is tried as a house rule, as something that a creature may have, and as a file of homebrew."""
    text = plain_text(text, "The thing to try", 200)
    with_it, without = _scene(game, state), _scene(game, state)
    key, is_set, value = (part.strip() for part in text.partition("="))
    files = {plainly(name) for name in with_it.shelf(HOMEBREW)}
    is_a_field = whose is not None and any(field.name == key_of(key) for field in game.fields)
    if key_of(key) in house_rules(state.rules) and not is_a_field:
        trial = _of_a_rule(with_it, without, key, value if is_set else None)
    elif is_set and key_of(key) == HOMEBREW.name:
        trial = _of_a_file(with_it, without, value)
    elif is_set:
        trial = _of_a_thing(with_it, without, FieldValue(_field_named(with_it, key), value), whose)
    elif thing := _named_in_full(workshop_of(game), with_it, text):
        trial = _of_a_thing(with_it, without, thing, whose)
    elif plainly(text) in files:
        trial = _of_a_file(with_it, without, text)
    else:
        trial = _of_a_thing(with_it, without, _named_in_part(workshop_of(game), with_it, text), whose)
    if whose is not None and not trial.holders:
        raise Refusal(f"{trial.name} binds everyone alike. Name nobody.", typed="Leave out --for.")
    if trial.with_it == trial.without:
        raise Refusal(f"{trial.name} changes nothing for {listed(trial.holders)}. Try something else, or someone else.")
    return trial


def _scene(game: Game[C, R], state: State[C, R]) -> Scene[C, R]:
    """Like an override, it takes any sheet."""
    scene = Scene(game, state, Average())
    scene.forced = True
    return scene


def _field_named(scene: Scene[C, R], word: str) -> str:
    fields, rules = [each.name for each in scene.game.fields], list(house_rules(scene.rules))
    try:
        return field_name(word, fields)
    except Refusal:
        remedy = did_you_mean(word, [*fields, *rules]) or f"The house rules are {listed(rules, most=40)}."
        reason = f"There is no field or house rule called {quoted(word)}. {remedy}"
        raise Refusal(reason, typed="For the fields, type help fields.") from None


def _of_a_rule(with_it: Scene[C, R], without: Scene[C, R], key: str, value: str | None) -> WithAndWithout[C, R]:
    """Bare, it is the rule's other setting against its default. A setting is tried against the campaign's own."""
    rule = find_rule(with_it.rules, key)
    if value is not None:
        tried = pick(value, rule.options, f"setting of {rule.key}")
    else:
        tried = rule.value if rule.value != rule.options[0] else rule.options[1]
    base = next(each for each in (rule.value, *rule.options) if each != tried)
    for scene, setting in ((with_it, tried), (without, base)):
        rule_commands.rule.invoke(scene, {"key": rule.key, "value": setting})
    told = f"The house rule {rule.key} is {tried} with it, and {base} without it, for both sides."
    return WithAndWithout(f"{rule.key}={tried}", (), (), with_it.state(), without.state(), [told])


def _of_a_file(with_it: Scene[C, R], without: Scene[C, R], word: str) -> WithAndWithout[C, R]:
    """The file is emptied and not dropped, since creatures in a campaign with no homebrew fight by other tactics."""
    file = find_file(with_it, word)
    without.shelve(HOMEBREW, file, "")
    homebrew.put_in_play(without, {})
    told = f"Without it, the homebrew {file} is out of play for both sides, and what it replaces is back."
    return WithAndWithout(f"The homebrew {file}", (), (), with_it.state(), without.state(), [told])


def _of_a_thing(
    with_it: Scene[C, R], without: Scene[C, R], thing: Thing[C, R], whose: str | None
) -> WithAndWithout[C, R]:
    """With it, all of the holders have it, and without it none does."""
    holders = _holders(with_it, thing, whose)
    have = [name for name in holders if thing.is_had_by(with_it, with_it[name])]
    lack = [name for name in holders if name not in have]
    told = [f"{has_or_have(have)} it, and it is taken away for the fights without it."] if have else []
    told += [thing.take(without, name) for name in have]
    told += [f"{listed(lack)} {'are' if lack[1:] else 'is'} given it for the fights with it."] if lack else []
    told += [thing.give(with_it, name) for name in lack]
    told = list(filter(None, dict.fromkeys(told)))
    if told[_MOST_TOLD:]:
        told[_MOST_TOLD:] = ["So it is for the others."]
    return WithAndWithout(thing.name, holders, thing.keys, with_it.state(), without.state(), told)


def _holders(scene: Scene[C, R], thing: Thing[C, R], whose: str | None) -> list[str]:
    """With nobody named: those of the party's side who have it, or else the foes who do, or else a lone character."""
    lineup = Lineup(scene.state())
    fighters = lineup.state.creatures
    if whose is not None:
        found = [name for word in items(whose, "The list of names") for name in _named(scene, lineup, word)]
        if not found:
            raise Refusal("The list of names is empty. Give a name, party or foes.")
        return list(dict.fromkeys(found))
    for foe in (False, True):
        if have := [name for name, each in fighters.items() if each.foe == foe and thing.is_had_by(scene, each)]:
            return have
    if len(lineup.party) == 1:
        return [lineup.creatures[lineup.party[0]].name]
    example = quoted(lineup.creatures[lineup.party[0]].name)
    raise Refusal(f"Say who is to be given {thing.name}.", typed=f"Give --for {example}, --for party or --for foes.")


def _named(scene: Scene[C, R], lineup: Lineup[C, R], word: str) -> list[str]:
    """A name without its number stands for all of that kind. A group leaves out followers."""
    fighters = lineup.state.creatures
    if kind := [name for name in fighters if fold(name) == fold(word)] or [
        name for name in fighters if fold(stem(name)) == fold(word)
    ]:
        return kind
    found = find_names(word, scene.creatures)
    if not (present := [name for name in found if name in fighters and not (found[1:] and scene.owner_of(name))]):
        raise Refusal(f"{listed(found)} {'are' if found[1:] else 'is'} not in this fight. Name someone who is.")
    return present


def _named_in_full(workshop: Workshop[C, R], scene: Scene[C, R], text: str) -> Thing[C, R] | None:
    game = scene.game
    if gear := workshop.gear(scene, text):
        return gear
    word, _, picks = text.partition(":")
    entries = {key: name for key, name in _entries(scene).items() if plainly(word) in (plainly(name), plainly(key))}
    borne = {effect.label: effect for each in scene.creatures.values() for effect in each.effects}
    label = scene.edition.label_of(game.label_of(text.lower()))
    if entries and (label not in borne or not borne[label].changes):
        return OwnEntry(workshop, scene.edition.book[find_key(word, entries, "ability")], picks.strip())
    if label in borne or scene.edition.borne(label):
        return BorneEffect(label, borne.get(label))
    for listing in game.listings:
        field = next((each for each in game.fields if each.name == listing.kind), None)
        for name in listing.entries(scene) if field else ():
            if field and plainly(text) in (plainly(name), plainly(f"{name} {listing.kind}")):
                return ListedGear(field, name)
    for ability in (
        *scene.edition.of_kind("action"),
        *scene.edition.of_kind("rider"),
        *scene.edition.of_kind("reaction"),
    ):
        if plainly(text) in (plainly(ability.name), plainly(ability.key)):
            return CommonAction(ability)
    return None


def _named_in_part(workshop: Workshop[C, R], scene: Scene[C, R], text: str) -> Thing[C, R]:
    """Of the entries that fit, those are meant that someone has."""
    word, _, picks = text.partition(":")
    entries = _entries(scene)
    for names in ({key: entries[key] for key in _held(scene)}, entries):
        if matching(word, names):
            return OwnEntry(workshop, scene.edition.book[find_key(word, names, "ability")], picks.strip())
    edition = with_book(scene.game.library, scene.edition)
    in_the_book = names_of(edition, edition.book.headings)
    if found := matching(word, in_the_book):
        raise by_name_only(in_the_book[found[0]])
    if plainly(text) in map(plainly, [*scene.creatures, *templates(scene)]):
        reason = f"{quoted(text)} is a creature, and not something that one has. Name one of its abilities or fields."
        raise Refusal(reason, typed=f"For a fight against it, type forecast --against {quoted(text)}.")
    first, _, rest = text.partition(" ")
    if rest and fold(first) in map(fold, scene.creatures):
        raise Refusal(f"There is nothing called {quoted(text)}.", typed=f"For whose it is, give --for {quoted(first)}.")
    listed_names = [name for listing in scene.game.listings for name in listing.entries(scene)]
    guess = did_you_mean(text, [*entries.values(), *listed_names, *house_rules(scene.rules)])
    raise Refusal(f"There is nothing called {quoted(text)}. {guess or _ADVICE}")


def _held(scene: Scene[C, R]) -> list[str]:
    return [key for each in scene.creatures.values() for key in scene.game.library.in_force(each).entries]


def _entries(scene: Scene[C, R]) -> dict[str, str]:
    """Their names by their keys. Those that someone has come first, since two may share a name."""
    return names_of(scene.edition, [*_held(scene), *scene.edition.book.headings])
