"""Bard, "Performer": starting a Song, who hears its Melody, its buildup, and its end.

A Song's own effect is its Melody. Its hearers hold the Song's value `melody`, and the singer holds 0.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from rollkeeper.core.abilities import routines
from rollkeeper.core.abilities.control import company
from rollkeeper.core.abilities.entries import Company, Entry, Step
from rollkeeper.core.abilities.nearness import is_within
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.triggers import fire
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.bearing import end_where
from rollkeeper.core.choices import with_picks
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.offers import asked
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.ties import cut_ties
from rollkeeper.core.words import listed, spoken
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import Purpose
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.words.songs import (
    BUILDUP,
    EARSHOT,
    ONE_HANDED,
    PERFORMER,
    TWO_HANDED,
    VOCAL,
    SongFacts,
    buildups,
    chosen_instrument,
    instrument_of,
)

Song = Entry[Character]
READY = 2
"""The buildup that allows a Chorus."""
NAMED = "named"
"""The note on the buildup of a Song whose hearers were named. Any other reaches newcomers too, and follows the map."""


def song_of(singer: Character, label: str) -> Song:
    book = LIBRARY.of(singer).book
    return book[book.effect_owners[label]]


def _facts(song: Song) -> SongFacts:
    return song.facts if isinstance(song.facts, SongFacts) else SongFacts()


def playing(singer: Character) -> list[Song]:
    return [song_of(singer, each.tied) for each in buildups(singer)]


def buildup_of(singer: Character, song: Song) -> Effect | None:
    return next((each for each in buildups(singer) if each.tied == song.name.lower()), None)


def value(singer: Character, name: str, carrier: Effect) -> int:
    return LIBRARY.of(singer).value_of(name, Circumstances(singer), carrier)


def side_of(scene: Play, work: Resolution, song: Song) -> list[str]:
    """All whom a Song could reach."""
    return in_earshot(scene, work, "enemies" if _facts(song).hearers == "enemies" else "other allies")


def in_earshot(scene: Play, work: Resolution, among: Company) -> list[str]:
    names = company(scene, work, Step("each", among=among))
    return [name for name in names if is_within(scene, work.me, work.me, name, EARSHOT) is not False]


def named_hearers(work: Resolution) -> tuple[str, ...]:
    """Those whom the map found in the Song's area were not named."""
    return work.attempt.targets if work.attempt and not work.attempt.covers else ()


def _melody_on(hearer: Character, singer: str, song: Song) -> Effect | None:
    return next((each for each in hearer.effects if (each.label, each.source) == (song.name.lower(), singer)), None)


def hearers_of(scene: Play, name: str, song: Song) -> list[str]:
    others = (each for each in scene.bearers() if each.name != name and each.status != "dead")
    return [each.name for each in others if _melody_on(each, name, song)]


def set_buildup(scene: Play, name: str, song: Song, count: int) -> None:
    if old := buildup_of(scene[name], song):
        change_effect(scene, name, old, replace(old, amount=count))


def change_effect(scene: Play, name: str, old: Effect, new: Effect) -> None:
    """It keeps its place among the effects, and does not begin anew."""
    scene.put(replace(scene[name], effects=tuple(new if each == old else each for each in scene[name].effects)))


def begin(scene: Play, work: Resolution, song: Song, pick: str, named: Sequence[str], count: int = 0) -> None:
    name, label, needs_two = work.me, song.name.lower(), _facts(song).two_handed
    instrument = chosen_instrument(scene[name]) or (TWO_HANDED if needs_two else ONE_HANDED)
    tier = LIBRARY.in_force(scene[name]).entries.get(song.key, work.effect).tier or scene[name].tier
    buildup = Effect(label + BUILDUP, tier=tier, amount=count, pick=pick, notes=(instrument,), tied=label)
    for effect in (Effect(label, source=name, tier=tier, pick=pick), buildup):
        scene.put(scene.game.begin_effect(scene, scene[name], effect))
    if "fighting" not in work.tags and len(buildups(scene[name])) == 1:
        routines.apply(scene, work, Step("apply", effect="hour of song"))
    spread(scene, work, song, named)


def spread(scene: Play, work: Resolution, song: Song, named: Sequence[str] | None = None) -> None:
    """The Melody reaches those named of its side or, with none, all of that side in earshot.

    With no list, only newcomers gain it, and only those whom the map shows to have left lose it.
    """
    name, label, buildup = work.me, song.name.lower(), buildup_of(scene[work.me], song)
    if buildup is None or (named is None and NAMED in buildup.notes):
        return
    change_effect(scene, name, buildup, replace(buildup, notes=(buildup.notes[0], *([NAMED] if named else []))))
    for_allies, before = _facts(song).hearers == "allies", hearers_of(scene, name, song)
    if named:
        is_meant = are_allied if for_allies else are_opposed
        hearers = [each for each in named if each != name and is_meant(scene[each], scene[name])]
    else:
        hearers = side_of(scene, work, song)
    gone = [each for each in before if each not in hearers]
    if named is None:
        gone = [each for each in gone if is_within(scene, name, name, each, EARSHOT) is False]
    _lose_melody(scene, name, song, gone)
    amount = value(scene[name], f"{song.key}.melody", buildup) * value(scene[name], f"{PERFORMER}.power", buildup)
    melody = Effect(label, source=name, tier=buildup.tier, amount=amount, pick=buildup.pick, tied=label)
    newcomers = [each for each in hearers if each not in before]
    if seen := [each for each in newcomers if not scene[each].hidden]:
        line = f"{name}'s {song.name}{f' ({spoken(buildup.pick)})' if buildup.pick else ''} reaches {listed(seen)}."
        scene.dice.announce(line, scene[name], *map(scene.__getitem__, seen), kind=Happening.EFFECT_BEGINS)
    for hearer in newcomers:
        scene.put(scene.game.begin_effect(scene, scene[hearer], melody))


