"""The table's questions from cold caches, beside the faster of icepool and dyce, and the odds shown live."""

from functools import partial

from bench import odds_peers as peers
from bench.figures import faster, within
from bench.pools import cold
from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.dice.branching import Explorer
from rollkeeper.games.cphera.questions import health as cphera_health
from rollkeeper.games.ettes.extended import Progress, Task
from rollkeeper.games.ettes.questions import checks as ettes_checks
from rollkeeper.games.ettes.questions import extended as ettes_extended
from rollkeeper.games.ettes.skill_checks import PLAIN
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.questions import durations
from rollkeeper.odds.walks import first_passage

SKILLS = (80, 25, 30, 35, 20, 55)

LEVEL_20 = {
    "ettes": (
        "add Kara class=barbarian level=20 melee=90 agility=70 weapon=greataxe",
        "add Ogre class=fighter level=20 melee=70 agility=60 endurance=70 armor=heavy shield=large --foe",
    ),
    "cphera": (
        "add Kara level=20 max_hp=200 strength=12 speed=8 attack_bonus=15 weapon=longsword",
        "add Ogre level=20 max_hp=40 endurance=8 agility=6 defense_bonus=8 armor_slashing=5 --foe",
    ),
}
LIVE = {
    "ettes": (
        "check Kara melee --aid Tobin",
        "check party perception",
        "oppose Kara athletics Ogre athletics",
        "group thievery",
        "attack Kara Ogre",
        "damage party 8d6 fire --half Finn",
        "treat Kara --by Mira --luck",
        "rest --luck",
    ),
    "cphera": ("save party 18", "attack Kara Ogre", "damage party 3d8+6", "damage party 2d12+8 --sublethal"),
}


def table_with(game, lines, *, sample=False):
    table = scratch_table(game, sample=sample)
    for line in lines:
        table.submit(read_line(table, line))
    return table


def inquiry_with(game, *lines):
    table = table_with(game, lines)
    return Inquiry(table.game, table.state(), table.commands)


def against_peers(work, ours, read, theirs, times, tiny):
    """All take turns, so that a slow spell of the machine falls on each alike."""
    own, results = [], {}
    for _ in range(1 if tiny else 3):
        for name, peer in zip(("icepool", "dyce", "dyce's `expand`"), theirs, strict=False):
            (seconds, answer), (taken, expected) = cold(ours, tiny), cold(peer, tiny)
            assert read(answer) == expected, f"{name} disagrees on {work}"
            results[name] = min(taken, results.get(name, taken))
        own.append(seconds)
    seconds = min(own)
    (best, name), *slower = sorted((taken, name) for name, taken in results.items())
    figure = faster(work, seconds, name, best, times)
    others = "".join(f"; {taken / seconds:.1f}x {name}" for taken, name in slower)
    return figure._replace(measured=figure.measured + others)


def leader(tiny):
    state = inquiry_with("ettes", *(f"add P{n} max_hp=9 thievery={skill}" for n, skill in enumerate(SKILLS))).state
    group = [(who, "thievery") for who in state.creatures.values()]
    return against_peers(
        "The best leader of six",
        lambda: ettes_checks.chances_by_leader(Explorer(), group, "thievery", PLAIN, state.rules),
        lambda odds: list(odds.values()),
        [partial(peer, SKILLS) for peer in (peers.leader_icepool, peers.leader_dyce, peers.leader_expand)],
        5,
        tiny,
    )


def extended(tiny):
    inquiry, task = inquiry_with("ettes", "add Kara max_hp=9 crafting=55"), Task("", "Kara", "crafting", Progress(20))
    return against_peers(
        "20 successes in 40 attempts at skill 55",
        lambda: first_passage(ettes_extended.steps_of(inquiry, task, PLAIN), 20, 40, inquiry.progress),
        lambda done: done.chance(bool),
        (partial(peers.extended_icepool, 55, 20, 40), partial(peers.extended_dyce, 55, 20, 40)),
        8,
        tiny,
    )


def lasts(tiny):
    inquiry = inquiry_with("cphera", "add Brann max_hp=60 endurance=5 fortitude_base=1")

    def ours():
        hits = [cphera_health.hit(inquiry.state.rules, text) for text in ("2d6+3", "1d8+4 sublethal")]
        return durations.rounds_course(inquiry, "Brann", hits, cphera_health.WOUNDS)

    return against_peers(
        "Rounds until a Cphera character drops",
        ours,
        lambda course: {count: ended[durations.ENDED] for count, ended in enumerate(course.rounds, 1) if ended},
        (peers.lasts_icepool, peers.lasts_dyce, peers.lasts_expand),
        2,
        tiny,
    )


def timed(table, line, tiny):
    """From the typed line to the reply, with its reports."""
    seconds, reply = cold(lambda: table.submit(read_line(table, f"odds {line}")), tiny)
    assert reply.result["exact"], f"{line} is not exact"
    return seconds


def run(tiny):
    yield leader(tiny)
    yield extended(tiny)
    yield lasts(tiny)
    for game, lines in LEVEL_20.items():
        table = table_with(game, [*lines, "fight start Kara,Ogre"])
        yield within(f"`odds attack` at level 20, {game}", timed(table, "attack Kara Ogre", tiny), 0.05)
    for game, lines in LIVE.items():
        table = table_with(game, (), sample=True)
        seconds, line = max((timed(table, line, tiny), line) for line in lines)
        yield within(f"The slowest odds of {len(lines)} commands of the {game} sample: `{line}`", seconds, 0.02)
