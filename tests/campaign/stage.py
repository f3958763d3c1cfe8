"""What each part of the campaign of link faults works with: a namespace of its own, and programs on faulty links."""

import collections
import json
import os
import subprocess
import urllib.request

from faultylink import FaultyLink


class Stage:
    def __init__(self, bench, api_port, name, seed):
        self.bench, self.api_port, self.seed = bench, api_port, f"{seed}/{name}"
        self.name = f"{bench.name}-{name}"
        self.folder = bench.local / name
        self.folder.mkdir()
        self.links = []
        self.wrongs = []
        self.outcomes = collections.Counter()
        self.request("POST", "/api/v1/namespaces", {"metadata": {"name": self.name}})
        bench.callback(self.request, "DELETE", f"/api/v1/namespaces/{self.name}")
        self.calm = self.environment(api_port)

    @property
    def faults(self):
        return sum((link.tally for link in self.links), collections.Counter())

    def stop(self):
        for link in self.links:
            link.count = 0

    def check(self, holds, wrong):
        if not holds:
            self.wrongs.append(wrong)
            print(f"WRONG in {self.name}: {wrong}", flush=True)

    def request(self, method, path, body=None):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        data = json.dumps(body).encode() if body else None
        url = f"http://127.0.0.1:{self.api_port}{path.replace('NS', f'namespaces/{self.name}')}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(url, data, {"Content-Type": kind}, method=method)) as reply:
            return json.load(reply)

    def items(self, path):
        return self.request("GET", path)["items"]

    def environment(self, port):
        """With a home folder of its own."""
        home = self.folder / f"home-{port}"
        home.mkdir()
        config = {
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": {"server": f"http://127.0.0.1:{port}"}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "namespace": self.name}}],
        }
        (home / "config").write_text(json.dumps(config))
        return {"PATH": os.environ["PATH"], "HOME": str(home), "KUBECONFIG": str(home / "config")}

    def link(self, count, choose):
        """A new link, and the environment of a program that uses it."""
        link = FaultyLink(self.api_port, f"{self.seed}/{len(self.links)}", count, choose)
        self.links.append(link)
        return link, self.environment(link.server_address[1])

    def start(self, environment, *words, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen([self.bench.program, *map(str, words)], env=environment, text=True, **pipes)

    def run(self, environment, *words, link=None):
        """The status, the output and the errors. The link may kill it."""
        with self.start(environment, *words) as process:
            if link:
                link.kill_client = process.kill
            try:
                out, err = process.communicate(timeout=240)
            except subprocess.TimeoutExpired:
                process.kill()
                out, err = process.communicate()
                self.check(False, f"{words} hung ({err})")
            return process.returncode, out, err
