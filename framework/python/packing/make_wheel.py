"""Packs what `./run wheel` has built, for the Python that runs this: make_wheel.py [TORCH_FOLDER TORCH_VERSION].

With a torch, the neural generators become a second wheel that adds to the folders of the first.
"""

import hashlib
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import tomli
from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

ROOT = Path(__file__).resolve().parents[3]
PROJECT = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
PLATFORM = "manylinux_2_28_x86_64"
BUILD, OUT = ROOT / "build-wheel", ROOT / "build/wheel"
LIBRARIES, ARCHIVE_LIBRARIES = ROOT / ".env/lib", ROOT / ".env-wheel-archive/lib"
TOOLS = Path(sys.executable).parent
PLUGINS = "lib/rostrum/plugins"
NEURAL = "lib/rostrum/neural"
# The reader of archives loads this by name when it first needs it.
LIBARCHIVE = "libarchive.so.13"
# This plugin loads the user's FluidSynth, from the system or from a conda environment.
RENDERER = "fluidsynth.so"
LIBGCC = "libgcc_s.so.1"
CXX_RUNTIME = "libstdc++.so.6"
# The versions of symbols that the wheel's own runtime provides, and no system is asked for.
OWN_VERSIONS = re.compile(r"GLIBCXX_|CXXABI_|GCC_([89]|\d\d)\.")
# These come with the user's torch. Its OpenMP must be ours too, or two pools of threads would compete.
OF_TORCH = ("libtorch.so", "libtorch_cpu.so", "libc10.so", "libgomp.so.1")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(binary: Path) -> list[str]:
    return output_of(TOOLS / "patchelf", "--print-needed", binary).split()


def binutil(name: str) -> Path:
    return next((LIBRARIES.parent / "bin").glob(f"*-linux-gnu-{name}"))


def copy_own_files(package: Path) -> list[Path]:
    """Returns the binaries among them."""
    shutil.copytree(ROOT / "framework/python/rostrum", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(package / "program.py", package.parent / "_rostrum_program.py")
    for part in ("include", "share/rostrum", "lib/cmake"):
        shutil.copytree(BUILD / part, package / part)
    config = package / "lib/cmake/Rostrum/RostrumConfig.cmake"
    library = f"lib/{(BUILD / 'lib/librostrum.so').resolve().name}"
    # A wheel cannot hold the link to the library.
    text = config.read_text().replace("lib/librostrum.so", library)
    config.write_text(re.sub(r".*Where the build found its libraries.*\n", "", text))
    extensions = [BUILD / f"lib/python/rostrum/_core{suffix}" for suffix in EXTENSION_SUFFIXES]
    binaries = {next(filter(Path.exists, extensions)): package}
    names = ["bin/rostrum", "bin/rostrum-manifest", library]
    names += [f"{PLUGINS}/{name}.so" for name in (BUILD / "plugins_without_torch.txt").read_text().split()]
    binaries |= {BUILD / name: (package / name).parent for name in names}
    for folder in binaries.values():
        folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(source, folder)) for source, folder in binaries.items()]


def copy_neural_plugins(package: Path) -> list[Path]:
    """Each lies out of the host's sight, with a loader in its place. Returns both."""
    binaries = []
    for name in (BUILD / "plugins_with_torch.txt").read_text().split():
        plugin, loader = package / NEURAL / f"{name}.so", package / PLUGINS / f"{name}.so"
        plugin.parent.mkdir(exist_ok=True)
        shutil.copy(BUILD / PLUGINS / plugin.name, plugin)
        shutil.copy(BUILD / "lib/librostrum_torch_loader.so", loader)
        # Cached results are keyed by the loader's digest, so that must change with the plugin.
        output_of(TOOLS / "patchelf", "--set-soname", hashlib.sha256(plugin.read_bytes()).hexdigest(), loader)
        binaries += [plugin, loader]
    return binaries


def private_name(library: str) -> str:
    """The loader would otherwise take any library of that name that NumPy or PyTorch has loaded."""
    return library if library == LIBARCHIVE else library.replace(".so", "-rostrum.so", 1)


def dynamic_symbols(binary: Path, which: str) -> set[str]:
    listed = output_of(binutil("nm"), "-D", f"--{which}-only", "--without-symbol-versions", binary)
    return {fields[-1] for fields in map(str.split, listed.splitlines()) if fields[-2] != "A"}


