"""A reader of the manual: a home folder, a kubeconfig and a shell, on a test cluster that is put back afterwards."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT

# Only a command that hangs reaches this.
LIMIT_SECONDS = 600
# The demo's namespace that the admins' guide works in. Other suites share it, so the reader gets one in its place.
GUIDE_TEAM = "team-b"
CLUSTER_WIDE = (
    "namespaces,persistentvolumes,clusterroles,clusterrolebindings,"
    "validatingadmissionpolicies,validatingadmissionpolicybindings"
)


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def call(self, *arguments: str) -> str:
        environment = os.environ | {"GPUPERCH_DEMO_DIR": str(self.folder)}
        line = [ROOT / "packaging/demo/cluster", *arguments]
        return subprocess.run(
            line, env=environment, stdout=subprocess.PIPE, text=True, timeout=LIMIT_SECONDS, check=True
        ).stdout

    def kubectl(self, line: str) -> str:
        return self.call("kubectl", *line.split())

    def new_namespace(self) -> str:
        name = f"test-{uuid.uuid4().hex[:8]}"
        self.kubectl(f"create namespace {name}")
        # Pods are refused until the namespace has this account.
        self.kubectl(f"wait --for create serviceaccount/default -n {name} --timeout {LIMIT_SECONDS}s")
        return name

    def objects(self) -> set[str]:
        return set(self.kubectl(f"get -o name {CLUSTER_WIDE}").split())

    def cordoned_nodes(self) -> set[str]:
        return set(self.kubectl("get nodes -o name --field-selector spec.unschedulable=true").split())

    def shared_files(self) -> set[Path]:
        """Return what is in the shared folder, down to each run's own folder."""
        return {path for pattern in ("*", "runs/*", "runs/*/*") for path in (self.folder / "share").glob(pattern)}

    def remove_objects_but(self, kept: set[str]) -> None:
        new = self.objects() - kept
        for name in new:
            if name.startswith("namespace/"):
                space = name.removeprefix("namespace/")
                self.kubectl(f"delete jobs,pods --all --now --wait=false -n {space}")
        # Volumes go with their claims, which has their folders removed too.
        if doomed := [name for name in new if not name.startswith("persistentvolume/")]:
            self.kubectl(f"delete --ignore-not-found --wait=false {' '.join(doomed)}")
        deadline = time.monotonic() + LIMIT_SECONDS
        while left := self.objects() - kept:
            if time.monotonic() > deadline:
                raise TimeoutError(f"These are still on the cluster: {sorted(left)}")
            time.sleep(0.5)

    @contextlib.contextmanager
    def restored(self) -> Iterator[None]:
        """Undo what happens meanwhile. A suite has its cluster to itself, so all that is new is ours."""
        objects, cordoned, files = self.objects(), self.cordoned_nodes(), self.shared_files()
        try:
            yield
        finally:
            for node in self.cordoned_nodes() - cordoned:
                self.kubectl(f"uncordon {node}")
            self.remove_objects_but(objects)
            # From inside, since a pod's files may belong to any user.
            self.call("enter", "rm", "-rf", "--", *map(str, self.shared_files() - files))


class Reader:
    def __init__(self, cluster: Cluster, folder: Path) -> None:
        self.home = folder / "home"
        self.state = folder / "state"
        self.team = cluster.new_namespace()

        config = json.loads(cluster.kubectl("config view --flatten --minify -o json"))
        config["contexts"][0]["context"]["namespace"] = cluster.new_namespace()
        (self.home / ".kube").mkdir(parents=True)
        (self.home / ".kube/config").write_text(json.dumps(config))

        programs = folder / "bin"
        programs.mkdir()
        (programs / "gpuperch").symlink_to(os.environ["GPUPERCH"])
        (programs / "kubectl").symlink_to(os.environ["KUBECTL"])
        self.first_environment = {
            **{name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")},
            "HOME": str(self.home),
            "PWD": str(self.home),
            "PATH": f"{programs}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        self.open_terminal()

    def open_terminal(self) -> None:
        self.environment = self.first_environment

    def type(self, command: str) -> tuple[int, str]:
        """Return the command's status and output. The next command gets its folder and exported variables."""
        script = f"trap 'env -0 >\"$0\"' EXIT\n{command.replace(GUIDE_TEAM, self.team)}"
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            shell = subprocess.Popen(
                ["bash", "-e", "-o", "pipefail", "-c", script, self.state],
                cwd=self.environment["PWD"],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    shell.wait(LIMIT_SECONDS)
            finally:
                if shell.poll() is None:
                    os.killpg(shell.pid, signal.SIGKILL)
            if shell.wait() == 0:
                self.environment = dict(each.split("=", 1) for each in self.state.read_text().split("\0") if each)
            output.seek(0)
            return shell.returncode, output.read()
