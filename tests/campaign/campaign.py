"""Copies files both ways over a slow link while things go wrong, and checks each target on the disk itself.

usage: campaign.py GPUPERCH [--seed N] [--copies N] [--forwards N]

A target must be the old one or a whole new one, and the status may be 0 only with the new. The seed fixes the files,
the faults and their delays; where in a copy a fault lands still depends on the computer.
"""

import argparse
import collections
import hashlib
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from bench import Bench, wait_for

WAVE = 10
OWN_FAULTS = ["slow link", "client killed", "disk full", "source changing"]
# These strike every copy of a wave. Most waves have none, because the cluster takes long to recover.
SHARED_FAULTS = [None, "link cut", None, "pod deleted", None, None, None, "API server restarted", None, None, None]
STAGE = ".gpuperch-part-"


def write(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)


def read(path):
    """As write() takes it, without what a copy has left in its stage."""
    if path.is_file():
        return {"": path.read_bytes()}
    files = (each for each in path.rglob("*") if STAGE not in str(each) and each.is_file())
    return {str(each.relative_to(path)): each.read_bytes() for each in files}


class Copy:
    def __init__(self, bench, number, seed, fault):
        self.bench = bench
        self.number = number
        self.random = random.Random(f"{seed}/{number}")
        self.fault = fault or OWN_FAULTS[number // 2 % len(OWN_FAULTS)]
        self.is_upload = number % 2 == 0
        self.delay = self.random.random()
        self.begun = threading.Event()

        size = self.random.choice([300_000, 1_000_000, 2_500_000, 5_000_000])
        size = max(size, 2_500_000) if fault or self.fault == "disk full" else size
        count = self.random.choice([0, 0, 3, 40])
        names = [f"part{index % 3}/file{index}" for index in range(count)] or [""]
        self.versions = [{name: self.random.randbytes(size // len(names)) for name in names}]
        self.old = {name: self.random.randbytes(100) for name in names} if self.random.random() < 0.85 else {}

        place = f"small/{number}" if self.fault == "disk full" else f"to{number}"
        if self.is_upload:
            self.source, self.target = bench.local / f"from{number}/item", bench.remote / place / "item"
            self.words = [self.source, f"job:/data/{place}/"]
        else:
            self.source, self.target = bench.remote / f"from{number}/item", bench.local / place / "item"
            self.words = [f"job:/data/from{number}/item", f"{self.target.parent}/"]
            self.target = bench.small_root / self.target.relative_to("/")
        self.target.parent.mkdir(parents=True)
        write(self.source, self.versions[0])
        write(self.target, self.old)

    def start(self, link):
        command = [*self.bench.beside_small_disk, self.bench.program, "cp", *self.words]
        return subprocess.Popen(command, env=self.bench.environment(link), stderr=subprocess.PIPE, text=True)

    def stages(self):
        return [*self.target.parent.glob(STAGE + "*"), *self.target.glob(STAGE + "*")]

    def rewrite_source(self):
        """In place and in steps, as a program saves a checkpoint."""
        name = self.random.choice(list(self.versions[0]))
        for _ in range(self.random.choice([1, 2, 15])):
            data = self.random.randbytes(len(self.versions[0][name]))
            self.versions.append(self.versions[0] | {name: data})
            with (self.source / name).open(self.random.choice(["wb", "r+b"]), buffering=0) as file:
                file.write(data[: len(data) // 2])
                time.sleep(0.1)
                file.write(data[len(data) // 2 :])
            time.sleep(0.4)

    def run(self):
        """Gives the outcome, and what was wrong with it."""
        with self.start("slow") as process:
            deadline = time.monotonic() + 30
            while process.poll() is None and not self.stages() and time.monotonic() < deadline:
                time.sleep(0.05)
            self.begun.set()
            time.sleep(self.delay * 1.5 if self.fault == "client killed" else self.delay / 2)
            if self.fault == "client killed":
                process.kill()
            elif self.fault == "source changing":
                self.rewrite_source()
            said = process.communicate(timeout=240)[1].strip()
        # The pod finishes the renames that it has begun, even for a client that is gone.
        if self.is_upload and self.fault == "client killed":
            wait_for(lambda: not any(any(stage.glob("live-*")) for stage in self.stages()))
        found, status = read(self.target), process.returncode
        state = "new" if found in self.versions else "old" if found == self.old else "damaged"
        # A folder that was not there may get all but the file that keeps changing, which the status then tells.
        if not self.old and "Left out" in said and found.items() < self.versions[0].items():
            state = "new but for a named file"
        # Renames into a folder end with the pod. Each file must still be whole, and the message must say so.
        if state == "damaged" and "Each is whole" in said and found.keys() == self.old.keys():
            is_whole = all(data in (self.old[name], self.versions[0][name]) for name, data in found.items())
            state = "old and new files, as it said" if is_whole else state
        wrongs = {
            "the target is damaged": state == "damaged",
            "status 0 without the new target": status == 0 and state != "new",
            "an unknown status": status not in (0, 1, -signal.SIGKILL),
            "it did not complete": status != 0 and self.fault in ("slow link", "link cut", "API server restarted"),
            "the cause is not named": self.fault == "disk full" and "No space left" not in said,
            "it left remains": status >= 0 and self.fault != "pod deleted" and bool(self.stages()),
        }
        outcome = f"{state}, {'killed' if status < 0 else f'status {status}'}"
        return outcome, [f"{wrong} ({said})" for wrong, holds in wrongs.items() if holds]

    def check_next_copy(self):
        if not self.stages():
            return []
        with self.start("fast") as process:
            said = process.communicate(timeout=240)[1].strip()
        is_good = process.returncode == 0 and read(self.target) == self.versions[-1] and not self.stages()
        return [] if is_good else [f"the next copy did not clear the remains ({said})"]

    def remove(self):
        for path in (self.source, self.target):
            shutil.rmtree(path.parent, ignore_errors=True)


def strike(bench, fault):
    if fault == "link cut":
        bench.link.send_signal(signal.SIGUSR1)
    elif fault == "pod deleted":
        bench.kubectl("delete", "pods", "--all", "--grace-period=1")
    elif fault:
        bench.cluster("restart-api")


def run_copies(bench, pool, options):
    tally = collections.Counter()
    wrongs = []
    waves = -(-options.copies // WAVE)
    faults = SHARED_FAULTS if waves >= len(SHARED_FAULTS) else [None, *filter(None, SHARED_FAULTS)]
    for wave in range(waves):
        fault = faults[wave % len(faults)]
        numbers = range(wave * WAVE, min(options.copies, (wave + 1) * WAVE))
        copies = [Copy(bench, number, options.seed, fault) for number in numbers]
        running = [pool.submit(copy.run) for copy in copies]
        if fault:
            for copy in copies:
                copy.begun.wait()
            time.sleep(copies[0].delay / 2)
            strike(bench, fault)
        results = [each.result() for each in running]
        if fault == "pod deleted":
            bench.renew_job()
        elif fault:
            bench.await_job()
        for copy, (outcome, wrong), later in zip(copies, results, pool.map(Copy.check_next_copy, copies), strict=True):
            direction = "up" if copy.is_upload else "down"
            tally[f"{copy.fault}, {direction}: {outcome}"] += 1
            for each in wrong + later:
                wrongs.append(each)
                print(f"WRONG: copy {copy.number}, {direction}, {copy.fault}: {each}", flush=True)
            copy.remove()
    for line, count in sorted(tally.items()):
        print(f"{count:5} {line}")
    print(f"{options.copies} copies, {len(wrongs)} wrong", flush=True)
    return not wrongs


def run_downloads(bench, pool, options):
    data = random.Random(options.seed).randbytes(30_000_000)
    (bench.remote / "big").write_bytes(data)
    forward = bench.start([bench.program, "port-forward", "job", "--port", "0:8080"], env=bench.environment("slow"))
    address = forward.stdout.readline().decode().split()[2]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(_):
        try:
            with direct.open(f"http://{address}/big", timeout=120) as reply:
                return hashlib.file_digest(reply, "sha256").digest() == hashlib.sha256(data).digest()
        except OSError:
            return False

    def copy(number):
        target = bench.local / f"big{number}"
        done = subprocess.run(
            [bench.program, "cp", "job:/data/big", target], env=bench.environment("slow"), stderr=subprocess.DEVNULL
        )
        return done.returncode == 0 and target.read_bytes() == data and not target.unlink()

    fetched = sum(pool.map(fetch, range(options.forwards)))
    print(f"{fetched} of {options.forwards} downloads of 30 MB arrived whole through a forward", flush=True)
    copies = options.forwards // 5
    copied = sum(pool.map(copy, range(copies)))
    print(f"{copied} of {copies} copies of that file completed")
    return fetched == options.forwards and copied == copies


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--copies", type=int, default=1000)
    parser.add_argument("--forwards", type=int, default=100)
    options = parser.parse_args()
    with Bench(options.program) as bench, ThreadPoolExecutor(WAVE) as pool:
        bench.open()
        are_copies_right = run_copies(bench, pool, options)
        are_downloads_whole = options.forwards == 0 or run_downloads(bench, pool, options)
    return 0 if are_copies_right and are_downloads_whole else 1


sys.exit(main())
