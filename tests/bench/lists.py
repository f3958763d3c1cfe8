"""The job list: `gpuperch list` beside kubectl, and the window beside k9s."""

import contextlib
import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import populate
from api import PROTOBUF, Api
from measure import (
    Figures,
    cpu_percent,
    in_turn,
    mebibytes,
    print_head,
    print_ratio,
    print_ratio_head,
    print_row,
    run_to_end,
    running,
)

LISTS = ["/apis/batch/v1/jobs", "/api/v1/pods"]
SETTLING_SECONDS = 5
# Longer than a watch lasts, so that renewing them is counted.
IDLE_SECONDS = int(os.environ.get("BENCH_IDLE_SECONDS", "60"))


def check_rows() -> int:
    """Our rows must be kubectl's, with the states that were set and a reason for each that failed or waits."""
    theirs = subprocess.check_output(["kubectl", "get", "jobs", "-A", "--no-headers"], text=True).splitlines()
    rows = json.loads(subprocess.check_output(["gpuperch", "list", "-A", "-o", "json"]))
    assert sorted((row["namespace"], row["name"]) for row in rows) == sorted(tuple(line.split()[:2]) for line in theirs)
    for row in rows:
        state = populate.state_of(int(row["name"].removeprefix("sweep-")))
        reason = {"Failed": "OutOfMemory", "Pending": "NeverFits"}.get(state, "")
        assert (row["state"], row["reason"], len(row["nodes"])) == (state, reason, state != "Pending"), row
    return len(rows)


def command(*words: str) -> Figures:
    return dict(zip(("seconds", "memory"), run_to_end(list(words)), strict=True))


def download(api: Api, accept: str) -> Figures:
    start = time.monotonic()
    with ThreadPoolExecutor() as pool:
        size = sum(map(len, pool.map(partial(api.fetch, accept=accept), LISTS)))
    return {"seconds": time.monotonic() - start, "megabytes": size / 1e6}


def start_window(kubeconfig: str, *words: str) -> contextlib.AbstractContextManager[subprocess.Popen]:
    """On all namespaces, with its log on standard error."""
    settings = Path.home() / ".config/gpuperch/gpuperch.conf"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text("[General]\nversion=1\n[contexts]\ngpuperch-demo\\namespace=\n")
    environment = os.environ | {"QT_LOGGING_RULES": "gpuperch.table.debug=true", "KUBECONFIG": kubeconfig}
    return running(["gpuperch-desktop", *words], env=environment, stderr=subprocess.PIPE, text=True)


@contextlib.contextmanager
def window(count: int, kubeconfig: str) -> Iterator[tuple[int, Figures]]:
    """The process, once its table has been painted with all its rows."""
    start = time.monotonic()
    with start_window(kubeconfig) as process:
        figures = {}
        for line in process.stderr:
            painted = re.search(r"painted (\d+) rows", line)
            if painted and int(painted[1]) > 0:
                figures.setdefault("first", time.monotonic() - start)
            if painted and int(painted[1]) >= count:
                yield process.pid, figures | {"complete": time.monotonic() - start}
                return
    raise RuntimeError("The window ended before its table was complete.")


def open_window(count: int, kubeconfig: str, idle_seconds: int = 0) -> Figures:
    with window(count, kubeconfig) as (pid, figures):
        time.sleep(SETTLING_SECONDS)
        if idle_seconds:
            return {"idle": cpu_percent(pid, partial(time.sleep, idle_seconds))}
        return figures | {"memory": mebibytes(pid, "smaps_rollup", "Pss")}


def open_small_window(kubeconfig: str) -> Figures:
    """The floor: a window on one namespace, with a twentieth of the jobs."""
    start = time.monotonic()
    with start_window(kubeconfig, "-n", "team-00") as process:
        assert any("painted" in line for line in process.stderr)
        shown = time.monotonic() - start
        time.sleep(1)
        return {"shown": shown, "memory": mebibytes(process.pid, "smaps_rollup", "Pss")}


