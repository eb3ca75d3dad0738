"""Takes the version and the protocol from the checkout. Building needs protoc; using does not."""
import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = re.findall(r"project\(boids VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]


def protoc(*arguments: str) -> str:
    if shutil.which("protoc"):
        program = ["protoc"]
    elif importlib.util.find_spec("grpc_tools"):
        program = [sys.executable, "-m", "grpc_tools.protoc"]
    else:
        raise SystemExit("Building this package needs protoc. Install Debian's protobuf-compiler, "
                         "conda-forge's libprotobuf or pip's grpcio-tools.")
    return subprocess.check_output([*program, *arguments], text=True)


def write_bindings() -> None:
    """Beside the sources, where an editable install finds them too."""
    names = ["world", "game", "agents", "hosting", "requests", "protocol"]
    protoc(f"-I{ROOT / 'proto'}", f"--python_out={HERE}", f"--pyi_out={HERE}",
           *(f"boids/v1/{name}.proto" for name in names))
    (HERE / "boids/v1/__init__.py").write_text(f"RELEASE = {VERSION!r}\n")


def oldest_protobuf() -> str:
    """The bindings need a runtime that is as new as their protoc."""
    bindings = (HERE / "boids/v1/world_pb2.py").read_text()
    if stated := re.search(r"Protobuf Python Version: ([\d.]*\d)", bindings):
        return stated[1]
    # Before release 25 they do not say. Release N, which may call itself 3.N, is Python's 4.N.
    return f"4.{max(21, int(re.findall(r' (?:3[.])?([0-9]+)', protoc('--version'))[0]))}"


write_bindings()
setup(version=VERSION,
      install_requires=["numpy>=1.22", f"protobuf>={oldest_protobuf()}", "websocket-client>=1.2",
                        "tomli; python_version < '3.11'"])
