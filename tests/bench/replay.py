"""A server that replays the real cluster's lists, several times over, and changes pods as fast as it is asked to.

The real one cannot hold 100,000 jobs or make 500 changes a second on a small computer.
"""

import itertools
import re
import select
import ssl
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from api import PROTOBUF, Api

UID_START = re.compile(rb"[0-9a-f]{2}(?=[0-9a-f]{6}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})")
MULTIPLIED = ("/api/v1/pods", "/apis/batch/v1/jobs")
CHANGES_A_SECOND = 500


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: bytes) -> bytes:
    return varint(number << 3 | 2) + varint(len(value)) + value


def fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Of a message that has only short tags, and only strings and messages."""
    place = 0
    while place < len(message):
        number, size = message[place] >> 3, 0
        for shift in itertools.count(0, 7):
            place += 1
            size |= (message[place] & 127) << shift
            if message[place] < 128:
                break
        yield number, message[place + 1 : place + 1 + size]
        place += 1 + size


def copy_of(pieces: list[bytes], copy: int) -> bytes:
    """An item that was split at UID_START, with other names and uids. Their length is kept, and so any encoding."""
    return (b"%02d" % copy).join(pieces).replace(b"sweep-0", b"sweep-%d" % copy)


class Replay(ThreadingHTTPServer):
    def __init__(self, api: Api, copies: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        identity = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        identity.load_cert_chain(api.pki / "server.crt", api.pki / "server.key")
        self.socket = identity.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.api, self.copies = api, copies
        self.sent_bytes = 0
        self.is_changing = False
        self._lists: dict[str, tuple[bytes, list[bytes]]] = {}
        for path in MULTIPLIED:
            self.page(path, {"limit": "1"})
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """Clients are killed in mid-request."""

    def page(self, path: str, query: dict[str, str]) -> bytes:
        source = f"{path}?fieldSelector={query.get('fieldSelector', '')}"
        if source not in self._lists:
            envelope = dict(fields(self.api.fetch(source, PROTOBUF)[4:]))
            items = [UID_START.split(field(2, item)) for number, item in fields(envelope[2]) if number == 2]
            self._lists[source] = envelope[1], [copy_of(item, copy) for copy in range(self.copies) for item in items]
        kind, items = self._lists[source]
        start = int(query.get("continue", 0))
        end = start + int(query["limit"])
        metadata = field(2, b"1") + field(3, b"%d" % end if end < len(items) else b"")
        return b"k8s\0" + field(1, kind) + field(2, field(1, metadata) + b"".join(items[start:end]))

    def changes(self) -> Iterator[bytes]:
        """The frames of a watch in which running pods go back to starting, and run again."""
        envelope = dict(fields(self.api.fetch("/api/v1/pods?fieldSelector=status.phase=Running", PROTOBUF)[4:]))
        pods = [copy_of(UID_START.split(item), 0) for number, item in fields(envelope[2]) if number == 2]
        for phase in itertools.cycle([b"Pending", b"Running"]):
            for pod in pods:
                changed = pod.replace(field(1, b"Running"), field(1, phase))
                wrapped = b"k8s\0" + field(1, field(2, b"Pod")) + field(2, changed)
                event = field(1, b"MODIFIED") + field(2, field(1, wrapped))
                yield len(event).to_bytes(4, "big") + event


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        if address.path not in MULTIPLIED:
            self.pass_on()
        elif "watch" in query:
            self.watch(int(query["timeoutSeconds"]), address.path == MULTIPLIED[0] and "fieldSelector" not in query)
        else:
            body = self.server.page(address.path, query)
            self.server.sent_bytes += len(body)
            self.send_response(200)
            self.send_header("Content-Type", PROTOBUF)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def pass_on(self) -> None:
        """Gives the rest of this connection to the real server, which has the same namespaces as before."""
        self.close_connection = True
        if "Upgrade" not in self.headers:
            self.headers["Connection"] = "close"
        del self.headers["Accept-Encoding"]
        head = "".join(f"{line}\r\n" for line in (self.requestline, *map(": ".join, self.headers.items()), ""))
        real = self.server.api.connect()
        real.connect()
        real.sock.sendall(head.encode() + self.rfile.read(int(self.headers.get("Content-Length", 0))))
        with real.sock:
            while True:
                for side in select.select([real.sock, self.request], [], [])[0]:
                    if not (data := side.recv(1 << 16)):
                        return
                    (self.request if side is real.sock else real.sock).sendall(data)
                    self.server.sent_bytes += len(data) if side is real.sock else 0

    do_POST = do_PATCH = do_DELETE = pass_on  # noqa: N815 - http.server names them

    def watch(self, seconds: int, is_of_all_pods: bool) -> None:
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        changes = self.server.changes()
        start = time.monotonic()
        for tick in range(seconds * 100):
            time.sleep(max(start + tick / 100 - time.monotonic(), 0))
            if is_of_all_pods and self.server.is_changing:
                chunk = b"".join(itertools.islice(changes, CHANGES_A_SECOND // 100))
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")
