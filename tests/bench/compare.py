"""Runs the benchmarks on the cluster in GPUPERCH_DEMO_DIR. Start it through tests/bench/run."""

import os
import sys
import tempfile
from pathlib import Path

import forwards
import lists
import populate
import runs
import scale
from api import Api

# In this order, since pods start sooner in an empty cluster.
PARTS = {
    "runs": runs.compare,
    "forwards": forwards.compare,
    "lists": lists.compare,
    "monitor": lists.compare_monitor,
    "scale": scale.compare,
}


def main(names: list[str]) -> None:
    if set(names) - {"ledger", *PARTS}:
        sys.exit("usage: run [ledger|runs|lists|monitor|forwards|scale]...")
    api = Api(Path(os.environ["GPUPERCH_DEMO_DIR"]))
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ.update(HOME=home, KUBECONFIG=str(api.kubeconfig), DBUS_SESSION_BUS_ADDRESS="disabled:")
        for name, compare in PARTS.items():
            if names and name not in names:
                continue
            if name in ("lists", "monitor", "scale"):
                populate.fill(api)
            compare(api)


main(sys.argv[1:])
