"""Installs conda-forge packages into a folder, with no conda."""

import argparse
import asyncio
import os
import platform
import sys
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

GLIBC = (2, 28)
# Packages are chosen for the oldest system that Rostrum supports, so what is built here starts there.
SYSTEM = {"__glibc": "{}.{}".format(*GLIBC), "__linux": "4.18", "__unix": "0"}


def is_supported() -> bool:
    library, version = platform.libc_ver()
    return platform.machine() == "x86_64" and library == "glibc" and tuple(map(int, version.split(".")[:2])) >= GLIBC


def match_spec(spec: str) -> rattler.MatchSpec:
    """Rattler reads conda's NAME=VERSION=BUILD only with spaces."""
    return rattler.MatchSpec(spec.replace("=", " ") if spec.count("=") == 2 else spec)


async def unpack(record: rattler.RepoDataRecord, folder: Path, client: rattler.Client) -> None:
    """For the data in a Python package, which rattler installs only beside a Python."""
    await download_and_extract(client, record.url, folder, record.sha256)
    for entry in list((folder / "site-packages").iterdir()):
        entry.rename(folder / entry.name)


def escape_spaces_for_gcc(folder: Path) -> None:
    """GCC's specs name the folder, and a space would split that into two arguments of the linker."""
    for specs in folder.glob("lib/gcc/*/*/specs"):
        specs.write_text(specs.read_text().replace(str(folder), str(folder).replace(" ", r"\ ")))


async def install(arguments: argparse.Namespace) -> None:
    client = rattler.Client.default_client()
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in SYSTEM.items()
    ]
    records = await rattler.solve(
        [*arguments.channel, "conda-forge"],
        [match_spec(spec) for spec in arguments.specs],
        gateway=rattler.Gateway(client=client),
        platforms=[arguments.platform, "noarch"],
        virtual_packages=system,
        constraints=[f"{name} <0.0a0" for name in arguments.without],
    )
    if arguments.no_deps:
        name = arguments.specs[0].split("=")[0]
        await unpack(next(record for record in records if record.name.normalized == name), arguments.folder, client)
    else:
        await rattler.install(records, arguments.folder, client=client, show_progress=sys.stderr.isatty())
        escape_spaces_for_gcc(arguments.folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("specs", nargs="+")
    parser.add_argument("--channel", action="append", default=[])
    parser.add_argument("--without", action="append", default=[], help="choose builds that do not need this")
    parser.add_argument("--platform", default="linux-64")
    parser.add_argument("--no-deps", action="store_true", help="unpack one Python package alone")
    if not is_supported():
        sys.exit(f"run: needs x86-64 Linux with glibc {SYSTEM['__glibc']} or later, and this is {platform.platform()}")
    try:
        asyncio.run(install(parser.parse_args()))
    except Exception as error:  # noqa: BLE001 (rattler's errors have no base of their own)
        sys.exit(f"run: cannot install from conda-forge: {error}")
    # Rattler's threads can abort the process if they call Python while it shuts down.
    os._exit(0)
