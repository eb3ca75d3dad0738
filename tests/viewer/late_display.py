"""Relays to the display, but holds back what is sent on every connection after the first.

A busy X server can likewise serve one connection ahead of another. Prints the display to use.
"""
import asyncio
import itertools
import os

connections = itertools.count()


async def copy(reader, writer, delay):
    while data := await reader.read(1 << 24):
        await asyncio.sleep(delay)
        writer.write(data)
    writer.close()


async def relay(from_client, to_client):
    delay = 0.02 if next(connections) else 0
    number = os.environ["DISPLAY"].lstrip(":")
    from_server, to_server = await asyncio.open_unix_connection(f"\0/tmp/.X11-unix/X{number}")
    await asyncio.gather(copy(from_client, to_server, delay), copy(from_server, to_client, 0))


async def main():
    server = await asyncio.start_server(relay, "127.0.0.1", 0, limit=1 << 24)
    print(f"127.0.0.1:{server.sockets[0].getsockname()[1] - 6000}", flush=True)
    await server.serve_forever()


asyncio.run(main())
