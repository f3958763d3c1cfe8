"""Runs the benchmarks on the cluster in GPUPERCH_DEMO_DIR. Start it through tests/bench/run."""

import os
import sys
import tempfile
from pathlib import Path

import copies
import forwards
import lists
import populate
import runs
import scale
import traffic
from api import Api

# In this order, since pods start sooner in an empty cluster.
PARTS = {
    "runs": runs.compare,
    "forwards": forwards.compare,
    "copies": copies.compare,
    "lists": lists.compare,
    "monitor": lists.compare_monitor,
    "scale": scale.compare,
    "traffic": traffic.compare,
}


def main(names: list[str]) -> None:
    if set(names) - {"ledger", "yarn", *PARTS}:
        sys.exit("usage: run [ledger|yarn|runs|forwards|copies|lists|monitor|scale|traffic]...")
    api = Api(Path(os.environ["GPUPERCH_DEMO_DIR"]))
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ.update(HOME=home, KUBECONFIG=str(api.kubeconfig), DBUS_SESSION_BUS_ADDRESS="disabled:")
        for name, compare in PARTS.items():
            if names and name not in names:
                continue
            if name in ("lists", "monitor", "scale", "traffic"):
                populate.fill(api)
            compare(api)


main(sys.argv[1:])
