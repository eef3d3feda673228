"""Taking any action by its name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability, Entry
from rollkeeper.core.abilities.finding import find_ability, matching, names_of, plainly
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.routines import tell_reminder
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import assess, take
from rollkeeper.core.aimed_actions import needs_the_map, take_aimed
from rollkeeper.core.board.aiming import TYPED_NO_AIM
from rollkeeper.core.board.movement import answer_tags
from rollkeeper.core.catching import area_of, held_for
from rollkeeper.core.choices import options_of, read_picks
from rollkeeper.core.command import Arg, Cost, Name, Result, command
from rollkeeper.core.commands.choosing import choose
from rollkeeper.core.commands.moving import Provoke
from rollkeeper.core.creature import C
from rollkeeper.core.declared_offers import declare_offer
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import items
from rollkeeper.core.game import Game
from rollkeeper.core.names import find_name
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import LARGEST_NUMBER, counted, key_of, listed, pick, whole_number

TOPIC = "Fighting"

Riders: TypeAlias = Annotated[
    str, Arg("Abilities declared with it, joined by commas.", flag="use", words="rider", repeats=True)
]
Pick: TypeAlias = Annotated[str | None, Arg("The choice that it leaves open.", flag="pick", words="pick")]
At: TypeAlias = Annotated[
    str | None, Arg("The hex or the creature that it is aimed at, or a list of hexes that touch.", words="hex")
]
Toward: TypeAlias = Annotated[str | None, Arg("The hex or the creature that a Cone or a Line points to.", words="hex")]


class Declared(NamedTuple):
    """The keys of riders, and the picks of those that were given one."""

    riders: tuple[str, ...] = ()
    chosen: tuple[tuple[str, str], ...] = ()


def riders_named(scene: Scene[C, R], name: str, text: str) -> Declared:
    """Each is a name, or `NAME:PICK`. The name of an offer takes that offer."""
    if not text:
        return Declared()
    if not scene.game.library.open_to(scene[name], "rider"):
        raise Refusal("This game has no ability to declare with an action. Declare none.", typed="Leave out --use.")
    picks: dict[str, str] = {}
    for word, _, choice in (item.partition(":") for item in items(text, "The list")):
        if not choice and declare_offer(scene, name, word):
            continue
        rider = find_ability(scene, name, word, "rider", "ability to declare")
        picks[rider.key] = choice and picked_for(scene, name, None, rider, choice)
    return Declared(tuple(picks), tuple((key, choice) for key, choice in picks.items() if choice))


def picked_for(scene: Scene[C, R], name: str, target: str | None, ability: Ability[C], word: str) -> str:
    """The ability's picks, a number if it takes one, names joined by + if it asks for some, or a lasting choice."""
    if ability.takes_amount:
        return str(whole_number(word, f"The amount for {ability.name}", 1, LARGEST_NUMBER))
    if choices := scene.game.actions.picks(scene[name], scene[target] if target else None, ability):
        words = items(word, "The pick", ",+") if ability.most_picks else [word]
        picks = dict.fromkeys(_pick_meant(each, choices, ability) for each in words or [word])
        carrier = scene.game.actions.carrier(scene[name], ability)
        if ability.most_picks and len(picks) > (most := ability.most_picks.number(Circumstances(scene[name]), carrier)):
            scene.forbid(f"{ability.name} allows {counted(most, 'pick')}.")
        return ",".join(picks)
    if "area_of_pick" in ability.tags and (held := held_for(scene, name, ability.key)):
        return _pick_meant(word, list(dict.fromkeys(each.pick for each in held)), ability)
    if any(step.do == "name" for step in ability.all_steps()):
        return "+".join(find_name(each, scene.creatures) for each in word.split("+"))
    entry = scene.game.library.of(scene[name]).book[ability.entry] if ability.entry else None
    had = scene.game.library.in_force(scene[name]).entries.get(ability.entry)
    if entry and entry.choice and had and ability.kind == "rider":
        if (picks_made := read_picks(scene.edition, entry, word.replace("+", ","))) != had.picks:
            choose.run(scene, name, entry.key, ",".join(picks_made))
        return ",".join(picks_made)
    raise Refusal(f"{ability.name} leaves {name} nothing to choose. Make no pick.", typed="Leave out --pick.")


def _pick_meant(word: str, choices: Sequence[str], ability: Ability[C]) -> str:
    """The book's picks go by a word of theirs too."""
    if word in choices:
        return word
    found = matching(word, {each: each for each in choices})
    if len(found) == 1 and (ability.entry or plainly(found[0]) == plainly(word)):
        return found[0]
    return pick(word, choices, f"choice for {ability.name}")


def attempt_at(
    scene: Scene[C, R], name: str, action: Ability[C], targets: tuple[str, ...], choice: str | None, riders: str
) -> Attempt:
    """An action with its targets, its pick and its riders as they were typed."""
    if targets and action.target == "none":
        raise Refusal(f"{action.name} takes no target. Leave out {listed(targets)}.")
    if len(targets) > 1 and not action.entry:
        raise Refusal(f"{action.name} takes one target. Name one, and use it again for the next.")
    if action.takes_amount and choice is None:
        raise Refusal(f"{action.name} needs an amount. Say how much.", typed="Give it as --pick 2.")
    target, declared = targets[0] if targets else None, riders_named(scene, name, riders)
    picked = None if choice is None else picked_for(scene, name, target, action, choice)
    picked = picked or (next(iter(action.picks), None) if "area_of_pick" in action.tags else None)
    return Attempt(name, action.key, target, declared.riders, picked, others=targets[1:], chosen=declared.chosen)


