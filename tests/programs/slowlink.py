"""A TCP relay to the API server that passes 2 MB/s each way on each connection.

usage: slowlink.py API-PORT

It prints its port and its process ID. With SIGUSR1 it cuts every connection.
"""

import asyncio
import contextlib
import os
import signal
import sys
import time

RATE = 2_000_000
writers = set()


async def pass_slowly(reader, writer):
    due = time.monotonic()
    while data := await reader.read(65536):
        writer.write(data)
        await writer.drain()
        due = max(due, time.monotonic() - 0.05) + len(data) / RATE
        await asyncio.sleep(due - time.monotonic())
    writer.write_eof()


async def serve(requests, client):
    ends = [client]
    with contextlib.suppress(OSError):
        replies, server = await asyncio.open_connection("127.0.0.1", int(sys.argv[1]))
        ends.append(server)
        writers.update(ends)
        await asyncio.gather(pass_slowly(requests, server), pass_slowly(replies, client))
    for end in ends:
        writers.discard(end)
        end.close()


def cut():
    for writer in writers:
        writer.transport.abort()


async def main():
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, cut)
    listener = await asyncio.start_server(serve, "127.0.0.1", 0)
    print(listener.sockets[0].getsockname()[1], os.getpid(), sep="\n", flush=True)
    await listener.serve_forever()


asyncio.run(main())
