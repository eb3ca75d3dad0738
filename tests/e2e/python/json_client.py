"""Uses the JSON subprotocol with no generated code. Usage: json_client.py URL TOKEN"""
import asyncio
import json
import sys

import websockets

# The newest message of each kind. A command's snapshot may come before its reply.
newest = {}


async def receive(socket, kind):
    while True:
        text = await socket.recv()
        assert isinstance(text, str) and "\n" not in text
        newest.update(message := json.loads(text))
        if kind in message:
            return message[kind]


async def ask(socket, **request):
    await socket.send(json.dumps({"request": request}))
    return await receive(socket, "reply")


async def main(url, token):
    offered = ["chat", "boids.v1.json"]
    async with websockets.connect(url, subprotocols=offered, max_size=None) as socket:
        assert socket.subprotocol == "boids.v1.json"
        await socket.send(json.dumps({"hello": {
            "version": 1, "name": 'a "ü\\', "join": True, "encoding": "ENCODING_PLAIN",
            "token": token}}))
        welcome = await receive(socket, "welcome")
        assert welcome["you"]["name"] == 'a "ü\\' and welcome["state"]["pace"]["paused"] is False

        for count, sent in ((0, 0), (3, 3), (60000, None)):
            settings = [{"key": "count", "value": {"number": count}}]
            reply = await ask(socket, id=1, reset={"paused": True, "settings": settings})
            assert reply == {"id": "1", "tick": "0", "advice": reply["advice"],
                             "terminalAdvice": ""}, reply
            while (snapshot := newest.get("snapshot", {})).get("totalBoids") != count:
                await receive(socket, "snapshot")
            if sent is None:
                assert 30000 < len(snapshot["plain"]["x"]) <= 49152
                continue
            exact = (await ask(socket, id=2, export_boids={}))["boidChunk"]["boids"]
            assert snapshot["plain"]["id"] == exact["id"] == list(range(sent))
            for axis in ("x", "y", "vx", "vy"):
                pairs = zip(snapshot["plain"][axis], exact[axis], strict=True)
                assert all(abs(ours - theirs) < 1e-4 for ours, theirs in pairs)

        nan = await ask(socket, id=3, spawn={"count": 1, "at": {"x": "NaN"}})
        assert nan["error"]["code"] == "CODE_INVALID", nan
        typo = await ask(socket, id=4, spawn={"cout": 1})
        assert typo["id"] == "4" and "cout" in typo["error"]["message"], typo
        for bad, cause in (('{"request": {"spwan": {}}}', "spwan"), ("{", "malformed"),
                           ("[" * 9999, "malformed"), (b"\xff\x00", "malformed"), ("{}", "empty")):
            await socket.send(bad)
            assert cause in (await receive(socket, "error"))["message"]

    async with websockets.connect(url, subprotocols=offered) as socket:
        await socket.send(json.dumps({"hello": {"version": token}}))
        assert (await receive(socket, "error"))["closing"]
    try:
        await websockets.connect(url, subprotocols=["boids.v2"])
    except websockets.InvalidHandshake as refusal:
        print(refusal)


asyncio.run(asyncio.wait_for(main(*sys.argv[1:]), 120))
