"""Packs a build into a wheel for the Python that runs this: make_wheel.py BUILD LIBRARIES OUT."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
PLUGINS = "lib/rostrum/plugins"
# The reader of archives loads this by name when it first needs it.
LIBARCHIVE = "libarchive.so.13"
LIBGCC = "libgcc_s.so.1"
CXX_RUNTIME = "libstdc++.so.6"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(binary: Path) -> list[str]:
    return output_of(TOOLS / "patchelf", "--print-needed", binary).split()


def binutil(name: str, libraries: Path) -> Path:
    return next((libraries.parent / "bin").glob(f"*-linux-gnu-{name}"))


def copy_own_files(build: Path, package: Path) -> list[Path]:
    """Returns the binaries among them."""
    shutil.copytree(ROOT / "framework/python/rostrum", package, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("include", "share/rostrum", "lib/cmake"):
        shutil.copytree(build / part, package / part)
    config = package / "lib/cmake/Rostrum/RostrumConfig.cmake"
    config.write_text(re.sub(r".*Where the build found its libraries.*\n", "", config.read_text()))
    extensions = [build / f"lib/python/rostrum/_core{suffix}" for suffix in EXTENSION_SUFFIXES]
    binaries = {next(filter(Path.exists, extensions)): package}
    names = ["bin/rostrum", "bin/rostrum-manifest", f"lib/{(build / 'lib/librostrum.so').resolve().name}"]
    names += [f"{PLUGINS}/{name}.so" for name in (build / "plugins_without_torch.txt").read_text().split()]
    binaries |= {build / name: (package / name).parent for name in names}
    for folder in binaries.values():
        folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(source, folder)) for source, folder in binaries.items()]


def private_name(library: str) -> str:
    """The loader would otherwise take any library of that name that NumPy or PyTorch has loaded."""
    return library if library == LIBARCHIVE else library.replace(".so", "-rostrum.so", 1)


def dynamic_symbols(binary: Path, which: str, libraries: Path) -> set[str]:
    listed = output_of(binutil("nm", libraries), "-D", f"--{which}-only", "--without-symbol-versions", binary)
    return {fields[-1] for fields in map(str.split, listed.splitlines()) if fields[-2] != "A"}


def bundled_needs(binary: Path, libraries: Path) -> list[str]:
    """The toolchain's libraries that a binary needs.

    A process must have one unwinder, so the system's libgcc_s is used. The bundled one comes after
    it in the loader's order, and only lends the arithmetic that is newer than manylinux allows.
    """
    versions = output_of(binutil("readelf", libraries), "--version-info", binary)
    needs_new_libgcc = any(int(major) > 7 for major in re.findall(r"Name: GCC_(\d+)", versions))
    return [name for name in needed_by(binary) if (libraries / name).exists() and (name != LIBGCC or needs_new_libgcc)]


def drop_unused_needs(binary: Path, libraries: Path) -> None:
    """Some libraries name others of which they call nothing."""
    wanted = dynamic_symbols(binary, "undefined", libraries)
    for name in bundled_needs(binary, libraries):
        if not wanted & dynamic_symbols(libraries / name, "defined", libraries):
            output_of(TOOLS / "patchelf", "--remove-needed", name, binary)


def copy_libraries(binaries: list[Path], libraries: Path, package: Path) -> dict[str, Path]:
    """Copies what the binaries need of the toolchain's libraries, and returns the copies by their old names."""
    copies: dict[str, Path] = {}
    waiting = [LIBARCHIVE] + [name for binary in binaries for name in bundled_needs(binary, libraries)]
    while waiting:
        name = waiting.pop()
        if name not in copies:
            copies[name] = Path(shutil.copy(libraries / name, package / "lib" / private_name(name)))
            drop_unused_needs(copies[name], libraries)
            waiting += bundled_needs(copies[name], libraries)
    return copies


def copy_licences(names: list[str], libraries: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder)
    notices = []
    for file in sorted((libraries.parent / "conda-meta").glob("*.json")):
        package = json.loads(file.read_text())
        if any(f"lib/{name}" in package["files"] for name in names):
            notices.append(f"{package['name']} {package['version']}: {package['license']}\n")
            texts = Path(package["extracted_package_dir"], "info/licenses")
            if texts.is_dir():
                shutil.copytree(texts, folder / package["name"])
    (folder / "BUNDLED").write_text("".join(notices))


def isolate(binaries: list[Path], copies: dict[str, Path], libraries: Path, package: Path) -> None:
    """Points each binary at the wheel's own libraries.

    Two C++ runtimes in one process would share some of their state by symbol name, whatever their
    files are called, so the symbols of ours are renamed too.
    """
    symbols = dynamic_symbols(copies[CXX_RUNTIME], "defined", libraries)
    with tempfile.NamedTemporaryFile("w") as renames:
        renames.write("".join(f"{name} {name}_rostrum\n" for name in sorted(symbols)))
        renames.flush()
        for binary in [*binaries, *copies.values()]:
            output_of(binutil("strip", libraries), "--strip-unneeded", binary)
            needed = bundled_needs(binary, libraries)
            to_libraries = os.path.relpath(package / "lib", binary.parent)
            # An RPATH, unlike a RUNPATH, comes before a cluster's LD_LIBRARY_PATH.
            edits = [["--force-rpath", "--set-rpath", f"$ORIGIN/{to_libraries}"]]
            edits += [["--replace-needed", name, copies[name].name] for name in needed]
            if binary in copies.values():
                edits.append(["--set-soname", binary.name])
            if CXX_RUNTIME in needed or binary == copies[CXX_RUNTIME]:
                edits.append(["--rename-dynamic-symbols", renames.name])
            for edit in edits:
                output_of(TOOLS / "patchelf", *edit, binary)


def tag_for(binaries: list[Path], libraries: Path) -> str:
    versions = output_of(binutil("readelf", libraries), "--version-info", *binaries)
    glibc = max(int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", versions))
    python = f"cp3{sys.version_info.minor}"
    is_stable = any(binary.name == "_core.abi3.so" for binary in binaries)
    return f"{'cp312-abi3' if is_stable else f'{python}-{python}'}-manylinux_2_{glibc}_{platform.machine()}"


def write_metadata(folder: Path, version: str, tag: str) -> None:
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: rostrum\nRoot-Is-Purelib: false\nTag: {tag}\n")
    (folder / "entry_points.txt").write_text("[console_scripts]\nrostrum = rostrum.program:main\n")
    (folder / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: rostrum-music\nVersion: {version}\n"
        "Summary: Trains generators of symbolic music, and judges what they write\n"
        "Requires-Python: >=3.10\nRequires-Dist: numpy>=1.23\nRequires-Dist: pandas>=1.5\n"
    )


def main(build: Path, libraries: Path, out: Path) -> None:
    version = output_of(build / "bin/rostrum", "--version").split()[1]
    with tempfile.TemporaryDirectory(dir=build) as stage:
        package = Path(stage, "rostrum")
        metadata = Path(stage, f"rostrum_music-{version}.dist-info")
        binaries = copy_own_files(build, package)
        copies = copy_libraries(binaries, libraries, package)
        copy_licences(list(copies), libraries, metadata / "licenses")
        isolate(binaries, copies, libraries, package)
        output_of(package / "bin/rostrum-manifest", *(package / PLUGINS).glob("*.so"))
        write_metadata(metadata, version, tag_for([*binaries, *copies.values()], libraries))
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        output_of(sys.executable, "-m", "wheel", "pack", stage, "--dest-dir", out)
    print(*out.iterdir())


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
