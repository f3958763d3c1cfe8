#!/usr/bin/env python3
"""Run clang-tidy on the project's sources in parallel, skipping those that were clean and have not changed."""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

CLANG_TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gpuperch" / "tidy"

DROPPED_FLAGS = {"-c", "-MD", "-MMD", "-Winvalid-pch", "-fpch-preprocess"}
DROPPED_WITH_VALUE = {"-o", "-MF", "-MT"}
TALLY = re.compile(r"^\d+ warnings? generated\.\n", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    source: Path
    directory: Path
    compiler: str
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    cached: bool = False
    findings: str = ""


def portable_flags(words: list[str], source: str) -> Iterator[str]:
    """Leave out the input, the outputs, and GCC's precompiled header, which Clang cannot read."""
    remaining = iter(words)
    for word in remaining:
        if word in DROPPED_WITH_VALUE:
            next(remaining)
        elif word == "-include":
            header = next(remaining)
            if Path(header).name != "cmake_pch.hxx":
                yield from (word, header)
        elif word not in DROPPED_FLAGS and word != source:
            yield word


def project_units() -> dict[Path, Unit]:
    database = BUILD / "compile_commands.json"
    if not database.exists():
        sys.exit(f"{database} is missing: run packaging/build first.")
    units: dict[Path, Unit] = {}
    for entry in json.loads(database.read_text()):
        directory = Path(entry["directory"])
        source = (directory / entry["file"]).resolve()
        if source.suffix != ".cpp" or not source.is_relative_to(ROOT) or source.is_relative_to(BUILD.resolve()):
            continue
        words = shlex.split(entry["command"])
        if Path(words[0]).name == "ccache":
            del words[0]
        units.setdefault(source, Unit(source, directory, words[0], tuple(portable_flags(words[1:], entry["file"]))))
    return units


def project_inputs(unit: Unit) -> list[Path] | None:
    """Return the source, the headers it includes other than the system's, and their settings. None if unknown."""
    command = [unit.compiler, *unit.flags, "-MM", "-MT", "unit", str(unit.source)]
    rule = subprocess.run(command, cwd=unit.directory, capture_output=True, text=True, check=False)
    if rule.returncode != 0:
        return None
    files = {(unit.directory / name).resolve() for name in shlex.split(rule.stdout.replace("\\\n", " "))[1:]}
    settings = {folder / ".clang-tidy" for file in files for folder in file.parents if folder.is_relative_to(ROOT)}
    return sorted(files | {file for file in settings if file.exists()})


def cache_entry(unit: Unit, tool: str) -> Path | None:
    inputs = project_inputs(unit)
    if inputs is None:
        return None
    # Generated files and flags name the checkout, which must not count.
    parts = [part.encode() for part in (tool, str(unit.source), *unit.flags)]
    for file in inputs:
        parts += [bytes(file), file.read_bytes()]
    return CACHE / hashlib.sha256(b"\0".join(parts).replace(bytes(ROOT), b"<root>")).hexdigest()


def check(unit: Unit, tool: str) -> Result:
    entry = cache_entry(unit, tool)
    if entry and entry.exists():
        return Result(cached=True)
    command = [CLANG_TIDY, "--quiet", str(unit.source), "--", *unit.flags, "-Wno-unknown-warning-option"]
    tidy = subprocess.run(command, cwd=unit.directory, capture_output=True, text=True, check=False)
    if tidy.returncode != 0 or tidy.stdout.strip():
        findings = tidy.stdout + TALLY.sub("", tidy.stderr)
        return Result(findings=findings or f"{unit.source}: {CLANG_TIDY} ended with status {tidy.returncode}\n")
    if entry and entry == cache_entry(unit, tool):  # unless it was edited meanwhile
        entry.touch()
    return Result()


def describe_tool() -> str:
    """Name what judges the sources. The rest of `--version` names this computer's processor."""
    version = subprocess.run([CLANG_TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    return "".join(line for line in version.splitlines() if "version" in line) + Path(__file__).read_text()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help=".cpp files; all of the project's by default")
    units = project_units()
    sources = [file.resolve() for file in parser.parse_args().files] or sorted(units)
    if unknown := [str(source) for source in sources if source not in units]:
        parser.error(f"not compiled by the build: {', '.join(unknown)}")

    tool = describe_tool()
    CACHE.mkdir(parents=True, exist_ok=True)
    cached = failed = 0
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        for future in as_completed([pool.submit(check, units[source], tool) for source in sources]):
            result = future.result()
            cached += result.cached
            failed += bool(result.findings)
            print(result.findings, end="", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    print(f"clang-tidy: {len(sources)} files, {cached} unchanged, {failed} with findings", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
