"""A session on a server."""
from collections.abc import Collection
from contextlib import ExitStack

from . import arguments, notebook
from .arguments import VectorsById
from .connection import Connection
from .controls import Chunker, Controls
from .errors import Invalid, Rewound
from .state import State, state_from
from .v1.requests_pb2 import Reply, Request, Step
from .v1.world_pb2 import Parameter

BOIDS_PER_CHUNK = 32768
BYTES_PER_ROW = 150  # For a changed, an added and a removed boid, with room to spare.


class Session(Controls):
    """Made by connect() or launch()."""

    def __init__(self, connection: Connection, link: str, cleanup: ExitStack) -> None:
        self.link = link
        self._connection = connection
        self._cleanup = cleanup
        cleanup.callback(connection.close)
        self._welcomes_at_last = 0

    def close(self) -> None:
        """It also stops the server, if launch() started that."""
        self._cleanup.close()

    def state(self) -> State:
        return self._read(self.request(get_state={}))

    def _repr_html_(self) -> str:
        return notebook.live_page(self._connection)

    def _ask(self, request: Request) -> Reply:
        return self._connection.ask(request)

    def _whole_numbers(self) -> Collection[str]:
        return {each.key for each in self._connection.welcome.parameters
                if each.type == Parameter.TYPE_INTEGER}

    def _step(self, ticks: int, rest: Step | None, steering: VectorsById | None,
              pushes: VectorsById | None) -> State:
        step = Step(ticks=ticks, with_state=True, transient=True,
                    cursors=rest.cursors if rest else (), steering=arguments.vectors(steering),
                    pushes=arguments.vectors(pushes))
        return self._read(self.request(step=step), ticks)

    def _in_chunks(self, rows: int, counter: str, chunk: Chunker) -> Reply:
        size = min(BOIDS_PER_CHUNK, self._connection.welcome.max_message_bytes // BYTES_PER_ROW)
        while True:
            welcomes = self._connection.welcomes
            try:
                for number, first in enumerate(range(0, max(rows, 1), size)):
                    last = first + size >= rows
                    reply = self.request(**chunk(number, slice(first, first + size), last))
                return reply
            except Invalid as refusal:
                # A new connection does not have the earlier chunks.
                if refusal.field != counter or welcomes == self._connection.welcomes:
                    raise

    def _read(self, reply: Reply, ticks_since_last: int = 0) -> State:
        chunks = [reply.state.boids.boids]
        while (count := sum(len(chunk.id) for chunk in chunks)) < reply.state.boids.total:
            try:
                chunks.append(self.request(export_boids={"offset": count}).boid_chunk.boids)
            except Invalid:  # The server has lost its copy, as after a break.
                return self._read(self.request(get_state={}), ticks_since_last)
        before, had_break = self._last, self._welcomes_at_last != self._connection.welcomes
        state = self._last = state_from(reply.state, chunks)
        self._welcomes_at_last = self._connection.welcomes
        if before and had_break and state.tick < before.tick + ticks_since_last:
            raise Rewound(f"while the connection was down, the world went back from tick "
                          f"{before.tick}; it is now at tick {state.tick}")
        return state


def connect(link: str = "localhost", *, token: str | None = None, ca: str | None = None,
            name: str = "python", patience: float = 30) -> Session:
    """Connects to ws://HOST:PORT/SESSION#TOKEN, of which only the host is needed.

    `token` and `ca` default to BOIDS_TOKEN and BOIDS_CA. After a break, it tries for `patience`
    seconds to get back.
    """
    return Session(Connection(link, token, ca, name, patience), link, ExitStack())
