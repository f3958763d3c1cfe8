"""Stands between a client and the real API server, and breaks things when told to on standard input.

usage: faultproxy.py PKI-FOLDER API-PORT

It prints its port, then "done" after each command. The client logs in with a token, which is passed on.
"""

import asyncio
import contextlib
import json
import re
import ssl
import sys
import time

EXPIRED = json.dumps({"kind": "Status", "code": 410, "message": "too old resource version"})


class Link:
    """One connection of the client's."""

    def __init__(self, client):
        self.client = client
        self.is_watch = False
        self.is_frozen = False
        self.loses_reply = False

    def cut(self):
        self.client.transport.abort()

    def answer(self, status, body, headers=""):
        self.client.write(f"HTTP/1.1 {status} Injected\r\nContent-Length: {len(body)}\r\n{headers}\r\n{body}".encode())


class Proxy:
    def __init__(self, pki, api_port):
        self.api_port = api_port
        self.trust = ssl.create_default_context(cafile=f"{pki}/ca.crt")
        self.links = set()
        self.until = {"outage": 0, "busy": 0, "gone": 0}
        self.token = None
        self.revoked = set()
        self.loses_next_create = False
        self.is_dated = False

    def obey(self, command):
        if command in self.until:
            self.until[command] = time.monotonic() + 0.7
        elif command == "expire":
            self.revoked.add(self.token)
        elif command == "dated":
            self.is_dated = True
        elif command == "lose":
            self.loses_next_create = True
        for link in self.links:
            if command == "freeze":
                link.is_frozen = True
            elif link.is_frozen:
                continue
            elif command in ("cut", "outage") or (link.is_watch and command in ("busy", "gone", "expire")):
                link.cut()

    def lasts(self, fault):
        return time.monotonic() < self.until[fault]

    def refuse(self, link):
        """Answers in the server's place, if a fault calls for it."""
        if self.lasts("busy"):
            link.answer(429, "Too many requests", "Retry-After: 1\r\n")
        elif link.is_watch and self.lasts("gone") and len(self.links) % 2:
            link.answer(410, EXPIRED)
        elif link.is_watch and self.lasts("gone"):
            link.answer(200, f'{{"type": "ERROR", "object": {EXPIRED}}}\n')
        else:
            return False
        return True

    async def pass_requests(self, link, reader, server):
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"Content-Length: (\d+)", head)
            body = await reader.readexactly(int(length[1]) if length else 0)
            link.is_watch = b"watch=1" in head
            if link.is_frozen or self.refuse(link):
                continue
            token = re.search(rb"Bearer (\S+)", head)[1]
            if token in self.revoked:
                head = head.replace(token, b"expired")
            else:
                self.token = token
                if self.loses_next_create and re.match(rb"POST \S+/jobs\?", head) and b"dryRun" not in head:
                    self.loses_next_create = False
                    link.loses_reply = True
            # Before 1.31, Kubernetes did not take up the first offer, and many proxies refuse SPDY without a WebSocket.
            if self.is_dated and b"/portforward" in head:
                head = head.replace(b"SPDY/3.1+portforward.k8s.io", b"unknown").replace(b": SPDY/3.1", b": unknown")
            server.write(head + body)
            if b"Upgrade: " in head:
                return await self.pass_bytes(link, reader, server)

    async def pass_bytes(self, link, reader, writer):
        while data := await reader.read(65536):
            if link.loses_reply:
                link.cut()
                return
            if not link.is_frozen:
                writer.write(data)
                await writer.drain()

    async def pass_replies(self, link, reader):
        with contextlib.suppress(OSError):
            await self.pass_bytes(link, reader, link.client)
        # A frozen link does not even tell that the server has hung up.
        if not link.is_frozen:
            link.client.close()

    async def serve(self, reader, client):
        link = Link(client)
        if self.lasts("outage"):
            link.cut()
            return
        self.links.add(link)
        with contextlib.ExitStack() as ending, contextlib.suppress(OSError, EOFError):
            ending.callback(self.links.discard, link)
            ending.callback(link.cut)
            replies, server = await asyncio.open_connection("127.0.0.1", self.api_port, ssl=self.trust)
            ending.callback(server.transport.abort)
            ending.callback(asyncio.create_task(self.pass_replies(link, replies)).cancel)
            await self.pass_requests(link, reader, server)


async def main(pki, api_port):
    proxy = Proxy(pki, int(api_port))
    identity = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    identity.load_cert_chain(f"{pki}/server.crt", f"{pki}/server.key")
    listener = await asyncio.start_server(proxy.serve, "127.0.0.1", 0, ssl=identity)
    print(listener.sockets[0].getsockname()[1], flush=True)
    while command := await asyncio.to_thread(sys.stdin.readline):
        proxy.obey(command.strip())
        print("done", flush=True)


asyncio.run(main(*sys.argv[1:]))
