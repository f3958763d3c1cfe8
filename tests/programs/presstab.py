"""Types each line into a real shell, presses Tab and Enter, and prints the command that the shell then runs.

usage: presstab.py bash|zsh|fish SCRIPTS GPUPERCH LINE...
"""

import os
import pty
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

shell, scripts, program, *lines = sys.argv[1:]

with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    record = folder / "record"
    wrapper = folder / "gpuperch"
    wrapper.write_text(
        f'#!/bin/sh\n[ "$1" != __complete ] || exec {shlex.quote(program)} "$@"\necho gpuperch "$@" >>{record}\n'
    )
    wrapper.chmod(0o755)
    shutil.copy(f"{scripts}/gpuperch.zsh", folder / "_gpuperch")
    (folder / ".zshrc").write_text(f"fpath=({folder} $fpath); autoload compinit; compinit -u -D\n")
    start = {
        "bash": ["bash", "--rcfile", f"{scripts}/gpuperch.sh"],
        "zsh": ["zsh", "--no-globalrcs"],
        "fish": ["fish", "--no-config", "--init-command", f"source {shlex.quote(scripts)}/gpuperch.fish"],
    }[shell]
    child, terminal = pty.fork()
    if child == 0:
        os.chdir(Path.home())
        environment = {"PATH": f"{folder}:{os.environ['PATH']}", "ZDOTDIR": temporary, "TERM": "vt100"}
        os.execvpe(shell, start, os.environ | environment)
    # Each shell reads what is typed ahead in order, so nothing here needs to wait.
    os.write(terminal, "".join(f"{line}\t\r" for line in lines).encode() + b"exit\r")
    try:
        while os.read(terminal, 4096):
            pass
    except OSError:  # The shell has closed its terminal.
        pass
    os.waitpid(child, 0)
    print(record.read_text(), end="")
