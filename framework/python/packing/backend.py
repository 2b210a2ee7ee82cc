"""What pip calls to build the wheel (PEP 517). `./run wheel` fetches the toolchain and does the work."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


class UnsupportedOperation(Exception):
    """PEP 517's way to decline a source distribution."""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip isolates this Python through PYTHONPATH, which must not reach the toolchain's own.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables["ROSTRUM_PYTHON"] = sys.executable
    done = subprocess.run(["bash", "run", "wheel"], env=variables, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return Path(shutil.copy(done.stdout.strip(), wheel_directory)).name


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    sys.exit("Rostrum is compiled, and has no editable install. Leave out -e, or give uv --no-editable.")


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Rostrum's source is its git repository")
