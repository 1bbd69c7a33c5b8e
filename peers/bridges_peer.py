"""The bridges in examples/bridges, each with its real framework and a fake model; and the line of `--agent livekit`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bridges_livekit
from fake_model import ToolCall, fake_model
from harness import Json, Run, Trial, free_port, listens, says
from install import pipecat_python, python_with

LIVEKIT = "1.8.9"
EXAMPLES = Path(__file__).resolve().parents[1] / "examples/bridges"
NAMES = ["Ada", "Bruno", "Chen"]


def model(prompt: str) -> str | ToolCall | None:
    last = prompt.splitlines()[-1]
    if last == "Who am I?":
        return f"You are {' and '.join(name for name in NAMES for _ in range(prompt.count(f'I am {name}')))}."
    if last == "Book two days.":
        return ToolCall("book_visit", {"day": "Monday"}, "One moment.")
    if "booked" in last:
        return ToolCall("book_visit", {"day": "Friday"}) if "Monday" in last else "Both are booked."
    if last == "About my bill.":
        return ToolCall("transfer_to_billing", {})
    if last == "Bye.":
        return ToolCall("end_call", {})
    return None if last == "Break." else "Noted."


def suite(**scenarios: list[Json]) -> Json:
    return {"name": "Bridges", "scenarios": [{"id": name, "turns": turns} for name, turns in scenarios.items()]}


def replies(run: Run) -> list[str]:
    return [turn["assistant"] for turn in run.turns]


@contextmanager
def bridge(trial: Trial, stack: str, python: Path) -> Iterator[list[str]]:
    """Yields the flags that reach the stack's sample agent."""
    port = free_port()
    command: list[str | Path] = [python, "-B", EXAMPLES / f"{stack}_bridge.py", f"{stack}_front_desk:build"]
    with fake_model(model) as fake:
        env = {"HOME": str(trial.folder), "OPENAI_BASE_URL": fake.base_url, "OPENAI_API_KEY": "unused"}
        with trial.server([*command, "--port", str(port)], env, lambda: listens(port)):
            yield ["--agent", "http", "--endpoint", f"http://127.0.0.1:{port}/test-turn"]


def check_conversations(trial: Trial, stack: str, flags: list[str]) -> None:
    booked = {"type": "tool_called", "name": "book_visit", "arguments": {"day": "Friday"}}
    no_booking = {"type": "tool_not_called", "name": "book_visit"}
    turns = [{"user": "Book two days.", "expect": [booked]}, {"user": "Thanks.", "expect": [no_booking]}]
    run = trial.run(f"{stack}-tools", suite(booking=turns), *flags)
    expected = (0, ["One moment. Both are booked.", "Noted."])
    trial.check(f"{stack}: a turn lasts through two rounds of tools", (run.exit_code, replies(run)), expected)
    calls = [
        {"name": "book_visit", "arguments": {"day": day}, "result": {"booked": day}} for day in ("Monday", "Friday")
    ]
    trial.check(f"{stack}: their arguments and results are reported", run.turns[0].get("tools"), calls)

    run = trial.run(f"{stack}-forbidden", suite(booking=[{"user": "Book two days.", "expect": [no_booking]}]), *flags)
    trial.check(f"{stack}: a forbidden tool fails", (run.exit_code, run.failure_codes), (1, ["forbidden_tool_called"]))

    def introduction(name: str) -> list[Json]:
        return [{"user": f"I am {name}."}, {"user": "Hm."}, {"user": "Who am I?", "expect": [says(f"You are {name}.")]}]

    callers = suite(**{name.lower(): introduction(name) for name in NAMES})
    run = trial.run(f"{stack}-apart", callers, *flags, "--repeat", "3", "--concurrency", "9")
    expected = (0, [f"You are {name}." for name in NAMES])
    trial.check(f"{stack}: nine conversations at once are kept apart", (run.exit_code, replies(run)[2::3]), expected)

    run = trial.run(f"{stack}-broken", suite(broken=[{"user": "Break."}]), *flags)
    failure = (run.exit_code, run.failure_codes, "no answer to that" in run.outputs["report.json"])
    trial.check(f"{stack}: a failing model is an error, with its reason", failure, (1, ["agent_error"], True))


def exercise(trial: Trial) -> None:
    livekit = python_with(f"livekit-{LIVEKIT}", f"livekit-agents=={LIVEKIT}", f"livekit-plugins-openai=={LIVEKIT}")
    with bridge(trial, "livekit", livekit) as flags:
        check_conversations(trial, "livekit", flags)
        in_billing = {"type": "backend_state_equals", "path": "agent", "value": "billing"}
        turn = {"user": "About my bill.", "expect": [in_billing, says("This is billing")]}
        trial.check("livekit: a handoff shows", trial.run("handoff", suite(bill=[turn]), *flags).exit_code, 0)
    with bridge(trial, "pipecat", pipecat_python()) as flags:
        check_conversations(trial, "pipecat", flags)
        run = trial.run("goodbye", suite(bye=[{"user": "Bye."}, {"user": "Hello?"}]), *flags)
        ending = (replies(run)[0], run.failure_codes)
        trial.check("pipecat: a bot that ends has its last words, and no more", ending, ("Goodbye.", ["agent_error"]))
    bridges_livekit.exercise(trial, livekit)
