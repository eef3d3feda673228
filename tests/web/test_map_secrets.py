"""Two campaigns that differ only in what is hidden, fogged, covered or put away give a player the same responses."""

import random
import re
from contextlib import suppress

import pytest
from web.serving import events
from web.test_secrets import compare, picture

from rollkeeper import Refusal
from rollkeeper.campaign import read_line
from rollkeeper.core.board.colours import COLOURS
from rollkeeper.core.board.hexes import distance, name_of
from rollkeeper.core.board.spelling import read_hexes
from rollkeeper.web import guard

COLUMNS, ROWS, FOG = 20, 12, "K1:T12"
OPEN, FOGGED = (sorted(read_hexes(text, COLUMNS, ROWS)) for text in ("A1:J12", FOG))
CAST = {
    "ettes": [
        "rule abilities book",
        'add Sel spellcasting=70 ranged=60 max_hp=900 weapon=shortbow,dagger "spells=Scorching Burst"',
        *(f"add {name} max_hp=900 melee=60 weapon=d4 reaction=none --foe" for name in ("Ogre", "Wolf")),
    ],
    "cphera": [
        "add Sel speed=8 max_hp=900 weapon=shortbow,dagger",
        *(f"add {name} speed=8 max_hp=900 weapon=1d4 --foe" for name in ("Ogre", "Wolf")),
    ],
}
LURKERS = ("Sniper", "Stalker")
SECRETS = [
    "terrain wall {fogged},{also_fogged}",
    "terrain difficult {fogged}",
    "terrain clear {fogged}",
    "colour {colour} {fogged}",
    "label {fogged} Vault",
    "place Wolf {fogged} --force",
    "token size Sniper 1",
    "map prepare Lair; terrain wall {open}; place Sel {open} --force; label {open} Hoard; map away",
    "place Stalker {fogged} --force; undo",
    "effect Sniper prone",
    "damage Wolf 3; effect Wolf prone",
]
PLAYER = [
    *["move Sel {open}"] * 3,
    "move Sel {near}",
    "move Sel {near} --step",
    "move Sel {fogged}",
    "move Sel {fogged},{open}",
    "moves Sel {near}",
    "moves Sel {lurking}",
    "moves Sel {fogged}",
    "distance Sel {fogged}",
    "distance {fogged} {also_fogged}",
    "distance Sel Wolf",
    "distance Sel Sniper",
    "area blast 6 --at {open}",
    "area blast 2 --at {fogged}",
    "area cone 12 --from Sel --toward {fogged}",
    "area line 12 --from Sel --toward Wolf",
    "attack Sel Ogre",
    "attack Sel Wolf",
    "attack Sel Wolf --with dagger",
    "point {fogged}",
    "point {lurking}",
    "options Sel",
    "map Wolf",
    "map {fogged}",
]
SPELLS = [
    f'{verb} Sel "scorching burst" --at {{{hex}}}' for verb in ("aim", "cast") for hex in ("near", "fogged", "lurking")
]
GM = ["move Sel {near}", "move Sel {near} --provoke skip", "move Ogre {open}", "attack Ogre Sel --force", "undo"]
PAGES = ["/play", "/play/target?name=Sel&target=Ogre", "/play/target?name=Sel&target=Wolf"]

SLOW_PAGES = ["/play/advice?name=Sel&figures", "/play/print", "/play/downloads/recap.md", "/play/downloads/log.md"]


class Steady(random.Random):
    """A hidden creature's own rolls must not shift the faces of the next."""

    def randint(self, low, high):
        return low + (high - low) // 4


