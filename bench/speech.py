"""Measures local speech: word errors on human speech, values heard over a telephone line, and Mandarin.

    pip install numpy onnxruntime soxr whisper-normalizer
    apt install asterisk-core-sounds-en asterisk-core-sounds-en-wav espeak-ng
    cargo build --release -p voice-testops-providers --example speech
    python bench/speech.py human values mandarin

It needs Linux.
"""

import argparse
import gzip
import json
import os
import random
import re
import resource
import subprocess
import tempfile
import time
import wave
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import soxr
from numpy.typing import NDArray
from whisper_normalizer.english import EnglishTextNormalizer

PROMPTS = Path("/usr/share/asterisk/sounds/en")
PROMPT_TEXTS = Path("/usr/share/doc/asterisk-core-sounds-en/core-sounds-en.txt.gz")
RATE = 16000

Json = dict[str, Any]
Sound = NDArray[np.float32]


@dataclass
class Program:
    """The `speech` example, which speaks, listens and matches with the product's own code."""

    path: Path
    models: Path

    def ask(self, requests: Sequence[Json], listener: str | None = None) -> tuple[list[Any], float]:
        """The answers, and the CPU seconds of the whole process."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [str(self.path), str(self.models), *([listener] if listener else [])]
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return [json.loads(line) for line in output.splitlines()], seconds

    def hear(self, listener: str, locale: str, wavs: Sequence[Path]) -> tuple[list[str], float]:
        return self.ask([{"hear": {"locale": locale, "wav": str(wav)}} for wav in wavs], listener)

    def contain(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """For each recognised text and phrase, whether a check would find the phrase."""
        return self.ask([{"contains": {"heard": heard, "phrase": phrase}} for heard, phrase in pairs])[0]

    def misheard(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """For each recognised text and phrase, whether finding the phrase needs the other listener to agree."""
        return self.ask([{"misheard": {"heard": heard, "phrase": phrase}} for heard, phrase in pairs])[0]

    def rivals(self, pairs: Sequence[tuple[str, str]]) -> list[list[str]]:
        """For each recognised text and phrase, the values heard that are of the phrase's kind."""
        return self.ask([{"rivals": {"heard": heard, "phrase": phrase}} for heard, phrase in pairs])[0]


def edit_distance(said: Sequence[str], heard: Sequence[str]) -> int:
    row = list(range(len(heard) + 1))
    for i, wanted in enumerate(said, 1):
        diagonal, row[0] = row[0], i
        for j, got in enumerate(heard, 1):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (wanted != got))
    return row[-1]


def error_rate(said: Sequence[Sequence[str]], heard: Sequence[Sequence[str]], verbose: bool) -> str:
    errors = [edit_distance(*pair) for pair in zip(said, heard, strict=True)]
    for count, wanted, got in zip(errors, said, heard, strict=True):
        if verbose and count:
            print(f"    {count}: {' '.join(wanted)}\n    -> {' '.join(got)}")
    total = sum(map(len, said))
    return f"{sum(errors) / total:.2%} ({sum(errors)} of {total})"


def read_wav(path: Path) -> tuple[Sound, int]:
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        return samples.astype(np.float32) / np.float32(32768), file.getframerate()


def prompts() -> Iterator[tuple[Path, str]]:
    """Each prompt of five or more spoken words. Text in brackets describes a sound and is not spoken."""
    for line in gzip.decompress(PROMPT_TEXTS.read_bytes()).decode().splitlines():
        name, _, text = line.partition(": ")
        text = re.sub(r"\[.*?\]|\(.*?\)|<.*?>", "", text).replace("*", "star").replace("#", "pound")
        if len(text.split()) >= 5 and (PROMPTS / f"{name}.wav").exists():
            yield PROMPTS / f"{name}.wav", text


