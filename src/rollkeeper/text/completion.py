"""What may be typed next on a line, drawn from the commands' parameters."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from rollkeeper.core.command import Command, Param
from rollkeeper.core.game import Game
from rollkeeper.core.state import State
from rollkeeper.core.words import fold, key_of, printable
from rollkeeper.text.grammar import ANY_COMMAND, leading_command
from rollkeeper.text.vocabulary import Vocabulary, Words

MOST_COMPLETIONS = 200
LONGEST_COMPLETED = 2_000

_WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')


class Completion(NamedTuple):
    """`text` replaces the line from index `start` to its end. It is quoted where it must be."""

    text: str
    start: int
    help: str = ""


def completions(
    line: str, commands: Mapping[str, Command], game: Game[Any, Any], state: State[Any, Any], *, files: bool = False
) -> list[Completion]:
    """The ways to finish the last word of `line`. Only with `files` are this machine's folders looked at."""
    if len(line) > LONGEST_COMPLETED:
        return []
    line = re.sub("[“”„]", '"', line)
    found = list(_WORD.finditer(line))
    start = found.pop().start() if found and found[-1].end() == len(line) else len(line)
    words = [match[0].replace('"', "") for match in found]
    if words and words[-1].endswith(",") and "=" not in words[-1]:
        words.pop()
    if "#" in words:
        return []
    offers = _Completer(commands, Vocabulary(commands, game, state), line[start:], start, files).offers(words, {})
    unique = {offer.text: offer for offer in offers if printable(offer.text) == offer.text}
    return list(islice(unique.values(), MOST_COMPLETIONS))


class _Completer(NamedTuple):
    commands: Mapping[str, Command]
    vocabulary: Vocabulary
    word: str
    start: int
    files: bool

    def offers(self, words: Sequence[str], outer: Mapping[str, Param]) -> Iterator[Completion]:
        """`outer` holds the flags of the command that this one stands in."""
        yield from self._command_words(words, inner=bool(outer))
        if (found := leading_command(words, self.commands)) is None:
            return
        command, rest = found[0], deque(words[found[1] :])
        flags = {
            key: param for key, param in {**command.params, **outer, **ANY_COMMAND}.items() if not param.positional
        }
        places = deque(param for param in command.params.values() if param.positional)
        given: dict[str, str] = {}
        while rest:
            if rest[0].startswith("--"):
                key, equals, _ = rest.popleft()[2:].partition("=")
                flag = flags.get(key_of(key))
                if flag and flag.kind != "switch" and not equals:
                    if not rest:
                        yield from self._values(flag, given)
                        return
                    self._take(rest)
                if flag and not flag.arg.repeats:
                    del flags[flag.key]
            elif places and places[0].kind == "command":
                yield from self.offers(list(rest), flags)
                return
            elif places and "=" in rest[0] and places[-1].kind == "fields":
                places = deque([places[-1]])
                given[f"{key_of(rest.popleft().partition('=')[0])}="] = ""
            else:
                value = self._take(rest)
                if places:
                    given.setdefault(places[0].key, value)
                    if not places[0].arg.rest and places[0].kind != "fields":
                        places.popleft()
        yield from self._next(command, places, flags, given)

    def _next(
        self, command: Command, places: Sequence[Param], flags: Mapping[str, Param], given: Mapping[str, str]
    ) -> Iterator[Completion]:
        key, equals, _ = self.word.partition("=")
        if key.startswith("--") and equals:
            if flag := flags.get(key_of(key[2:])):
                yield from self._after(len(key) + 1)._values(flag, given)
            return
        if places and not key.startswith("--"):
            if places[0].kind == "command":
                yield from self._command_words([], inner=True)
            elif places[0].kind != "fields":
                yield from self._values(places[0], given)
            if places[-1].kind == "fields" and not any(place.required for place in list(places)[:-1]):
                yield from self._fields(command, given)
        if key.startswith("-") or not any(place.required and place.key not in given for place in places):
            yield from self._matching({flag.flag: flag.arg.help for flag in flags.values()})

    def _command_words(self, words: Sequence[str], *, inner: bool) -> Iterator[Completion]:
        typed = [fold(word) for word in words]
        following: dict[str, list[Command]] = {}
        for each in self.commands.values():
            parts = each.name.split()
            if parts[: len(typed)] == typed and len(parts) > len(typed) and not (inner and each.scope == "table"):
                following.setdefault(parts[len(typed)], []).append(each)
        yield from self._matching({word: _about(family, len(typed) + 1) for word, family in following.items()})

    def _fields(self, command: Command, given: Mapping[str, str]) -> Iterator[Completion]:
        fields = {field.name: field for field in self.vocabulary.fields(command, given)}
        key, equals, _ = self.word.partition("=")
        if not equals:
            yield from self._matching(
                {f"{name}=": each.help for name, each in fields.items() if f"{name}=" not in given}
            )
        elif field := fields.get(key_of(key)):
            yield from self._after(len(key) + 1)._in_list(self.vocabulary.of_field(field))

    def _values(self, param: Param, given: Mapping[str, str]) -> Iterable[Completion]:
        if param.arg.words == "file":
            return self._files() if self.files else ()
        if param.arg.suffix and ":" in self.word.rpartition(",")[2]:
            return self._after(self.word.rindex(":") + 1)._matching(self.vocabulary.named("skill", given))
        words = self.vocabulary.of(param, given)
        return self._in_list(words) if param.kind == "names" else self._matching(words)

    def _in_list(self, words: Words) -> Iterator[Completion]:
        """The last of several joined by commas."""
        done = self.word.rfind(",") + 1
        taken = {fold(word) for word in self.word[:done].replace('"', "").split(",")}
        offers = self._after(done)._matching({word: help for word, help in words.items() if fold(word) not in taken})
        if self.word[:done].count('"') % 2:
            return (offer._replace(text=offer.text.strip('"') + '"') for offer in offers)
        return offers

    def _files(self) -> Iterator[Completion]:
        typed = self.word.replace('"', "")
        folder = typed.removesuffix(os.path.basename(typed))  # noqa: PTH119 - A Path would drop a trailing slash.
        with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder or ".")) as entries:  # noqa: PTH111
            names = [folder + each.name + os.sep * each.is_dir() for each in entries if not each.name.startswith(".")]
            yield from self._matching(dict.fromkeys(sorted(names), ""))

    def _matching(self, words: Words) -> Iterator[Completion]:
        typed = self.word.replace('"', "")
        key = key_of(typed) + "_" * typed.endswith(" ")
        for word, help in words.items():
            if key_of(word).startswith(key):
                yield Completion(f'"{word}"' if " " in word else word, self.start, help)

    def _after(self, length: int) -> "_Completer":
        return self._replace(word=self.word[length:], start=self.start + length)

    def _take(self, rest: deque[str]) -> str:
        """One value: a word, or the several of a list with gaps or of a name typed without quotes."""
        value = rest.popleft()
        while rest and (
            value.endswith(",") or self.vocabulary.begins_a_name(f"{value.split(',')[-1]} {rest[0].split(',')[0]}")
        ):
            value += f" {rest.popleft()}"
        return value


def _about(family: Sequence[Command], length: int) -> str:
    """A command's summary or, for the first word of several, the words that may follow."""
    whole = [each.summary for each in family if len(each.name.split()) == length]
    return whole[0] if whole else ", ".join(each.name.split()[length] for each in family)
