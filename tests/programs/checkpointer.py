"""Trains for ever. On SIGTERM it takes a moment to save a checkpoint, for which it needs its data loader."""

import pathlib
import signal
import subprocess
import sys
import time


def save(*_):
    time.sleep(1)
    print("saving", flush=True)
    pathlib.Path("checkpoint").write_text(f"saved, with its loader {'alive' if loader.poll() is None else 'dead'}")
    loader.kill()
    sys.exit(0)


loader = subprocess.Popen(["sleep", "999"])
signal.signal(signal.SIGTERM, save)
pathlib.Path("started").touch()
time.sleep(999)
