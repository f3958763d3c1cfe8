#!/usr/bin/env python3
"""Fail if folders of the source include each other, directly or by way of others.

An include counts at the level where the two paths part, so `a/b/x.cpp` including `a/c/d/y.h` makes `a/b` use `a/c`.
The files that lie directly in a folder count as one more folder within it.
"""

import argparse
import graphlib
import itertools
import re
import sys
from collections import defaultdict
from pathlib import Path, PurePath

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^#include "(.+\.h)"', re.MULTILINE)

# For each folder, the folders that it uses, each with the includes that make it so.
Uses = dict[str, dict[str, list[str]]]


def parting_folders(source: PurePath, header: PurePath) -> tuple[str, str] | None:
    shared: list[str] = []
    for one, other in itertools.zip_longest(source.parent.parts, header.parent.parts, fillvalue="*.*"):
        if one != other:
            return "/".join([*shared, one]), "/".join([*shared, other])
        shared.append(one)
    return None


def uses_below(root: Path) -> Uses:
    uses: Uses = defaultdict(lambda: defaultdict(list))
    for library in (lists.parent for lists in root.glob("*/CMakeLists.txt")):
        for file in sorted([*library.rglob("*.h"), *library.rglob("*.cpp")]):
            source = file.relative_to(root)
            for header in INCLUDE.findall(file.read_text()):
                if folders := parting_folders(source, PurePath(header)):
                    uses[folders[0]][folders[1]].append(f"{source} includes {header}")
    return uses


def describe_cycle(uses: Uses, cycle: list[str]) -> str:
    lines = ["These folders form a cycle: " + " -> ".join(cycle)]
    for user, used in itertools.pairwise(cycle):
        lines += [f"  {include}" for include in uses[user][used][:3]]
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=ROOT, help="the top of the source; by default this one")
    uses = uses_below(parser.parse_args().root)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        print(describe_cycle(uses, error.args[1][::-1]), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