class OnnxMoonshine:
    """The same model files on onnxruntime, decoded greedily with its key and value cache."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.encoder = onnxruntime.InferenceSession(folder / "encoder_model_quantized.onnx", options)
        self.decoder = onnxruntime.InferenceSession(folder / "decoder_model_merged_quantized.onnx", options)
        vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        self.pieces = {token: piece for piece, token in vocabulary.items() if not piece.startswith("<")}

    def hear(self, wav: Path) -> str:
        sound = soxr.resample(*read_wav(wav), RATE)
        texts = []
        while len(sound) > 15 * RATE:
            energy = (sound[5 * RATE : 15 * RATE].reshape(-1, RATE // 4) ** 2).sum(axis=1)
            cut = min(5 * RATE + int(energy.argmin()) * RATE // 4 + RATE // 8, len(sound) - RATE)
            texts.append(self.decode(sound[:cut]))
            sound = sound[cut:]
        return " ".join([*texts, self.decode(sound)])

    def decode(self, sound: Sound) -> str:
        encoded = self.encoder.run(None, {"input_values": sound[None]})[0]
        names = [node.name for node in self.decoder.get_inputs() if node.name.startswith("past_key_values")]
        cache = dict.fromkeys(names, np.zeros((1, 8, 0, 52), np.float32))
        tokens = [1]
        while tokens[-1] != 2 and len(tokens) < 24 + 14 * len(sound) / RATE:
            started = len(tokens) > 1
            wanted = [name for name in names if ".decoder." in name or not started]
            inputs = {"input_ids": [tokens[-1:]], "encoder_hidden_states": encoded, "use_cache_branch": [started]}
            outputs = ["logits", *(name.replace("past_key_values", "present") for name in wanted)]
            logits, *present = self.decoder.run(outputs, inputs | cache)
            cache.update(zip(wanted, present, strict=True))
            tokens.append(int(logits[0, -1].argmax()))
        return "".join(self.pieces.get(token, "") for token in tokens).replace("▁", " ")


def human(program: Program, options: argparse.Namespace) -> None:
    wavs, texts = zip(*list(prompts())[:: options.every], strict=True)
    normaliser = EnglishTextNormalizer()

    def words(text: str) -> list[str]:
        # The normaliser leaves a full stop behind for an ellipsis.
        return [word for word in normaliser(text).split() if word != "."]

    said = [words(text) for text in texts]
    audio = sum(len(samples) / rate for samples, rate in map(read_wav, wavs))
    print(f"Human telephone speech: {len(wavs)} prompts, {audio:.0f} s")

    def show(name: str, heard: list[str], seconds: float, verbose: bool) -> None:
        rate = error_rate(said, [words(text) for text in heard], verbose)
        print(f"  {name:14} word errors {rate}, {seconds:.1f} CPU s")

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])  # One core gives each runtime one thread.
    program.hear("moonshine-base", "en", wavs[:1])  # Any download stays out of the timing.
    show("voice-testops", *program.hear("moonshine-base", "en", wavs), options.verbose)
    start = time.process_time()
    peer = OnnxMoonshine(program.models / "moonshine-base")
    show("onnxruntime", [peer.hear(wav) for wav in wavs], time.process_time() - start, False)
    os.sched_setaffinity(0, cores)


@dataclass
class Reply:
    """What an agent says, the value in it, and near misses that a check must not accept."""

    text: str
    right: str
    wrong: list[str]


def confusable(number: int) -> int:
    """Fifteen for fifty and the reverse; otherwise ten more."""
    hundreds, rest = number - number % 100, number % 100
    if 13 <= rest <= 19:
        return hundreds + (rest - 10) * 10
    return hundreds + rest // 10 + 10 if rest >= 30 and rest % 10 == 0 else number + 10


def price(rng: random.Random) -> tuple[str, list[str]]:
    sizes = [rng.randint(5, 99), rng.choice([13, 14, 15, 16, 18, 30, 40, 50, 60, 80]), rng.randint(101, 999)]
    dollars = rng.choice([*sizes, rng.randint(21, 199) * 50, rng.randint(120, 1900) * 1000])
    cents = rng.choice(["", "", ".50", ".99", ".25"]) if dollars < 1000 else ""
    others = [confusable(dollars), dollars + 1, dollars * 10, dollars // 10 or 1]
    return f"${dollars:,}{cents}", [*(f"${other:,}{cents}" for other in others), f"${dollars:,}.75"]


def clock(rng: random.Random) -> tuple[str, list[str]]:
    def written(hour: int, minute: int, half: str) -> str:
        return f"{hour}:{minute:02} {half}" if minute else f"{hour} {half}"

    hour, minute = rng.randint(1, 12), rng.choice([0, 0, 5, 10, 15, 20, 30, 30, 40, 45, 50])
    half, other_half = ("AM", "PM") if 7 <= hour <= 11 else ("PM", "AM")
    near = {15: 50, 50: 15, 30: 13, 40: 14}.get(minute, minute + 10)
    wrong = [written(hour % 12 + 1, minute, half), written(hour, near, half), written(hour, minute, other_half)]
    return written(hour, minute, half), wrong


def phone(rng: random.Random) -> tuple[str, list[str]]:
    right = f"{rng.randint(201, 989)}-{rng.choice([555, rng.randint(200, 999)])}-{rng.randint(0, 9999):04}"
    places = rng.sample([place for place, sign in enumerate(right) if sign != "-"], 3)
    return right, [f"{right[:at]}{(int(right[at]) + rng.randint(1, 9)) % 10}{right[at + 1 :]}" for at in places]


ENGLISH = {
    price: [
        "That comes to {}, including tax.",
        "The price is {}.",
        "We would ask {} for that, and there are no other fees.",
        "Sure. Your balance today is {}. Would you like to pay now?",
        "It is listed at {} at the moment.",
    ],
    clock: [
        "I have an opening at {} on Thursday.",
        "You are booked for {}.",
        "The technician should arrive by {} tomorrow. Does that work?",
        "Our office closes at {} during the holidays.",
        "How about {}, with Doctor Patel?",
    ],
    phone: [
        "You can reach us at {}.",
        "I have your number as {}. Is that right?",
        "Please call {} if anything changes.",
        "The direct line for billing is {}, on weekdays.",
        "We will text {} when it is ready.",
    ],
}


def chinese_price(rng: random.Random) -> tuple[str, list[str]]:
    yuan = rng.choice([rng.randint(10, 99), rng.randint(10, 99) * 10 + 9, rng.randint(11, 99) * 100])
    return f"{yuan}元", [f"{other}元" for other in (yuan + 1, yuan + 10, yuan * 10)]


def chinese_clock(rng: random.Random) -> tuple[str, list[str]]:
    hour, minute = rng.randint(1, 6), rng.choice(["半", "15分", "40分"])
    return f"下午{hour}点{minute}", [f"下午{hour + 1}点{minute}", f"下午{hour}点20分"]


def chinese_phone(rng: random.Random) -> tuple[str, list[str]]:
    number = rng.randint(13_000_000_000, 18_999_999_000)
    return str(number), [str(number + 1), str(number + 100)]


MANDARIN = {
    chinese_price: ["这个套餐的价格是{}。", "一共是{}，请问您怎么付款？", "现在预约只要{}，没有其他费用。"],
    chinese_clock: ["已经帮您约好明天{}。", "请问星期六{}可以吗？", "我们的工作人员会在{}联系您。"],
    chinese_phone: ["您的电话是{}，对吗？", "有问题请联系{}。"],
}


def replies(templates: dict[Any, list[str]], count: int, seed: int) -> list[Reply]:
    rng = random.Random(seed)
    made = []
    for index in range(count):
        value, sentences = list(templates.items())[index % len(templates)]
        right, wrong = value(rng)
        made.append(Reply(rng.choice(sentences).format(right), right, wrong))
    return made


def verdicts(program: Program, transcripts: list[list[str]], checks: list[tuple[int, str]]) -> list[str]:
    """How `must_contain_any` ends for each reply's index and value, given each listener's transcripts."""
    pairs = [[(heard[index], value) for index, value in checks] for heard in transcripts]
    found = zip(*map(program.contain, pairs), strict=True)
    doubted = zip(*map(program.misheard, pairs), strict=True)
    rivals = zip(*map(program.rivals, pairs), strict=True)

    def verdict(first: str, hits: Sequence[bool], doubts: Sequence[bool], values: Sequence[list[str]]) -> str:
        if not first:  # A reply with no words gets no second opinion.
            return "failed"
        if all(hits) or any(hit and not doubt for hit, doubt in zip(hits, doubts, strict=True)):
            return "passed"
        return "inconclusive" if any(other != values[0] for other in values) else "failed"

    cases = zip(pairs[0], found, doubted, rivals, strict=True)
    return [verdict(first, hits, doubts, values) for (first, _), hits, doubts, values in cases]


def tally(outcomes: list[str]) -> str:
    counts = Counter(outcomes)
    return ", ".join(f"{counts[name]} {name}" for name in ("passed", "inconclusive", "failed"))


def hear_replies(
    program: Program, locale: str, spoken: list[Reply], voices: list[str], listeners: list[str], verbose: bool
) -> list[list[str]]:
    """Prints how the values fare, and returns what each listener heard."""
    with tempfile.TemporaryDirectory() as folder:
        wavs = [Path(folder, f"{index}.wav") for index in range(len(spoken))]
        # Each voice takes three replies in a row, one of each kind.
        speakers = [voices[index // 3 % len(voices)] for index in range(len(spoken))]
        lines = zip(spoken, speakers, wavs, strict=True)
        program.ask([{"say": {"locale": locale, "voice": v, "text": r.text, "wav": str(w)}} for r, v, w in lines])
        results = [program.hear(listener, locale, wavs) for listener in listeners]

    transcripts = [heard for heard, _ in results]
    right = [(index, reply.right) for index, reply in enumerate(spoken)]
    wrong = [(index, value) for index, reply in enumerate(spoken) for value in reply.wrong]
    for listener, (heard, seconds) in zip(listeners, results, strict=True):
        print(f"  {listener:14} alone: {verdicts(program, [heard], right).count('passed')} right, {seconds:.0f} CPU s")
    for name, checks in ("right", right), ("wrong", wrong):
        outcomes = verdicts(program, transcripts, checks)
        print(f"  {len(checks)} {name} values: {tally(outcomes)}")
        for (index, value), outcome in zip(checks, outcomes, strict=True):
            if verbose and (outcome == "passed") != (name == "right"):
                print(f"    {value} {outcome} from {speakers[index]}: {[heard[index] for heard in transcripts]}")
    return transcripts


def values(program: Program, options: argparse.Namespace) -> None:
    spoken = replies(ENGLISH, 180 // options.every, options.seed)
    voices = ["kristin", "ljspeech", "norman"]
    print(f"Prices, times and phone numbers through 8 kHz mu-law, in the voices {', '.join(voices)}")
    hear_replies(
        program, "en", spoken, voices, options.listeners or ["moonshine-base", "whisper-small"], options.verbose
    )


def mandarin(program: Program, options: argparse.Namespace) -> None:
    spoken = replies(MANDARIN, 30 // options.every, options.seed)
    listeners = options.listeners or ["whisper-small", "whisper-base"]
    print("Mandarin from espeak-ng through 8 kHz mu-law")
    heard = hear_replies(program, "zh-CN", spoken, ["espeak-male", "espeak-female"], listeners, options.verbose)

    def characters(texts: list[str]) -> list[list[str]]:
        words = program.ask([{"words": {"locale": "zh-CN", "text": text}} for text in texts])[0]
        return [[character for character in text if character.isalnum()] for text in words]

    said = characters([reply.text for reply in spoken])
    for listener, texts in zip(listeners, heard, strict=True):
        print(f"  {listener:14} character errors {error_rate(said, characters(texts), False)}")


def main() -> None:
    parts = {part.__name__: part for part in (human, values, mandarin)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[1] / "target/release/examples/speech")
    parser.add_argument("--models-dir", type=Path, default=Path.home() / ".cache/voice-testops/models")
    parser.add_argument("--listeners", nargs="+", help="in place of the default first and second")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use one clip in N")
    parser.add_argument("--seed", type=int, default=0, help="draws the values")
    parser.add_argument("--verbose", action="store_true", help="show each mistake")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](Program(options.program, options.models_dir), options)


if __name__ == "__main__":
    main()
