"""Passes requests on to the real API server until it has passed a number of changes, and then passes nothing.

usage: stallproxy.py PKI-FOLDER API-PORT CHANGES

It takes plain HTTP and logs in as the administrator. It prints its port, and "stalled" when one more change arrives.
"""

import asyncio
import contextlib
import re
import ssl
import sys


async def copy(reader, writer):
    with contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()


async def main(pki, api_port, changes):
    login = ssl.create_default_context(cafile=f"{pki}/ca.crt")
    login.load_cert_chain(f"{pki}/demo-user.crt", f"{pki}/demo-user.key")
    left = int(changes)

    async def serve(requests, client):
        nonlocal left
        replies, server = await asyncio.open_connection("127.0.0.1", api_port, ssl=login)
        answering = asyncio.create_task(copy(replies, client))
        with contextlib.suppress(OSError, EOFError):
            while True:
                head = await requests.readuntil(b"\r\n\r\n")
                length = re.search(rb"Content-Length: (\d+)", head)
                body = await requests.readexactly(int(length[1]) if length else 0)
                if not re.match(rb"GET |\w+ \S*(dryRun|selfsubject)", head):
                    left -= 1
                if left >= 0:
                    server.write(head + body)
                else:
                    print("stalled", flush=True)
        answering.cancel()
        server.close()

    listener = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(listener.sockets[0].getsockname()[1], flush=True)
    await listener.serve_forever()


asyncio.run(main(*sys.argv[1:]))
