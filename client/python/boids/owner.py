"""Finds the admin token of a server that this user runs on this machine."""

import os
from contextlib import suppress
from pathlib import Path


def owners_token(host: str, port: int) -> str:
    """Empty if there is none. The server leaves a note of where it is, under its address."""
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    for listening in [f"[{host}]", "[::]"] if ":" in host else [host, "0.0.0.0", "[::]"]:
        with suppress(OSError, ValueError):
            note = Path(state, "boids", "running", f"{listening}:{port}").read_text()
            process, _, token_file = note.partition("\n")
            # A killed server's note stays, and whoever has its port now must not get the token.
            os.kill(int(process), 0)
            return Path(token_file).read_text().strip()
    return ""