def read_screen(terminal: int, seconds: float, wanted: bytes | None = None) -> None:
    deadline = time.monotonic() + seconds
    screen = b""
    while select.select([terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
        screen = screen[-4096:] + os.read(terminal, 65536)
        if wanted and wanted in screen:
            return
    if wanted:
        raise RuntimeError("k9s never showed all the jobs.")


def open_k9s(idle_seconds: int = 0) -> Figures:
    terminal, its_end = pty.openpty()
    fcntl.ioctl(its_end, termios.TIOCSWINSZ, struct.pack("4H", 50, 180, 0, 0))
    settings = Path.home() / ".config/k9s/config.yaml"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text("k9s: {skipLatestRevCheck: true}\n")
    words = ["setsid", "--ctty", "k9s", "--splashless", "--readonly", "-A", "-c", "jobs"]
    start = time.monotonic()
    with running(
        words, stdin=its_end, stdout=its_end, stderr=its_end, env=os.environ | {"TERM": "xterm-256color"}
    ) as k9s:
        # It shows no row before it has them all.
        read_screen(terminal, 120, b"sweep-")
        complete = time.monotonic() - start
        read_screen(terminal, SETTLING_SECONDS)
        if idle_seconds:
            return {"idle": cpu_percent(k9s.pid, partial(read_screen, terminal, idle_seconds))}
        return {"complete": complete, "memory": mebibytes(k9s.pid, "smaps_rollup", "Pss")}


def compare_monitor(_api: Api) -> None:
    with running(
        ["gpuperch", "monitor", "-A"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert any("Recording" in line for line in process.stderr)
        time.sleep(SETTLING_SECONDS)
        # Long enough to take in a write of the running pods to the ledger.
        cpu = cpu_percent(process.pid, partial(time.sleep, 3 * IDLE_SECONDS))
        print_head(f"`monitor -A` on {populate.JOBS} jobs", "gpuperch", "Target")
        print_row("Peak memory, MiB", mebibytes(process.pid, "status", "VmHWM"), 100)
        print_row("Memory after that, MiB", mebibytes(process.pid, "status", "VmRSS"), 100)
        print_row("CPU, % of a core", cpu, 1)


def compare(api: Api) -> None:
    count = check_rows()
    kubeconfig = str(api.kubeconfig)
    ours, kubectl, as_json, as_protobuf = in_turn(
        partial(command, "gpuperch", "list", "-A"),
        partial(command, "kubectl", "get", "jobs,pods", "-A"),
        partial(download, api, "application/json"),
        partial(download, api, PROTOBUF),
    )
    floor = as_protobuf["seconds"]
    empty = command("gpuperch", "list", "-n", "kube-public")
    print_ratio_head(f"{count} jobs")
    print_ratio(
        "`list -A` beside `kubectl get jobs,pods -A`, s", ours["seconds"], kubectl["seconds"], 0.15, floor=floor
    )
    print_ratio("its peak memory, MiB", ours["memory"], kubectl["memory"], 0.07, floor=empty["memory"])
    ours, k9s, empty = in_turn(
        partial(open_window, count, kubeconfig), open_k9s, partial(open_small_window, kubeconfig)
    )
    print_ratio(
        "Launch to first rows, beside k9s's full table, s", ours["first"], k9s["complete"], 0.04, floor=empty["shown"]
    )
    print_ratio("Launch to the complete table, s", ours["complete"], k9s["complete"], 0.2, floor=floor)
    print_ratio("The window's memory (PSS), MiB", ours["memory"], k9s["memory"], 0.13, floor=empty["memory"])
    ours, k9s = open_window(count, kubeconfig, IDLE_SECONDS), open_k9s(IDLE_SECONDS // 3)
    print_ratio("Idle CPU, % of a core", ours["idle"], k9s["idle"], 0.02)
    print_head("The floor: both lists downloaded side by side", "s", "MB")
    print_row("JSON", as_json["seconds"], as_json["megabytes"])
    print_row("Protocol Buffers", as_protobuf["seconds"], as_protobuf["megabytes"])