class World:
    def __init__(self, server, game, number):
        self.server, self.table, self.rng = server, server.site.room.table, random.Random(number)
        server.site.room.id, self.table.rng = "ours", Steady()
        self.table.journal._db.execute("PRAGMA synchronous = OFF")
        self.do(*CAST[game], *(f"add {name} max_hp=900 weapon=1d4 --foe --hidden" for name in LURKERS))
        self.do(f"map new Lair {number}0x30", "map resize 30x30", f'map new "Cave {number}" {COLUMNS}x{ROWS}')
        self.do(f"fog cover {FOG}", "terrain wall C3-C6", "terrain difficult F2:G4")
        self.do("place Sel I6", "place Ogre H6", f"place Wolf P{number}", "reveal Wolf")
        self.upload("map", picture((610, 433), (200, 100 * number, 0)))
        self.upload("tokens?names=Sniper,Wolf", picture((40, 40), (0, 100 * number, 0)))
        self.sel, self.screen = server.seat("Sel"), server.client(server.seating.screen)

    def do(self, *lines):
        """The GM's lines go straight to the table, since only what the players get is compared."""
        return [self.table.submit(read_line(self.table, line)) for line in lines][-1]

    def upload(self, path, content):
        self.server.gm.post(f"/api/pictures/{path}", content=content).raise_for_status()

    @property
    def places(self):
        return self.table.state().atlas.layout.places

    def keep_secrets(self, line, lurking):
        """The hidden stand close by, but not where someone is about to walk, since to bump into them is no secret."""
        for lines in self.rng.sample(SECRETS, 2):
            words = {key: name_of(self.rng.choice(FOGGED)) for key in ("fogged", "also_fogged")}
            words |= {"open": name_of(self.rng.choice(OPEN)), "colour": self.rng.choice(COLOURS)}
            self.do(*lines.format(**words).split("; "))
        taken = {name_of(hex) for hex in self.places.values()}
        if line.startswith("move "):
            with suppress(Refusal):
                ways = self.do(f"moves {' '.join(line.split()[1:3])}").result["ways"]
                taken |= {hex for way in ways for hex in way["path"]}
            taken |= set(line.split()[2].split(","))
        free = [hex for hex in map(name_of, around(self.places["Sel"], 3)) if hex not in taken]
        hexes = self.rng.sample(free, 2)
        if lurking in line and lurking in free and self.rng.random() < 0.5:
            hexes[0] = lurking
        self.do(*(f"place {name} {hex} --force" for name, hex in zip(LURKERS, hexes, strict=True)))

    def step(self, line, lurking, *, by_player):
        """A line that changes nothing is all that the player asks, but for the view. After any other, every page is."""
        if not self.table.state().fight:
            self.do("fight start Sel,Ogre,Wolf,Sniper,Stalker")
        self.do(f"fight turn {'Ogre' if line.startswith('move Ogre') else 'Sel'}")
        if line != "undo":
            self.keep_secrets(line, lurking)
        before = self.table.state_and_waiting()
        reply = (self.sel if by_player else self.server.gm).post("/api/line", json={"line": line})
        seen = [*([reply] if by_player else []), self.sel.get("/api/view").raise_for_status()]
        if self.table.state_and_waiting() != before:
            seen += [self.sel.post("/api/line", json={"line": asked}) for asked in ("map", "moves Sel")]
            seen += [*(self.sel.get(page) for page in PAGES), self.screen.get("/screen").raise_for_status()]
            while self.table.state_and_waiting()[1]:
                self.do("answer auto")
            self.do("fight end")
        return seen

    def other_questions(self):
        calls = [{"command": "attack", "args": {"target": name}} for name in ("Ogre", "Wolf", "Sniper")]
        calls += [{"command": "move", "args": {"hexes": hex}} for hex in ("J6", "L6")]
        doors = ("/play/form", "/play/preview")
        self.do("fight start Sel,Ogre,Wolf,Sniper,Stalker")
        return [
            *(self.sel.post(door, json={"call": call}) for call in calls for door in doors),
            *(self.sel.get(page).raise_for_status() for page in SLOW_PAGES),
        ]

    def pictures(self, pages):
        """Each that a page names, as this campaign's player gets it."""
        addresses = sorted({address for page in pages for address in re.findall(r"/pictures/[\w/.-]+", page)})
        return {address: (got := self.sel.get(address)).status_code == 200 and got.content for address in addresses}


def around(centre, radius):
    return [hex for hex in OPEN if 0 < distance(hex, centre) <= radius]


@pytest.mark.parametrize(("game", "seed"), [("ettes", 0), ("cphera", 1)])
def test_maps_that_differ_only_in_secrets_look_the_same_to_a_player(serving, monkeypatch, game, seed):
    monkeypatch.setattr(guard, "OTHERS_RATE", 10_000)
    monkeypatch.setattr(guard, "GM_RATE", 10_000)
    rng, worlds = random.Random(seed), [World(serving(game, sample=False), game, number) for number in (1, 2)]
    steps = [(line, True) for line in PLAYER + (SPELLS if game == "ettes" else [])] + [(line, False) for line in GM]
    visited = set()
    for line, by_player in rng.sample(steps, len(steps)):
        here = worlds[0].places["Sel"]
        visited.add(here)
        words = {"near": around(here, 1), "lurking": around(here, 2), "open": around(here, 5)}
        words = {
            key: name_of(rng.choice(each)) for key, each in (words | {"fogged": FOGGED, "also_fogged": FOGGED}).items()
        }
        line = line.format(**words)
        compare(*(world.step(line, words["lurking"], by_player=by_player) for world in worlds), line)
    assert len(visited) > 2

    pages = [
        client.get(path).text for world in worlds for client, path in ((world.sel, "/play"), (world.server.gm, "/gm"))
    ]
    ours, theirs = (world.pictures(pages) for world in worlds)
    assert ours == theirs
    assert {address.split("/")[2]: bool(got) for address, got in ours.items()} == {
        "tiles": True,
        "tokens": False,
        "whole": False,
    }
    compare(*(world.other_questions() for world in worlds), "the evening")


@pytest.mark.parametrize("path", ["/play/events", "/screen/events", "/api/events"])
def test_a_secret_of_the_map_sends_a_players_stream_nothing_at_all(serving, path):
    world = World(serving(sample=False), "ettes", 1)
    world.do("fight start Sel,Ogre,Wolf,Sniper,Stalker")
    with events(world.screen if "screen" in path else world.sel, path) as phone:
        assert not re.search("Sniper|Cave|Lair", str(next(phone)))
        for lines in SECRETS:
            world.server.do(*lines.format(fogged="M4", also_fogged="P9", open="B2", colour=COLOURS[0]).split("; "))
        world.upload("map", picture((610, 433), (0, 0, 255)))
        world.server.do("place Sniper I5", "roll 12345")
        update = next(phone)
    assert "12345" in str(update)
    assert not [region for region in update if re.search("map|order|tokens|zones", region)]
