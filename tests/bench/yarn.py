"""Listing 300 applications of a real YARN cluster, beside the bare request. Start it through tests/bench/run."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from measure import Figures, in_turn, print_ratio, print_ratio_head, run_to_end

MANAGER = "http://localhost:18088"
APPLICATIONS = 300
SERVICES = 100
LIST = ["gpuperch", "list", "--yarn", MANAGER]


def ask(method: str, path: str, body: dict | None = None) -> dict:
    data = json.dumps(body).encode() if body else None
    headers = {"Content-Type": "application/json", "Accept": "application/json"}
    request = urllib.request.Request(f"{MANAGER}{path}?user.name=root", data, headers, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.loads(reply.read() or "{}")


@contextlib.contextmanager
def node_paused() -> Iterator[None]:
    """Nothing is started meanwhile, since each application would take a JVM."""
    node = int(subprocess.check_output(["pgrep", "--full", "nodemanager.NodeManager"]))
    os.kill(node, signal.SIGSTOP)
    yield
    os.kill(node, signal.SIGCONT)


def add_application(index: int) -> None:
    made = ask("POST", "/ws/v1/cluster/apps/new-application")["application-id"]
    fields = {"application-name": f"batch-{index}", "application-type": "SPARK", "queue": "default"}
    master = {"am-container-spec": {"commands": {"command": "true"}}, "resource": {"memory": 128, "vCores": 1}}
    ask("POST", "/ws/v1/cluster/apps", {"application-id": made, **fields, **master})
    ask("PUT", f"/ws/v1/cluster/apps/{made}/state", {"state": "KILLED"})


def add_service(index: int) -> None:
    """Every tenth is then deleted, which only the Services API tells."""
    worker = {"name": "worker", "number_of_containers": 1, "launch_command": "true"}
    resource = {"cpus": 1, "memory": "128"}
    name = f"train-{index}"
    ask("POST", "/app/v1/services", {"name": name, "version": "1", "components": [worker | {"resource": resource}]})
    ask("PUT", f"/app/v1/services/{name}", {"state": "STOPPED"})
    if index % 10 == 0:
        ask("DELETE", f"/app/v1/services/{name}")


def seconds_of(*words: str) -> Figures:
    return {"seconds": run_to_end(list(words))[0]}


def compare(title: str, rows: int) -> None:
    bare = partial(seconds_of, "curl", "--fail", "--noproxy", "*", f"{MANAGER}/ws/v1/cluster/apps?user.name=root")
    bare()
    assert len(json.loads(subprocess.check_output([*LIST, "-o", "json"]))) == rows
    ours, floor = (each["seconds"] for each in in_turn(partial(seconds_of, *LIST), bare))
    print_ratio(title, ours, floor, 2)


def main() -> None:
    print_ratio_head("YARN's `list` beside the bare request with curl, s")
    with tempfile.TemporaryDirectory() as home, node_paused(), ThreadPoolExecutor(4) as pool:
        os.environ["HOME"] = home
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        list(pool.map(add_application, range(APPLICATIONS)))
        compare(f"{APPLICATIONS} applications", APPLICATIONS)
        list(pool.map(add_service, range(SERVICES)))
        compare(f"and {SERVICES} ended services of the user's own", APPLICATIONS + SERVICES - SERVICES // 10)


main()
