"""Builds the package's compiled module with CMake. pyproject.toml has the rest."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).parent.resolve()


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        # LOOKNEXT_BUILD_DIR names a folder that has been configured already, as ./dev python does.
        named = os.environ.get("LOOKNEXT_BUILD_DIR")
        build = Path(named or self.build_temp).resolve()
        if not named:
            options = ["-DLOOKNEXT_PYTHON=ON", "-DLOOKNEXT_TESTS=OFF"]
            options.append(f"-DPython_EXECUTABLE={sys.executable}")
            subprocess.run(["cmake", "-S", ROOT, "-B", build, "-G", "Ninja", *options], check=True)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
        subprocess.run(
            ["cmake", "--build", build, "--parallel", jobs, "--target", "looknext_native"],
            check=True,
        )
        module = Path(self.get_ext_fullpath(ext.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "-o", module, build / "python/looknext" / module.name], check=True)


setup(
    version=re.findall(r"looknext VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("looknext._native", [])],
    cmdclass={"build_ext": BuildWithCMake},
)
