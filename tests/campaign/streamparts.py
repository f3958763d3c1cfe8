"""The parts of the campaign of link faults that keep a stream open: forwards and watches."""

import collections
import datetime
import json
import random
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import wait_for

# Many, since a node takes a second to tell that a reply has ended.
FORWARD_CLIENTS = 40
MONITORS = 24
# It tells which requests it has seen. Its replies have no length, so only a reset can show that one was cut short.
SERVER = """
import random, socketserver
seen = []
class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        words = self.rfile.readline().split()
        if words == [b"seen"]:
            self.wfile.write(b" ".join(seen))
        elif len(words) == 3:
            seen.append(words[0])
            self.wfile.write(random.Random(words[0]).randbytes(int(words[1])))
class Server(socketserver.ThreadingTCPServer):
    request_queue_size = 128
    def handle_error(self, *_): pass
Server(("", 8080), Handler).serve_forever()
"""


def exchange(port, line, leaves_after=None):
    """The whole reply, or None if the connection was reset."""
    reply = b""
    try:
        with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
            connection.sendall(line + b"\n")
            while (leaves_after is None or len(reply) < leaves_after) and (data := connection.recv(1 << 16)):
                reply += data
    except ConnectionError:
        return None
    return reply


def forward_fault(request, generator):
    if "/portforward" not in request:
        return None
    fault = generator.choices(
        ["cut after bytes", "request lost", "reply lost", "busy", "server error"], [12, 1, 1, 1, 1]
    )
    return fault[0], generator.randrange(40_000)


def forwards(stage, count):
    flags = ["submit", "web", "--interactive", "-i", "gpuperch.local/trainer:1", "--command", "--", "python", "-c"]
    assert stage.run(stage.calm, *flags, SERVER)[0] == 0
    link, environment = stage.link(count, forward_fault)
    forward = stage.start(environment, "port-forward", "web", "--port", "0:8080", stderr=subprocess.DEVNULL)
    stage.bench.callback(forward.kill)
    port = int(forward.stdout.readline().split()[2].split(":")[1])
    wait_for(lambda: exchange(port, b"first 1 end"))

    def fetch_until_spent(client):
        generator, answered = random.Random(f"{stage.seed}/{client}"), []
        while not link.is_spent:
            name, size = b"%x" % generator.getrandbits(64), generator.choice([10, 5_000, 100_000])
            leaves = generator.random() < 0.1
            reply = exchange(port, b"%s %d end" % (name, size), size // 2 if leaves else None)
            stage.outcomes["reset" if reply is None else "left early" if leaves else "whole"] += 1
            expected = random.Random(name).randbytes(size)
            stage.check(reply in (None, expected) or (leaves and expected.startswith(reply)), "a reply is damaged")
            answered += [name] if reply else []
        return answered

    with ThreadPoolExecutor(FORWARD_CLIENTS) as pool:
        answered = [name for names in pool.map(fetch_until_spent, range(FORWARD_CLIENTS)) for name in names]
    seen = collections.Counter((exchange(port, b"seen") or b"").split())
    stage.check(all(name in seen for name in answered), "the pod has not seen a request that was answered")
    stage.check(all(times == 1 for name, times in seen.items() if name != b"first"), "a request was doubled")
    time.sleep(20)
    descriptors = len(list(Path(f"/proc/{forward.pid}/fd").iterdir()))
    stage.check(descriptors < 25, f"the forward keeps {descriptors} descriptors")


def watch_fault(request, generator):
    if "watch=1" not in request:
        return (
            ("cut after bytes", generator.randrange(3000)) if "limit=" in request and generator.random() < 0.1 else None
        )
    # Most come once a watch counts as healthy, since the pauses after the others grow.
    return generator.choices(
        [("cut after seconds", generator.uniform(5.1, 6)), ("cut after bytes", generator.randrange(6000))]
        + [(fault, 0) for fault in ("request lost", "reply lost", "busy", "server error", "version expired")],
        [8, 3, 1, 1, 1, 1, 2],
    )[0]


def finish_a_job(stage, name):
    """No controller manages it, so it needs no pod."""
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "none"}]}
    spec = {"managedBy": "gpuperch.local/campaign", "template": {"spec": pod}}
    stage.request("POST", "/apis/batch/v1/NS/jobs", {"metadata": {"name": name}, "spec": spec})
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    conditions = [
        {"type": each, "status": "True", "lastTransitionTime": now} for each in ("SuccessCriteriaMet", "Complete")
    ]
    status = {"startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions}
    stage.request("PATCH", f"/apis/batch/v1/NS/jobs/{name}/status", {"status": status})


def watches(stage, count):
    """Each monitor must tell of each job's end, and only once."""
    outputs = [stage.folder / f"alerts-{number}" for number in range(MONITORS)]
    for number, output in enumerate(outputs):
        _, environment = stage.link(len(range(number, count, MONITORS)), watch_fault)
        with output.open("w") as file, output.with_suffix(".err").open("w") as errors:
            words = ["monitor", "--events", "JobSucceeded", "-o", "json"]
            stage.bench.callback(stage.start(environment, *words, stdout=file, stderr=errors).kill)
    wait_for(lambda: all("Recording" in output.with_suffix(".err").read_text() for output in outputs), 300)
    time.sleep(10)
    names = []
    while not all(link.is_spent for link in stage.links):
        names.append(f"job-{len(names)}")
        finish_a_job(stage, names[-1])
        time.sleep(1)
    time.sleep(30)
    for output in outputs:
        told = [json.loads(line)["name"] for line in output.read_text().splitlines()]
        stage.check(sorted(told) == sorted(names), f"{len(told)} alerts for {len(names)} jobs")
        stage.outcomes["alerts"] += len(told)
