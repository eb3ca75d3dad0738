"""What a notebook shows: a state as a picture, and a session as its live page."""
import html
import struct
import time
import urllib.request
import weakref
import zlib
from http.client import HTTPException
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .channel import QUIET_SECONDS, tls_context
from .errors import BoidsError
from .v1.requests_pb2 import Request
from .v1.world_pb2 import ROLE_ADMIN

if TYPE_CHECKING:
    from .connection import Connection
    from .state import State

Reals = NDArray[Any]

MOST_ARROWS = 3000  # A larger flock is a haze of all its boids, under arrows for a sample.
FEWEST_OF_A_SPECIES = 30
HAZE_CELL = 8  # Pixels.


def rgb(codes: str) -> Reals:
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3).astype(np.float32)


SKY = rgb("090c20 0f1434 201c46")
HEADINGS = rgb("6ee7f2 7aa2ff c792ff ffa8d0 ffd678 8ff0a4 6ee7f2")
SPECIES = rgb("56b4e9 e69f00 009e73 cc79a7 f0e442 0072b2 d55e00 dddddd")  # The usual ones.
PREDATOR, LEADER, CREATURE = rgb("ff4048 ffffff ffa23c")


def ramp(colours: Reals, at: Reals) -> Reals:
    """`at` runs from 0 to 1."""
    stops = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(at, stops, part) for part in colours.T], axis=-1)


def colours_of(state: "State", species: Reals, velocity: Reals) -> Reals:
    if len(state.species_names) > 1:
        return np.take(SPECIES, species, axis=0)
    return ramp(HEADINGS, np.arctan2(velocity[:, 1], velocity[:, 0]) / (2 * np.pi) % 1)


def nearness_of(state: "State", position: Reals) -> Reals:
    """A column, from 0.6 on the ground to 1 at the ceiling, since the view is from above."""
    if len(state.size) == 2:
        return np.ones((len(position), 1))
    return np.interp(position[:, [2]], (0, state.size[2]), (0.6, 1))


def sample_of(state: "State", most: int) -> NDArray[np.intp]:
    """Rows of about that many boids. It goes by their ids, so that a film does not flicker."""
    counts = np.bincount(state.species, minlength=1)
    shares = np.maximum(most / max(len(state.id), 1), FEWEST_OF_A_SPECIES / np.maximum(counts, 1))
    return np.flatnonzero(state.id * np.uint32(2654435761) < (shares * 2**32)[state.species])


def paint(image: Reals, pixels: Reals, cover: Reals, colours: Reals) -> None:
    """Lays each colour over its pixel of the flattened image. Those on one pixel are mixed."""
    touched, places = np.unique(pixels, return_inverse=True)
    total = np.bincount(places, cover)[:, None]
    mixed = np.stack([np.bincount(places, cover * part) for part in colours.T], axis=-1) / total
    flat = image.reshape(-1, 3)
    flat[touched] += (mixed - flat[touched]) * np.minimum(total, 1)


def draw_arrows(image: Reals, state: "State", position: Reals, velocity: Reals, colours: Reals,
                reach: float, rim: float = 0) -> None:
    """`reach` is the pixels from an arrow's middle to its tip, and `rim` widens it all round."""
    height, width, _ = image.shape
    at = position[:, :2] / state.size[:2] * (width, height)
    is_seen = ((at > -reach) & (at < (width + reach, height + reach))).all(axis=1)
    at, velocity, colours = at[is_seen], velocity[is_seen], colours[is_seen]
    tip = reach * nearness_of(state, position[is_seen])

    around = np.arange(-np.ceil(reach + rim), np.ceil(reach + rim) + 1)
    x, y = (np.floor(at[:, [axis]]) + steps.ravel()
            for axis, steps in enumerate(np.meshgrid(around, around)))
    right, down = x + 0.5 - at[:, [0]], y + 0.5 - at[:, [1]]
    angle = np.arctan2(velocity[:, [1]], velocity[:, [0]])
    ahead = right * np.cos(angle) + down * np.sin(angle)
    aside = abs(down * np.cos(angle) - right * np.sin(angle))
    # How far inside its sides, and inside the notch at its tail.
    inside = np.minimum(0.3 * (tip - ahead) - 0.95 * aside,
                        0.8 * (ahead + 0.4 * tip) + 0.6 * aside)
    cover = np.clip(inside + rim + 0.5, 0, 1)
    is_drawn = (cover > 0) & (x >= 0) & (x < width) & (y >= 0) & (y < height)
    if is_drawn.any():
        paint(image, (y * width + x)[is_drawn].astype(np.intp), cover[is_drawn],
              colours[np.nonzero(is_drawn)[0]])


