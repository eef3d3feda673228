"""Advancement, "Advancing Skills" and "Making Higher-Level Characters"."""

from collections.abc import Collection, Sequence

from rollkeeper.games.ettes.character import Character

MAJOR_A_SESSION, MINOR_A_SESSION = 3, 1
HIGHEST = 80
SESSIONS_TO_NEXT_LEVEL = (1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5)
PLACES = MAJOR_A_SESSION + MINOR_A_SESSION


def sessions_before(level: int) -> int:
    """The sessions between the level below and this one.

    >>> sum(map(sessions_before, range(2, 11))) * MAJOR_A_SESSION
    57
    """
    return SESSIONS_TO_NEXT_LEVEL[level - 2]


def why_not_trained(character: Character, skill: str, *, minor: bool) -> str | None:
    """Ruling: points that were kept still raise a skill only once between two sessions."""
    sheet, name, title = character.sheet, character.name, skill.capitalize()
    if minor and skill in sheet.class_skills:
        return f"{title} is one of {name}'s class skills, which a minor point cannot raise."
    if not (sheet.minor_points if minor else sheet.major_points):
        return f"{name} has no {'minor' if minor else 'major'} skill point left. More come as a session ends."
    if sheet.base(skill) >= HIGHEST:
        return f"{name}'s {title} is {sheet.base(skill)}, and skill points stop at {HIGHEST}."
    if skill in sheet.trained:
        return f"{name} has raised {title} for this session already. It can rise again after the next."
    return None


def by_session(points: Sequence[str], class_skills: Collection[str], sessions: int) -> list[list[str]]:
    """Points that were placed all at once, as they could have been spent: each session's minor one comes first.

    A skill with no more points than there are sessions never stands twice in one. An unspent point is empty.

    >>> by_session(["melee", "melee", "arcana", "ranged"], ["melee", "ranged"], 2)
    [['arcana', 'melee', 'ranged', ''], ['', 'melee', '', '']]
    """
    others = sorted(skill for skill in points if skill not in class_skills)
    row = [*others, *[""] * (sessions - len(others)), *sorted(skill for skill in points if skill in class_skills)]
    row += [""] * (PLACES * sessions - len(row))
    return [row[session::sessions] for session in range(sessions)]


def unspent(places: Sequence[str]) -> tuple[int, int]:
    """The major and the minor points that are left of some sessions' points, which stand one after another."""
    minor = sum(not skill for skill in places[::PLACES])
    return sum(not skill for skill in places) - minor, minor
