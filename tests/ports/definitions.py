#!/usr/bin/env python3
"""Fail unless each system's folders define every function that their headers and platform/'s declare, exactly once.

No linker here can tell that for macOS or Windows. This compares names in the formatted source, and not signatures.
"""

import re
import sys
from collections import Counter
from pathlib import Path

PLATFORM = Path(__file__).resolve().parents[2] / "platform"
FOLDER_LISTS = re.compile(r"(?:else)?if\((\w+)\)\n +set\(folders (.+)\)\n(?:.*\n)*? +set\(desktop_folders (.+)\)")
DECLARATION = re.compile(r"^(?: {4})?(?![ /#}]|return |virtual |Q_)[^(){};=\n]*?(~?\w+)\([^{};]*\)[\w ]*;", re.M)
DEFINITION = re.compile(r"^(?![ /#}])[^(){};=\n]*?(~?\w+)\([^{};]*\)[^;{}]*\{", re.M)
# What moc defines, what is private to a file, and what an inline function calls.
IGNORED = re.compile(r"^signals:\n.*?^(?=\S)|^namespace \{\n.*?^\} // namespace$|^ {4}\{\n.*?^ {4}\}", re.M | re.S)


def names_in(folders, suffix, pattern):
    files = [file for folder in folders for file in (PLATFORM / folder).glob(f"*{suffix}")]
    return Counter(name for file in files for name in pattern.findall(IGNORED.sub("", file.read_text())))


def main():
    systems = FOLDER_LISTS.findall((PLATFORM / "CMakeLists.txt").read_text())
    faults = [] if len(systems) == 3 else ["platform/CMakeLists.txt does not list the folders of three systems."]
    for system, *lists in systems:
        folders = " ".join(lists).split()
        declared = names_in([".", "desktop", *folders], ".h", DECLARATION)
        defined = names_in(folders, ".cpp", DEFINITION)
        print(f"{system}: {declared.total()} functions")
        for name in sorted(declared | defined):
            if declared[name] != defined[name]:
                faults.append(f"{system}: {name} has {declared[name]} declarations and {defined[name]} definitions.")
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
