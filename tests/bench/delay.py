"""A TCP relay that makes a server seem far away. It prints its port.

For each line of its input, it prints how many connections and bytes it has carried since the last.

usage: delay.py PORT ROUND-TRIP-SECONDS
"""

import asyncio
import contextlib
import sys
import time
from collections import Counter

PORT, ROUND_TRIP = int(sys.argv[1]), float(sys.argv[2])
carried: Counter[str] = Counter()


async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, earliest: float) -> None:
    under_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def deliver() -> None:
        while True:
            due, data = await under_way.get()
            await asyncio.sleep(due - time.monotonic())
            if not data:
                return writer.close()
            writer.write(data)

    delivering = asyncio.create_task(deliver())
    with contextlib.suppress(OSError):
        while data := await reader.read(1 << 20):
            carried["bytes"] += len(data)
            under_way.put_nowait((max(time.monotonic(), earliest) + ROUND_TRIP / 2, data))
    under_way.put_nowait((time.monotonic() + ROUND_TRIP / 2, b""))
    await delivering


async def relay(near_reader: asyncio.StreamReader, near_writer: asyncio.StreamWriter) -> None:
    # Over a real distance, TCP's own handshake takes a round trip before the first byte can leave.
    connected = time.monotonic() + ROUND_TRIP
    try:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", PORT)
    except OSError:
        near_writer.close()
        return
    carried["connections"] += 1
    await asyncio.gather(carry(near_reader, far_writer, connected), carry(far_reader, near_writer, 0))


def report() -> None:
    if not sys.stdin.readline():
        sys.exit()
    print(carried["connections"], carried["bytes"], flush=True)
    carried.clear()


async def main() -> None:
    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    print(listener.sockets[0].getsockname()[1], flush=True)
    asyncio.get_running_loop().add_reader(sys.stdin, report)
    await listener.serve_forever()


asyncio.run(main())
