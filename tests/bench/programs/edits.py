"""The requests and boidsctl's verbs that section `features` times, on a paused world."""
import time
from contextlib import closing, contextmanager
from pathlib import Path

from boids.channel import Channel
from boids.v1.protocol_pb2 import ClientMessage

from running import Failed, Server, run

AT = {"x": 500, "y": 500}
ERASE = {"erase": {"at": AT, "radius": 400}}
BOOKMARK = {"add_bookmark": {"name": "b"}}
UNDO = {"undo": {}}
SPECIES = {"add_species": {"name": "new"}}


def setting(key, **value):
    return {"set": {"settings": [{"key": key, "value": value}]}}


def place(kind, drawing=None, **thing):
    return {"place": {"thing": {"kind": "KIND_" + kind} | thing, "drawing": drawing}}


def zone(does):
    return place("ZONE", {"text": "TOGETHER"}, zone={"does": "DOES_" + does})


# Each row has the requests that prepare, the one that is timed, and those that tidy up.
REQUESTS = {
    "set": ([], setting("noise", number=0.1), [UNDO]),
    "set count": ([], setting("count", number=50_000), [UNDO]),
    "set world.width": ([], setting("world.width", number=9000), [{"reset": {"paused": True}}]),
    "set formula.start": ([], setting("formula.start", text="energy = position.x;"), [UNDO]),
    "spawn": ([], {"spawn": {"count": 100}}, [UNDO]),
    "erase": ([], ERASE, [UNDO]),
    "edit_boids": ([], {"edit_boids": {"changed": {"id": [7], "x": [1], "y": [1]}}}, []),
    "place predator": ([], place("PREDATOR", at=AT), [UNDO]),
    "place wall": ([], place("WALL", at=AT, to={"x": 5000, "y": 5000}), [UNDO]),
    "place word": ([], zone("GATHER"), [UNDO]),
    "place blocking word": ([], zone("BLOCK"), [UNDO]),
    "clear": ([zone("COUNT")], {"clear": {}}, []),
    "undo": ([ERASE], UNDO, []),
    "redo": ([ERASE, UNDO], {"redo": {}}, [UNDO]),
    "add_species": ([], SPECIES, [{"remove_species": {"name": "new"}}]),
    "remove_species": ([SPECIES], {"remove_species": {"name": "new"}}, []),
    "cue_view": ([], {"cue_view": {"at": AT, "zoom": 2}}, [UNDO]),
    "add_bookmark": ([], BOOKMARK, [{"remove_bookmark": {"name": "b"}}]),
    "restore_bookmark": ([BOOKMARK], {"restore_bookmark": {"name": "b"}},
                         [{"remove_bookmark": {"name": "b"}}]),
    "reset": ([], {"reset": {"paused": True}}, []),
    "restore": ([{"reset": {"seed": 2, "paused": True}}], {"restore": {}}, []),
    "step": ([], {"step": {"ticks": 1}}, []),
    "step with state": ([], {"step": {"ticks": 1, "with_state": True, "transient": True}}, []),
    "get_status": ([{"spawn": {"count": 1}}], {"get_status": {}}, []),
    "get_status neighbours": ([], {"get_status": {"measures": ["neighbours"]}}, []),
    "inspect": ([], {"inspect": {"id": 7, "forces": True}}, []),
    "get_scenario": ([], {"get_scenario": {}}, []),
    "configure": ([], {"configure": {"speed": 1}}, []),
    "start_round": ([setting("game.creature", text="hawk"), setting("game.seconds", number=60)],
                    {"start_round": {}},
                    [{"stop_round": {}}, setting("game.seconds", number=0)]),
    "copy_session": ([], {"copy_session": {"from": "main", "name": "copy"}},
                     [{"delete_session": {"name": "copy"}}]),
}

# The same for boidsctl, where it has work of its own. It runs in a scratch folder.
VERBS = {
    "status": (["spawn 1"], "status", []),
    "export": ([], "export flock.csv", []),
    "import": (["export flock.csv"], "import flock.csv", []),
    "export gz": ([], "export flock.csv.gz", []),
    "recording csv": (["record flock.boids --seconds 0.3 --overwrite"],
                      "recording csv flock.boids /dev/null", []),
}


class Member:
    """The package's own sessions do not join, and so cannot undo."""

    def __init__(self, server):
        self.channel, self.asked = Channel(server.url, None), 0
        self.channel.send(ClientMessage(hello={"version": 1, "join": True, "name": "bench"}))

    def close(self):
        self.channel.close()

    def request(self, **fields):
        self.asked += 1
        self.channel.send(ClientMessage(request=fields | {"id": self.asked}))
        while not (message := self.channel.receive()).HasField("reply"):
            pass
        if message.reply.HasField("error"):
            raise Failed(f"{next(iter(fields))}: {message.reply.error.message}")
        return message.reply

    def load(self, file):
        self.request(reset={"file": {"name": "a.toml", "content": Path(file).read_bytes()},
                            "paused": True})


@contextmanager
def timing(send):
    """Each size has its own server, so that a case finds its world waiting."""
    with Server("--scenario", "classic") as usual, Server("--scenario", "classic") as large:
        idle, serving = [usual, large], {}

        def ms_of(flight, case):
            is_new = flight not in serving
            server = serving[flight] = idle.pop(0) if is_new else serving[flight]
            with closing(Member(server)) as member:
                if is_new:
                    member.load(flight.file)
                before, timed, after = case
                for each in before:
                    send(server, member, each)
                began = time.perf_counter()
                send(server, member, timed)
                seconds = time.perf_counter() - began
                for each in after:
                    send(server, member, each)
            return 1000 * seconds

        yield ms_of


def send_request(_, member, request):
    member.request(**request)


def send_verb(server, _, line):
    run(*server.ctl_command(*line.split()), folder=server.folder)


WAYS = {
    "request": ("a request to bench, until it is answered", lambda: timing(send_request), REQUESTS),
    "boidsctl": ("a run of boidsctl on bench", lambda: timing(send_verb), VERBS),
}