def choices_left_open(game: Game[C, R], given: Mapping[str, str]) -> Iterable[str]:
    """What `--pick` may be, on a line of `use` that holds these words so far."""
    action = game.library.content.abilities.get(key_of(given.get("ability", "")))
    return action.picks if action else ()


@command(
    "use",
    "use Kara stand",
    TOPIC,
    forcible=True,
    harms=True,
    dealer="name",
    headline=("hit", "passed", "winner"),
    players=("name", "ability", "targets", "pick", "use", "at", "toward"),
    public=("hit", "passed", "winner", "level"),
)
def use(
    scene: Scene[C, R],
    name: Name,
    ability: Annotated[str, Arg("An action that options lists.", words="action", hint="An action.")],
    targets: Annotated[tuple[str, ...], Arg("Its target or targets, if it has any.", "names")] = (),
    *,
    choice: Pick = None,
    riders: Riders = "",
    at: At = None,
    toward: Toward = None,
    provoke: Provoke = None,
    cost: Cost = None,
) -> Result:
    """Take any action by its name, at its cost and within its limits."""
    meant = use_meant(scene, name, ability, targets, choice, riders)
    if isinstance(meant, Attempt):
        attempt = replace(meant, cost=cost, tags=meant.tags | answer_tags(provoke))
        if needs_the_map(scene, attempt, at, toward):
            return take_aimed(scene, attempt, area_of(scene, attempt), at, toward)
        return take(scene, scene.game.with_those_caught(scene, attempt))
    if at is not None or toward is not None:
        raise Refusal(f"{meant.name} is aimed at no hex. Give none.", typed=TYPED_NO_AIM)
    if meant.choice and choice and not targets:
        choose.run(scene, name, meant.key, choice.replace("+", ","))
    elif meant.reminder:
        tell_reminder(scene, name, meant.name, meant.reminder)
    elif meant.choice:
        raise Refusal(f"{meant.name} leaves a choice. Say which.", typed="Give it with --pick.")
    else:
        raise Refusal(f"{meant.name} works by itself, so there is nothing to use.")
    return {}


def use_meant(
    scene: Scene[C, R], name: str, word: str, targets: tuple[str, ...], choice: str | None, riders: str
) -> Attempt | Entry[C]:
    """The attempt that a line of `use` makes, or else the entry that it names, which has no action to take."""
    if choice and (part := _part_picked(scene, name, word, choice)):
        return attempt_at(scene, name, part, targets, None, riders)
    entry, rider = _without_action(scene, name, word)
    if entry and (rider is None or (entry.choice and choice and not targets)):
        return entry
    if rider:
        action = _ridden(scene, name, rider, targets, word)
        riders, choice = ",".join(filter(None, [f"{rider.key}:{choice}" if choice else rider.key, riders])), None
    else:
        action = find_ability(scene, name, word, "action", "action")
    return attempt_at(scene, name, action, targets, choice, riders)


def _part_picked(scene: Scene[C, R], name: str, word: str, choice: str) -> Ability[C] | None:
    """The further action of an entry that a pick names, unless the entry has such a pick or choice itself."""
    library, creature = scene.game.library, scene[name]
    edition = library.of(creature)
    found = matching(word, names_of(edition, library.in_force(creature).entries))
    if len(found) != 1 or choice in scene.creatures:
        return None
    parts = {part.key: part for part in edition.book[found[0]].parts if part.kind == "action"}
    own = parts.pop(found[0], None)
    picks = scene.game.actions.picks(creature, None, own) if own else ()
    if matching(choice, {each: each for each in picks} | options_of(edition, edition.book[found[0]])):
        return None
    meant = matching(choice, {key: part.name for key, part in parts.items() if "unlisted" not in part.tags})
    return parts[meant[0]] if len(meant) == 1 else None


def _without_action(scene: Scene[C, R], name: str, word: str) -> tuple[Entry[C] | None, Ability[C] | None]:
    """The creature's entry and its rider that a word names, if it names no action to take."""
    library, creature, typed_name = scene.game.library, scene[name], plainly(word)
    if any(
        plainly(action.name) == typed_name and "unlisted" not in action.tags
        for action in library.open_to(creature, "action")
    ):
        return None, None
    book = library.of(creature).book
    entries = [book[key] for key in library.in_force(creature).entries if plainly(book[key].name) == typed_name]
    actions = {action.key: action.name for action in library.open_to(creature, "action")}
    if not entries and not matching(word, actions):
        fitting = matching(word, {key: book[key].name for key in library.in_force(creature).entries})
        entries = [] if fitting[1:] else [book[key] for key in fitting]
    if any(part.kind == "action" and "unlisted" not in part.tags for entry in entries for part in entry.parts):
        return None, None
    riders = [each for each in library.open_to(creature, "rider") if each.entry and plainly(each.name) == typed_name]
    riders += [part for entry in entries for part in entry.parts if part.kind == "rider"]
    return next(iter(entries), None), next(iter(riders), None)


def _ridden(scene: Scene[C, R], name: str, rider: Ability[C], targets: tuple[str, ...], word: str) -> Ability[C]:
    """The common action that a rider goes with from its start: on the target that is named, or else a move."""
    for action in () if rider.moment else scene.game.library.open_to(scene[name], "action"):
        if not action.entry and (action.target == "other" if targets else rider.rides in action.tags):
            attempt = Attempt(name, action.key, next(iter(targets), None))
            if (targets or action.target == "none") and rider.rides in assess(scene, attempt).tags:
                return action
    raise Refusal(f"{rider.name} goes with a roll. Declare it with that roll.", typed=f'Add --use "{word}" to it.')
