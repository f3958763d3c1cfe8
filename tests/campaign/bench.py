"""The campaign's surroundings: a namespace, a slow link, a job, and folders that both the job and we can see."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SMALL_DISK = "size=2m"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the cluster did not get there")
        time.sleep(0.2)


class Bench(contextlib.ExitStack):
    def __init__(self, program):
        super().__init__()
        self.program = program
        self.folder = Path(os.environ["GPUPERCH_TEST_CLUSTER"])
        self.name = "campaign-" + uuid.uuid4().hex[:8]
        self.node_path = f"/mnt/nfs_share/{self.name}"

    def open(self):
        self.local = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.cluster("kubectl", "create", "namespace", self.name)
        self.callback(self.kubectl, "delete", "namespace", self.name, "--wait=false")
        self.kubectl("create", "serviceaccount", "default", check=False)
        self.write_kubeconfigs()

        # Seen through the node's first process, whose mounts are the pods'.
        self.cluster("enter", "mkdir", "-p", f"{self.node_path}/small")
        self.callback(self.cluster, "enter", "rm", "-rf", self.node_path, check=False)
        self.cluster("enter", "mount", "-t", "tmpfs", "-o", SMALL_DISK, "none", f"{self.node_path}/small")
        self.callback(self.cluster, "enter", "umount", "--lazy", f"{self.node_path}/small")
        self.callback(self.kubectl, "delete", "jobs,pods", "--all", "--grace-period=1")
        node = (self.folder / "run/init.pid").read_text().strip()
        self.remote = Path(f"/proc/{node}/root{self.node_path}")

        # A small disk on this side too, which only programs that enter these namespaces see at its own path.
        (self.local / "small").mkdir()
        mount = f'mount -t tmpfs -o {SMALL_DISK} none "$0" && echo && exec cat'
        holder = self.start(["unshare", "--map-root-user", "--mount", "sh", "-c", mount, self.local / "small"])
        holder.stdout.readline()
        self.beside_small_disk = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        self.small_root = Path(f"/proc/{holder.pid}/root")

        self.renew_job()

    def renew_job(self):
        """A Job waits twice as long for each pod that it loses, up to six minutes, and a new one does not."""
        self.kubectl("delete", "jobs", "--all", "--cascade=foreground")
        serve = 'trap "exit 143" TERM; httpd -f -p 8080 -h /data & wait'
        flags = f"submit job --interactive -i gpuperch.local/busybox:1 -v {self.node_path}:/data --command -- sh -c"
        self.gpuperch(*flags.split(), serve)
        self.await_job()

    def write_kubeconfigs(self):
        config = json.loads(self.cluster("kubectl", "config", "view", "--flatten", "-o", "json"))
        config["contexts"][0]["context"]["namespace"] = self.name
        (self.local / "fast").write_text(json.dumps(config))
        server = config["clusters"][0]["cluster"]
        address, port = server["server"].rsplit(":", 1)
        self.link = self.start([sys.executable, ROOT / "tests/programs/slowlink.py", port])
        server["server"] = f"{address}:{int(self.link.stdout.readline())}"
        (self.local / "slow").write_text(json.dumps(config))

    def start(self, command, **options):
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def cluster(self, *words, check=True):
        command = [ROOT / "packaging/demo/cluster", *words]
        environment = os.environ | {"GPUPERCH_DEMO_DIR": str(self.folder)}
        return subprocess.run(command, env=environment, check=check, capture_output=True, text=True).stdout

    def kubectl(self, *words, check=True):
        return self.cluster("kubectl", "-n", self.name, *words, check=check)

    def environment(self, link):
        return {"PATH": os.environ["PATH"], "HOME": str(self.local), "KUBECONFIG": str(self.local / link)}

    def gpuperch(self, *words, check=True):
        return subprocess.run([self.program, *words], env=self.environment("fast"), check=check, capture_output=True)

    def await_job(self):
        wait_for(lambda: self.gpuperch("exec", "job", "true", check=False).returncode == 0)
