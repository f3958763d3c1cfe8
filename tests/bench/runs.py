"""Runs: the time to a program's first line beside a bare Job's, and reading curves beside TensorBoard's reader."""

import itertools
import json
import os
import random
import shlex
import shutil
import struct
import subprocess
import time
from functools import partial
from pathlib import Path

from api import Api
from measure import Figures, in_turn, print_ratio, print_ratio_head, print_row, run_to_end, running

IMAGE = "gpuperch.local/busybox:1"
POINTS = 1_000_000
TAGS = 10
TENSORBOARD_READER = """
import sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
files = EventAccumulator(sys.argv[1], size_guidance={"scalars": 0}, purge_orphaned_data=False).Reload()
assert sum(len(files.Scalars(tag)) for tag in files.Tags()["scalars"]) == int(sys.argv[2])
"""
NUMBERS = itertools.count()


def call(line: str) -> str:
    return subprocess.run(shlex.split(line), capture_output=True, text=True, check=True).stdout


def make_project(megabytes: int) -> Path:
    folder = Path.home() / f"project-{megabytes}"
    noise = random.Random(megabytes)
    for index in range(megabytes * 20):
        path = folder / f"part{index % 20}" / f"file{index}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(noise.randbytes(50_000))
    return folder


def start_run(folder: Path) -> Figures:
    word = f"edit-{next(NUMBERS)}"
    (folder / "main.sh").write_text(f"echo {word}; sleep 1")
    start = time.monotonic()
    line = f"gpuperch run {word} --code {folder} -i {IMAGE} -- sh main.sh"
    with running(shlex.split(line), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout.readline() == word + "\n"
        seconds = time.monotonic() - start
        process.wait()
    return {"seconds": seconds}


def start_bare_job() -> Figures:
    word = f"bare-{next(NUMBERS)}"
    start = time.monotonic()
    call(f"kubectl create job {word} --image {IMAGE} -- sh -c 'echo {word}; sleep 1'")
    # kubectl gives up on a container that is still being made.
    while True:
        line = f"kubectl logs -f job/{word}"
        with running(shlex.split(line), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            if process.stdout.readline() == word + "\n":
                seconds = time.monotonic() - start
                process.wait()
                return {"seconds": seconds}


def checksum(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (crc & 1) * 0x82F63B78
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def write_events(folder: Path, points: int) -> None:
    """As PyTorch writes them. Python's checksums are slow, so one block of steps is repeated."""
    block = b""
    for step, tag in itertools.product(range(1000), range(TAGS)):
        value = b"\x0a\x0btrain/loss%d\x15" % tag + struct.pack("<f", 1 / (step + 1))
        event = b"\x09" + struct.pack("<d", time.time()) + bytes([0x10, step & 127 | 128, step >> 7])
        event += bytes([0x2A, len(value) + 2, 0x0A, len(value)]) + value
        length = struct.pack("<Q", len(event))
        block += length + checksum(length) + event + checksum(event)
    folder.mkdir()
    (folder / "events.out.tfevents.1").write_bytes(block * (points // 1000 // TAGS))


def read_curves(job: str) -> Figures:
    shutil.rmtree(Path.home() / ".cache", ignore_errors=True)
    seconds, memory = run_to_end(["gpuperch", "metrics", job])
    return {"seconds": seconds, "memory": memory, "again": run_to_end(["gpuperch", "metrics", job])[0]}


def compare_starts() -> None:
    print_ratio_head("From Enter to the first line after an edit, beside a bare Job")
    for megabytes in 5, 300:
        folder = make_project(megabytes)
        first = start_run(folder)["seconds"]
        ours, bare = in_turn(partial(start_run, folder), start_bare_job)
        print_ratio(f"{megabytes} MB in {megabytes * 20} files, s", ours["seconds"], bare["seconds"], 1.5)
        print_row("its first run, s", first, "", "", "", "")


def compare_reading() -> None:
    share = Path(os.environ["GPUPERCH_DEMO_DIR"], "share")
    for job, points in ("million", POINTS), ("ten-million", 10 * POINTS):
        call(
            f"gpuperch submit {job} -i gpuperch.local/trainer:1 -v /mnt/nfs_share:/data --tensorboard "
            f"--logdir /data/{job} --command -- sleep 9999"
        )
        call(f"gpuperch wait {job} --for running")
        # Its own TensorBoard would read the same files meanwhile.
        call(f"gpuperch tensorboard {job} --delete")
        write_events(share / job, points)
    assert len(json.loads(call("gpuperch metrics million -o json"))) == POINTS

    def read_with_tensorboard() -> Figures:
        words = ["gpuperch", "exec", "million", "--", "python", "-c", TENSORBOARD_READER, "/data/million", str(POINTS)]
        return {"seconds": run_to_end(words)[0]}

    ours, tenfold = in_turn(partial(read_curves, "million"), partial(read_curves, "ten-million"))
    theirs = read_with_tensorboard()
    print_ratio_head("Reading curves")
    print_ratio("1,000,000 points, beside TensorBoard's reader, s", ours["seconds"], theirs["seconds"], 0.1)
    print_ratio("its peak memory, MiB", ours["memory"], 100.0, 1)
    print_ratio("10,000,000 points, beside 1,000,000, s", tenfold["seconds"], ours["seconds"], 11)
    print_row("its peak memory, MiB", tenfold["memory"], "", "", "", "")
    print_row("10,000,000 points again, from the cache, s", tenfold["again"], "", "", "")
    call("gpuperch delete million ten-million")


def compare(_: Api) -> None:
    compare_starts()
    compare_reading()
