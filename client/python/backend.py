"""The build of setuptools, but where there is no protoc, pip first fetches one."""
import shutil

from setuptools.build_meta import *  # noqa: F401, F403


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [] if shutil.which("protoc") else ["grpcio-tools>=1.49"]


get_requires_for_build_editable = get_requires_for_build_sdist = get_requires_for_build_wheel
