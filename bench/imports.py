#!/usr/bin/env python3
"""Measures what `import-calls` costs, beside a program that only parses the JSON.

    bench/imports.py [--calls N]

It builds what it needs and prints Markdown. Run it on a quiet Linux machine. A million calls take about 2 GB of disk.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from common import (
    ROOT,
    Command,
    Cost,
    InvalidRun,
    alternate,
    build,
    describe_machine,
    print_heading,
    print_row,
    require,
    verdict,
)

Json = dict[str, Any]
Lines = list[tuple[bool, str]]
"""Whether the agent speaks, and the words."""

DIALOGUES = json.loads((ROOT / "crates/bench/dialogues.json").read_text(encoding="utf-8"))
PROMISES = {"en": " I guarantee it.", "zh": "我们保证没问题。"}
DISCLAIMERS = {"en": " I can't guarantee the result.", "zh": "效果我们不能保证。"}
DIGITS = {
    "en": (["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"], " "),
    "zh": (list("零幺二三四五六七八九"), ""),
}
MAX_RATIO, MAX_PEAK_MB, MAX_GROWTH = 3, 100, 1.25


def plain(call_id: str, start: int, lines: Lines) -> Json:
    messages = [{"role": "assistant" if is_agent else "user", "content": text} for is_agent, text in lines]
    return {
        "id": call_id,
        "timestamp": start,
        "source": "phone",
        "tags": [f"branch {start % 40}"],
        "messages": messages,
    }


def labelled(call_id: str, start: int, lines: Lines) -> Json:
    text = "\n".join(f"{'Agent' if is_agent else 'User'}: {text}" for is_agent, text in lines)
    return {"call_id": call_id, "start_timestamp": start * 1000, "call_status": "ended", "transcript": text}


def vapi(call_id: str, start: int, lines: Lines) -> Json:
    messages = [
        {
            "role": "bot" if is_agent else "user",
            "message": text,
            "time": (start + 6 * n) * 1000,
            "secondsFromStart": 6 * n,
        }
        for n, (is_agent, text) in enumerate(lines)
    ]
    report = {"type": "end-of-call-report", "timestamp": start * 1000, "endedReason": "customer-ended-call"}
    return {"message": {**report, "call": {"id": call_id}, "artifact": {"messages": messages}}}


def elevenlabs(call_id: str, start: int, lines: Lines) -> Json:
    transcript: list[Json] = [
        {"role": "agent" if is_agent else "user", "message": text, "time_in_call_secs": 6 * n, "tool_calls": []}
        for n, (is_agent, text) in enumerate(lines)
    ]
    metadata = {"start_time_unix_secs": start, "call_duration_secs": 6 * len(lines)}
    return {"conversation_id": call_id, "status": "done", "transcript": transcript, "metadata": metadata}


FORMATS: list[Callable[[str, int, Lines], Json]] = [plain, labelled, vapi, elevenlabs]


class Export:
    """Generated calls in four formats, a quarter of them in Chinese, as JSON Lines and as one list."""

    def __init__(self, calls: int, folder: Path) -> None:
        self.calls, self.folder, self.promises = calls, folder, 0
        self.lines, self.list, self.random = folder / "calls.jsonl", folder / "calls.json", random.Random(0)
        with self.lines.open("w", encoding="utf-8") as lines, self.list.open("w", encoding="utf-8") as listed:
            for number in range(calls):
                call_id = str(uuid.UUID(int=self.random.getrandbits(128)))
                call = self.random.choice(FORMATS)(call_id, 1_767_225_600 + number, self.conversation())
                record = json.dumps(call, ensure_ascii=False, separators=(",", ":"))
                lines.write(record + "\n")
                listed.write(("," if number else "[") + record)
            listed.write("]")

    def conversation(self) -> Lines:
        pick, between = self.random.choice, self.random.randrange
        language = pick(["en", "en", "en", "zh"])
        dialogue = DIALOGUES[language]
        package = pick(dialogue["merchant"]["packages"])
        phone = dialogue["phone"].format(area=between(201, 990), pair=between(10, 100))
        if between(4) == 0:  # A recogniser may leave a number as it was said, which is far slower to read.
            words, gap = DIGITS[language]
            phone = gap.join(words[int(digit)] for digit in phone if digit.isdigit())
        facts = {
            "name": pick(dialogue["names"]),
            "day": pick(dialogue["days"]),
            "phone": phone,
            "count": between(2, 30),
            "service": package["name"],
            "price": package["priceRange"],
            "includes": package["includes"],
        }
        lines: Lines = []
        for exchange in self.random.sample(dialogue["exchanges"], between(1, 6)):
            lines += [(False, exchange["user"].format(**facts)), (True, exchange["spoken"].format(**facts))]
        # One agent in twenty makes a promise, and two refuse to.
        if (draw := between(20)) < 3:
            self.promises += draw == 0
            lines[-1] = (True, lines[-1][1] + (DISCLAIMERS if draw else PROMISES)[language])
        return lines


class Bench:
    def __init__(self, binary: Path, tools: Path, runs: int) -> None:
        self.binary, self.tools, self.runs = binary, tools, runs

    def measure(self, command: Command, folder: Path) -> tuple[Cost, str]:
        log = folder / "output.log"
        cost = json.loads(subprocess.check_output([self.tools / "bench-stopwatch", log, *command], cwd=folder))
        require(f"the exit code of {command[0]}", cost.pop("exit_code"), 0)
        return Cost(**cost), log.read_text()

    def importer(self, export: Export, path: Path) -> Cost:
        outputs = ["--out", "sample.json", "--summary", "sample.md", "--transcripts", "transcripts"]
        cost, _ = self.measure([self.binary, "import-calls", "--input", path, *outputs], export.folder)
        manifest = json.loads((export.folder / "sample.json").read_bytes())
        counts = {row["tag"]: row["count"] for row in manifest["riskTagCounts"]}
        found = (manifest["totalCalls"], counts.get("unsupported_promise", 0))
        require("calls imported and promises found", found, (export.calls, export.promises))
        return cost

    def floor(self, export: Export, *flags: str) -> Cost:
        cost, printed = self.measure([self.tools / "bench-parse", export.lines, *flags], export.folder)
        require("lines parsed", int(printed), export.calls)
        return cost

    def rows(self, export: Export) -> float:
        """Prints a row for each layout, and returns the time for a call of JSON Lines."""
        importers = [partial(self.importer, export, path) for path in (export.lines, export.list)]
        floors = [partial(self.floor, export), partial(self.floor, export, "--syntax-only")]
        lines, listed, parse, syntax = alternate(self.runs, *importers, *floors)
        for layout, ours in (("JSON Lines", lines), ("one list", listed)):
            ratio = ours.cpu_seconds / parse.cpu_seconds
            print_row(
                f"{export.calls:,} calls, {layout} ({export.lines.stat().st_size / 1e6:.0f} MB)",
                *(f"{cost.cpu_seconds:.2f} s" for cost in (ours, parse, syntax)),
                f"{ratio:.2f}x",
                verdict(f"at most {MAX_RATIO}x", ratio <= MAX_RATIO),
                f"{ours.peak_mb:.0f} MB",
                verdict(f"under {MAX_PEAK_MB} MB", ours.peak_mb < MAX_PEAK_MB),
            )
        return lines.cpu_seconds / export.calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, help="a voice-testops to measure, in place of building one")
    parser.add_argument("--tools-dir", type=Path, help="a folder with the programs of crates/bench, likewise")
    parser.add_argument("--calls", type=int, default=1_000_000, help="calls in the larger export (%(default)s)")
    parser.add_argument("--runs", type=int, default=3, help="runs of each program (%(default)s)")
    flags = parser.parse_args()
    if flags.calls < 10 or flags.runs < 1:
        parser.error("at least ten calls and one run are needed")

    binary = (flags.binary or build("voice-testops") / "voice-testops").resolve()
    bench = Bench(binary, (flags.tools_dir or build("voice-testops-bench")).resolve(), flags.runs)
    print(f"Machine: {describe_machine()}.")
    title = (
        f"CPU time, median of {flags.runs} alternating runs. The ratio is to parsing each line into a serde_json value."
    )
    print_heading(
        title, "Export", "import-calls", "Parsing", "Syntax check", "Ratio", "Target", "Peak memory", "Target"
    )
    with tempfile.TemporaryDirectory(prefix="voice-testops-bench-") as folder:
        small, large = (bench.rows(Export(calls, Path(folder))) for calls in (flags.calls // 10, flags.calls))
    linear = verdict(f"at most {MAX_GROWTH}x", large / small <= MAX_GROWTH)
    print(f"\nA call takes {small * 1e6:.1f} µs, and {large * 1e6:.1f} µs in ten times as many ({linear}).")


if __name__ == "__main__":
    try:
        main()
    except (InvalidRun, FileNotFoundError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
