"""Builds the engine's module with the checkout's CMake files, against this machine's libraries."""
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(boids VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]

APT = ("g++ cmake ninja-build pkgconf python3-dev pybind11-dev protobuf-compiler libprotobuf-dev "
       "libfmt-dev libharfbuzz-dev libhwy-dev libicu-dev libjpeg-dev libpng-dev libspdlog-dev "
       "libtbb-dev libtomlplusplus-dev libzstd-dev zlib1g-dev fonts-dejavu-core")
CONDA = ("gxx binutils cmake ninja pkg-config pybind11 libprotobuf fmt harfbuzz libhwy icu "
         "libjpeg-turbo libpng spdlog tbb-devel tomlplusplus zstd zlib matplotlib-base")


def cannot_build(cause: str) -> SystemExit:
    return SystemExit(f"{cause}\n\nboids-engine needs a compiler and some libraries. Install them, "
                      f"and try again.\n  On Debian or Ubuntu:\n    sudo apt-get install {APT}\n"
                      f"  Or in this Python's conda environment:\n"
                      f"    conda install --channel conda-forge {CONDA}")


def choose_libraries() -> None:
    """Conda's libraries go only with its own compiler, and the system's only with the system's."""
    prefix = Path(sys.base_prefix)
    if not (prefix / "conda-meta").is_dir():
        return
    if (prefix / "bin/g++").exists():
        os.environ.update(CXX=f"{prefix}/bin/g++", CMAKE_PREFIX_PATH=str(prefix),
                          PKG_CONFIG_LIBDIR=f"{prefix}/lib/pkgconfig:{prefix}/share/pkgconfig",
                          PATH=f"{prefix}/bin:{os.environ['PATH']}")
    else:
        os.environ["PATH"] = ":".join(folder for folder in os.get_exec_path()
                                      if not Path(folder, "../conda-meta").is_dir())


def ask_scripts(question: str) -> str:
    return subprocess.check_output(["bash", "-c", f'. "$0"; {question}',
                                    ROOT / "scripts/lib/build.sh"], text=True).strip()


def configure(folder: str) -> None:
    if missing := [name for name in ("cmake", "ninja") if not shutil.which(name)]:
        raise cannot_build(f"There is no {' and no '.join(missing)}.")
    # The flags are those of scripts/build, so that ccache has whatever that has compiled.
    is_strict = ask_scripts("has_compiler_of_ci 2>/dev/null && echo ON || echo OFF")
    options = ["-DBOIDS_PROGRAMS=OFF", "-DBOIDS_PYTHON_ENGINE=ON", f"-DBOIDS_WERROR={is_strict}",
               f"-DPython_EXECUTABLE={sys.executable}"]
    with suppress(ImportError):  # The one that pip has fetched also knows the newest Pythons.
        import pybind11
        options.append(f"-Dpybind11_DIR={pybind11.get_cmake_dir()}")
    done = subprocess.run(["cmake", "-S", str(ROOT), "-B", folder, "-G", "Ninja", *options],
                          capture_output=True, text=True)
    if done.returncode:
        raise cannot_build(done.stderr.strip())


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        choose_libraries()
        destination = Path(self.get_ext_fullpath(extension.name)).resolve().parent
        (ROOT / "build").mkdir(exist_ok=True)
        # It is as deep in the checkout as build/release, which ccache also needs.
        with TemporaryDirectory(prefix="wheel-", dir=ROOT / "build") as folder:
            configure(folder)
            jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or ask_scripts("job_count")
            subprocess.run(["cmake", "--build", folder, "--parallel", jobs], check=True)
            subprocess.run(["cmake", "--install", folder, "--strip", "--prefix", destination],
                           check=True)


setup(version=VERSION, install_requires=[f"boids-client=={VERSION}"],
      ext_modules=[Extension("_boids_engine", sources=[])], cmdclass={"build_ext": BuildWithCMake})
