"""Asks one request at a time, and follows the session through breaks and redirects."""
import itertools
import os
import time
from collections.abc import Callable
from secrets import token_hex
from typing import Any
from urllib.parse import urlsplit

from .channel import Channel, NotUpgraded, split_link
from .errors import (BoidsError, ConnectionLost, Forbidden, NotStored, OverLimit, Refused,
                     Unavailable, exception_for)
from .owner import owners_token
from .v1.protocol_pb2 import ClientMessage, Hello, ServerMessage, Snapshot, Welcome
from .v1.requests_pb2 import Reply, Request

# The server does not recognise these when they come again, so they are never sent twice.
UNREPEATABLE = {"create_session", "copy_session", "delete_session", "kick", "create_token",
                "revoke_token"}
# An earlier release would ignore a step's actions.
OLDEST_SERVER = (0, 2)


class Moved(ConnectionError):
    """The session is on another server of the cluster."""


class Connection:
    def __init__(self, link: str, token: str | None, ca: str | None, name: str,
                 patience: float, **greeting: Any) -> None:
        """`greeting` has more fields for the hello."""
        self.url, links_token = split_link(link)
        self.welcome = Welcome()
        self.welcomes = 0
        self.snapshot: Snapshot | None = None  # The newest, if it gets any.
        self._hello = Hello(version=1, name=name, client_key=token_hex(16), **greeting,
                            token=token or links_token or os.environ.get("BOIDS_TOKEN", ""))
        self._finds_token = not self._hello.token
        self._named = urlsplit(self.url).netloc
        self.ca = ca or os.environ.get("BOIDS_CA") or None
        if self.ca and not os.path.isfile(self.ca):
            raise FileNotFoundError(f"there is no certificate file {self.ca}")
        self._patience = patience
        self._channel: Channel | None = None
        self._servers: list[str] = []
        self._ids = itertools.count(1)
        self._is_closed = False
        self.ask(Request(get_time={}))

    def another(self, **greeting: Any) -> "Connection":
        """A second one to the same session, with the same name and token."""
        return Connection(self.url, self._hello.token, self.ca, self._hello.name, self._patience,
                          session=self._hello.session, **greeting)

    def close(self) -> None:
        self._is_closed = True
        self._drop()

    def ask(self, request: Request, first: Callable[[Channel], None] | None = None) -> Reply:
        """A command keeps its id when it is sent again, so the server applies it only once.
        `first` is called before each sending."""
        if self._is_closed:
            raise BoidsError("the session has been closed")
        kind = request.WhichOneof("kind")
        if kind in UNREPEATABLE:
            self.ask(Request(get_time={}))  # The server drops a connection that has been idle.
        request.id = next(self._ids)
        give_up: float | None = None
        for attempt in itertools.count():
            try:
                return self._exchange(request, first)
            except Refused as refusal:
                if not self._may_repeat(refusal, kind):
                    raise
                failure: BoidsError = refusal
            except OSError as cause:
                failure = ConnectionLost(f"no answer from {self.url}: {cause}")
                next_url = None if kind in UNREPEATABLE else self._next_url(cause, attempt)
                if not next_url:
                    raise failure from None
                self._go_to(next_url)
            give_up = give_up or time.monotonic() + self._patience
            if attempt >= 2 and time.monotonic() > give_up:
                raise failure
            time.sleep(min(0.02 * (2 ** min(attempt, 8) - 1), 1))
        raise AssertionError("the attempts have no end")

    def _may_repeat(self, refusal: Refused, kind: str) -> bool:
        if isinstance(refusal, Unavailable):
            # A step that someone interrupted has done part of its work.
            return kind not in UNREPEATABLE and (kind != "step" or self._channel is None)
        return isinstance(refusal, NotStored) or (
            isinstance(refusal, OverLimit) and refusal.field == "commands_per_second")

    def _next_url(self, cause: OSError, attempt: int) -> str | None:
        """Where to try again, if there is anywhere."""
        if isinstance(cause, Moved):
            return str(cause)
        if self._servers:
            session = self._hello.session or self.url.rpartition("/")[2]
            return f"{self._servers[attempt % len(self._servers)]}/{session}"
        if self.welcomes > 0:
            return self.url
        # A proxy redirects /flock to /flock/, where the server is.
        may_lack_slash = isinstance(cause, NotUpgraded) and not self.url.endswith("/")
        return self.url + "/" if may_lack_slash else None

    def _go_to(self, link: str) -> None:
        url = split_link(link)[0]
        if self.url.startswith("wss:") and not url.startswith("wss:"):
            raise Forbidden(f"the server redirects to {url}, where the token would travel "
                            "unencrypted")
        self.url = url

    def _exchange(self, request: Request, first: Callable[[Channel], None] | None) -> Reply:
        try:
            channel = self._channel or self._open()
            if first:
                first(channel)
            channel.send(self._message_for(request))
            reply: Reply = self.next(channel, "reply").reply
        except BaseException:
            # After Ctrl-C too: half a message may have been read, and leaving ends a long step.
            self._drop()
            raise
        if reply.HasField("error"):
            raise exception_for(reply.error)
        return reply

    def _message_for(self, request: Request) -> ClientMessage:
        """The server would only hang up on one that is too long."""
        message = ClientMessage(request=request)
        if (size := message.ByteSize()) <= self.welcome.max_message_bytes:
            return message
        refusal = OverLimit(f"the request takes {size} bytes, but this server takes at most "
                            f"{self.welcome.max_message_bytes}; if it has a picture, save that "
                            "smaller, or in black and white")
        refusal.field = "message_bytes"
        raise refusal

    def _open(self) -> Channel:
        channel = self._channel = Channel(self.url, self.ca)
        # Only for the server that the user named, or a stranger's could redirect us to fetch it.
        if self._finds_token and channel.is_local and urlsplit(self.url).netloc == self._named:
            self._hello.token = owners_token(*channel.remote)
        channel.send(ClientMessage(hello=self._hello))
        self.welcome = self.next(channel, "welcome").welcome
        if tuple(map(int, self.welcome.server_version.split(".")[:2])) < OLDEST_SERVER:
            self.close()
            raise Forbidden(f"the server is of release {self.welcome.server_version}, and must be "
                            "upgraded")
        self.welcomes += 1
        self._hello.session = self.welcome.session
        self._hello.token = self.welcome.personal_token or self._hello.token
        self._servers = list(self.welcome.servers)
        return channel

    def next(self, channel: Channel, wanted: str) -> ServerMessage:
        while True:
            message = channel.receive()
            kind = message.WhichOneof("kind")
            if kind == "snapshot":
                self.snapshot = message.snapshot
            if kind == wanted:
                return message
            if kind == "error":
                raise exception_for(message.error)
            if kind == "redirect":
                self._servers = list(message.redirect.servers)
                raise Moved(message.redirect.url)

    def _drop(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None
