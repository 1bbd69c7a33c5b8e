#!/usr/bin/env python3
"""Runs the voice-agent-testops conformance cases for the commands that exist, and its sample suites."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def commands_of(binary: Path) -> set[str]:
    usage = subprocess.run([binary, "--help"], capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"^  ([a-z][a-z-]+)  ", usage, re.MULTILINE))


def check_cases(compat: Path, binary: Path, scratch: Path) -> bool:
    document = json.loads((compat / "cases.json").read_text("utf-8"))
    unbuilt = UNBUILT - commands_of(binary)
    cases = [case for case in document["cases"] if not any(f'"{name}"' in json.dumps(case) for name in unbuilt)]
    print(f"{len(document['cases']) - len(cases)} cases left out: they need {', '.join(sorted(unbuilt))}", flush=True)
    (scratch / "cases.json").write_text(json.dumps(document | {"cases": cases}))
    command = [sys.executable, str(compat / "check"), "--cases", str(scratch / "cases.json"), "--", str(binary)]
    return subprocess.run(command, check=False).returncode == 0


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


UNBUILT = {
    "draft-regressions",
    "from-transcript",
    "import-calls",
    "pilot-report",
    "proof-card",
    "recording-intake",
    "transcript-intake",
    "transcript-trial",
}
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