def _lose_melody(scene: Play, name: str, song: Song, hearers: Collection[str]) -> None:
    for hearer in hearers:
        if melody := _melody_on(scene[hearer], name, song):
            scene.put(end_where(scene, scene[hearer], melody.__eq__))


def end(scene: Play, name: str, songs: Sequence[Song]) -> None:
    """Ties alone would not do, since the singer may also hear this Song from another."""
    for song in songs:
        _lose_melody(scene, name, song, [name, *hearers_of(scene, name, song)])
        if buildup := buildup_of(scene[name], song):
            scene.put(end_where(scene, scene[name], buildup.__eq__))
    cut_ties(scene)


def drop(scene: Play, name: str, songs: Sequence[Song]) -> None:
    """End Songs against the singer's will. The occasion has the tag `dropped:KEY:PICK` for each."""
    singer = scene[name]
    dropped = [(song, buildup) for song in songs if (buildup := buildup_of(singer, song))]
    if not dropped:
        return
    tags = {f"dropped:{song.key}:{buildup.pick}" for song, buildup in dropped}
    for song, _ in dropped:
        scene.dice.announce(f"{name}'s {song.name} breaks off.", singer)
    end(scene, name, songs)
    fire(scene, "song_drops", name, tags=frozenset(tags | {"sung"} if instrument_of(singer) == VOCAL else tags))


def one_of(scene: Play, name: str, songs: Sequence[Song], question: str) -> Song:
    """With nobody to ask, it is the first."""
    if len(songs) == 1:
        return songs[0]
    by_name = {song.name: song for song in songs}
    options = dict.fromkeys(by_name, "")
    return by_name[asked(scene[name], Purpose("choose:song", question), options, songs[0].name, scene.dice)]


def _make_room(scene: Play, name: str) -> int:
    """End one Song, and give its buildup."""
    song = one_of(scene, name, playing(scene[name]), "Medley: which Song ends")
    buildup = buildup_of(scene[name], song)
    end(scene, name, [song])
    return buildup.amount if buildup else 0


def picked_song(scene: Play, work: Resolution) -> tuple[Song, str]:
    """The Song that an action has picked to go over to, and what the singer declares for it."""
    singer, edition = scene[work.me], LIBRARY.of(scene[work.me])
    song, picks = edition.book[work.pick], edition[work.pick].picks
    declared = (carrier.pick for key, carrier in work.extras.carriers if edition[key].rides == "changes_song")
    if (pick := next(declared, "")) and pick not in picks:
        remedy = f"Choose from {listed(map(spoken, picks), 'or', most=20)}." if picks else "Declare nothing."
        raise Refusal(f"{song.name} is not played for {spoken(pick)}. {remedy}")
    if pick or not picks:
        return song, pick
    purpose = Purpose(f"choose:{song.name.lower()}", f"{song.name}: which")
    return song, asked(singer, purpose, dict.fromkeys(picks, ""), picks[0], scene.dice)


def start_song(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    """It takes the place of itself or, where there is no room, of another."""
    singer = scene[work.me]
    if "changes_song" in work.tags:
        song, pick = picked_song(scene, work)
    else:
        song = song_of(singer, work.effect.label)
        pick = work.pick if LIBRARY.of(singer)[song.key].picks else ""
    if buildup_of(singer, song):
        end(scene, work.me, [song])
    elif len(buildups(singer)) >= max(1, value(singer, f"{PERFORMER}.songs", work.effect)):
        _make_room(scene, work.me)
    begin(scene, work, song, pick, named_hearers(work))


def change_song(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    song, pick = picked_song(scene, work)
    begin(scene, work, song, pick, named_hearers(work), _make_room(scene, work.me))


def sustain_songs(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    name = work.me
    for buildup in buildups(scene[name]):
        song, count = song_of(scene[name], buildup.tied), min(READY, buildup.amount + 1)
        set_buildup(scene, name, song, count)
        state = "its Chorus is ready" if count == READY else f"buildup {count} of {READY}"
        scene.dice.say(f"{name} keeps up {song.name}: {state}.", scene[name])
        for hearer in hearers_of(scene, name, song):
            if melody := _melody_on(scene[hearer], name, song):
                fire(scene, "hears_song", hearer, name, only=melody)
        spread(scene, work, song)


def spread_songs(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    for song in playing(scene[work.me]):
        spread(scene, work, song, named_hearers(work) if work.attempt else None)


def stop_songs(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    end(scene, work.me, playing(scene[work.me]))


def drop_songs(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    drop(scene, work.me, playing(scene[work.me]))


def take_up_instrument(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    singer = scene[work.me]
    scene.dice.say(f"{work.me}'s instrument for the next Song: {work.pick.replace('_', '-')}.", singer)
    scene.put(scene.game.recompute(scene, singer, with_picks(singer, PERFORMER, [work.pick])))


STEPS = {
    "start_song": start_song,
    "change_song": change_song,
    "sustain_songs": sustain_songs,
    "spread_songs": spread_songs,
    "stop_songs": stop_songs,
    "drop_songs": drop_songs,
    "take_up_instrument": take_up_instrument,
}
