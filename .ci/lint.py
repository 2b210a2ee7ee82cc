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
TOOLCHAIN_FLAGS = [f"--gcc-toolchain={TOOLCHAIN}", f"--sysroot={TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot"]
TORCH_HEADER = ROOT / "plugins/generators/kit/torch.hpp"
PRECOMPILED = ROOT / "build/torch.hpp.pch"
Unit = tuple[str, list[str]]


def flags_for_clang(command: str) -> list[str]:
    """GCC's flags without the compiler or the files, and with Clang's precompiled header for GCC's."""
    flags = shlex.split(re.sub(r' -o .*| -include ("[^"]*|\S*)cmake_pch\S*', "", command))[1:]
    return [*flags, "-include-pch", str(PRECOMPILED)] if "rostrum_torch.dir/cmake_pch" in command else flags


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


def precompile(flags: list[str]) -> None:
    """Halves the time of each unit that includes LibTorch."""
    output = ["-fpch-instantiate-templates", "-c", "-x", "c++-header", str(TORCH_HEADER), "-o", str(PRECOMPILED)]
    own = flags[: flags.index("-include-pch")]
    subprocess.run(["clang", "--no-default-config", *own, *TOOLCHAIN_FLAGS, *output], check=True)


def is_clean(unit: Unit) -> bool:
    file, flags = unit
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", file, "--", *flags, *TOOLCHAIN_FLAGS]
    result = subprocess.run([*command, "-Wno-unknown-warning-option"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    found = units()
    precompile(next(flags for file, flags in found if "rostrum_torch.dir" in file))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(is_clean, found))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} units are clean")
    sys.exit(0 if all(verdicts) else 1)
