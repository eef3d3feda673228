"""Run every benchmark, or those named, and print a Markdown table for each."""

import argparse
import importlib
import os
import platform
import sys

SUITES = (
    "rolling",
    "pools",
    "campaign",
    "odds",
    "hopeless",
    "forecast",
    "encounters",
    "options",
    "real_forecast",
    "policy",
    "files",
    "web",
    "map",
    "book",
    "one_shots",
    "release1",
)


def options():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        default=SUITES,
        help=f"any of {', '.join(SUITES)}; release1:WORD:WORD runs the cases whose titles hold all those words",
    )
    parser.add_argument("--tiny", action="store_true", help="run once at a tiny size, and judge only the answers")
    asked = parser.parse_args()
    for name in asked.names:
        if name not in SUITES and not name.startswith("release1:"):
            parser.error(f"there is no suite {name}. Choose from {', '.join(SUITES)}.")
    return asked


def main():
    asked, missed = options(), 0
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in asked.names:
        suite, *words = name.split(":")
        print(f"\n## {name}\n\n| Work | Measured | Target | |\n|---|---|---|---|")
        for figure in importlib.import_module(f"bench.{suite}").run(asked.tiny, *words):
            verdict = "met" if figure.met else "MISSED"
            if asked.tiny and not figure.of_answers:
                verdict = "ran"
            missed += verdict == "MISSED"
            print(f"| {figure.work} | {figure.measured} | {figure.target} | {verdict} |", flush=True)
    print(f"\n{missed} missed.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
