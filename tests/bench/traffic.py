"""What one window on all namespaces asks of the real API server: at its start, while idle, and after a restart."""

import os
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import lists
from api import Api
from measure import print_head, print_row
from populate import JOBS

CLUSTER = Path(__file__).resolve().parents[2] / "packaging/demo/cluster"
RECOVERY_SECONDS = 30
# The benchmarks change the home folder, where the cluster has its tools.
CLUSTERS_ENVIRONMENT = dict(os.environ)


def count_requests(log: Iterable[str], requests: Counter[str]) -> None:
    for line in log:
        if " http: " in line:
            requests["watches" if "watch=1" in line else "others"] += 1


def compare(api: Api) -> None:
    requests: Counter[str] = Counter()

    def report(title: str, factor: float = 1) -> None:
        relay.stdin.write("\n")
        connections, size = map(int, relay.stdout.readline().split())
        counts = (round(factor * each) for each in (requests["watches"], requests["others"], connections))
        print_row(title, *counts, factor * size / 1e6)
        requests.clear()

    print_head(f"One window on {JOBS} jobs", "Watches", "Other requests", "Connections", "MB on the wire")
    with api.relay(0) as (relay, kubeconfig), lists.start_window(kubeconfig) as window:
        threading.Thread(target=count_requests, args=(window.stderr, requests), daemon=True).start()
        time.sleep(2 * lists.SETTLING_SECONDS)
        report("Its start")
        seconds = 3 * lists.IDLE_SECONDS
        time.sleep(seconds)
        report(f"An idle hour, going by {seconds} s", 3600 / seconds)
        subprocess.run([CLUSTER, "restart-api"], env=CLUSTERS_ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
        time.sleep(RECOVERY_SECONDS)
        report("A restart of the API server, with the attempts while it was away")
