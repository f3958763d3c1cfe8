#!/usr/bin/python3 -IS
"""Stand in for runc, so that read-only volumes work on a file system mounted nosuid, nodev or noexec.

A user namespace may not drop those options, and runc 1.1 tries to whenever it makes a bind mount read-only.
"""

import json
import os
import signal
import sys
from pathlib import Path

RUNC = "/run/gpuperch/runtime/bin/runc"
LOCKED_OPTIONS = {"nosuid": os.ST_NOSUID, "nodev": os.ST_NODEV, "noexec": os.ST_NOEXEC}


def keep_locked_options(config: Path) -> None:
    container = json.loads(config.read_bytes())
    for mount in container["mounts"]:
        if mount.get("type") == "bind" and Path(mount["source"]).exists():
            flags = os.statvfs(mount["source"]).f_flag
            mount["options"] += [option for option, flag in LOCKED_OPTIONS.items() if flags & flag]
    config.write_text(json.dumps(container))


def main() -> None:
    if "--bundle" in sys.argv:
        keep_locked_options(Path(sys.argv[sys.argv.index("--bundle") + 1], "config.json"))
    # Python ignores these, and containers would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(RUNC, [RUNC, *sys.argv[1:]])


if __name__ == "__main__":
    main()
