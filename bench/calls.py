#!/usr/bin/env python3
"""Measures how truly a call is timed, against an agent that logs what it really did.

    bench/calls.py [alone] [together]

It builds what it needs, prints Markdown and takes about nine minutes. Run it on a quiet Linux machine, with Python 3.11
or 3.12, espeak-ng and sox. The agent is ../shared/peers/stopwatch_agent.py beside the repository, or --agent-script.
"""

import argparse
import itertools
import json
import math
import queue
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode
from xml.sax.saxutils import quoteattr

from common import ROOT, InvalidRun, build, describe_machine, print_heading, print_row, require, verdict

sys.path.append(str(ROOT / "peers"))
from install import SetupError, python_with, require_programs

Json = dict[str, Any]

WEBSOCKETS_VERSION = "15.0.1"
DELAYS_MS = [450, 700, 1200, 2000, 3000]
PAD_MS = 250
STOPS_MS = [250, 600]
LATENCY_TARGET_MS = 10
MARK_TARGET_MS = 20
# The agent logs its `clear`. A caller hears the end of the last word, which is sooner if `clear` came between two.
BETWEEN_WORDS_MS = 200
LOG_SECONDS = 10

# Said where only time is measured, to keep the calls short. Prices are checked in the agent's own reply.
SHORT_REPLY = "A cleaning costs forty nine dollars."
QUESTION = {"user": "How much is a cleaning?"}
INTERRUPTION = {"user": "Is that for each visit?", "interruptAfterMs": 900}


def expecting(price: str) -> Json:
    return {"expect": [{"type": "must_contain_any", "phrases": [price]}]}


@dataclass
class Agent:
    """An agent that takes one call, since its log does not say which call a line is about."""

    url: str
    log: Path

    def truth(self) -> Json:
        deadline = time.monotonic() + LOG_SECONDS
        while not (self.log.exists() and self.log.read_text().endswith("\n")):
            if time.monotonic() > deadline:
                raise InvalidRun("the agent did not log its call")
            time.sleep(0.05)
        return dict(json.loads(self.log.read_text()))


@dataclass
class Call:
    """One call, as the report has it and as the agent logged it."""

    turns: list[Json]
    truth: Json

    def errors(self, metric: str, logged: str) -> list[int]:
        """Each reported figure less the logged one."""
        reported = [turn["voiceMetrics"][metric] for turn in self.turns if metric in turn.get("voiceMetrics", {})]
        require(f"figures for {metric} in {json.dumps(self.turns)}", len(reported), len(self.truth[logged]))
        return [ours - theirs for ours, theirs in zip(reported, self.truth[logged], strict=True)]

    def codes(self, turn: int) -> list[str]:
        return [failure["code"] for taken in self.turns[turn : turn + 1] for failure in taken["failures"]]


