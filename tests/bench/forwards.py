"""Port-forwards: ours beside `kubectl port-forward`."""

import contextlib
import hashlib
import http.client
import os
import re
import shlex
import socket
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from api import Api
from measure import Figures, in_turn, mebibytes, print_ratio, print_ratio_head, running

BIG_BYTES = 256 << 20
MEDIUM_BYTES = 1 << 20
DOWNLOADS_AT_ONCE = 200
REQUEST_PAUSE_SECONDS = 0.1
LONG_PAUSE_SECONDS = 20
ROUND_TRIP_SECONDS = 0.05
WEB = ["gpuperch port-forward web --port 0:8080", "kubectl port-forward job/web :8080"]
SUBMISSIONS = [
    "web --interactive -i gpuperch.local/busybox:1 --command -- sh -c "
    f"'head -c {BIG_BYTES} /dev/urandom > big; head -c {MEDIUM_BYTES} big > medium; md5sum big medium > small; "
    "trap exit TERM; httpd -f -p 8080 & wait'",
    "run -i gpuperch.local/trainer:1 --pvc :1Gi:/logs --tensorboard --command -- "
    "python /opt/demo/train.py --steps 300 --step-seconds 0",
]


@contextlib.contextmanager
def forward(line: str) -> Iterator[tuple[int, int]]:
    """The process and its local port."""
    with running(shlex.split(line), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        yield process.pid, int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])


def request(port: int, path: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port))
    connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    return connection


def seconds_to_fetch(port: int, path: str, size: int) -> float:
    """Until the last byte of the body, as for a browser, which does not wait for the connection's end."""
    start = time.monotonic()
    buffer = bytearray(1 << 20)
    with request(port, path) as connection, connection.makefile("rb") as reply:
        while reply.readline().strip():
            pass
        size -= len(reply.read1())
        while size > 0:
            received = connection.recv_into(buffer)
            assert received, "The reply was cut short."
            size -= received
        return time.monotonic() - start


def milliseconds_to_reply(port: int, path: str) -> float:
    replies = []
    for _ in range(30):
        time.sleep(REQUEST_PAUSE_SECONDS)
        replies.append(seconds_to_fetch(port, path, 1))
    return 1000 * statistics.median(replies)


def ask_often(path: str, line: str) -> Figures:
    with forward(line) as (_, port):
        return {"reply": milliseconds_to_reply(port, path)}


def ask_after_a_pause(line: str) -> Figures:
    with forward(line) as (_, port):
        replies = []
        for pause in (1, LONG_PAUSE_SECONDS):
            time.sleep(pause)
            replies.append(1000 * seconds_to_fetch(port, "/small", 1))
        return dict(zip(("first", "later"), replies, strict=True))


def body_of(port: int, path: str) -> bytes:
    with request(port, path) as connection, connection.makefile("rb") as reply:
        reply.readline()
        return reply.read(int(http.client.parse_headers(reply)["Content-Length"]))


def check_bytes(line: str) -> None:
    with forward(line) as (_, port), ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        sums = body_of(port, "/small").decode()
        for name, count in (("big", 1), ("medium", DOWNLOADS_AT_ONCE)):
            for body in pool.map(partial(body_of, port), ["/" + name] * count):
                assert f"{hashlib.md5(body).hexdigest()}  {name}" in sums, f"{name} was changed by: {line}"


def seconds_for_all(fetch: Callable[[], object]) -> float:
    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        start = time.monotonic()
        for download in [pool.submit(fetch) for _ in range(DOWNLOADS_AT_ONCE)]:
            download.result()
        return time.monotonic() - start


def use_web_server(line: str) -> Figures:
    with forward(line) as (pid, port):
        reply = milliseconds_to_reply(port, "/small")
        speed = BIG_BYTES / 1e6 / seconds_to_fetch(port, "/big", BIG_BYTES)
        with request(port, "/big") as slow:
            for _ in range(30):
                assert slow.recv(16384)
                time.sleep(0.1)
        memory = mebibytes(pid, "status", "VmHWM")
    with forward(line) as (_, port):
        burst = seconds_for_all(partial(seconds_to_fetch, port, "/medium", MEDIUM_BYTES))
    return {"speed": speed, "reply": reply, "memory": memory, "burst": burst}


