"""Times the Python package, in the Python that it was built for: bench.py BUILD DATA."""

import os
import re
import subprocess
import sys
from pathlib import Path

build = Path(sys.argv[1])
(python,) = re.findall(r"^ROSTRUM_PYTHON:FILEPATH=(.+)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
os.environ["PYTHONPATH"] = str(build / "lib/python")
subprocess.run([python, Path(__file__).with_name("timings.py"), sys.argv[2]], check=True)
print("\nBeside frechet-music-distance:\n", flush=True)
subprocess.run([python, Path(__file__).with_name("embeddings.py"), sys.executable], check=True)
