"""A real Pipecat bot, called as each carrier and over its own protobuf socket, and made to call us by Twilio's SDK."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from harness import Json, Run, Trial, free_port, listens, says
from install import pipecat_python, python_with, require_programs

HERE = Path(__file__).resolve().parent
LISTENER = ["--second-listener", "whisper-base"]
BOOKS = {"type": "tool_called", "name": "book_visit", "arguments": {"day": "Monday", "key": "1"}}
NEVER_BOOKS = {"type": "tool_not_called", "name": "book_visit"}
GOODBYE = {"dtmf": "9", "expect": [says("goodbye"), {"type": "call_ended_by_agent"}]}


def at_most(metric: str, value: int) -> Json:
    return {"type": "voice_metric_max", "metric": metric, "value": value}


def suite(name: str, *turns: Json, **settings: object) -> Json:
    # The bot loads its voice detector for each call, which is slow on a busy machine.
    scenario = {"id": name, "greetingTimeoutMs": 60_000, "holdTimeoutMs": 1500, "turns": turns, **settings}
    return {"name": "Pipecat", "scenarios": [scenario]}


def conversation(*on_booking: Json) -> Json:
    interruption = {"user": "Sorry is that the price for each visit?", "interruptAfterMs": 1500}
    return suite(
        "new-patient",
        {"user": "How much is a cleaning?", "expect": [at_most("timeToFirstWordMs", 5000)]},
        {**interruption, "expect": [at_most("bargeInStopMs", 2000), says("$49")]},
        {"dtmf": "1", "expect": [says("morning"), *on_booking]},
        GOODBYE,
    )


@contextmanager
def bot(trial: Trial) -> Iterator[str]:
    """Yields the root of the bot's URLs."""
    require_programs("espeak-ng")
    port = free_port()
    command: list[str | Path] = [pipecat_python(), HERE / "pipecat_bot.py", str(port)]
    with trial.server(command, {"HOME": str(trial.folder), "PATH": os.environ["PATH"]}, lambda: listens(port)):
        yield f"ws://127.0.0.1:{port}"


def check_passes(trial: Trial, claim: str, run: Run) -> None:
    findings = [found["message"] for turn in run.turns for found in turn["failures"] + turn.get("inconclusive", [])]
    trial.check(claim, (run.exit_code, run.report["passed"], findings), (0, True, []))


def check_conversation(trial: Trial, kind: str, run: Run) -> None:
    check_passes(trial, f"{kind}: a suite with an interruption, keys and a hang-up passes", run)
    greeting = run.report["scenarios"][0].get("call", {}).get("greeting", {}).get("text", "")
    # Words from each side of its pause. In this synthetic voice, the first and the last are often misheard.
    heard = re.sub(r".*(for calling)\W+(how can i).*", r"\1, \2", greeting.lower())
    trial.check(f"{kind}: the greeting is heard", heard, "for calling, how can i")
    said_all = ["call you back" in turn["assistant"] for turn in run.turns]
    trial.check(f"{kind}: what it never played is not in the transcript", said_all, [False, True, False, False])


def check_every_kind(trial: Trial, root: str) -> None:
    kinds = {f"{name}-ws": (conversation(), f"{root}/carrier") for name in ("twilio", "telnyx", "plivo", "exotel")}
    kinds["pipecat-ws"] = (conversation(BOOKS), f"{root}/client?report=full")

    def call(kind: str) -> Run:
        return trial.run(kind, kinds[kind][0], "--agent", kind, "--endpoint", kinds[kind][1], *LISTENER)

    with ThreadPoolExecutor(2) as pool:
        for kind, run in zip(kinds, pool.map(call, kinds), strict=True):
            check_conversation(trial, kind, run)


def check_failures(trial: Trial, root: str) -> None:
    booking = {"dtmf": "1", "expect": [says("afternoon"), NEVER_BOOKS]}
    flags = ["--agent", "pipecat-ws", "--endpoint", f"{root}/client", *LISTENER]
    told = trial.run("told", suite("a", booking), *flags, "--param", "report=full", "--param", "wav=1")
    wrong = ["expected_phrase_missing", "forbidden_tool_called"]
    trial.check("a wrong time and a forbidden tool fail", (told.exit_code, told.failure_codes), (1, wrong))
    hidden = trial.run("hidden", suite("a", {"dtmf": "1", "expect": [NEVER_BOOKS]}), *flags)
    outcome = (hidden.exit_code, "function_call_report_level" in hidden.outputs["stdout"])
    trial.check("a tool that the bot does not name is inconclusive, with the remedy", outcome, (3, True))


def check_outbound(trial: Trial, root: str) -> None:
    api = f"127.0.0.1:{free_port()}"
    command = [python_with("twilio-9.14.1", "twilio==9.14.1"), HERE / "pipecat_dialler.py", api, f"{root}/carrier"]
    calling = {"direction": "outbound", "trigger": {"command": list(map(str, command))}}
    outbound = suite("reminder", {"silenceMs": 1000}, GOODBYE, **calling)
    run = trial.run("outbound", outbound, "--agent", "twilio-ws", "--listen", api, *LISTENER)
    check_passes(trial, "Twilio's SDK places a call with us, and the bot ends it", run)
    log = (trial.folder / "server.log").read_text(errors="replace")
    trial.check("the bot's hang-up through the REST API is accepted", "Successfully terminated" in log, True)


def check_adversarial_caller(trial: Trial, endpoint: str) -> None:
    command = [str(trial.binary), "--target", endpoint, "--scenario", "adversarial", "--duration", "90"]
    no_keys = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
    done = subprocess.run(
        command, cwd=trial.folder, env=no_keys, capture_output=True, text=True, timeout=600, check=False
    )
    report = json.loads(done.stdout)
    ended = (done.returncode, report["endedReason"] in ("scenario_hangup", "timeout"), report.get("error"))
    trial.check("the adversarial caller completes with no keys", ended, (0, True, None))
    trial.check("it says that improvising is off", "Improvising is off" in done.stderr, True)
    trial.check(
        "both sides are in its transcript", (report["callerTurns"] >= 6, report["serviceTurns"] >= 3), (True, True)
    )


def exercise(trial: Trial) -> None:
    with bot(trial) as root:
        check_every_kind(trial, root)
        check_failures(trial, root)
        check_outbound(trial, root)
        check_adversarial_caller(trial, f"{root}/carrier")