def use_servers_proxy(api: Api, pod: str) -> Figures:
    """The floor: the API server fetches from the pod itself, for a client that keeps its one connection."""
    connection = api.connect()

    def seconds_for(name: str) -> float:
        start = time.monotonic()
        connection.request("GET", f"/api/v1/namespaces/default/pods/{pod}:8080/proxy/{name}")
        assert connection.getresponse().read()
        return time.monotonic() - start

    return {
        "reply": 1000 * statistics.median(seconds_for("small") for _ in range(30)),
        "speed": BIG_BYTES / 1e6 / seconds_for("big"),
        "burst": sum(seconds_for("medium") for _ in range(DOWNLOADS_AT_ONCE)),
    }


def load_page(line: str) -> Figures:
    with forward(line) as (_, port):
        environment = os.environ | {"PAGE_URL": f"http://127.0.0.1:{port}/"}
        said = subprocess.check_output(["gpuperch-gui-tests", "pagebench"], env=environment, stderr=subprocess.DEVNULL)
        return {"seconds": int(re.search(rb"loaded in (\d+) ms", said)[1]) / 1000}


def wait_for(line: str, path: str, wanted: bytes) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with forward(line) as (_, port):
        for _ in range(300):
            with contextlib.suppress(OSError):
                if wanted in direct.open(f"http://127.0.0.1:{port}{path}").read():
                    return
            time.sleep(0.5)
    raise RuntimeError(f"No answer through: {line}")


def pod_with(api: Api, label: str) -> str:
    return next(api.items(f"/api/v1/pods?labelSelector={label}"))["metadata"]["name"]


def compare_nearby(api: Api) -> None:
    for line in WEB:
        check_bytes(line)
    floor_trial = partial(use_servers_proxy, api, pod_with(api, "job-name=web"))
    ours, theirs, floor = in_turn(*(partial(use_web_server, line) for line in WEB), floor_trial)
    for title, name in (("A new connection, ms", "reply"), (f"{DOWNLOADS_AT_ONCE} downloads at once, s", "burst")):
        print_ratio(title, ours[name], theirs[name], 1.0, floor=floor[name])
    print_ratio("A download, MB/s", ours["speed"], theirs["speed"], 1.2, floor=floor["speed"], more_is_better=True)
    print_ratio("Peak memory with a slow reader, MiB", ours["memory"], theirs["memory"], 0.5)


def compare_from_afar(api: Api, afar: str) -> None:
    round_trip = 1000 * ROUND_TRIP_SECONDS
    ours, theirs = in_turn(*(partial(ask_often, "/small", line + afar) for line in WEB), runs=1)
    print_ratio("A new connection, 50 ms away, ms", ours["reply"], theirs["reply"], 1.0, floor=round_trip)
    ours, theirs = in_turn(*(partial(ask_after_a_pause, line + afar) for line in WEB), runs=1)
    for title, name in (("the very first, ms", "first"), (f"one after {LONG_PAUSE_SECONDS} idle seconds, ms", "later")):
        print_ratio(title, ours[name], theirs[name], 1.0, floor=round_trip)

    boards = ["gpuperch tensorboard run", f"kubectl port-forward {pod_with(api, 'gpuperch/viewer-of=run')} :6006"]
    ours, theirs, floor = in_turn(*(partial(load_page, line + afar) for line in boards), partial(load_page, boards[0]))
    print_ratio("TensorBoard's page, 50 ms away, s", ours["seconds"], theirs["seconds"], 0.8, floor=floor["seconds"])


def compare_running(api: Api) -> None:
    wait_for(WEB[0], "/small", b"medium")
    wait_for("gpuperch tensorboard run", "/data/plugin/scalars/scalars?tag=loss&run=train", b", 300,")
    print_ratio_head("Beside `kubectl port-forward`")
    compare_nearby(api)
    with api.relay(ROUND_TRIP_SECONDS) as (_, kubeconfig):
        compare_from_afar(api, " --kubeconfig " + kubeconfig)


def compare(api: Api) -> None:
    try:
        for flags in SUBMISSIONS:
            subprocess.run(["gpuperch", "submit", *shlex.split(flags)], stdout=subprocess.DEVNULL, check=True)
        compare_running(api)
    finally:
        subprocess.run(["kubectl", "delete", "jobs,pvc", "--all"], stdout=subprocess.DEVNULL, check=False)
