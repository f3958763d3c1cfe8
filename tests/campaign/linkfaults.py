"""Breaks the requests of forwards, watches, submissions and runs, and checks that nothing is lost, doubled or left.

usage: linkfaults.py GPUPERCH [--seed N] [--faults N] [--only PART]...

A fault counts only when it has struck. The seed fixes each link's series of faults; which request meets which still
depends on the computer.
"""

import argparse
import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

from bench import ROOT, Bench
from jobparts import runs, submissions
from stage import Stage
from streamparts import forwards, watches

# Each part's share of 18 faults. A fault costs least in a forward, and most in a run.
SHARES = {forwards: 10, watches: 5, submissions: 2, runs: 1}


def start_plain_api(bench):
    """Through `kubectl proxy`, a link sees requests without ending TLS itself."""
    command = [ROOT / "packaging/demo/cluster", "kubectl", "proxy", "--port=0", "--reject-paths=^$"]
    environment = os.environ | {"GPUPERCH_DEMO_DIR": str(bench.folder)}
    return int(bench.start(command, env=environment, stderr=subprocess.DEVNULL).stdout.readline().split(b":")[-1])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=9000)
    parser.add_argument("--only", action="append", choices=[part.__name__ for part in SHARES])
    options = parser.parse_args()
    parts = [part for part in SHARES if not options.only or part.__name__ in options.only]
    with Bench(options.program) as bench, ThreadPoolExecutor(len(parts)) as pool, contextlib.ExitStack() as ending:
        bench.open()
        api_port = start_plain_api(bench)
        stages = [Stage(bench, api_port, part.__name__, options.seed) for part in parts]
        counts = [options.faults * SHARES[part] // sum(SHARES.values()) for part in parts]
        # After an interruption, the parts must come to their end.
        for stage in stages:
            ending.callback(stage.stop)
        running = [pool.submit(*each) for each in zip(parts, stages, counts, strict=True)]
        while wait(running, timeout=60).not_done:
            print(
                *(f"{part.__name__} {stage.faults.total()}" for part, stage in zip(parts, stages, strict=True)),
                sep=", ",
                flush=True,
            )
        for part, stage, each in zip(parts, stages, running, strict=True):
            stage.check(not each.exception(), repr(each.exception()))
            print(f"{part.__name__}: faults {dict(stage.faults)}, outcomes {dict(stage.outcomes)}", flush=True)
    wrongs = sum(len(stage.wrongs) for stage in stages)
    print(f"{sum(stage.faults.total() for stage in stages)} faults, {wrongs} wrong")
    return 1 if wrongs else 0


sys.exit(main())