@contextmanager
def switchboard(agents: Sequence[Agent]) -> Iterator[tuple[str, dict[str, Agent]]]:
    """Yields a voice webhook that gives each call the next agent, and who took each call by its id."""
    free: queue.SimpleQueue[Agent] = queue.SimpleQueue()
    taken: dict[str, Agent] = {}
    for agent in agents:
        free.put(agent)

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            form = parse_qs(self.rfile.read(int(self.headers["content-length"])).decode())
            agent = taken[form["CallSid"][0]] = free.get_nowait()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"<Response><Connect><Stream url={quoteattr(agent.url)}/></Connect></Response>".encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(HTTPServer):
        request_queue_size = len(agents)

    with Server(("127.0.0.1", 0), Webhook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/voice", taken
        finally:
            server.shutdown()


@dataclass
class Bench:
    binary: Path
    agent_command: list[str | Path]
    delays: list[int]

    @contextmanager
    def agent(self, manner: Json, log: Path) -> Iterator[Agent]:
        with subprocess.Popen([*self.agent_command, "--log", log], stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                if not (url := process.stdout.readline().strip()):
                    raise InvalidRun("the agent did not start")
                yield Agent(f"{url}?{urlencode(manner)}", log)
            finally:
                process.terminate()

    def call(self, manners: list[Json], turns: list[Json], at_once: int) -> list[Call]:
        """Holds the same conversation in each manner, and in some of them again so that no line is left idle."""
        count = math.ceil(len(manners) / at_once) * at_once
        scenarios = [{"id": f"call-{n}", "endOfTurnMs": 800, "turns": turns} for n in range(count)]
        with tempfile.TemporaryDirectory(prefix="voice-testops-bench-") as name, ExitStack() as stack:
            folder = Path(name)
            (folder / "suite.json").write_text(json.dumps({"name": "Stopwatch", "scenarios": scenarios}))
            logs = [folder / f"{n}.jsonl" for n in range(count)]
            agents = [stack.enter_context(agent) for agent in map(self.agent, itertools.cycle(manners), logs)]
            webhook, taken = stack.enter_context(switchboard(agents))
            command: list[str | Path] = [self.binary, "run", "--suite", "suite.json", "--json", "report.json"]
            command += ["--agent", "twilio-ws", "--endpoint", webhook, "--concurrency", str(at_once)]
            ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            results = json.loads((folder / "report.json").read_bytes()) if (folder / "report.json").exists() else {}
            answered = [result for result in results.get("scenarios", []) if "call" in result]
            require(f"calls answered, after\n{ran.stdout}{ran.stderr}", len(answered), count)
            return [Call(result["turns"], taken[result["call"]["id"]].truth()) for result in answered]

    def measure(self, title: str, at_once: int, questions: int) -> None:
        print_heading(title, "Measure", "n", "Median", "p95", "Max", "Target")
        timed = self.time_replies(at_once, questions)
        interrupted = self.time_interruptions(at_once)
        lags = [lag for call in timed + interrupted for lag in call.truth["markLagMs"]]
        print_errors("Mark lag", lags, verdict(f"within {MARK_TARGET_MS} ms", max(map(abs, lags)) <= MARK_TARGET_MS))
        lateness = [turn.get("testerLagMs", 0) for call in timed + interrupted for turn in call.turns]
        print_errors("Our own lateness in a turn", lateness, "none; it shows how busy the machine was")

        muted = self.call([{"mute": 2}], [QUESTION | expecting("$59"), QUESTION], at_once)
        print_count("`$49` is heard", [call.turns[-1]["passed"] for call in interrupted])
        print_count("`$59` is not", [call.codes(0) == ["expected_phrase_missing"] for call in muted])
        print_count("`mute` gives `no_reply`", [call.codes(1) == ["no_reply"] for call in muted])

    def time_replies(self, at_once: int, questions: int) -> list[Call]:
        manners = [
            {"delay": delay, "burst": burst, "pad": pad, "say": SHORT_REPLY}
            for delay, burst, pad in itertools.product(self.delays, (1, 0), (0, PAD_MS))
        ]
        calls = self.call(manners, [QUESTION] * questions, at_once)
        errors = [error for call in calls for error in call.errors("timeToFirstWordMs", "latencyMs")]
        require("replies timed", len(errors), len(calls) * questions)
        is_met = p95([abs(error) for error in errors]) <= LATENCY_TARGET_MS
        print_errors("`timeToFirstWordMs` error", errors, verdict(f"p95 within {LATENCY_TARGET_MS} ms", is_met))
        return calls

    def time_interruptions(self, at_once: int) -> list[Call]:
        manners = [{"stop": stop, "burst": burst} for stop, burst in itertools.product(STOPS_MS, (1, 0))]
        calls = self.call(manners, [QUESTION, INTERRUPTION | expecting("$49")], at_once)
        errors = [error for call in calls for error in call.errors("bargeInStopMs", "bargeInStopMs")]
        require("interruptions timed", len(errors), len(calls))
        is_met = all(-BETWEEN_WORDS_MS <= error <= LATENCY_TARGET_MS for error in errors)
        target = f"at most {LATENCY_TARGET_MS} ms over, or {BETWEEN_WORDS_MS} ms under between words"
        print_errors("`bargeInStopMs` error", errors, verdict(target, is_met))
        return calls


def p95(values: list[int]) -> int:
    return sorted(values)[math.ceil(len(values) * 0.95) - 1]


def print_errors(name: str, errors: list[int], target: str) -> None:
    sizes = [abs(error) for error in errors]
    figures = [f"{figure:g} ms" for figure in (statistics.median(sizes), p95(sizes), max(sizes))]
    print_row(name, str(len(sizes)), *figures, target)


def print_count(name: str, outcomes: list[bool]) -> None:
    print_row(name, f"{sum(outcomes)} of {len(outcomes)}", "", "", "", verdict("all", all(outcomes)))


def main() -> None:
    parts = {"alone": ("One call at a time", 1, 2), "together": ("Eight calls at once", 8, 3)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(parts)} (default: all)")
    parser.add_argument("--binary", type=Path, help="a voice-testops to measure, in place of building one")
    parser.add_argument("--agent-script", type=Path, default=ROOT.parent / "shared/peers/stopwatch_agent.py")
    parser.add_argument("--delays", type=int, nargs="+", default=DELAYS_MS, metavar="MS", help="(%(default)s)")
    flags = parser.parse_args()
    if unknown := [part for part in flags.parts if part not in parts]:
        parser.error(f"no part is called {unknown[0]}")
    if not flags.agent_script.is_file():
        parser.error(f"there is no agent at {flags.agent_script}; name one with --agent-script")

    require_programs("espeak-ng", "sox")
    python = python_with(f"websockets-{WEBSOCKETS_VERSION}", f"websockets=={WEBSOCKETS_VERSION}")
    binary = (flags.binary or build("voice-testops") / "voice-testops").resolve()
    bench = Bench(binary, [python, "-W", "ignore::DeprecationWarning", flags.agent_script], flags.delays)
    print(f"Machine: {describe_machine()}.")
    print(f"Delays of {', '.join(map(str, flags.delays))} ms, burst and paced, with and without {PAD_MS} ms of pad.")
    for part in flags.parts or parts:
        bench.measure(*parts[part])


if __name__ == "__main__":
    try:
        main()
    except (InvalidRun, SetupError, FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
