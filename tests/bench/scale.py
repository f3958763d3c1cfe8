"""Growth to ten times the jobs, and the window's stalls, on the replaying server."""

import os
import re
import subprocess
from functools import partial

import lists
from api import Api
from measure import RUNS, Figures, in_turn, print_head, print_row, running
from populate import JOBS, state_of
from replay import Replay

OTHER_COMMANDS = ["gpus", "queues", "describe sweep-000011 -n team-01", "results -n team-01"]


def stalls(replay: Replay, kubeconfig: str) -> dict[str, str]:
    environment = os.environ | {"TABLE_KUBECONFIG": kubeconfig, "TABLE_ROWS": str(JOBS * replay.copies)}
    found = {}
    with running(["gpuperch-gui-tests", "tablebench"], env=environment, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            replay.is_changing |= "ready for changes" in line
            if stall := re.search(r"stalls while (.*): (.*)", line):
                found[stall[1]] = stall[2]
    replay.is_changing = False
    return found


def measure_command(replay: Replay, kubeconfig: str, line: str) -> Figures:
    replay.sent_bytes = 0
    return lists.command("gpuperch", *line.split(), "--kubeconfig", kubeconfig) | {"read": replay.sent_bytes / 1e6}


def check_rows(kubeconfig: str, count: int) -> None:
    lines = subprocess.check_output(["gpuperch", "list", "-A", "--kubeconfig", kubeconfig], text=True).splitlines()[1:]
    assert len({line.split()[1] for line in lines}) == len(lines) == count
    for line in lines:
        _, name, state, *_ = line.split()
        assert state == state_of(int(name[-5:])), line


def measure(api: Api, copies: int) -> tuple[Figures, dict[str, str]]:
    replay = Replay(api, copies)
    kubeconfig = api.kubeconfig_for(replay.server_port)
    check_rows(kubeconfig, JOBS * copies)
    listing = partial(measure_command, replay, kubeconfig, "list -A")
    command, window = in_turn(listing, partial(lists.open_window, JOBS * copies, kubeconfig), runs=min(RUNS, 3))
    figures = {
        "`list -A`, s": command["seconds"],
        "what it reads, MB": command["read"],
        "its peak memory, MiB": command["memory"],
        "Launch to first rows, s": window["first"],
        "Launch to the complete table, s": window["complete"],
        "The window's memory (PSS), MiB": window["memory"],
    }
    for line in OTHER_COMMANDS:
        # The first has the server record its lists.
        other = [measure_command(replay, kubeconfig, line) for _ in range(2)][-1]
        figures |= {f"`{line.split()[0]}`, s": other["seconds"], f"what `{line.split()[0]}` reads, MB": other["read"]}
    found = stalls(replay, kubeconfig)
    replay.shutdown()
    return figures, found


def compare(api: Api) -> None:
    (small, small_stalls), (large, large_stalls) = measure(api, 1), measure(api, 10)
    print_head("Replayed", f"{JOBS} jobs", f"{10 * JOBS} jobs", "Growth")
    for name in small:
        print_row(name, small[name], large[name], f"{large[name] / small[name]:.1f}")
    print_head("Stalls in ms, 99th percentile and longest", f"{JOBS} jobs", f"{10 * JOBS} jobs")
    for name in small_stalls:
        print_row(name, small_stalls[name], large_stalls[name])
