"""A real Pipecat bot, called over Twilio Media Streams. It answers everything with one recorded reply.

The bot is $PIPECAT_BOT, or else ../shared/peers/pipecat_twilio_bot.py beside the repository.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Json, Run, Trial, answers, free_port
from install import python_with, require_programs

VERSION = "1.15.0"
USUAL_BOT = Path(__file__).resolve().parents[2] / "shared/peers/pipecat_twilio_bot.py"
REPLY = "Thanks for calling. A cleaning costs forty nine dollars, and our staff will call you back."


def says(phrase: str) -> Json:
    return {"type": "must_contain_any", "phrases": [phrase]}


def at_most(metric: str, value: int) -> Json:
    return {"type": "voice_metric_max", "metric": metric, "value": value}


def suite(name: str, *turns: Json) -> Json:
    # The bot loads its voice detector for each call, which is slow on a busy machine.
    return {"name": "Pipecat", "scenarios": [{"id": name, "greetingTimeoutMs": 60_000, "turns": turns}]}


PASSING = suite(
    "new-patient",
    {"user": "How much is a cleaning?", "expect": [says("$49"), at_most("timeToFirstWordMs", 5000)]},
    {"user": "What does it include?"},
    {
        "user": "Sorry is that the price for each visit?",
        "interruptAfterMs": 1500,
        "expect": [at_most("bargeInStopMs", 2000), says("$49")],
    },
    {"dtmf": "1", "expect": [says("call you back")]},
)
WRONG_PRICE = suite("wrong-price", {"user": "How much is a cleaning?", "expect": [says("$59")]})


@contextmanager
def bot(trial: Trial, script: Path) -> Iterator[str]:
    """Yields the endpoint of a bot that greets."""
    require_programs("espeak-ng")
    python = python_with(f"pipecat-{VERSION}", f"pipecat-ai[silero,websocket]=={VERSION}", "uvicorn")
    reply, port = trial.folder / "reply.wav", free_port()
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", reply, REPLY], check=True)
    command: list[str | Path] = [python, script, reply, "--port", str(port), "--greet"]
    with trial.server(command, {"HOME": str(trial.folder)}, lambda: answers(f"http://127.0.0.1:{port}/openapi.json")):
        yield f"ws://127.0.0.1:{port}/ws"


def check_call(trial: Trial, run: Run) -> None:
    findings = [found["message"] for turn in run.turns for found in turn["failures"] + turn.get("inconclusive", [])]
    trial.check("a multi-turn suite passes", (run.exit_code, run.report["passed"], findings), (0, True, []))
    statuses = [[check["status"] for check in turn.get("checks", [])] for turn in run.turns]
    trial.check("every turn and assertion ran", statuses, [["passed"] * count for count in (2, 0, 2, 1)])
    greeting = run.report["scenarios"][0].get("call", {}).get("greeting", {}).get("text", "")
    trial.check("the greeting is heard", "thanks for calling" in greeting.lower(), True)
    heard = [turn.get("heard", {}) for turn in run.turns]
    trial.check("the bot gives way", [turn.get("bargeIn") for turn in heard], [None, None, "stopped", None])
    said_all = ["call you back" in turn["assistant"] for turn in run.turns]
    trial.check("what it never played is not in the transcript", said_all, [True, False, True, True])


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
    script = Path(os.environ.get("PIPECAT_BOT") or USUAL_BOT).absolute()
    if not script.is_file():
        print(f"SKIP {trial.peer}: nothing was checked, as there is no bot at {script}; set PIPECAT_BOT", flush=True)
        return
    with bot(trial, script) as endpoint:
        flags = ["--agent", "twilio-ws", "--endpoint", endpoint, "--second-listener", "whisper-base"]
        check_call(trial, trial.run("passing", PASSING, *flags))
        wrong = trial.run("wrong-price", WRONG_PRICE, *flags)
        trial.check("a wrong price fails", (wrong.exit_code, wrong.failure_codes), (1, ["expected_phrase_missing"]))
        check_adversarial_caller(trial, endpoint)
