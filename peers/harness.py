"""What every peer needs: a server that is always stopped, runs of the tester, and a tally of checks."""

import json
import os
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from install import SetupError

Json = dict[str, Any]

START_SECONDS = 300
STOP_SECONDS = 10
RUN_SECONDS = 600
REPORTS = {"--json": "report.json", "--html": "report.html", "--junit": "junit.xml", "--summary": "summary.md"}


@dataclass
class Run:
    """A finished `voice-testops run`. `outputs` holds all that it printed and every report that it wrote."""

    exit_code: int
    report: Json
    outputs: dict[str, str]

    @property
    def turns(self) -> list[Json]:
        return [turn for scenario in self.report["scenarios"] for turn in scenario["turns"]]

    @property
    def failure_codes(self) -> list[str]:
        return [failure["code"] for turn in self.turns for failure in turn["failures"]]


@dataclass
class Trial:
    """One peer's turn: the tester, a scratch folder, and the checks so far."""

    peer: str
    binary: Path
    folder: Path
    passed: int = 0
    failed: int = 0

    def check(self, claim: str, actual: object, expected: object) -> None:
        if actual == expected:
            self.passed += 1
            print(f"PASS {self.peer}: {claim}", flush=True)
        else:
            self.fail(claim, f"  expected: {expected!r}\n  actual:   {actual!r}")

    def fail(self, claim: str, detail: str) -> None:
        self.failed += 1
        print(f"FAIL {self.peer}: {claim}\n{detail}", flush=True)

    def run(self, name: str, suite: Json, *flags: str) -> Run:
        """Runs a suite in a new folder called `name`, with every report."""
        folder = self.folder / name
        folder.mkdir()
        (folder / "suite.json").write_text(json.dumps(suite, indent=2, ensure_ascii=False), encoding="utf-8")
        command = [str(self.binary), "run", "--suite", "suite.json", *flags]
        command += [word for pair in REPORTS.items() for word in pair]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", timeout=RUN_SECONDS, check=False
        )
        if not all((folder / file).exists() for file in REPORTS.values()):
            raise RuntimeError(f"the run {name} exited with {done.returncode} and left out a report:\n{done.stderr}")
        files = {file: (folder / file).read_text(encoding="utf-8") for file in REPORTS.values()}
        return Run(
            done.returncode, json.loads(files["report.json"]), {"stdout": done.stdout, "stderr": done.stderr, **files}
        )

    @contextmanager
    def server(
        self, command: Sequence[str | Path], env: dict[str, str], is_ready: Callable[[], bool]
    ) -> Iterator[None]:
        """Runs a server with exactly the environment `env`, and stops it and its children afterwards."""
        log = self.folder / "server.log"
        with log.open("w") as out:
            process = subprocess.Popen(
                command, cwd=self.folder, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out, process_group=0
            )
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_ready():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SetupError(f"{self.peer} did not start:\n{log.read_text(errors='replace')[-4000:]}")
                time.sleep(0.25)
            yield
        finally:
            try:
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, signal.SIGTERM)
                    process.wait(STOP_SECONDS)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def says(phrase: str) -> Json:
    return {"type": "must_contain_any", "phrases": [phrase]}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def answers(url: str) -> bool:
    """Whether a GET of a loopback URL succeeds."""
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=5):
            return True
    except OSError:
        return False


def listens(port: int) -> bool:
    """Whether a loopback port takes connections."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
