"""Measures processes against the mock agent, and prints the results."""

import json
import os
import platform
import statistics
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parents[1]


class InvalidRun(Exception):
    """A measured program did not do the work that it was given, so its figures mean nothing."""


def require(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise InvalidRun(f"{what}: expected {expected}, got {actual}")


@dataclass
class Cost:
    """What a process took. CPU is user plus system time."""

    wall_seconds: float
    cpu_seconds: float
    peak_mb: float


def alternate(runs: int, *programs: Callable[[], Cost]) -> list[Cost]:
    """Each program's median times and highest peak. They take turns, so that a busy moment hits them alike."""
    rounds = [[program() for program in programs] for _ in range(runs)]
    return [
        Cost(
            statistics.median(cost.wall_seconds for cost in costs),
            statistics.median(cost.cpu_seconds for cost in costs),
            max(cost.peak_mb for cost in costs),
        )
        for costs in zip(*rounds, strict=True)
    ]


@dataclass
class Agent:
    """A running mock agent, and the means to measure a program that talks to it."""

    url: str
    process: subprocess.Popen[str]
    stopwatch: Command

    def measure(
        self, command: Command, folder: Path, turns: int, exit_code: int = 0, env: dict[str, str] | None = None
    ) -> Cost:
        """Runs a command in `folder`. It must end with `exit_code`, having sent this agent exactly `turns` turns."""
        log = folder / "output.log"
        cost = json.loads(subprocess.check_output([*self.stopwatch, log, *command], cwd=folder, env=env))
        if (actual := cost.pop("exit_code")) != exit_code:
            raise InvalidRun(f"{command[0]} exited with {actual}:\n{log.read_text(errors='replace')[-3000:]}")
        assert self.process.stdin and self.process.stdout
        print(file=self.process.stdin, flush=True)
        require(f"turns sent by {command[0]}", int(self.process.stdout.readline()), turns)
        return Cost(**cost)


@contextmanager
def mock_agent(tools: Path, replies: Path, recording: Path | None = None, isolated: bool = False) -> Iterator[Agent]:
    """Starts the mock agent. If `isolated`, it and all that it measures share a network with nothing but loopback."""
    command: Command = [tools / "bench-agent", replies, *([recording] if recording else [])]
    if isolated:
        command = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        url = process.stdout.readline().strip()
        if not url:
            raise InvalidRun("the mock agent did not start" + (" in a network namespace" if isolated else ""))
        enter = ["nsenter", f"--target={process.pid}", "--net", "--user", "--preserve-credentials"] if isolated else []
        yield Agent(url, process, [*enter, tools / "bench-stopwatch"])


def build(package: str) -> Path:
    """Builds a package for release, and returns the folder of its programs."""
    command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics", "-p", package]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(Path(message["executable"]).parent for message in messages if message.get("executable"))


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    system = f"{platform.system()} {platform.release()}"
    return f"{cpu}, {os.cpu_count()} cores, {memory:.0f} GiB, {system}, load {os.getloadavg()[0]:.2f} at the start"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"