def bundled_needs(binary: Path) -> list[str]:
    """The toolchain's libraries that a binary needs.

    A process must have one unwinder, so the system's libgcc_s is used. The bundled one comes after
    it in the loader's order, and only lends the arithmetic that is newer than manylinux allows.
    """
    versions = output_of(binutil("readelf"), "--version-info", binary)
    needs_new_libgcc = any(OWN_VERSIONS.match(name) for name in re.findall(r"Name: (GCC_\S+)", versions))
    names = [name for name in needed_by(binary) if (LIBRARIES / name).exists() and name not in OF_TORCH]
    return [name for name in names if name != LIBGCC or needs_new_libgcc]


def drop_unused_needs(binary: Path, libraries: Path) -> None:
    """Some libraries name others of which they call nothing."""
    wanted = dynamic_symbols(binary, "undefined")
    for name in bundled_needs(binary):
        if not wanted & dynamic_symbols(libraries / name, "defined"):
            output_of(TOOLS / "patchelf", "--remove-needed", name, binary)


def copy_libraries(names: list[str], libraries: Path, package: Path) -> dict[str, Path]:
    """Copies some libraries with all that they need, and returns the copies by their old names."""
    copies: dict[str, Path] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name not in copies:
            copies[name] = Path(shutil.copy(libraries / name, package / "lib" / private_name(name)))
            drop_unused_needs(copies[name], libraries)
            waiting += bundled_needs(copies[name])
    return copies


def copy_licences(names: list[str], libraries: Path, folder: Path) -> None:
    notices = []
    for file in sorted((libraries.parent / "conda-meta").glob("*.json")):
        package = json.loads(file.read_text())
        if any(f"lib/{name}" in package["files"] for name in names):
            notices.append(f"{package['name']} {package['version']}: {package['license']}\n")
            texts = Path(package["extracted_package_dir"], "info/licenses")
            if texts.is_dir():
                shutil.copytree(texts, folder / package["name"], dirs_exist_ok=True)
    with (folder / "BUNDLED").open("a") as listing:
        listing.writelines(notices)


def rename_own_versions(binary: Path) -> None:
    """Puts them in lower case. auditwheel goes by a version's name, whichever library provides it."""
    with binary.open("r+b") as file:
        elf = ELFFile(file)
        # Each version's name, the name's place among the strings, and the place of its hash in the file.
        versions: list[tuple[str, int, int]] = []
        for section in elf.iter_sections("SHT_GNU_verneed"):
            start = section["sh_offset"]
            for library, needs in section.iter_versions():
                place = start + library["vn_aux"]
                for need in needs:
                    versions.append((need.name, need["vna_name"], place))
                    place += need["vna_next"]
                start += library["vn_next"]
        for section in elf.iter_sections("SHT_GNU_verdef"):
            start = section["sh_offset"]
            for definition, names in section.iter_versions():
                own = next(names)
                versions.append((own.name, own["vda_name"], start + struct.calcsize("4H")))
                start += definition["vd_next"]
        strings = next(elf.iter_sections("SHT_DYNSYM")).stringtable["sh_offset"]
        for name, name_place, hash_place in versions:
            if OWN_VERSIONS.match(name):
                os.pwrite(file.fileno(), name.lower().encode(), strings + name_place)
                os.pwrite(file.fileno(), struct.pack("<I", ELFHashTable.elf_hash(name.lower())), hash_place)


def isolate(binaries: list[Path], copies: dict[str, Path], package: Path) -> None:
    """Points each binary at the wheel's own libraries.

    Two C++ runtimes in one process would share some of their state by symbol name, whatever their
    files are called, so the symbols of ours are renamed too.
    """
    symbols = dynamic_symbols(copies[CXX_RUNTIME], "defined")
    with tempfile.NamedTemporaryFile("w") as renames:
        renames.write("".join(f"{name} {name}_rostrum\n" for name in sorted(symbols)))
        renames.flush()
        for binary in [*binaries, *copies.values()]:
            output_of(binutil("strip"), "--strip-unneeded", binary)
            needed = bundled_needs(binary)
            to_libraries = os.path.relpath(package / "lib", binary.parent)
            # An RPATH, unlike a RUNPATH, comes before a cluster's LD_LIBRARY_PATH.
            search = f"$ORIGIN/{to_libraries}"
            if binary.name == RENDERER:
                # From lib/python3.N/site-packages/rostrum/lib up to the environment's own lib.
                search += f":{search}/../../../.."
            edits = [["--force-rpath", "--set-rpath", search]]
            edits += [["--replace-needed", name, copies[name].name] for name in needed]
            if binary in copies.values():
                edits.append(["--set-soname", binary.name])
            if CXX_RUNTIME in needed or binary == copies[CXX_RUNTIME]:
                edits.append(["--rename-dynamic-symbols", renames.name])
            for edit in edits:
                output_of(TOOLS / "patchelf", *edit, binary)
            rename_own_versions(binary)


