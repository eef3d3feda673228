"""What a creature may do now, and doing any of it by name."""

from collections.abc import Iterable, Mapping
from typing import Annotated, NamedTuple, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability, Entry
from rollkeeper.core.abilities.finding import find_ability, matching, plainly
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.routines import tell_reminder
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import take
from rollkeeper.core.command import Arg, Cost, Name, Result, command
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import items
from rollkeeper.core.game import Game
from rollkeeper.core.names import find_name
from rollkeeper.core.options import Option, options, typed
from rollkeeper.core.report import Report
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import LARGEST_NUMBER, counted, key_of, listed, pick, whole_number

TOPIC = "Fighting"
_MOST_TARGETS_SHOWN = 6

Riders: TypeAlias = Annotated[
    str, Arg("Abilities declared with it, joined by commas.", flag="use", words="rider", repeats=True)
]


class Declared(NamedTuple):
    """The keys of riders, and the picks of those that were given one."""

    riders: tuple[str, ...] = ()
    chosen: tuple[tuple[str, str], ...] = ()


def riders_named(scene: Scene[C, R], name: str, text: str) -> Declared:
    """Each is a name, or `NAME:PICK`."""
    if not text:
        return Declared()
    if not scene.game.library.open_to(scene[name], "rider"):
        raise Refusal("This game has no ability to declare with an action. Declare none.", typed="Leave out --use.")
    picks: dict[str, str] = {}
    for word, _, choice in (item.partition(":") for item in items(text, "The list")):
        rider = find_ability(scene, name, word, "rider", "ability to declare")
        picks[rider.key] = choice and picked_for(scene, name, None, rider, choice)
    return Declared(tuple(picks), tuple((key, choice) for key, choice in picks.items() if choice))


def picked_for(scene: Scene[C, R], name: str, target: str | None, ability: Ability[C], word: str) -> str:
    """The ability's picks, a number if it takes one, or names joined by + if it asks for some."""
    if ability.takes_amount:
        return str(whole_number(word, f"The amount for {ability.name}", 1, LARGEST_NUMBER))
    if choices := scene.game.actions.picks(scene[name], scene[target] if target else None, ability):
        words = items(word, "The pick", ",+") if ability.most_picks else [word]
        whole, what = {plainly(each): each for each in choices}, f"choice for {ability.name}"
        picks = dict.fromkeys(
            each if each in choices else whole.get(plainly(each)) or pick(each, choices, what)
            for each in words or [word]
        )
        carrier = scene.game.actions.carrier(scene[name], ability)
        if ability.most_picks and len(picks) > (most := ability.most_picks.number(Circumstances(scene[name]), carrier)):
            scene.forbid(f"{ability.name} allows {counted(most, 'pick')}.")
        return ",".join(picks)
    if any(step.do == "name" for step in ability.all_steps()):
        return "+".join(find_name(each, scene.creatures) for each in word.split("+"))
    raise Refusal(f"{ability.name} leaves {name} nothing to choose. Make no pick.", typed="Leave out --pick.")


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
    return Attempt(name, action.key, target, declared.riders, picked, others=targets[1:], chosen=declared.chosen)


def choices_left_open(game: Game[C, R], given: Mapping[str, str]) -> Iterable[str]:
    """What `--pick` may be, on a line of `use` that holds these words so far."""
    action = game.library.content.abilities.get(key_of(given.get("ability", "")))
    return action.picks if action else ()


@command("options", "options Kara", TOPIC, reads=True, players=("name",), public=("options", "blocked"))
def list_options(scene: Scene[C, R], name: Name) -> Result:
    """List what a creature may do now, each with its cost, and why it may not do the rest."""
    found, actions = options(scene, name), scene.game.actions
    legal = [option for option in found if not option.objection]
    open_titles = {option.assessment.title for option in legal}
    blocked = {
        option.assessment.title: objection
        for option in found
        if (objection := option.objection) and option.assessment.title not in open_titles
    }
    rows = [
        (
            f"{title}: {choice}" if choice else title,
            actions.worded(alike[0].assessment.price, scene[name]),
            _targets(alike),
            typed(scene, alike[0].attempt),
        )
        for (title, choice), alike in _by_action(legal).items()
    ]
    note = "" if rows else f"{name} can do nothing now."
    scene.reports.append(Report(f"What {name} may do", ("Action", "Costs", "Targets", "Type"), rows, note, typed=1))
    reasons: dict[str, list[str]] = {}
    for title, objection in blocked.items():
        reasons.setdefault(objection.reason, []).append(title)
    if reasons:
        scene.reports.append(Report("Not now", (), [(listed(titles, most=5), why) for why, titles in reasons.items()]))
    return {
        "options": [
            {
                "action": option.assessment.title,
                "target": option.attempt.target,
                "cost": dict(option.assessment.price),
                "command": typed(scene, option.attempt),
            }
            for option in legal
        ],
        "blocked": [
            {"action": title, "reason": each.reason, "code": each.code.value} for title, each in blocked.items()
        ],
    }


def _by_action(found: Iterable[Option]) -> dict[tuple[str, str | None], list[Option]]:
    alike: dict[tuple[str, str | None], list[Option]] = {}
    for option in found:
        alike.setdefault((option.assessment.title, option.attempt.pick), []).append(option)
    return alike


def _targets(alike: list[Option]) -> str:
    return listed((option.attempt.target for option in alike if option.attempt.target), "or", _MOST_TARGETS_SHOWN)


@command(
    "use",
    "use Kara stand",
    TOPIC,
    forcible=True,
    harms=True,
    dealer="name",
    headline=("hit", "passed", "winner"),
    players=("name", "ability", "targets", "pick", "use"),
    public=("hit", "passed", "winner", "level"),
)
def use(
    scene: Scene[C, R],
    name: Name,
    ability: Annotated[str, Arg("An action that options lists.", words="action", hint="An action.")],
    targets: Annotated[tuple[str, ...], Arg("Its target or targets, if it has any.", "names")] = (),
    *,
    choice: Annotated[str | None, Arg("The choice that it leaves open.", flag="pick", words="pick")] = None,
    riders: Riders = "",
    cost: Cost = None,
) -> Result:
    """Take any action by its name, at its cost and within its limits."""
    if entry := _without_action(scene, name, ability):
        tell_reminder(scene, name, entry.name, entry.reminder)
        return {}
    action = find_ability(scene, name, ability, "action", "action")
    return take(scene, replace(attempt_at(scene, name, action, targets, choice, riders), cost=cost))


def _without_action(scene: Scene[C, R], name: str, word: str) -> Entry[C] | None:
    """The story entry that a word names, if it has nothing to take. One that works by itself is refused."""
    library, typed_name = scene.game.library, plainly(word)
    actions = {action.key: action.name for action in library.open_to(scene[name], "action")}
    if typed_name in map(plainly, actions.values()):
        return None
    book = library.of(scene[name]).book
    names = {key: book[key].name for key in library.in_force(scene[name]).entries}
    keys = [key for key, title in names.items() if plainly(title) == typed_name]
    if not keys and not matching(word, actions) and len(found := matching(word, names)) == 1:
        keys = found
    entry = next((book[key] for key in keys if all(part.kind != "action" for part in book[key].parts)), None)
    if entry is not None and any(part.kind == "rider" for part in entry.parts):
        raise Refusal(f"{entry.name} goes with a roll. Declare it with that roll.", typed=f'Add --use "{word}" to it.')
    if entry is not None and not entry.reminder:
        raise Refusal(f"{entry.name} works by itself, so there is nothing to use.")
    return entry
