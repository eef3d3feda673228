"""Run every benchmark, or those named, and print a Markdown table for each: python -m bench [NAME...]"""

import importlib
import os
import platform
import sys

SUITES = ("rolling", "pools", "campaign", "odds", "forecast", "files", "web")

print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
missed = 0
for name in sys.argv[1:] or SUITES:
    print(f"\n## {name}\n\n| Work | Measured | Target | |\n|---|---|---|---|")
    for figure in importlib.import_module(f"bench.{name}").run():
        missed += not figure.met
        print(
            f"| {figure.work} | {figure.measured} | {figure.target} | {'met' if figure.met else 'MISSED'} |", flush=True
        )
sys.exit(1 if missed else 0)
