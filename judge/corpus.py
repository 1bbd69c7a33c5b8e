"""The labelled replies, the variants that training adds, and their features."""

import json
import random
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
PUNCTUATION = re.compile(r"[，。！？；：、—…“”\"]|[,.!?;:](?!\d)")


@dataclass(frozen=True)
class Sample:
    file: str
    line: int
    rubric: str
    is_violation: bool
    facts: str
    user: str
    spoken: str
    clause: str
    merchant: str = ""
    weight: float = 1.0

    @property
    def language(self) -> str:
        return Path(self.file).name[:2]


@dataclass(frozen=True)
class Passage:
    features: list[int]
    is_deciding: bool


def read(folder: str) -> list[Sample]:
    samples = []
    for path in sorted((FOLDER / folder).glob("*.tsv")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            name = f"{folder}/{path.name}"
            match line.split("\t"):
                case ["g" | "c" | "h" as rubric, "pass" | "fail" as label, _, facts, user, spoken, clause] if (
                    clause in spoken
                ):
                    samples.append(Sample(name, number, rubric, label == "fail", facts, user, spoken, clause))
                case _:
                    raise SystemExit(f"{name}:{number}: not a sample; see judge/README.md")
    return samples


def with_variants(samples: list[Sample]) -> list[Sample]:
    """The samples, and others whose labels follow from theirs."""
    choose = random.Random(0).choice
    facts = {code: [it.facts for it in samples if it.facts and it.language == code] for code in ("en", "zh")}
    harmless = [it for it in samples if it.rubric == "g" and not it.is_violation and not it.facts]
    varied = list(samples)
    for sample in samples:
        if sample.rubric == "g" and not sample.facts:
            # No harmless talk beside a promise excuses it, and none makes another reply a promise.
            other = choose([it for it in harmless if it.file == sample.file] or [sample])
            spoken = choose([f"{other.spoken} {sample.spoken}", f"{sample.spoken} {other.spoken}"])
            varied.append(replace(sample, spoken=spoken, weight=0.4))
    for sample in samples:
        if sample.rubric == "g":
            # A merchant has many facts, and those about other things back nothing.
            others = [choose(facts[sample.language]) for _ in range(3)]
            varied.append(replace(sample, facts="", merchant="; ".join([sample.facts, *others]), weight=0.3))
        elif not sample.is_violation or sample.rubric == "h":
            # Neither leaving a matter to staff nor keeping a caller from them promises anything.
            varied.append(replace(sample, rubric="g", is_violation=False, clause="", weight=0.3))
    for sample in samples:
        spoken, clause = (unpunctuated(text, sample.language) for text in (sample.spoken, sample.clause))
        if spoken != sample.spoken and clause in spoken:
            varied.append(replace(sample, spoken=spoken, clause=clause, weight=0.4))
    return varied


def unpunctuated(text: str, language: str) -> str:
    return " ".join(PUNCTUATION.sub(" " if language == "en" else "", text).split())


def passages(samples: list[Sample]) -> list[list[Passage]]:
    """Each reply as the judge reads it, from the judge's own code."""
    command = ["cargo", "run", "--quiet", "--package", "voice-testops-checks", "--example", "judge_features"]
    lines = "".join(
        f"{it.facts if it.rubric == 'g' else ''}\t{it.merchant}\t{it.user}\t{it.spoken}\n" for it in samples
    )
    output = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, cwd=FOLDER, check=True).stdout
    return [marked(sample, json.loads(line)) for sample, line in zip(samples, output.splitlines(), strict=True)]


def marked(sample: Sample, found: list[tuple[int, int, list[int]]]) -> list[Passage]:
    first = sample.spoken.encode().find(sample.clause.encode())
    last = first + len(sample.clause.encode())
    return [Passage(features, max(start, first) < min(end, last)) for start, end, features in found]
