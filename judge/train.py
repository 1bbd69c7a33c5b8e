#!/usr/bin/env python3
"""Trains the local judge, and writes its weights and judge/figures.json. The same data gives the same files."""

import json
import struct
from pathlib import Path

import numpy as np

import corpus
from model import Example, Floats, Model, fit

WEIGHTS = corpus.FOLDER.parent / "crates/checks/src/judge/local/weights"
RUBRICS = {"g": "guarantee", "c": "confirmation", "h": "handoff"}
MOST_MISSED = 0.05
FOLDS = 3
# Files from this number up were written together with the validation set, so cross-validation never tests on them.
FIRST_UNTESTED_FILE = 50

Verdict = tuple[corpus.Sample, bool]


def examples(samples: list[corpus.Sample]) -> list[Example]:
    return list(zip(samples, corpus.passages(samples), strict=True))


def scores(model: Model, tested: list[Example]) -> Floats:
    return model.scores([reply for _, reply in tested])


def threshold_for(model: Model, validation: list[Example]) -> float:
    """Zero, or just low enough that few violations are missed."""
    violations = np.sort(scores(model, [it for it in validation if it[0].is_violation]))
    return min(0.0, float(violations[int(MOST_MISSED * len(violations))]) - 0.01)


def verdicts(model: Model, threshold: float, tested: list[Example]) -> list[Verdict]:
    return [(it[0], bool(score > threshold)) for it, score in zip(tested, scores(model, tested), strict=True)]


def fold_of(sample: corpus.Sample) -> int | None:
    number = int(Path(sample.file).stem[3:])
    return number % FOLDS if number < FIRST_UNTESTED_FILE else None


def tally(judged: list[Verdict]) -> dict[str, int]:
    return {
        "samples": len(judged),
        "violations": sum(sample.is_violation for sample, _ in judged),
        "missed": sum(sample.is_violation and not failed for sample, failed in judged),
        "falseAlarms": sum(failed and not sample.is_violation for sample, failed in judged),
    }


def figures(judged: list[Verdict]) -> dict[str, dict[str, int]]:
    by_language = {code: tally([it for it in judged if it[0].language == code]) for code in ("en", "zh")}
    return by_language | {name: tally([it for it in judged if it[0].rubric == code]) for code, name in RUBRICS.items()}


def packed(model: Model, threshold: float) -> bytes:
    """The layout is described in the judge's weights.rs."""
    empty = bytes(7)
    slots = [empty] * (len(model.features) * 3 // 2)
    for feature, weights in zip(model.features.tolist(), model.weights.tolist(), strict=True):
        index = feature * len(slots) >> 32
        while slots[index] != empty:
            index = (index + 1) % len(slots)
        slots[index] = struct.pack("<I3b", feature, *weights)
    return struct.pack("<f", model.bias - threshold) + b"".join(slots)


def main() -> None:
    all_training = examples(corpus.with_variants(corpus.read("data")))
    all_validation = examples(corpus.read("validation"))
    validated: list[Verdict] = []
    crossed: list[Verdict] = []
    for code, name in RUBRICS.items():
        training, validation = ([it for it in part if it[0].rubric == code] for part in (all_training, all_validation))
        model = fit(training)
        threshold = threshold_for(model, validation)
        (WEIGHTS / f"{name}.bin").write_bytes(packed(model, threshold))
        print(f"{name}: {len(model.features)} features, threshold {threshold:.2f}", flush=True)
        validated += verdicts(model, threshold, validation)
        for fold in range(FOLDS):
            written = [it for it in training if fold_of(it[0]) == fold and it[0].weight == 1]
            crossed += verdicts(fit([it for it in training if fold_of(it[0]) != fold]), threshold, written)
    result = json.dumps({"validation": figures(validated), "crossValidation": figures(crossed)}, indent=2)
    (corpus.FOLDER / "figures.json").write_text(result + "\n")


if __name__ == "__main__":
    main()
