"""Runs clang-tidy over every unit of the build, the templates and the example plugins."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAIN = ROOT / ".env"
Unit = tuple[str, list[str]]


def flags_for_clang(command: str) -> list[str]:
    """GCC's flags without the compiler, the files, or a precompiled header that Clang cannot read."""
    return shlex.split(re.sub(r' -o .*| -include ("[^"]*|\S*)cmake_pch\S*', "", command))[1:]


def units() -> list[Unit]:
    built = json.loads((ROOT / "build/compile_commands.json").read_text())
    # The build writes code_digest.cpp, and lint needs no build.
    generated = re.compile("cmake_pch|code_digest")
    found = [(e["file"], flags_for_clang(e["command"])) for e in built if not generated.search(e["file"])]
    sdk = f"-I{ROOT}/sdk/include"
    for pattern in ("sdk/templates/*/*_test.cpp", "examples/plugins/*.c*"):
        for file in ROOT.glob(pattern):
            language = "-std=c17" if file.suffix == ".c" else "-std=c++20"
            found.append((str(file), [language, sdk]))
    neural = [flags for file, flags in found if "basic_rnn" in file]
    kit = f"-I{ROOT}/plugins/generators/kit/include"
    found += [(str(ROOT / "sdk/templates/neural-generator/my_plugin.cpp"), [*flags, kit]) for flags in neural[:1]]
    # The slow ones first, so that no core waits at the end.
    return sorted(found, key=lambda unit: not any("torch" in flag for flag in unit[1]))


def is_clean(unit: Unit) -> bool:
    file, flags = unit
    toolchain = [f"--gcc-toolchain={TOOLCHAIN}", f"--sysroot={TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot"]
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", file, "--", *flags, *toolchain]
    result = subprocess.run([*command, "-Wno-unknown-warning-option"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(is_clean, units()))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} units are clean")
    sys.exit(0 if all(verdicts) else 1)
