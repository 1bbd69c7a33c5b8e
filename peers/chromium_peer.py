"""The HTML report in a real browser: $CHROMIUM, or the chromium on PATH."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import Json, Run, Trial, answers, free_port
from install import SetupError, python_with

PLAYWRIGHT = "1.55.0"
DRIVER = Path(__file__).with_name("chromium_driver.py")
TURNS = 10_000


def observe(trial: Trial, run_name: str, visit: str) -> Json:
    """What the driver sees on one of its visits to that run's page."""
    browser = shutil.which(os.environ.get("CHROMIUM") or "chromium")
    if browser is None:
        raise SetupError("Install chromium, or name a Chrome or Chromium program in CHROMIUM.")
    python = python_with(f"playwright-{PLAYWRIGHT}", f"playwright=={PLAYWRIGHT}")
    page = trial.folder / run_name / "report.html"
    seen: Json = json.loads(subprocess.check_output([python, DRIVER, browser, page, visit], timeout=300))
    return seen


def check_large_report(trial: Trial) -> None:
    def scenario(n: int) -> Json:
        severity = "critical" if n == TURNS - 5 else "minor"
        expect = [{"type": "must_contain_any", "phrases": ["absent"], "severity": severity}] if n % 5 == 0 else []
        return {"id": f"case-{n}", "turns": [{"user": f"Question {n}. <img src=x onerror=alert(1)>", "expect": expect}]}

    trial.run("large", {"name": "Large", "scenarios": [scenario(n) for n in range(TURNS)]})
    seen = observe(trial, "large", "large")
    trial.check("a large report has no errors and fetches nothing", (seen["errors"], seen["requests"]), ([], []))
    trial.check("the worst failure comes first", f"case-{TURNS - 5}" in seen["firstFinding"], True)
    trial.check("it shows a page of items, then more", seen["findingCounts"], [100, 200])
    trial.check("search finds a conversation that was not on show", seen["found"], ["s-case-7777"])
    trial.check("the severity filter narrows both lists", seen["critical"], [1, 1])
    trial.check("a failure links to its turn", seen["linkedTurnInView"], True)
    trial.check("it fits a phone", seen["overflowPx"], 0)


def faulty_call(trial: Trial) -> Run:
    port = free_port()
    command: list[str | Path] = [trial.binary, "serve", "--port", str(port), "--fault", "wrong-price"]
    turn = {"user": "How much is a cleaning?", "expect": [{"type": "must_contain_any", "phrases": ["$89"]}]}
    suite = {"name": "Call", "holdTimeoutMs": 30_000, "scenarios": [{"id": "price", "turns": [turn]}]}
    with trial.server(command, dict(os.environ), lambda: answers(f"http://127.0.0.1:{port}/healthz")):
        flags = ["--agent", "twilio-ws", "--endpoint", f"ws://127.0.0.1:{port}/twilio"]
        return trial.run("call", suite, *flags, "--second-listener", "whisper-base")


def check_call_report(trial: Trial) -> None:
    run = faulty_call(trial)
    turn = run.turns[0]
    trial.check("the wrong price fails", run.failure_codes, ["expected_phrase_missing"])
    # The page must play with nothing beside it.
    shutil.rmtree(trial.folder / "call/calls")
    seen = observe(trial, "call", "call")
    trial.check("a call's report has no errors and fetches nothing", (seen["errors"], seen["requests"]), ([], []))
    trial.check("the pin plays from the failure's moment", seen["pin"]["startedAtMs"], turn["failures"][0]["atMs"])
    trial.check("the agent speaks there, and not just before", seen["pin"]["agentAudible"], [False, True])
    trial.check("a transcript line plays from its start", seen["line"]["startedAtMs"], turn["heard"]["caller"][0][0])
    trial.check("it fits a phone", seen["overflowPx"], 0)


def exercise(trial: Trial) -> None:
    check_large_report(trial)
    check_call_report(trial)
