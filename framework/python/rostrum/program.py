"""The `rostrum` command of the wheel, which hands over to the program inside it.

The wheel runs a copy of this file from outside the package, whose import would load NumPy.
"""

import os
import signal
import sys
from importlib.util import find_spec


def folder_of(package: str) -> str:
    """Where a package is, without importing it. Empty if it is not installed."""
    spec = find_spec(package)
    return os.path.dirname(spec.origin) if spec and spec.origin else ""


def announce_torch(package: str) -> None:
    """Tells the neural wheel's plugins where this Python's torch is, in this process and those that it starts."""
    if os.path.isdir(f"{package}/lib/rostrum/neural"):
        os.environ["ROSTRUM_TORCH"] = folder_of("torch")


def main() -> None:
    package = folder_of("rostrum")
    announce_torch(package)
    # Python ignores these signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(f"{package}/bin/rostrum", ["rostrum", *sys.argv[1:]])