def draw_haze(image: Reals, state: "State") -> None:
    """The denser a cell, the more it has of its boids' mean colour."""
    rows = sample_of(state, 100 * MOST_ARROWS)
    down, across = (-(-side // HAZE_CELL) for side in image.shape[:2])
    at = state.position[rows, :2] / state.size[:2] * image.shape[1::-1] // HAZE_CELL
    is_seen = ((at >= 0) & (at < (across, down))).all(axis=1)
    rows, cells = rows[is_seen], (at[is_seen] @ (1, across)).astype(np.intp)
    if not len(rows):
        return
    counts = np.bincount(cells, minlength=down * across)
    colours = colours_of(state, state.species[rows], state.velocity[rows])
    sums = np.stack([np.bincount(cells, part, len(counts)) for part in colours.T], axis=-1)
    glow = 0.4 * sums / (counts + counts[cells].mean())[:, None]
    # Few levels keep the file small.
    glow = (glow // 4 * 4).reshape(down, across, 3).astype(np.float32)
    image += glow.repeat(HAZE_CELL, 0).repeat(HAZE_CELL, 1)[:image.shape[0], :image.shape[1]]


def picture(state: "State", pixels: int = 640) -> NDArray[np.uint8]:
    """The whole world from above, as RGB in the shape (height, width, 3). `pixels` is its longer
    side, from 64 to 2,048. Both sides are even, as video encoders need."""
    if not 64 <= pixels <= 2048:
        raise ValueError(f"a picture's longer side is from 64 to 2,048 pixels, not {pixels}")
    width, height = (2 * max(8, round(float(side / state.size[:2].max()) * pixels / 2))
                     for side in state.size[:2])
    image = ramp(SKY, np.linspace(0, 1, height)).astype(np.float32)[:, None].repeat(width, axis=1)
    if len(state.id) > MOST_ARROWS:
        draw_haze(image, state)
    rows = sample_of(state, MOST_ARROWS)
    largest = max(pixels / 80, 3)
    reach = np.clip(0.25 * np.sqrt(width * height / max(len(rows), 1)), largest / 2, largest)
    position, velocity = state.position[rows], state.velocity[rows]
    colours = colours_of(state, state.species[rows], velocity) * nearness_of(state, position)
    draw_arrows(image, state, position, velocity, colours, reach)
    for movers, colour in ((state.leaders, LEADER), (state.predators, PREDATOR),
                           (state.creatures, CREATURE)):
        if movers:
            position = np.array([each.position for each in movers.values()])
            velocity = np.array([each.velocity for each in movers.values()])
            for shade, rim in ((SKY[0], 2), (colour, 0)):
                draw_arrows(image, state, position, velocity, np.tile(shade, (len(movers), 1)),
                            1.75 * largest, rim)
    return np.clip(image + 0.5, 0, 255).astype(np.uint8)


def png(state: "State") -> bytes:
    """The state's picture as a file."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    image = picture(state)
    height, width, _ = image.shape
    lines = np.insert(image.reshape(height, -1), 0, 0, axis=1)  # Each starts with its filter: none.
    return b"".join([b"\x89PNG\r\n\x1a\n",
                     chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)),
                     chunk(b"IDAT", zlib.compress(lines.tobytes(), 4)), chunk(b"IEND", b"")])


# Each connection's newest key, and when it was made.
_keys: "weakref.WeakKeyDictionary[Connection, tuple[str, float]]" = weakref.WeakKeyDictionary()


def watching_key(connection: "Connection") -> str:
    """A notebook is saved and shared, so this only watches one session, for an hour. It is not an
    invite, which could be traded for a token that never expires."""
    key, made = _keys.get(connection, ("", 0))
    if not key or time.time() > made + 60:  # So that a loop does not use up the server's tokens.
        key = connection.ask(Request(create_token={
            "kind": "KIND_KEY", "role": "ROLE_WATCH", "valid_seconds": 3600,
            "label": "A notebook"})).tokens.tokens[0].secret
        _keys[connection] = key, time.time()
    return key


def framers_of(page: str, ca: str | None) -> str:
    """The sites that may show the page in a frame, as the server lists them. Empty if none may."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                         urllib.request.HTTPSHandler(context=tls_context(ca)))
    with opener.open(urllib.request.Request(page, headers={"Accept": "text/html"}),
                     timeout=QUIET_SECONDS) as answer:
        policy = str(answer.headers.get("Content-Security-Policy", ""))
    return policy.partition("frame-ancestors")[2].partition(";")[0].replace("'none'", "").strip()


def live_page(connection: "Connection") -> str:
    """HTML that never holds the connection's own token."""
    def offer(address: str, note: str) -> str:
        return (f'<p><a href="{html.escape(address)}" target="_blank" rel="noreferrer">Open the '
                f"session {html.escape(connection.welcome.session)}</a>. {html.escape(note)}</p>")

    try:
        connection.ask(Request(get_time={}))  # It may have been closed, or have moved.
        page = connection.url.replace("ws", "http", 1)
        if connection.welcome.you.role != ROLE_ADMIN:
            return offer(page, "It will ask for your invite. Only an admin can make the key that "
                               "would show it here; state() shows a picture.")
        key = watching_key(connection)
        framers = framers_of(f"{page}?embed", connection.ca)
    except (BoidsError, HTTPException, OSError) as failure:
        return f"<p>There is no live page: {html.escape(str(failure))}.</p>"
    if not framers:
        return offer(f"{page}#{key}", "The link watches for an hour. It cannot show here, since "
                                      "the server has no --allow-origin for this notebook's site.")
    needs = ("this browser and the notebook's kernel are on one machine"
             if "//localhost:*" in framers else f"this notebook is on {framers}")
    return (f'<iframe src="{html.escape(f"{page}?embed#{key}")}" title="The live flock" '
            'sandbox="allow-scripts allow-same-origin" referrerpolicy="no-referrer" '
            'style="width: 100%; max-width: 800px; height: 450px; border: 0"></iframe>'
            + offer(f"{page}#{key}", f"It shows here for an hour, if {needs}."))
