"""The interactive shell: the same lines as a script, with real dice asked for in place."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from rollkeeper.cli.asking import HOW, LATER, Question
from rollkeeper.cli.lines import Lines, Prompt
from rollkeeper.cli.output import STOPPED, JsonOutput, Output
from rollkeeper.cli.playing import request_for, submit
from rollkeeper.cli.scripts import run_script
from rollkeeper.core.command import Call
from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.report import Report
from rollkeeper.core.request import GM, Request
from rollkeeper.core.words import counted, fold, pick
from rollkeeper.dice.live import Due
from rollkeeper.table.intent import WhoRolls, meant_by_gm, rolled_by
from rollkeeper.table.reply import Reply
from rollkeeper.table.snapshots import Snapshots
from rollkeeper.table.table import Table
from rollkeeper.text.completion import Completion, completions, files_for, words_for
from rollkeeper.text.grammar import leading_command
from rollkeeper.text.lexer import is_command, split_line

DICE: dict[WhoRolls, str] = {
    "auto": "Rollkeeper rolls, unless a command has --dice.",
    "ask": "You are asked for every roll.",
    "players": "You are asked for the players' rolls; Rollkeeper rolls the foes'.",
}
OWN_WORDS = {
    "dice": "Who rolls from now on: dice ask, dice players or dice auto.",
    "run": "Play a script: run FILE [--keep-going].",
    "quit": "Leave. So do exit and Ctrl-D.",
}
_HELP = Report("In the shell", (), [*OWN_WORDS.items(), ("answer", "On its own, asks again for a roll left waiting.")])


class Shell:
    def __init__(self, table: Table, lines: Lines, output: Output) -> None:
        self.table = table
        self.lines = lines
        self.output = output
        self.dice: WhoRolls = "auto"
        self.question: Question | None = None
        self._questions: dict[int, Question] = {}

    def run(self) -> None:
        while True:
            try:
                self._step()
            except EOFError:
                return
            except Refusal as refusal:
                self.lines.forget()
                self.output.refusal(refusal)
            except KeyboardInterrupt:
                self.lines.forget()
                self.output.refusal(Refusal(STOPPED))

    def _step(self) -> None:
        prompt = self._prompt()
        try:
            line = self.lines.read(prompt).strip()
        except KeyboardInterrupt:
            line = LATER if self.question else ""
        if self.question:
            self._answer(self.question, line)
        elif is_command(line):
            self._obey(split_line(line))

    def _prompt(self) -> Prompt:
        """Others may have played meanwhile, so the file is read afresh. If it cannot be, quit must still work."""
        try:
            waiting, fight = self._waiting(), self.table.state().fight
        except Refusal:
            waiting, fight = {}, None
        where = self.table.journal.path.name if self.table.journal.path else "not saved"
        marks = [self.table.game.title, where, f"dice {self.dice}"]
        if waiting:
            marks.append(f"{len(waiting)} waiting")
        if self.question and self.question.id not in waiting:
            self.question = None
        if question := self.question:
            question.due = waiting[question.id]
            question.about = self._about(question.due[0])
            return Prompt(f"{question.text} ? ", HOW, lambda line: words_for(line, question.words), for_dice=True)
        turn = f"Round {fight.round}, {fight.turn}" if fight and fight.turn else self.table.game.key
        return Prompt(f"{turn} > ", " | ".join(marks), self._complete)

    def _about(self, due: Due) -> list[str]:
        if not due.offer:
            return []
        # Loaded only now, so that the shell starts without it.
        from rollkeeper.table.offered import about_offer

        about = about_offer(self.table.game, self.table.state(), GM, due)
        return about.lines if about else []

    def _waiting(self) -> Mapping[int, Sequence[Due]]:
        waiting: dict[int, list[Due]] = {}
        for due in self.table.submit(Request(Call("waiting"))).result["due"]:
            waiting.setdefault(due["id"], []).append(msgspec.convert(due, Due))
        return waiting

    def _complete(self, line: str) -> Iterable[Completion]:
        match line.split(" "):
            case ["dice", _]:
                return words_for(line, {str(mode): help for mode, help in DICE.items()})
            case ["run", _, *_]:
                return files_for(line)
        found = completions(line, self.table.commands, self.table.game, self.table.state(), files=True)
        return found if " " in line else [*found, *words_for(line, OWN_WORDS)]

    def _answer(self, question: Question, line: str) -> None:
        """Any command may be given in place of dice, and the question is then asked again."""
        words = split_line(line)
        if line.startswith("#"):
            return
        if fold(line) == LATER:
            self.question = None
            self.output.remark(
                "It is left waiting, and has changed nothing yet. answer goes on with it, and cancel drops it."
            )
            return
        if len(words) > 1 and fold(words[0]) == "answer" and "--" not in line:
            line = " ".join(words[1:])
        elif words and not question.is_answer(line) and self._is_known(words):
            self._obey(words)
            return
        self._tell(self._news(question, submit(self.table, question.answer(line))))

    def _is_known(self, words: Sequence[str]) -> bool:
        return fold(words[0]) in (*OWN_WORDS, "exit", "?") or leading_command(words, self.table.commands) is not None

    def _obey(self, words: Sequence[str]) -> None:
        match [fold(word) for word in words]:
            case ["rollkeeper", _, *_]:
                self._obey(words[1:])
            case ["quit" | "exit" | "q"]:
                raise EOFError
            case ["help" | "?"]:
                reply = self._play(["help"])
                self.output.reply(replace(reply, reports=[*reply.reports, _HELP]))
            case ["help" | "?", word] | [word, "--help" | "-h"] if word in OWN_WORDS:
                self.output.reply(Reply(log=[OWN_WORDS[word]]))
            case ["dice", *mode] if len(mode) <= 1:
                self.dice = pick(mode[0], DICE, "way to roll") if mode else self.dice
                self.output.reply(Reply({"dice": self.dice}, log=[f"dice {self.dice}: {DICE[self.dice]}"]))
            case ["run", file, *flags] if file != "-" and flags in ([], ["--keep-going"]):
                run_script(words[1], self._play, self.output, keep_going=bool(flags))
            case ["run" | "dice" as word, *_]:
                raise UsageError(f"That is not how {word} is used. {OWN_WORDS[word]}")
            case ["new" | "serve" | "shell" as word, *_]:
                raise UsageError(f"{word} is not for the shell. In another terminal, type: rollkeeper {word}")
            case ["answer"] if self._asks and (waiting := self._waiting()):
                self.question = self.question or self._question(next(iter(waiting)))
            case _:
                self._carry_out(request_for(self.table, words))

    @property
    def _asks(self) -> bool:
        return not isinstance(self.output, JsonOutput)

    def _play(self, words: Sequence[str]) -> Reply:
        return submit(self.table, request_for(self.table, words))

    def _carry_out(self, request: Request) -> None:
        if not self.lines.is_script:
            request = meant_by_gm(request, Snapshots(self.table))
        reply = submit(self.table, rolled_by(self.dice, request, self.table.commands[request.call.command]))
        if reply.waiting and self._asks:
            self.question = self._question(reply.waiting[0]["id"])
            reply = self._news(self.question, reply)
        self._tell(reply)

    def _news(self, question: Question, reply: Reply) -> Reply:
        return question.news(reply, self.table.state_and_waiting()[1].get(question.id))

    def _question(self, id: int) -> Question:
        return self._questions.setdefault(id, Question(id))

    def _tell(self, reply: Reply) -> None:
        if reply.log or reply.reports or not self.question:
            self.output.reply(reply)

    def greet(self) -> None:
        path, waiting = self.table.journal.path, self._waiting()
        kept = f"Each command is saved at once, in {path}" if path else "Nothing is saved, unless you use backup FILE"
        self.output.remark(
            f"{self.table.game.title}. {kept}.",
            "Try show, help or undo. Tab completes, dice ask has you type real dice, and quit leaves.",
        )
        if waiting:
            self.output.remark(f"Waiting for dice: {counted(len(waiting), 'command')}. Type answer to go on.")
