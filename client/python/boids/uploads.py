"""Files of this machine, for a request."""
import gzip
import io
import os
import sys
import zlib
from pathlib import Path

from .v1.requests_pb2 import ScenarioFile

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MAX_SCENARIO_BYTES = 1 << 20
MAX_PICTURE_BYTES = 32 << 20


def scenario_file(path: str | os.PathLike[str]) -> ScenarioFile:
    """Unpacked if it is gzip, and with the pictures that it names."""
    with open(path, "rb") as file:
        content = file.read(MAX_SCENARIO_BYTES + 1)
    if content.startswith(b"\x1f\x8b") and len(content) <= MAX_SCENARIO_BYTES:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_SCENARIO_BYTES + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error) as fault:
            raise ValueError(f"cannot read {path}: its gzip data is damaged ({fault})") from None
    if len(content) > MAX_SCENARIO_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_SCENARIO_BYTES} bytes")
    pictures = {name: picture_file(Path(path).parent / name) for name in picture_names(content)}
    return ScenarioFile(name=str(path), content=content, pictures=pictures)


def picture_names(content: bytes) -> set[str]:
    """A file that is not a scenario has none, so that the server says what is wrong with it."""
    encoding = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    try:
        places = tomllib.loads(content.decode(encoding, "ignore")).get("place")
    except (tomllib.TOMLDecodeError, RecursionError):
        return set()
    return {each["picture"] for each in (places if isinstance(places, list) else [])
            if isinstance(each, dict) and isinstance(each.get("picture"), str)}


def picture_file(path: str | os.PathLike[str]) -> bytes:
    with open(path, "rb") as file:
        content = file.read(MAX_PICTURE_BYTES + 1)
    # Someone else's scenario must not be able to send just any file to a server.
    if not content.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        raise ValueError(f"{path} is not a PNG or JPEG picture")
    if len(content) > MAX_PICTURE_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_PICTURE_BYTES} bytes")
    return content
