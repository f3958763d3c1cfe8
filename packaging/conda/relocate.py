"""Copies the command line out of a conda environment, with the libraries that it loads, to run from any folder.

usage: relocate.py ENVIRONMENT TARGET
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

NEWEST_GLIBC = (2, 28)
PLUGIN = Path("lib/qt6/plugins/sqldrivers/libqsqlite.so")
# The libraries look for settings and plugins below the folder that they were installed in. That one is temporary, so on
# a shared computer anybody could make it again. Only root can make this one.
HARMLESS_PREFIX = b"/opt/gpuperch"
DATA = [
    "share/gpuperch",
    "share/doc/gpuperch",
    "share/man/man1/gpuperch.1.gz",
    "lib/systemd/user/gpuperch-monitor.service",
]
COMPLETIONS = [
    "share/bash-completion/completions/gpuperch",
    "share/zsh/site-functions/_gpuperch",
    "share/fish/vendor_completions.d/gpuperch.fish",
]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries_of(binary: Path, environment: Path) -> dict[str, Path]:
    """Returns the environment's libraries that `binary` loads, by the name that it asks for."""
    found = re.findall(r"^\s*(\S+) => (/\S+)", output_of("ldd", binary), re.MULTILINE)
    return {name: Path(path).resolve() for name, path in found if Path(path).resolve().is_relative_to(environment)}


def copy_binary(source: Path, target: Path, environment: Path, search_path: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # A path may hold any number of slashes, and so the strings around it keep their places.
    prefix = bytes(environment)
    target.write_bytes(source.read_bytes().replace(prefix, HARMLESS_PREFIX.ljust(len(prefix), b"/")))
    target.chmod(0o755)
    output_of("strip", "--strip-unneeded", target)
    output_of("patchelf", "--force-rpath", "--set-rpath", search_path, target)
    needs = re.findall(r"GLIBC_(\d+)\.(\d+)", output_of("objdump", "--dynamic-syms", target))
    if (newest := max(((int(major), int(minor)) for major, minor in needs), default=(0, 0))) > NEWEST_GLIBC:
        sys.exit(f"{source.name} needs glibc {newest[0]}.{newest[1]}. Pin an older build of it in the recipe.")


def copy_licences(binaries: set[Path], environment: Path, folder: Path) -> None:
    lines = []
    for record in sorted((environment / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] == "gpuperch" or binaries.isdisjoint(environment / file for file in package["files"]):
            continue
        if package["license"].startswith("GPL") and " WITH " not in package["license"]:
            sys.exit(f"{package['name']} is under the GPL alone. Pin builds in the recipe that do without it.")
        lines.append(f"{package['name']} {package['version']} from conda-forge: {package['license']}\n")
        if (texts := Path(package["link"]["source"]) / "info/licenses").is_dir():
            shutil.copytree(texts, folder / package["name"])
    (folder / "bundled.txt").write_text("".join(lines))


def main() -> None:
    environment, target = (Path(argument).resolve() for argument in sys.argv[1:])
    program = environment / "bin/gpuperch"
    libraries = libraries_of(program, environment) | libraries_of(environment / PLUGIN, environment)
    copy_binary(program, target / "bin/gpuperch", environment, "$ORIGIN/../lib/gpuperch")
    copy_binary(environment / PLUGIN, target / "lib/gpuperch/sqldrivers" / PLUGIN.name, environment, "$ORIGIN/..")
    for name, library in libraries.items():
        copy_binary(library, target / "lib/gpuperch" / name, environment, "$ORIGIN")
    (target / "bin/qt.conf").write_text("[Paths]\nPrefix=..\nPlugins=lib/gpuperch\n")
    (target / "bin/kubectl-gpuperch").symlink_to("gpuperch")
    for path in DATA + COMPLETIONS:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (environment / path).is_dir() else shutil.copy)(environment / path, target / path)
    copy_licences(set(libraries.values()), environment, target / "share/doc/gpuperch/licences")


main()
