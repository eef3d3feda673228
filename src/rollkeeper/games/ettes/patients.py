"""Those whom one Medicine check serves beside its first patient."""

from msgspec.structs import replace

from rollkeeper.games.ettes.play import Play

SECOND_PATIENT = "second patient"
"""A rider puts this effect on them, with the healer as its source."""


def further_patients(scene: Play, healer: str) -> list[str]:
    """Their names. It takes the mark off each, which so serves for one check."""
    names = []
    for each in scene.bearers() if scene[healer].kit else ():
        unmarked = tuple(e for e in each.effects if (e.label, e.source) != (SECOND_PATIENT, healer))
        if unmarked != each.effects:
            scene.put(replace(scene[each.name], effects=unmarked))
            names.append(each.name)
    return names
