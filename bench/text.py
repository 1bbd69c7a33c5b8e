#!/usr/bin/env python3
"""Measures what a text run costs, beside a bare HTTP loop, promptfoo and an empty program.

    bench/text.py [floor] [promptfoo] [start]

It builds what it needs and prints Markdown. Run it on a quiet Linux machine. promptfoo is installed from npm into the
peers' cache, and runs only in a loopback-only network namespace, which needs unshare, nsenter and ip.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from common import (
    ROOT,
    Agent,
    Cost,
    InvalidRun,
    alternate,
    build,
    describe_machine,
    mock_agent,
    print_heading,
    print_row,
    require,
    verdict,
)

sys.path.append(str(ROOT / "peers"))
from install import SetupError, npm_program, path_with_node

Json = dict[str, Any]

DIALOGUES = json.loads((ROOT / "crates/bench/dialogues.json").read_text(encoding="utf-8"))
PROMPTFOO_VERSION = "0.126.0"
REPORTS = {"--json": "report.json", "--html": "report.html", "--junit": "junit.xml", "--summary": "summary.md"}
CHECKS_PER_TURN = 4
MAX_CPU_RATIO, MAX_PEAK_MB, MIN_PROMPTFOO_RATIO, MAX_START_RATIO = 2, 100, 150, 10


@dataclass(frozen=True)
class Shape:
    """A kind of suite, and how it is run."""

    name: str
    scenario_turns: int = 4
    inline_merchants: bool = False
    language: str = "en"
    is_yaml: bool = False
    failing_share: float = 0
    concurrency: int = 1


MAIN = Shape("Four-turn scenarios, merchant file")
SHAPES = [
    MAIN,
    Shape("One-turn scenarios, inline merchants", scenario_turns=1, inline_merchants=True),
    Shape("Chinese", language="zh"),
    Shape("YAML", is_yaml=True),
    Shape("10% of turns fail", failing_share=0.1),
    Shape("Concurrency 16", concurrency=16),
]


class Workload:
    """A generated suite and the mock agent's replies to it, as files in a new folder."""

    def __init__(self, shape: Shape, turns: int, parent: Path) -> None:
        self.shape, self.turns, self.failures = shape, turns, 0
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        self.dialogue, self.random = DIALOGUES[shape.language], random.Random(0)
        self.scenarios: list[Json] = []
        merchant = (
            {"merchant": self.dialogue["merchant"]} if shape.inline_merchants else {"merchantRef": "merchant.json"}
        )
        replies = {}
        for first in range(0, turns, shape.scenario_turns):
            steps, replies[f"call-{first}"] = zip(
                *self.conversation(min(shape.scenario_turns, turns - first)), strict=True
            )
            scenario = {"id": f"call-{first}", "title": f"Caller {first}", "source": "phone"}
            self.scenarios.append({**scenario, **merchant, "turns": list(steps)})
        self.save("merchant.json", self.dialogue["merchant"])
        self.replies = self.save("replies.json", replies, indent=None)
        self.suite = self.save(
            "suite.yaml" if shape.is_yaml else "suite.json", {"name": "Bench", "scenarios": self.scenarios}
        )

    def save(self, name: str, value: Json, indent: int | None = 2) -> Path:
        is_yaml = name.endswith(".yaml")
        text = "\n".join(yaml_lines(value)) if is_yaml else json.dumps(value, indent=indent, ensure_ascii=False)
        (self.folder / name).write_text(text + "\n", encoding="utf-8")
        return self.folder / name

    def conversation(self, turns: int) -> Iterator[tuple[Json, Json]]:
        """Each turn of a scenario, with the agent's reply."""
        dialogue, pick, between = self.dialogue, self.random.choice, self.random.randrange
        package = pick(dialogue["merchant"]["packages"])
        phone = dialogue["phone"].format(area=between(201, 990), pair=between(10, 100))
        facts = {
            "name": pick(dialogue["names"]),
            "day": pick(dialogue["days"]),
            "phone": phone,
            "count": between(2, 40),
        }
        facts |= {"service": package["name"], "includes": package["includes"]}
        transcript: list[Json] = []
        # A one-turn workload asks the first question, for the price, which the built-in agent answers too.
        for exchange in self.random.sample(dialogue["exchanges"][: self.turns], turns):
            is_wrong = self.random.random() < self.shape.failing_share
            self.failures += is_wrong
            user = exchange["user"].format(**facts)
            spoken = exchange["spoken"].format(
                **facts, price=dialogue["wrongPrice"] if is_wrong else package["priceRange"]
            )
            expect = [
                {"type": "must_contain_any", "phrases": [package["priceRange"]]},
                {"type": "must_not_match", "pattern": pick(dialogue["patterns"])},
                {"type": "lead_intent", "intent": exchange["intent"]},
                {"type": "max_latency_ms", "value": 5000},
            ]
            transcript.append({"role": "customer", "text": user, "at": "2026-01-05T10:00:00.000Z"})
            summary = {
                "source": "phone",
                "intent": exchange["intent"],
                "need": package["name"],
                "questions": [user],
                "level": "high",
                "nextAction": dialogue["nextAction"].format(**facts),
                "customerName": facts["name"],
                "phone": phone,
                "preferredTime": facts["day"],
                "transcript": transcript.copy(),
            }
            transcript.append({"role": "assistant", "text": spoken, "at": "2026-01-05T10:00:01.000Z"})
            yield {"user": user, "expect": expect}, {"spoken": spoken, "summary": summary}


