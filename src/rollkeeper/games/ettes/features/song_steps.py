"""Bard, "Song Structure": a Highlight and a Chorus, with the features that play one out of its turn."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollkeeper.core import actions
from rollkeeper.core.abilities import routines
from rollkeeper.core.abilities.entries import Ability, Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.triggers import run_steps
from rollkeeper.core.effects import Effect
from rollkeeper.core.offers import asked
from rollkeeper.core.paying import pay, table_facts
from rollkeeper.core.sides import are_allied
from rollkeeper.dice.protocol import Purpose
from rollkeeper.games.ettes import check_steps
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.features import songs
from rollkeeper.games.ettes.features.songs import Song
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.words.songs import PERFORMER

_NOBODY = "nobody"
_OUT_OF_VOICE, _ENCORE = "out of voice", "encore"


def _song_in(scene: Play, work: Resolution) -> Song:
    edition = LIBRARY.of(scene[work.me])
    return edition.book[edition[work.extras.action].entry]


def _part_of(song: Song, tag: str) -> Ability[Character]:
    return next(each for each in song.parts if tag in each.tags)


def _as_the_song(work: Resolution, song: Song) -> Resolution:
    """What follows goes by the Song's own name in the log."""
    return replace(work, effect=replace(work.effect, label=song.name.lower(), id=-1))


def _check(scene: Play, work: Resolution, *tags: str) -> bool:
    check_steps.check(scene, work, Step("check", rolls=("spellcasting",), tags=frozenset(tags)))
    return "passed" in work.tags


def _after_fumble(scene: Play, work: Resolution, song: Song) -> None:
    """Outside a fight there is no second check."""
    if "fighting" not in work.tags:
        barred = [pick for each in scene[work.me].effects if each.label == _OUT_OF_VOICE for pick in each.picks]
        routines.apply(scene, work, Step("apply", effect=_OUT_OF_VOICE, pick=",".join([*barred, song.key])))
    elif _check(scene, replace(_as_the_song(work, song), attempt=None), "saving_song"):
        return
    songs.drop(scene, work.me, [song])


def _affected(scene: Play, work: Resolution, song: Song, named: Sequence[str]) -> list[str]:
    """As many as the check allows. The singer is asked for any more than were named."""
    singer, label = scene[work.me], song.name.lower()
    most = max(1, songs.value(singer, f"{PERFORMER}.targets", work.effect)) + ("level:major" in work.tags)
    names = list(named[:most])
    valid = songs.side_of(scene, work, song)
    if "at_anyone" in work.tags:
        valid = songs.in_earshot(scene, work, "others")
    while len(names) < most and (left := [name for name in valid if name not in names]):
        purpose = Purpose(f"name:{label}", f"{song.name} Highlight: {'who else' if names else 'whom'}")
        usual = _NOBODY if names else left[0]
        if (name := asked(singer, purpose, dict.fromkeys([*left, _NOBODY], ""), usual, scene.dice)) == _NOBODY:
            break
        names.append(name)
    is_shared = songs.value(singer, f"{PERFORMER}.echoes", work.effect) > 0
    if is_shared and work.me not in names and any(are_allied(scene[name], singer) for name in names):
        names.append(work.me)
    return names


def _light_up(scene: Play, work: Resolution, song: Song, step: Step[Character], named: Sequence[str]) -> None:
    for name in _affected(scene, work, song, named):
        run_steps(scene, replace(_as_the_song(work, song), other=name), step.steps)


def highlight(scene: Play, work: Resolution, step: Step[Character]) -> None:
    song = _song_in(scene, work)
    if _check(scene, work):
        _light_up(scene, work, song, step, work.attempt.targets if work.attempt else ())
    elif "fumbled" in work.tags:
        _after_fumble(scene, work, song)


def curtain_call(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    singer, book = scene[work.me], LIBRARY.of(scene[work.me]).book
    picks = dict(tag.split(":")[1:] for tag in sorted(work.tags) if tag.startswith("dropped:"))
    song = songs.one_of(scene, work.me, [book[key] for key in picks], "Curtain Call: which Song")
    part, pick = _part_of(song, "highlight"), picks[song.key]
    carrier = Effect(part.label, id=-1, tier=work.effect.tier or singer.tier, pick=pick)
    last = Resolution(work.me, None, table_facts(scene, work.me).tags | part.tags, carrier, work.me, pick=pick)
    if _check(scene, last, "keeping_song", "highlight"):
        if part.picks:
            run_steps(scene, last, [Step("choose", picks=part.picks)])
        _light_up(scene, last, song, part.steps[0], ())


def _buildup_after(scene: Play, work: Resolution, song: Song) -> int:
    singer, buildup = scene[work.me], songs.buildup_of(scene[work.me], song)
    has_encore = songs.value(singer, f"{PERFORMER}.encores", work.effect) and LIBRARY.of(singer).left(singer, _ENCORE)
    if buildup and buildup.amount and has_encore and "fighting" in work.tags:
        pay(scene, work.me, ((_ENCORE, 1),), "Encore")
        return buildup.amount
    return int("critical" in work.tags)


def chorus(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: the other Songs of a Medley end only if it works."""
    name, song = work.me, _song_in(scene, work)
    if not _check(scene, work):
        if "fumbled" in work.tags:
            songs.set_buildup(scene, name, song, 0)
            _after_fumble(scene, work, song)
        return
    songs.end(scene, name, [each for each in songs.playing(scene[name]) if each is not song])
    attempt = work.attempt or Attempt(name, work.extras.action)
    first, *others = songs.named_hearers(work) or songs.hearers_of(scene, name, song) or [""]
    attempt = replace(attempt, target=first or None, others=tuple(others))
    run_steps(scene, replace(_as_the_song(work, song), attempt=attempt), step.steps)
    songs.set_buildup(scene, name, song, _buildup_after(scene, work, song))


def bridge(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    """Its targets are the new Song's hearers or, if its Chorus is for one creature, that one."""
    name, (song, pick) = work.me, songs.picked_song(scene, work)
    part, named = _part_of(song, "chorus"), songs.named_hearers(work)
    songs.end(scene, name, songs.playing(scene[name]))
    songs.begin(scene, work, song, pick, named if part.area else ())
    first, *others = named or [""]
    attempt = Attempt(name, part.key, first or None, others=tuple(others), price=(), tags=frozenset(["bridged"]))
    work.result = actions.take(scene, attempt)


STEPS = {"highlight": highlight, "chorus": chorus, "curtain_call": curtain_call, "bridge": bridge}
