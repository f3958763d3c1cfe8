"""Plain requests to the benchmark's cluster, as its administrator."""

import contextlib
import http.client
import json
import re
import ssl
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from measure import running

PROTOBUF = "application/vnd.kubernetes.protobuf"


class Api:
    def __init__(self, folder: Path) -> None:
        self.kubeconfig = folder / "kubeconfig"
        self.pki = folder / "pki"
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.kubeconfig.read_text())[1])
        self._tls = ssl.create_default_context(cafile=self.pki / "ca.crt")
        self._tls.load_cert_chain(self.pki / "demo-user.crt", self.pki / "demo-user.key")
        self._local = threading.local()

    def fetch(self, path: str, accept: str = "application/json") -> bytes:
        connection = self.connect()
        connection.request("GET", path, headers={"Accept": accept})
        return connection.getresponse().read()

    def items(self, path: str) -> Iterator[dict]:
        return iter(json.loads(self.fetch(path))["items"])

    def write(self, method: str, path: str, body: dict) -> dict | None:
        """The object, or None if it exists already."""
        if not hasattr(self._local, "connection"):
            self._local.connection = self.connect()
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        self._local.connection.request(method, path, json.dumps(body), {"Content-Type": kind})
        reply = self._local.connection.getresponse()
        answer = json.load(reply)
        if reply.status >= 300 and reply.status != 409:
            raise RuntimeError(f"{method} {path}: {answer['message']}")
        return answer if reply.status < 300 else None

    def kubeconfig_for(self, port: int) -> str:
        """The path of a kubeconfig for whatever stands in front of the cluster on another port."""
        path = Path.home() / f"kubeconfig-{port}"
        path.write_text(self.kubeconfig.read_text().replace(f"127.0.0.1:{self.port}", f"127.0.0.1:{port}"))
        return str(path)

    @contextlib.contextmanager
    def relay(self, round_trip_seconds: float) -> Iterator[tuple[subprocess.Popen, str]]:
        """The process of delay.py in front of the cluster, and a kubeconfig for it."""
        command = [sys.executable, str(Path(__file__).with_name("delay.py")), str(self.port), str(round_trip_seconds)]
        with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
            yield process, self.kubeconfig_for(int(process.stdout.readline()))

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=self._tls)
