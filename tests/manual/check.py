"""Check the manual against the program. tests/manual/run starts this."""

import functools
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import pages
from pages import ROOT
from reader import LIMIT_SECONDS, Cluster, Reader

# Each starts in a new terminal, in the same home folder. The first run needs an empty namespace, as a newcomer has.
GUIDES = ["docs/first-run.md", "docs/experiments.md", "docs/admins.md", "docs/teachers.md", "README.md"]


@functools.cache
def help_of(*command: str) -> str:
    """Return the command's help, which is empty if there is no such command."""
    with tempfile.TemporaryDirectory() as home:
        line = [os.environ["GPUPERCH"], *command, "--help"]
        environment = os.environ | {"HOME": home, "LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
        done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=LIMIT_SECONDS)
    return done.stdout if done.returncode == 0 else ""


def unknown_words(arguments: list[str]) -> list[str]:
    words = list(arguments)
    while words and words[0].startswith("-"):
        takes_value = re.search(rf" {re.escape(words[0])}(, \S+)? <", help_of())
        del words[: 2 if takes_value else 1]
    # A word in capitals, such as COMMAND, stands for any.
    command = [word for word in words[:1] if not word.isupper()]
    if command and command[0] in ("training", "workspace"):
        command.append("submit")
    text = help_of(*command)
    if not text:
        return command
    known = re.findall(r"--[\w-]+", " ".join(re.findall(r"^  (-\S+(?: -\S+)*)", text, re.MULTILINE)))
    flags = [word.partition("=")[0] for word in arguments if re.match(r"--\w", word)]
    return [flag for flag in flags if flag not in known]


class Pages(unittest.TestCase):
    maxDiff = None

    def test_links_resolve(self) -> None:
        links = [(page, link) for page in pages.all_pages() for link in pages.links(page)]
        broken = []
        for page, link in links:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in pages.anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
        self.assertTrue(links)
        self.assertEqual(broken, [])

    def test_help_knows_each_command_and_flag(self) -> None:
        calls = [(page, call) for page in pages.all_pages() for call in pages.gpuperch_calls(page)]
        unknown = [
            f"{page.relative_to(ROOT)}: {word} in {call}" for page, call in calls for word in unknown_words(call)
        ]
        self.assertTrue(calls)
        self.assertEqual(unknown, [])

    def test_a_wrong_command_or_flag_would_be_noticed(self) -> None:
        self.assertEqual(unknown_words(["--context", "lab", "lisst"]), ["lisst"])
        self.assertEqual(
            unknown_words(["wait", "a", "--for", "running", "--detach", "--time=1h"]), ["--detach", "--time"]
        )


class Guides(unittest.TestCase):
    def test_commands_succeed(self) -> None:
        folder = os.environ.get("GPUPERCH_TEST_CLUSTER")
        self.assertTrue(folder, "This needs a cluster. Run it through tests/support/with-cluster, or use ./run-tests.")
        cluster = Cluster(Path(folder))
        self.enterContext(cluster.restored())
        reader = Reader(cluster, Path(self.enterContext(tempfile.TemporaryDirectory(prefix="gpuperch-manual."))))
        # The admins' guide has its reader save these.
        for _, role in pages.blocks(ROOT / "docs/access.md", "yaml"):
            name = re.search(r"\{name: ([\w-]+)\}", role)[1]
            (reader.home / f"{name}.yaml").write_text(role)

        passed, not_run = [], []
        for guide in GUIDES:
            commands = pages.commands(ROOT / guide)
            not_run += [command for command in commands if command.why_not_run]
            runnable = [command for command in commands if not command.why_not_run]
            self.assertTrue(runnable, f"{guide} has no command to run.")
            reader.open_terminal()
            for command in runnable:
                print(f"\n{command.place}$ {command.text}", flush=True)
                start = time.monotonic()
                status, output = reader.type(command.text)
                print(f"{output}[status {status} after {time.monotonic() - start:.1f} s]", flush=True)
                self.assertEqual(status, 0, f"{command.place}: {command.text}\n{output}")
                passed.append(command)

        print()
        for command in not_run:
            print(f"NOT RUN {command.place}, since {command.why_not_run} {command.text}")
        print(f"{len(passed)} commands passed, and {len(not_run)} were not run.", flush=True)


if __name__ == "__main__":
    # So that the cluster is put back when the test is stopped, too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    unittest.main()
