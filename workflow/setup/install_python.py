"""Install Python from conda-forge without a conda client: install_python.py VERSION PREFIX.

This runs on whichever ``python3`` the user has, so it uses no recent syntax.
"""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def install_python(version: str, prefix: str) -> None:
    """Install Python `version` and its dependencies into the directory `prefix`."""
    records = await solve(
        ["conda-forge"], [f"python {version}.*"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_python(*sys.argv[1:]))