def start_metadata(stage: Path, name: str, version: str, summary: str, requires: list[str]) -> Path:
    folder = stage / f"{name.replace('-', '_')}-{version}.dist-info"
    (folder / "licenses").mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder / "licenses")
    fields = [f"Name: {name}", f"Version: {version}", f"Summary: {summary}", "License: MIT"]
    fields += [f"Requires-Python: {PROJECT['requires-python']}", *(f"Requires-Dist: {need}" for need in requires)]
    (folder / "METADATA").write_text("\n".join(["Metadata-Version: 2.1", *fields, ""]))
    return folder


def pack(metadata: Path, python_tag: str, borrowed: list[str]) -> None:
    """auditwheel gives the platform's tag, and refuses a wheel that needs more than it allows."""
    fields = f"Wheel-Version: 1.0\nGenerator: rostrum\nRoot-Is-Purelib: false\nTag: {python_tag}-linux_x86_64\n"
    (metadata / "WHEEL").write_text(fields)
    with tempfile.TemporaryDirectory() as folder:
        output_of(sys.executable, "-I", "-m", "wheel", "pack", metadata.parent, "--dest-dir", folder)
        options = ["--plat", PLATFORM, "--only-plat", *(f"--exclude={name}" for name in borrowed)]
        audit = subprocess.run(
            [sys.executable, "-I", "-m", "auditwheel", "repair", *options, "--wheel-dir", OUT, *Path(folder).iterdir()],
            env={"PATH": str(TOOLS)},
            capture_output=True,
            text=True,
            check=False,
        )
    if audit.returncode != 0:
        sys.exit(audit.stderr)


def main(torch: str = "", torch_version: str = "") -> None:
    version = output_of(BUILD / "bin/rostrum", "--version").split()[1]
    shutil.rmtree(OUT, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        stage, neural_stage = Path(folder, "main"), Path(folder, "neural")
        package = stage / "rostrum"
        binaries = copy_own_files(package)
        linked = copy_libraries([name for file in binaries for name in bundled_needs(file)], LIBRARIES, package)
        for_archives = copy_libraries([LIBARCHIVE], ARCHIVE_LIBRARIES, package)
        copies = linked | for_archives
        neural = copy_neural_plugins(package)
        isolate(binaries + neural, copies, package)
        os.environ["ROSTRUM_TORCH"] = torch
        output_of(package / "bin/rostrum-manifest", *(package / PLUGINS).glob("*.so"))

        if neural:
            for file in [file for binary in neural for file in binary.parent.glob(f"{binary.name}*")]:
                os.renames(file, neural_stage / file.relative_to(stage))
            summary = "Rostrum's neural generators, on your own torch"
            requires = [f"{PROJECT['name']}=={version}", f"torch=={torch_version}"]
            # pip would skip a wheel for another torch if its version were the installed one's.
            for_torch = f"{version}+torch{torch_version}"
            metadata = start_metadata(neural_stage, f"{PROJECT['name']}-neural", for_torch, summary, requires)
            pack(metadata, "py3-none", [*OF_TORCH, *(copy.name for copy in copies.values())])

        metadata = start_metadata(stage, PROJECT["name"], version, PROJECT["description"], PROJECT["dependencies"])
        copy_licences(list(linked), LIBRARIES, metadata / "licenses")
        copy_licences(list(for_archives), ARCHIVE_LIBRARIES, metadata / "licenses")
        (metadata / "entry_points.txt").write_text("[console_scripts]\nrostrum = _rostrum_program:main\n")
        python = f"cp3{sys.version_info.minor}"
        pack(metadata, "cp312-abi3" if (package / "_core.abi3.so").exists() else f"{python}-{python}", [])
    print(*sorted(OUT.iterdir()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
