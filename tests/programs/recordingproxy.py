"""Stands between a client and the real API server, and writes the method and target of each request to a file.

usage: recordingproxy.py PKI-FOLDER API-PORT FILE

It prints its port. The client logs in with a token, which is passed on.
"""

import asyncio
import contextlib
import re
import ssl
import sys
from pathlib import Path


async def pass_bytes(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()


async def pass_requests(reader, server, record):
    while True:
        head = await reader.readuntil(b"\r\n\r\n")
        record.write(head.partition(b" HTTP/")[0] + b"\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        server.write(head + await reader.readexactly(int(length[1]) if length else 0))
        if re.search(rb"(?i)\r\nupgrade:", head):
            return await pass_bytes(reader, server)


async def main(pki, api_port, path):
    trust = ssl.create_default_context(cafile=f"{pki}/ca.crt")
    identity = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    identity.load_cert_chain(f"{pki}/server.crt", f"{pki}/server.key")

    async def serve(reader, client):
        replies, server = await asyncio.open_connection("127.0.0.1", int(api_port), ssl=trust)
        answering = asyncio.create_task(pass_bytes(replies, client))
        with contextlib.closing(server), contextlib.suppress(OSError, EOFError):
            await pass_requests(reader, server, record)
        await answering

    with Path(path).open("wb", buffering=0) as record:
        listener = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=identity)
        print(listener.sockets[0].getsockname()[1], flush=True)
        await listener.serve_forever()


asyncio.run(main(*sys.argv[1:]))
