"""Every class and path of a game, level by level, against its book's standard encounters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from rollkeeper.core.abilities.finding import matching
from rollkeeper.core.command import Result
from rollkeeper.core.commands import house_rules as rule_commands
from rollkeeper.core.commands import staging
from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import items
from rollkeeper.core.house_rules import house_rules
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, AnyState, State
from rollkeeper.core.words import did_you_mean, listed, pick, quoted
from rollkeeper.forecast.design import balance_reports
from rollkeeper.forecast.design.balance_chart import as_svg
from rollkeeper.forecast.design.balance_reports import ALL
from rollkeeper.forecast.design.balance_samples import Sample, SampleJob, play_sample, pooled_figures
from rollkeeper.forecast.design.jobs import finish_jobs
from rollkeeper.forecast.design.workshop import ClassPath, workshop_of
from rollkeeper.forecast.plan import Plan
from rollkeeper.forecast.played import Matchup
from rollkeeper.forecast.scores import words_on
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.ranges import read_values
from rollkeeper.odds.resuming import Checkpoint
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.saving import Outputs

USUAL_FIGHTS = 20
_HERO = "Hero"


class _BuiltParty(NamedTuple):
    """Its `jobs` are by encounter. Until a class's paths part, they have one party between them."""

    fields: Result
    jobs: dict[str, int]


