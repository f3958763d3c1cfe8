"""A relay in front of the API server that breaks the requests it is told to, and counts the faults that struck."""

import collections
import contextlib
import random
import re
import socket
import socketserver
import struct
import threading

ANSWERS = {"busy": (429, "Retry-After: 0\r\n"), "server error": (500, ""), "version expired": (410, "")}


class FaultyLink(socketserver.ThreadingTCPServer):
    """`choose(request, generator)` is given a request's first line, and returns a fault and its number, or None.

    Beside those in ANSWERS, the faults are "request lost", "reply lost", "client killed" (both once the server has
    acted), "cut after bytes" and "cut after seconds". It stops breaking things after `count` of them.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, upstream_port, seed, count, choose):
        super().__init__(("127.0.0.1", 0), Connection)
        self.upstream_port, self.count, self.choose = upstream_port, count, choose
        self.random = random.Random(seed)
        self.tally = collections.Counter()
        self.lock = threading.Lock()
        self.kill_client = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def is_spent(self):
        return self.tally.total() >= self.count

    def strike(self, fault):
        """Counts the fault, unless there have been enough."""
        with self.lock:
            if self.is_spent:
                return False
            self.tally[fault] += 1
            return True


class Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.fault, self.bytes_left, self.requests, self.is_over = None, 0, 0, False
        with socket.create_connection(("127.0.0.1", self.server.upstream_port)) as self.upstream:
            self.upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            replies = threading.Thread(target=self.pass_replies, daemon=True)
            replies.start()
            with contextlib.suppress(OSError):
                self.pass_requests()
            self.end()
            replies.join()

    def end(self):
        self.is_over = True
        for side in (self.request, self.upstream):
            with contextlib.suppress(OSError):
                side.shutdown(socket.SHUT_RDWR)

    def cut(self):
        with contextlib.suppress(OSError):
            self.request.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.end()

    def cut_unless_over(self, request):
        if self.requests == request and not self.is_over and self.server.strike("cut after seconds"):
            self.cut()

    def pass_requests(self):
        while line := self.rfile.readline():
            head = line
            while (header := self.rfile.readline()).strip():
                head += header
            length = re.search(rb"Content-Length: (\d+)", head)
            body = self.rfile.read(int(length[1]) if length else 0)
            self.requests += 1
            with self.server.lock:
                self.fault, amount = self.server.choose(line.decode(), self.server.random) or (None, 0)
            if self.fault in ANSWERS and self.server.strike(self.fault):
                status, headers = ANSWERS[self.fault]
                self.wfile.write(f"HTTP/1.1 {status} Injected\r\n{headers}Content-Length: 0\r\n\r\n".encode())
                continue
            if self.fault == "request lost" and self.server.strike(self.fault):
                self.cut()
                return
            if self.fault == "cut after seconds":
                timer = threading.Timer(amount, self.cut_unless_over, [self.requests])
                timer.daemon = True
                timer.start()
            self.bytes_left = amount
            self.upstream.sendall(head + b"\r\n" + body)
            while b"Upgrade: " in head and (data := self.rfile.read1(1 << 16)):
                self.pass_on(data, self.upstream)

    def pass_replies(self):
        with contextlib.suppress(OSError):
            while data := self.upstream.recv(1 << 16):
                if self.fault in ("reply lost", "client killed") and self.server.strike(self.fault):
                    if self.fault == "client killed":
                        self.server.kill_client()
                    self.cut()
                    return
                self.pass_on(data, self.request)
        self.end()

    def pass_on(self, data, side):
        if self.fault == "cut after bytes" and len(data) > self.bytes_left and self.server.strike(self.fault):
            self.fault = None
            side.sendall(data[: self.bytes_left])
            self.cut()
            raise ConnectionResetError
        self.bytes_left = max(self.bytes_left - len(data), 0)
        side.sendall(data)
