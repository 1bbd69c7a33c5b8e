"""Installs third-party programs into a cache outside the repository."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "voice-testops-peers"


class SetupError(Exception):
    """A peer could not be installed or started. The message says what to do."""


def cached(name: str, install: Callable[[Path], None]) -> Path:
    """The cache folder `name`, which `install` creates unless an earlier install ran to its end."""
    folder = CACHE / name
    finished = folder / ".installed"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            print(f"Installing {name} in {CACHE}", file=sys.stderr, flush=True)
            if folder.exists():
                shutil.rmtree(folder)
            install(folder)
            finished.touch()
    return folder


def run_installer(*command: str | Path, env: dict[str, str] | None = None) -> None:
    """Runs one step of an install, and shows its output only if it fails."""
    step = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if step.returncode != 0:
        raise SetupError(f"{command[0]} exited with {step.returncode}:\n{step.stdout}{step.stderr}")


def path_with_node() -> str:
    """PATH, with a Node that is new enough for every npm package that we install."""
    if shutil.which("node") and shutil.which("npm"):
        printed = subprocess.check_output(["node", "--print", "process.versions.node"], text=True)
        version = tuple(int(part) for part in printed.split(".")[:2])
        if (24, 16) <= version < (25, 0) or version >= (26, 1):
            return os.environ["PATH"]

    def install(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise SetupError("Install Node 24 (24.16 or later) or 26.1+ with npm, or micromamba to fetch it for you.")
        run_installer(
            "micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", "nodejs=26"
        )

    return f"{cached('node-26', install) / 'bin'}{os.pathsep}{os.environ['PATH']}"


def npm_program(package: str, version: str) -> Path:
    """The command of an npm package, to be run with `path_with_node()`."""

    def install(folder: Path) -> None:
        env = {**os.environ, "PATH": path_with_node()}
        flags = ["--ignore-scripts", "--no-audit", "--no-fund"]
        folder.mkdir()
        run_installer("npm", "install", "--prefix", folder, *flags, f"{package}@{version}", env=env)

    return cached(f"{package}-{version}", install) / "node_modules/.bin" / package


def python_with(name: str, *requirements: str) -> Path:
    """The interpreter of a virtual environment called `name` that has these packages."""

    def install(folder: Path) -> None:
        run_installer(sys.executable, "-m", "venv", folder)
        run_installer(folder / "bin/python", "-m", "pip", "install", *requirements)

    return cached(name, install) / "bin/python"


def pipecat_python() -> Path:
    """One install of Pipecat, for every peer that needs it."""
    return python_with("pipecat-1.15.0", "pipecat-ai[silero,websocket]==1.15.0", "uvicorn")


def require_programs(*names: str) -> None:
    """For programs whose system package has the same name."""
    if missing := " ".join(name for name in names if not shutil.which(name)):
        raise SetupError(f"Install {missing}, as with `apt-get install {missing}` or `brew install {missing}`.")
