"""Play case files in process. tests/check_cases.py has the format, and runs them through the command line."""

import json
from contextlib import chdir
from pathlib import Path

import check_cases

from rollkeeper import Campaign, Refusal

CASES = Path(__file__).parent / "cases"


def answer(campaign, line):
    try:
        return json.loads(json.dumps(campaign.do(line).as_json()))
    except Refusal as refusal:
        return {"ok": False, "error": str(refusal)}


def first_faults(case):
    with Campaign.scratch(case.game, seed=1) as campaign, chdir(case.folder):
        for step in case.steps:
            before = campaign.do("show").result
            reply = answer(campaign, step.command)
            table = answer(campaign, "show")["result"]
            found = list(check_cases.faults(step, reply, table))
            if (not reply["ok"] or reply["waiting"]) and campaign.do("show").result != before:
                found.append("it did not finish, and yet changed the table")
            if found:
                return [f"{step.where}: {step.command}: {fault}" for fault in found] + reply.get("log", [])
    return []
