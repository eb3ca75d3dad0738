#!/usr/bin/python3
"""Sweeps a rule's weight on a live session, and plots the flock's polarization against it.

Needs protobuf, websockets and matplotlib, and the bindings on PYTHONPATH:

    protoc -I proto --python_out . proto/boids/v1/*.proto
    PYTHONPATH=. client/examples/sweep.py ws://localhost:7986/main

It starts the session's boids anew for each value, so it needs an admin. If the server listens
beyond loopback, give it a key from 'boidsctl token create --role admin', even on the same machine.
It leaves the weight as it found it.
"""
import argparse
import asyncio
import itertools
import os
import sys
from secrets import token_hex
from statistics import fmean
from typing import Any

from boids.v1 import protocol_pb2, requests_pb2
from matplotlib.figure import Figure
from websockets.client import WebSocketClientProtocol, connect
from websockets.exceptions import InvalidURI, WebSocketException


class Refusal(Exception):
    """The server said no, and why."""


class Moved(Exception):
    """The session is at this URL now."""


class Session:
    """One request at a time, by a client that is not a member. It follows its session."""

    def __init__(self, link: str) -> None:
        self.url, _, token = link.partition("#")
        self.hello = {"version": 1, "name": "sweep", "token": token, "client_key": token_hex(16)}
        self.socket: WebSocketClientProtocol | None = None
        self.servers: list[str] = []
        self.ids = itertools.count(1)

    async def exchange(self, **content: Any) -> protocol_pb2.ServerMessage:
        assert self.socket
        await self.socket.send(protocol_pb2.ClientMessage(**content).SerializeToString())
        data = await self.socket.recv()
        assert isinstance(data, bytes)
        message = protocol_pb2.ServerMessage.FromString(data)
        for error in (message.error, message.reply.error):
            if error.message:
                raise Refusal(error.message)
        if message.HasField("redirect"):
            self.servers = list(message.redirect.servers)
            raise Moved(message.redirect.url)
        return message

    async def ask(self, **request: Any) -> requests_pb2.Reply:
        """A request that is sent again with the same id is applied once."""
        request["id"] = next(self.ids)
        for attempt in range(60):
            try:
                if not self.socket:
                    self.socket = await connect(self.url, max_size=None, happy_eyeballs_delay=0.25)
                    welcome = (await self.exchange(hello=self.hello)).welcome
                    self.hello["session"], self.servers = welcome.session, list(welcome.servers)
                return (await self.exchange(request=request)).reply
            except Moved as moved:
                url = str(moved)
            except InvalidURI:  # nginx sends /flock on to /flock/, but with the scheme http.
                if self.url.endswith("/"):
                    raise
                url = self.url + "/"
            except (OSError, WebSocketException):
                if not self.servers:
                    raise
                session = self.hello.get("session") or self.url.rpartition("/")[2]
                url = f"{self.servers[attempt % len(self.servers)]}/{session}"
                await asyncio.sleep(0.5)
            await self.close()
            if self.url.startswith("wss:") and not url.startswith("wss:"):
                raise Refusal(f"{url} is not encrypted, so the token is not sent there")
            self.url = url
        raise Refusal("no server of the cluster answers")

    async def close(self) -> None:
        if self.socket:
            await self.socket.close()
        self.socket = None


async def polarization_at(session: Session, key: str, value: float, ticks: int) -> float:
    """The mean of ten looks at the second half of a run."""
    setting = {"key": key, "value": {"number": value}}
    await session.ask(reset={"settings": [setting], "paused": True})
    await session.ask(step={"ticks": ticks // 2})
    looks = [await session.ask(step={"ticks": ticks // 20}) for _ in range(10)]
    return fmean(look.status.measures.polarization for look in looks)


async def sweep(link: str, key: str, values: list[float], ticks: int) -> list[float]:
    session = Session(link)
    try:
        before = (await session.ask(get_settings={"key": key})).settings.settings
        results = []
        print(f"{key},polarization")
        try:
            for value in values:
                results.append(await polarization_at(session, key, value, ticks))
                print(f"{value:g},{results[-1]:.4f}", flush=True)
        finally:
            await session.close()  # After Ctrl-C, a reply may still be on its way.
            await session.ask(reset={"settings": list(before)})
        return results
    finally:
        await session.close()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("link", help="ws://HOST:PORT[/PATH]/SESSION, and #TOKEN if one is needed")
    parser.add_argument("--token", default=os.environ.get("BOIDS_TOKEN", ""), help="or BOIDS_TOKEN")
    parser.add_argument("--key", default="alignment.weight")
    parser.add_argument("--values", type=float, nargs="+", default=[0, 0.1, 0.2, 0.4, 0.7, 1, 2])
    parser.add_argument("--ticks", type=int, default=1000, help="for each value")
    parser.add_argument("--plot", default="sweep.png")
    given = parser.parse_args()
    link = given.link if "#" in given.link else f"{given.link}#{given.token}"
    try:
        results = asyncio.run(sweep(link, given.key, given.values, given.ticks))
    except (Refusal, OSError, WebSocketException) as failure:
        sys.exit(f"sweep.py: {failure}")
    figure = Figure()
    axes = figure.add_subplot(xlabel=given.key, ylabel="polarization", ylim=(0, 1.02))
    axes.plot(given.values, results, marker="o")
    figure.savefig(given.plot)


if __name__ == "__main__":
    main()
