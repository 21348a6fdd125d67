"""Compiles the kernels into the package as it is built. If that fails, the package is built without them."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileKernels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source = str(Path(self.root, "src"))
        paths = os.pathsep.join(filter(None, [source, os.environ.get("PYTHONPATH")]))
        command = [sys.executable, "-m", "fewest._native.toolchain.building"]
        if subprocess.call(command, env=os.environ | {"PYTHONPATH": paths}):
            self.app.display_warning("fewest is built without its kernels; it will compile them on first use")
