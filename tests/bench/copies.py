"""Copies of one large file and of many small ones, both ways: `gpuperch cp` beside `kubectl cp`."""

import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from api import Api
from measure import RUNS, Figures, in_turn, print_ratio, print_ratio_head

LARGE_MEBIBYTES = 1024
SMALL_FILES = 20_000
JOB = "files --interactive -i gpuperch.local/busybox:1 --command -- sh -c"
DIGEST = "find . -type f | LC_ALL=C sort | xargs md5sum | md5sum"


def run(*words: str) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def make_sources(folder: Path) -> None:
    generator = random.Random(1)
    (folder / "large").mkdir()
    with (folder / "large/weights").open("wb") as file:
        for _ in range(LARGE_MEBIBYTES):
            file.write(generator.randbytes(1 << 20))
    for index in range(SMALL_FILES):
        path = folder / f"small/class{index % 200:03}/image{index:05}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(generator.randbytes(generator.randrange(500, 4000)))


def timed(*words: str) -> Figures:
    start = time.monotonic()
    run(*words)
    return {"seconds": time.monotonic() - start}


class Copies:
    """Copies of one folder. Each goes to a place that is new, and the first of each program is checked."""

    def __init__(self, source: Path, pod: str) -> None:
        self.source, self.pod = source, pod
        self.target = source.with_name("copy")
        self.digest = run("sh", "-c", f"cd {source} && {DIGEST}")
        self.unchecked = {(program, way) for program in ("gpuperch", "kubectl") for way in ("up", "down")}

    def in_pod(self, script: str) -> str:
        return run("kubectl", "exec", self.pod, "--", "sh", "-c", script)

    def remote(self, program: str) -> str:
        return f"{'files' if program == 'gpuperch' else self.pod}:/copy"

    def up(self, program: str) -> Figures:
        self.in_pod("rm -rf /copy")
        figures = timed(program, "cp", str(self.source), self.remote(program))
        self.check(program, "up", partial(self.in_pod, f"cd /copy && {DIGEST}"))
        return figures

    def down(self, program: str) -> Figures:
        shutil.rmtree(self.target, ignore_errors=True)
        figures = timed(program, "cp", self.remote(program), str(self.target))
        self.check(program, "down", partial(run, "sh", "-c", f"cd {self.target} && {DIGEST}"))
        return figures

    def locally(self) -> Figures:
        shutil.rmtree(self.target, ignore_errors=True)
        self.target.mkdir()
        return timed("sh", "-c", f"tar -cC {self.source} . | tar -xC {self.target}")

    def check(self, program: str, way: str, digest: Callable[[], str]) -> None:
        if (program, way) in self.unchecked:
            self.unchecked.remove((program, way))
            assert digest() == self.digest, f"{program} cp, {way}, changed the files."


def compare_in(folder: Path, pod: str) -> None:
    make_sources(folder)
    print_ratio_head("Beside `kubectl cp`, s; the floor is a local tar on this computer")
    for name, title in (("large", "1 GiB"), ("small", f"{SMALL_FILES:,} small files")):
        copies = Copies(folder / name, pod)
        for way in (copies.up, copies.down):
            trials = partial(way, "gpuperch"), partial(way, "kubectl"), copies.locally
            ours, theirs, floor = (each["seconds"] for each in in_turn(*trials, runs=min(RUNS, 3)))
            print_ratio(f"{title}, {way.__name__}", ours, theirs, 1.0, floor=floor)


def compare(api: Api) -> None:
    run("gpuperch", "submit", *JOB.split(), "trap exit TERM; sleep 99999 & wait")
    try:
        run("gpuperch", "exec", "files", "true")
        pod = next(api.items("/api/v1/pods?labelSelector=job-name=files"))["metadata"]["name"]
        with tempfile.TemporaryDirectory() as folder:
            compare_in(Path(folder), pod)
    finally:
        run("kubectl", "delete", "job", "files", "--cascade=foreground")
