"""Takes the version and the protocol from the checkout. Building needs protoc; using does not."""
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def write_bindings() -> None:
    """Beside the sources, where an editable install finds them too."""
    if not shutil.which("protoc"):
        raise SystemExit("Building this package needs protoc, from protobuf-compiler.")
    names = ["world", "game", "agents", "hosting", "requests", "protocol"]
    subprocess.run(["protoc", f"-I{ROOT / 'proto'}", f"--python_out={HERE}", f"--pyi_out={HERE}",
                    *(f"boids/v1/{name}.proto" for name in names)], check=True)
    (HERE / "boids/v1/__init__.py").touch()


def oldest_protobuf() -> str:
    """The bindings need a runtime that is as new as their protoc."""
    bindings = (HERE / "boids/v1/world_pb2.py").read_text()
    if stated := re.search(r"Protobuf Python Version: ([\d.]*\d)", bindings):
        return stated[1]
    # Before release 25 they do not say. Release N, which may call itself 3.N, is Python's 4.N.
    protoc = subprocess.check_output(["protoc", "--version"], text=True)
    return f"4.{max(21, int(re.findall(r' (?:3[.])?([0-9]+)', protoc)[0]))}"


write_bindings()
setup(version=re.findall(r"project\(boids VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
      install_requires=["numpy>=1.22", f"protobuf>={oldest_protobuf()}", "websocket-client>=1.2",
                        "tomli; python_version < '3.11'"])
