"""One member of scripts/soak's sessions: members.py KIND LINK SECONDS."""

import asyncio
import contextlib
import itertools
import json
import random
import sys
import time

import websockets


class Member:
    """A connection that speaks JSON. Unless it is told to, it never reads."""

    def __init__(self, socket):
        self.socket = socket
        self.ids = itertools.count(1)
        self.waiting = {}

    @classmethod
    async def connect(cls, link, **hello):
        url, token = link.split("#")
        socket = await websockets.connect(
            url, subprotocols=["boids.v1.json"], max_size=None, max_queue=1, ping_interval=None)
        await socket.send(json.dumps({"hello": {"version": 1, "token": token, **hello}}))
        return cls(socket)

    async def read(self, on_snapshot=None):
        async for text in self.socket:
            message = json.loads(text)
            if "reply" in message:
                self.waiting.pop(int(message["reply"]["id"])).set_result(message["reply"])
            elif "snapshot" in message and on_snapshot:
                on_snapshot(message["snapshot"])

    async def send(self, **request):
        """Returns a future for the reply."""
        number = next(self.ids)
        reply = self.waiting[number] = asyncio.get_running_loop().create_future()
        await self.socket.send(json.dumps({"request": {"id": number, **request}}))
        return reply

    async def ask(self, **request):
        return await asyncio.wait_for(await self.send(**request), 60)

    def vanish(self):
        self.socket.transport.abort()
        self.socket.fail_connection()  # Ends the library's reader, which may wait on a full queue.


def spread(seconds):
    ordered = sorted(seconds)
    median, p99, longest = (1000 * ordered[int(share * (len(ordered) - 1))]
                            for share in (0.5, 0.99, 1))
    return f"median {median:.0f} ms, 99th percentile {p99:.0f} ms, longest {longest:.0f} ms"


async def ordinary(link, end):
    """Watches, edits five times a second, and reports. A refusal or a lost connection fails it."""
    member = await Member.connect(link, name="ordinary", join=True, encoding="ENCODING_COMPACT")
    snapshots, waits = [], []
    reader = asyncio.create_task(
        member.read(lambda snapshot: snapshots.append((time.monotonic(), int(snapshot["tick"])))))
    while time.monotonic() < end:
        asked = time.monotonic()
        reply = await member.ask(spawn={"count": 1})
        waits.append(time.monotonic() - asked)
        if "error" in reply:
            sys.exit(f"an ordinary member was refused: {reply['error']['message']}")
        await asyncio.sleep(0.2)
    reader.cancel()
    member.vanish()
    (start, first_tick), (finish, last_tick) = snapshots[0], snapshots[-1]
    gaps = [later[0] - earlier[0] for earlier, later in zip(snapshots, snapshots[1:])]
    print(f"an ordinary member saw {(last_tick - first_tick) / (finish - start):.1f} ticks and "
          f"{len(snapshots) / (finish - start):.1f} snapshots a second")
    print(f"  its wait for an acknowledgement: {spread(waits)}")
    print(f"  between its snapshots: {spread(gaps)}")


async def flood_with_walls(member):
    await member.send(remove={"kind": "KIND_WALL", "all": True})
    for _ in range(250):
        await member.send(place={"thing": {
            "kind": "KIND_WALL", "at": {"x": random.uniform(0, 900)},
            "to": {"x": random.uniform(0, 900), "y": 900}}})


async def send_costly_json(member):
    await member.socket.send('{"request":{"id":999,"x":' + "[" * 20000 + "]" * 20000 + "}}")
    for _ in range(5):
        await member.send(set={"settings": [{}] * 15000})
        await member.send(set={"settings": [{}] * 2400})  # Few enough to be parsed.


async def ask_for_the_refused(member):
    for _ in range(200):
        await member.send(move={"kind": "KIND_LEADER", "id": 1, "to": {}})


async def export(member):
    for _ in range(8):
        await member.send(exportBoids={})


async def disruptive(link, end):
    """Comes back again and again, with one connection or many, and leaves without a word."""
    deeds = [(flood_with_walls, 1), (send_costly_json, 20), (ask_for_the_refused, 20),
             (export, 200)]
    rounds = 0
    while time.monotonic() < end:
        deed, connections = deeds[rounds % len(deeds)]
        members = [await Member.connect(link, name="ordinary", join=True)
                   for _ in range(connections)]
        for member in members:
            with contextlib.suppress(websockets.ConnectionClosed):
                await deed(member)
        await asyncio.sleep(3)
        for member in members:
            member.vanish()
        rounds += 1
    print(f"the disruptive player made {rounds} attacks")


async def stalled(link, end):
    """Asks for every boid, and reads nothing. The server drops it in the end, so it comes back."""
    visits = 0
    while time.monotonic() < end:
        member = await Member.connect(link, name="stalled", join=True, encoding="ENCODING_PLAIN")
        await asyncio.sleep(min(25, end - time.monotonic()))
        member.vanish()
        visits += 1
    print(f"the stalled watcher came {visits} times")


async def erasing(link, end):
    """Erases in the huge session, up to ten times a second."""
    member = await Member.connect(link, name="eraser")
    reader = asyncio.create_task(member.read())
    erasures = []
    while time.monotonic() < end:
        if sum(not each.done() for each in erasures[-10:]) < 10:
            point = {"x": random.uniform(0, 44000), "y": random.uniform(0, 44000)}
            erasures.append(await member.send(erase={"at": point, "radius": 100}))
        await asyncio.sleep(0.1)
    reader.cancel()
    member.vanish()
    done = sum(each.done() and "error" not in each.result() for each in erasures)
    print(f"the huge session took {done} erases")


if __name__ == "__main__":
    KINDS = {each.__name__: each for each in (ordinary, disruptive, stalled, erasing)}
    asyncio.run(KINDS[sys.argv[1]](sys.argv[2], time.monotonic() + float(sys.argv[3])))
