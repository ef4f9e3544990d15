"""Prints the dependencies, each pinned to the lowest version that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text(encoding="utf-8"))["project"]
for dependency in project["dependencies"]:
    name, bound, lowest = dependency.partition(">=")
    if not bound:
        raise SystemExit(f"{name} has no lower bound in pyproject.toml")
    print(f"{name.partition('[')[0]}=={lowest}")
