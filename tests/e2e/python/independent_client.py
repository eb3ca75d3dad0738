"""Talks to a server through Python's websockets library, which shares no code with ours.

Usage: independent_client.py URL TOKEN CA_FILE, with the generated bindings on PYTHONPATH.
Prints the refusal and exits with 1 if the server does not let it in.
"""
import asyncio
import ssl
import sys

import websockets
from boids.v1 import protocol_pb2


def in_pieces(message):
    data = message.SerializeToString()
    return [data[i:i + 3] for i in range(0, len(data), 3)]


async def receive(socket, kind):
    while True:
        message = protocol_pb2.ServerMessage.FromString(await socket.recv())
        if message.HasField("error"):
            sys.exit(message.error.message)
        if message.HasField(kind):
            return getattr(message, kind)


async def main(url, token, ca_file):
    tls = ssl.create_default_context(cafile=ca_file) if url.startswith("wss") else None
    async with websockets.connect(url, ssl=tls) as socket:
        hello = {"version": 1, "name": "python", "join": True, "encoding": 1, "token": token}
        await socket.send(in_pieces(protocol_pb2.ClientMessage(hello=hello)))

        # Sent before the welcome has come, and with a ping between its fragments.
        async def spawn():
            for piece in in_pieces(protocol_pb2.ClientMessage(
                    request={"id": 1, "spawn": {"count": 7}})):
                yield piece
                pongs.append(await socket.ping())

        pongs = []
        await socket.send(spawn())
        assert (await receive(socket, "welcome")).you.name == "python"
        reply = await receive(socket, "reply")
        assert reply.id == 1 and not reply.HasField("error"), reply
        await asyncio.gather(*pongs)
        snapshot = await receive(socket, "snapshot")
        while snapshot.tick <= reply.tick:
            snapshot = await receive(socket, "snapshot")
        print(len(snapshot.plain.x))
    assert socket.close_code == 1000, socket.close_code


asyncio.run(asyncio.wait_for(main(*sys.argv[1:]), 60))