class ClassChart:
    """All is checked and built as it is made, so that a mistake is refused before any fight is played."""

    def __init__(
        self, inquiry: Inquiry, plan: Plan, classes: str | None, levels: str | None, encounters: str | None
    ) -> None:
        self._inquiry, self._plan, self._workshop = inquiry, plan, workshop_of(inquiry.game)
        self._fights, self._table = plan.fights or USUAL_FIGHTS, self._bare_table()
        self._class_paths = self._read_classes(classes)
        self._levels = _read_levels(self._workshop.charted_levels if levels is None else levels)
        known = self._workshop.encounters
        chosen = known if encounters is None else [pick(word, known, "encounter") for word in _words(encounters)]
        self._encounters = [name for name in known if name in chosen]
        self._jobs: list[SampleJob[Creature, Struct]] = []
        self._parties: dict[tuple[ClassPath, int], _BuiltParty] = {}
        self._build_all()

    def _bare_table(self) -> AnyState:
        """The campaign's house rules and homebrew, with the book in play. Nothing else of it bears on the chart."""
        game, state = self._inquiry.game, self._inquiry.state
        shelves = {name: records for name, records in state.shelves.items() if name == HOMEBREW.name}
        scene = Scene(game, State(state.rules, shelves=shelves), Average())
        for key, value in game.recommended_rules.items():
            rule_commands.rule.invoke(scene, {"key": key, "value": value})
        return scene.state()

    def _scene(self, state: AnyState) -> Scene[Creature, Struct]:
        return Scene(self._inquiry.game, state, Average())

    def _read_classes(self, text: str | None) -> list[ClassPath]:
        if not (every := self._workshop.class_paths(self._scene(self._table))):
            raise Refusal(
                f"{self._inquiry.game.title} has no classes to chart. Compare builds field by field instead.",
                typed="Try forecast --over level=1..7 --over FIELD=VALUES, or worth THING --for NAME.",
            )
        names = {each.class_key: each.class_name for each in every}
        names |= {each.path_key: each.path_name for each in every if each.path_key}
        keys = set[str]() if text is not None else set(names)
        for word in _words(text) if text is not None else ():
            if len(found := matching(word, names)) > 1:
                raise Refusal(f"{quoted(word)} could be {listed((names[key] for key in found), 'or')}. Type more.")
            if not found:
                remedy = did_you_mean(word, names.values()) or f"Choose from {listed(names.values(), 'or', most=40)}."
                raise Refusal(f"There is no class or path called {quoted(word)}. {remedy}")
            keys.update(found)
        return [each for each in every if keys & {each.class_key, each.path_key}]

    def _build_all(self) -> None:
        names = [f"{_HERO} {number}" for number in range(1, self._workshop.party_size + 1)]
        by_fields: dict[str, _BuiltParty] = {}
        for class_path in self._class_paths:
            for level in self._levels:
                self._inquiry.progress(0)
                scene = self._scene(self._table)
                try:
                    fields = self._workshop.build(scene, class_path, level, names)
                except Refusal as refusal:
                    raise Refusal(f"{class_path.title} cannot be built at level {level}. {refusal.reason}") from None
                if (key := str(fields)) not in by_fields:
                    by_fields[key] = _BuiltParty(
                        fields, {name: self._job(scene.state(), name) for name in self._encounters}
                    )
                self._parties[class_path, level] = by_fields[key]

    def _job(self, party: AnyState, encounter: str) -> int:
        """Every job has the same seed and the same names, and so the same dice as far as they go."""
        scene, plan = self._scene(party), self._plan
        for template, count in self._workshop.encounters[encounter].items():
            staging.recruit(scene, {}, template.title(), template, {}, count)
        self._jobs.append(SampleJob(Matchup(self._inquiry.game, scene.state(), plan.tactics, plan.seed), self._fights))
        return len(self._jobs) - 1

    def answer(self, shown: str, outputs: Outputs, dask: str | None) -> Answer:
        plan = self._plan
        question = ("balance", self._class_paths, self._levels, self._encounters, self._fights, plan.tactics, plan.seed)
        kept = Checkpoint[Sample](outputs.resume, Sample, self._inquiry.game, self._table, question)
        result = self._result(finish_jobs(self._inquiry, play_sample, self._jobs, kept, dask), shown)
        written = outputs.write(balance_reports.grid_of(result), lambda _grid: as_svg(result))
        return Answer(result, balance_reports.reports(result), log=[*kept.log(), *written])

    def _result(self, samples: Sequence[Sample], shown: str) -> Result:
        refusals = list(dict.fromkeys(sample.refusal for sample in samples if sample.refusal))
        if all(sample.refusal for sample in samples):
            raise Refusal(refusals[0])
        words = words_on(self._jobs[0].matchup, self._plan)
        return {
            "show": shown,
            "classes": [class_path.title for class_path in self._class_paths],
            "levels": self._levels,
            "encounters": {name: dict(self._workshop.encounters[name]) for name in self._encounters},
            "rows": list(self._rows(samples)),
            "builds": [
                {"class": class_path.title, "level": level, "fields": party.fields}
                for (class_path, level), party in self._parties.items()
            ],
            "unused": {class_path.title: self._unused(class_path, samples) for class_path in self._class_paths},
            "fights": self._fights,
            "seed": self._plan.seed,
            "caveats": [f"Some cells are empty. {each}" for each in refusals[:1]],
            "assumed": [*self._assumed(), *words["assumed"]],
            "left_out": words["left_out"],
        }

    def _rows(self, samples: Sequence[Sample]) -> Iterator[Result]:
        """One for each encounter and for all of them, at each level and over all of them."""
        for class_path in self._class_paths:
            for level, levels in (*((each, [each]) for each in self._levels), (ALL, self._levels)):
                for encounter, names in (*((each, [each]) for each in self._encounters), (ALL, self._encounters)):
                    pooled = [samples[self._parties[class_path, at].jobs[name]] for at in levels for name in names]
                    yield {"class": class_path.title, "level": level, "encounter": encounter, **pooled_figures(pooled)}

    def _unused(self, class_path: ClassPath, samples: Sequence[Sample]) -> list[str]:
        """The features that leave something to choose, and that the party of the highest level never chose."""
        jobs, uses = self._parties[class_path, max(self._levels)].jobs.values(), Counter[tuple[str, str]]()
        for number in jobs:
            uses.update({(name, key): times for name, key, times in samples[number].uses})
        matchup = self._jobs[min(jobs)].matchup
        account = matchup.tactics.account(matchup.lineup.state, uses, self._fights * len(jobs))
        used = {each["ability"] for each in account["used"]}
        unused, scene = {each["ability"] for each in account["unused"]}, self._scene(self._table)
        book, keys = scene.edition.book, self._workshop.features(scene, class_path, max(self._levels))
        titles = {
            book[key].name: {book[key].name, *(part.name for part in book[key].parts)} for key in keys if key in book
        }
        return [name for name, its in titles.items() if its & unused and not its & used]

    def _assumed(self) -> Iterator[str]:
        workshop, rules = self._workshop, house_rules(self._table.rules).values()
        yield (
            f"A party is {workshop.party_size} characters of one class and path, all alike, so a class that is at its"
            " best beside others is underrated, as is one whose features rest on what is left out. It is fresh for each"
            " fight, so a class that needs rests is overrated."
        )
        yield f"The encounters are {balance_reports.encounters_in_words(workshop.encounters, self._encounters)}."
        yield from workshop.assumed
        if len(self._jobs) < len(self._parties) * len(self._encounters):
            yield "Until the paths of a class part, they are one party, and so have the same figures."
        if changed := [f"{rule.key}={rule.value}" for rule in rules if rule.value != rule.options[0]]:
            yield f"The house rules are the defaults, but for {listed(changed)}."
        if files := self._table.shelves.get(HOMEBREW.name):
            yield f"The homebrew {listed(files)} is in play, and any build may choose from it."


def _words(text: str) -> list[str]:
    if not (words := items(text, "The list")):
        raise Refusal("The list is empty. Name some, or leave it out for all of them.")
    return words


def _read_levels(text: str) -> list[int]:
    values = read_values(text)
    levels = sorted(value for value in values if isinstance(value, int) and value > 0)
    if not values or len(levels) < len(values):
        raise Refusal(f"{quoted(text)} is no range of levels. Write it as 1..7, or as 1,5,9.")
    return levels
