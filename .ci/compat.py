#!/usr/bin/env python3
"""Runs the voice-agent-testops conformance cases, and its sample suites."""

import subprocess
import sys
import tempfile
from pathlib import Path


def check_cases(compat: Path, binary: Path, scratch: Path) -> bool:
    command = [sys.executable, str(compat / "check"), "--", str(binary)]
    return subprocess.run(command, cwd=scratch, check=False).returncode == 0


def check_sample_suites(compat: Path, binary: Path, scratch: Path) -> bool:
    """Each must load and run to its end. Some are meant for real agents, which the built-in one need not pass."""
    suites = sorted((compat / "upstream").glob("*-suite.json"))
    broken = []
    for suite in suites:
        ran = subprocess.run([binary, "run", "--suite", suite], cwd=scratch, capture_output=True, check=False)
        allowed = {0} if suite.name.removesuffix("-suite.json") in MUST_PASS else {0, 1}
        if ran.returncode not in allowed or b"agent_error" in ran.stdout:
            broken.append(suite)
            print(f"FAIL {suite.name}: exit {ran.returncode}\n{(ran.stdout + ran.stderr).decode()}")
    print(f"suites: {len(suites) - len(broken)} passed, {len(broken)} failed")
    return bool(suites) and not broken


MUST_PASS = {
    "chinese-insurance-regulated-service",
    "chinese-outbound-leadgen",
    "chinese-outbound-recording-seeds",
    "chinese-real-estate-agent",
    "chinese-risk",
    "english-photo-studio",
    "openclaw",
    "photo-studio-multiturn",
    "xhs-receptionist",
}

if __name__ == "__main__":
    compat_folder, program = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        results = [check(compat_folder, program, Path(folder)) for check in (check_cases, check_sample_suites)]
    sys.exit(0 if all(results) else 1)