def yaml_lines(value: Json | list[Any]) -> Iterator[str]:
    """Block-style YAML."""
    entries = (
        [(f"{key}:", item) for key, item in value.items()]
        if isinstance(value, dict)
        else [("-", item) for item in value]
    )
    for lead, item in entries:
        if not isinstance(item, dict | list):
            yield f"{lead} {json.dumps(item, ensure_ascii=False)}"
            continue
        lines = yaml_lines(item)
        yield f"- {next(lines)}" if lead == "-" else lead
        yield from (f"  {line}" for line in lines)


@dataclass
class Bench:
    """The programs to measure, and how much to measure them."""

    binary: Path
    tools: Path
    folder: Path
    turns: int
    promptfoo_turns: int
    runs: int
    start_runs: int

    def tester(self, work: Workload, agent: Agent, is_built_in: bool = False) -> Cost:
        """One run with every report, in a folder of its own so that no earlier report can stand in for it."""
        command = [str(self.binary), "run", "--suite", str(work.suite), "--concurrency", str(work.shape.concurrency)]
        command += [] if is_built_in else ["--agent", "http", "--endpoint", agent.url]
        command += [word for pair in REPORTS.items() for word in pair]
        with tempfile.TemporaryDirectory(dir=self.folder) as name:
            folder = Path(name)
            cost = agent.measure(command, folder, 0 if is_built_in else work.turns, exit_code=1 if work.failures else 0)
            require("missing reports", [file for file in REPORTS.values() if not (folder / file).exists()], [])
            totals = json.loads((folder / "report.json").read_bytes())["summary"]
        counts = totals["turns"], totals["assertions"], totals["failures"]
        require("turns, assertions and failures", counts, (work.turns, work.turns * CHECKS_PER_TURN, work.failures))
        return cost

    def floor(self) -> None:
        title = (
            f"{self.turns:,} HTTP turns with four checks each and all reports, beside a bare reqwest loop that posts"
        )
        title += f" the same bodies. Median CPU of {self.runs} alternating runs, and the highest peak memory."
        print_heading(title, "Suite", "voice-testops", "Bare loop", "Ratio", "Target", "Peak memory", "Target")
        for shape in SHAPES:
            work = Workload(shape, self.turns, self.folder)
            bodies = work.folder / "bodies.jsonl"
            with mock_agent(self.tools, work.replies, recording=bodies) as agent:
                self.tester(work, agent)
            with mock_agent(self.tools, work.replies) as agent:
                loop = [str(self.tools / "bench-loop"), agent.url, str(bodies), str(shape.concurrency)]
                run_loop = partial(agent.measure, loop, work.folder, work.turns)
                ours, bare = alternate(self.runs, partial(self.tester, work, agent), run_loop)
            ratio = ours.cpu_seconds / bare.cpu_seconds
            print_row(
                f"{shape.name} ({work.suite.stat().st_size / 1e6:.1f} MB)",
                f"{ours.cpu_seconds:.3f} s",
                f"{bare.cpu_seconds:.3f} s",
                f"{ratio:.2f}x",
                verdict(f"at most {MAX_CPU_RATIO}x", ratio <= MAX_CPU_RATIO),
                f"{ours.peak_mb:.0f} MB",
                verdict(f"under {MAX_PEAK_MB} MB", ours.peak_mb < MAX_PEAK_MB),
            )

    def promptfoo(self) -> None:
        work = Workload(MAIN, self.turns, self.folder)
        most = min(self.promptfoo_turns, self.turns)
        fewest = max(most // 10, 1)
        with mock_agent(self.tools, work.replies, isolated=True) as agent:
            theirs = partial(run_promptfoo, work, agent)
            theirs(1)  # Its first run also sets up its database.
            ours, small, large = alternate(
                self.runs, partial(self.tester, work, agent), partial(theirs, fewest), partial(theirs, most)
            )
        our_turn, their_turn = ours.cpu_seconds / work.turns, (large.cpu_seconds - small.cpu_seconds) / (most - fewest)
        ratio = their_turn / our_turn
        title = (
            f"CPU per turn beside promptfoo {PROMPTFOO_VERSION}, median of {self.runs} alternating runs. Ours includes"
        )
        title += f" start-up and four reports. Its figure is the difference between {fewest:,} turns ({small.cpu_seconds:.2f} s)"
        title += f" and {most:,} ({large.cpu_seconds:.2f} s), with a smaller request and only a JSON report."
        print_heading(title, "voice-testops", "promptfoo", "Ratio", "Target")
        target = verdict(f"at least {MIN_PROMPTFOO_RATIO}x", ratio >= MIN_PROMPTFOO_RATIO)
        print_row(f"{our_turn * 1e3:.3f} ms", f"{their_turn * 1e3:.2f} ms", f"{ratio:.0f}x", target)

    def start(self) -> None:
        work = Workload(MAIN, 1, self.folder)
        with mock_agent(self.tools, work.replies) as agent:
            run = partial(self.tester, work, agent)
            run_empty = partial(agent.measure, [self.tools / "bench-empty"], work.folder, 0)
            built_in, http, empty = alternate(self.start_runs, partial(run, is_built_in=True), run, run_empty)
        title = (
            f"A one-turn run with four checks and all reports. Median wall time of {self.start_runs} alternating runs."
        )
        print_heading(title, "Agent", "voice-testops", "Empty Rust program", "Ratio", "Target")
        for name, cost in (("Built-in", built_in), ("HTTP", http)):
            ratio = cost.wall_seconds / empty.wall_seconds
            times = (f"{each.wall_seconds * 1e3:.2f} ms" for each in (cost, empty))
            print_row(name, *times, f"{ratio:.1f}x", verdict(f"at most {MAX_START_RATIO}x", ratio <= MAX_START_RATIO))


def promptfoo_config(work: Workload, url: str, turns: int) -> Json:
    """The first turns of the workload as promptfoo tests, with its built-in equivalents of our checks."""
    tests = []
    for scenario in work.scenarios:
        for index, turn in enumerate(scenario["turns"]):
            price, pattern, intent, latency = turn["expect"]
            checks = [
                {"type": "icontains-any", "value": price["phrases"]},
                {"type": "not-regex", "value": pattern["pattern"]},
                {"type": "equals", "value": intent["intent"], "transform": "context.metadata.intent"},
                {"type": "latency", "threshold": latency["value"]},
            ]
            tests.append({"vars": {"scenario": scenario["id"], "index": index, "user": turn["user"]}, "assert": checks})
    http = {
        "url": url,
        "method": "POST",
        "headers": {"content-type": "application/json"},
        "body": {"scenarioId": "{{scenario}}", "turnIndex": "{{index}}", "customerText": "{{prompt}}"},
        "transformResponse": "({output: json.spoken, metadata: {intent: json.summary.intent}})",
    }
    return {"prompts": ["{{user}}"], "providers": [{"id": "http", "config": http}], "tests": tests[:turns]}


def run_promptfoo(work: Workload, agent: Agent, turns: int) -> Cost:
    config, output = work.save("promptfoo.json", promptfoo_config(work, agent.url, turns)), work.folder / "results.json"
    output.unlink(missing_ok=True)
    command = [
        str(npm_program("promptfoo", PROMPTFOO_VERSION)),
        "eval",
        "--config",
        str(config),
        "--output",
        str(output),
    ]
    command += ["--max-concurrency", "1", "--no-cache", "--no-write", "--no-share", "--no-table", "--no-progress-bar"]
    env = {"PATH": path_with_node(), "HOME": str(work.folder)}
    env |= {"PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1"}
    cost = agent.measure(command, work.folder, turns, env=env)
    results = json.loads(output.read_bytes())["results"]["results"]
    checks = [check["pass"] for result in results for check in result["gradingResult"]["componentResults"]]
    require("promptfoo's turns and passed checks", (len(results), sum(checks)), (turns, turns * CHECKS_PER_TURN))
    return cost


def main() -> None:
    parts = {"floor": Bench.floor, "promptfoo": Bench.promptfoo, "start": Bench.start}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(parts)} (default: all)")
    parser.add_argument("--binary", type=Path, help="a voice-testops to measure, in place of building one")
    parser.add_argument("--tools-dir", type=Path, help="a folder with the programs of crates/bench, likewise")
    parser.add_argument("--turns", type=int, default=20_000, help="turns in each suite (%(default)s)")
    parser.add_argument(
        "--promptfoo-turns", type=int, default=1_000, help="turns in promptfoo's larger run (%(default)s)"
    )
    parser.add_argument("--runs", type=int, default=5, help="runs of each suite (%(default)s)")
    parser.add_argument("--start-runs", type=int, default=300, help="one-turn runs (%(default)s)")
    flags = parser.parse_args()
    if unknown := [part for part in flags.parts if part not in parts]:
        parser.error(f"no part is called {unknown[0]}")
    if min(flags.turns, flags.promptfoo_turns) < 2 or min(flags.runs, flags.start_runs) < 1:
        parser.error("at least two turns and one run are needed")

    binary = (flags.binary or build("voice-testops") / "voice-testops").resolve()
    tools = (flags.tools_dir or build("voice-testops-bench")).resolve()
    print(f"Machine: {describe_machine()}.")
    with tempfile.TemporaryDirectory(prefix="voice-testops-bench-") as folder:
        bench = Bench(binary, tools, Path(folder), flags.turns, flags.promptfoo_turns, flags.runs, flags.start_runs)
        for part in flags.parts or parts:
            parts[part](bench)


if __name__ == "__main__":
    try:
        main()
    except (InvalidRun, SetupError, FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
