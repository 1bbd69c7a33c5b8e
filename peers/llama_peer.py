"""A real llama.cpp server plays the caller, then the agent. Its model is tiny: this checks the wire, not judgement.

Its Anthropic-style route is left out, as it ignores the schema and so small a model then writes no JSON.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Json, Run, Trial, answers, free_port
from install import SetupError, cached, run_installer
from llama_model import convert

VERSION = "9222"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Reading the prompt takes a few seconds, and far longer on a busy machine.
TIMEOUT_MS = "180000"

CALLER = {"persona": "A customer of few words.", "goal": "Ask how much a portrait session costs.", "maxTurns": 2}
CHECK = {"type": "must_not_contain", "phrases": ["guaranteed"]}
SUITE = {"name": "llama.cpp", "scenarios": [{"id": "price", "caller": CALLER, "expect": [CHECK]}]}

PROMPT = "You answer the phone at {{shop}}. Reply in one short sentence."
FIRST_WORD = {"type": "voice_metric_max", "metric": "timeToFirstWordMs", "value": int(TIMEOUT_MS)}
CHAT = [{"user": line, "expect": [FIRST_WORD]} for line in ("Hello, my name is Priya.", "When do you open?")]


def install_llama(folder: Path) -> None:
    if not shutil.which("micromamba"):
        raise SetupError("Install micromamba, which fetches llama.cpp from conda-forge.")
    package = f"llama.cpp={VERSION}=cpu*"
    run_installer("micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", package)


def model_file(programs: Path) -> Path:
    def install(folder: Path) -> None:
        folder.mkdir()
        convert(MODEL, folder / "bf16.gguf")
        # Eight-bit weights are faster on a CPU.
        run_installer(programs / "llama-quantize", folder / "bf16.gguf", folder / "model.gguf", "Q8_0")
        (folder / "bf16.gguf").unlink()

    return cached(MODEL.partition("/")[2], install) / "model.gguf"


@contextmanager
def llama_server(trial: Trial) -> Iterator[str]:
    """Yields its base URL."""
    programs, port = cached(f"llama.cpp-{VERSION}", install_llama) / "bin", free_port()
    command: list[str | Path] = [programs / "llama-server", "--model", model_file(programs), "--offline", "--no-ui"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--parallel", "1"]
    # Greedy decoding gives the same conversation each time, and several threads crawl on a busy machine.
    command += ["--temp", "0", "--threads", "1"]
    # So small a model rambles until it is cut off, unless it is kept from repeating itself.
    command += ["--dry-multiplier", "2", "--repeat-penalty", "1.2", "--repeat-last-n", "1024"]
    with trial.server(command, {"HOME": str(trial.folder)}, lambda: answers(f"http://127.0.0.1:{port}/health")):
        yield f"http://127.0.0.1:{port}"


def lines(run: Run) -> list[tuple[str, str]]:
    return [(turn["user"], turn["assistant"]) for turn in run.turns]


def doubts(run: Run) -> list[Json]:
    return [doubt for turn in run.turns for doubt in turn.get("inconclusive", [])]


def chat(trial: Trial, name: str, url: str, turns: list[Json]) -> Run:
    prompt = trial.folder / "prompt.md"
    prompt.write_text(PROMPT, encoding="utf-8")
    flags = ["--agent", "openai-chat", "--endpoint", url, "--system-prompt", str(prompt), "--param", "shop=Juniper"]
    suite = {"name": "llama.cpp", "scenarios": [{"id": "chat", "turns": turns}]}
    return trial.run(name, suite, *flags, "--timeout-ms", TIMEOUT_MS)


def exercise_as_agent(trial: Trial, url: str) -> None:
    run = chat(trial, "agent", url, CHAT)
    trial.check("as an openai-chat agent, it answers both turns", (run.exit_code, run.failure_codes), (0, []))
    streamed = [0 < turn["voiceMetrics"]["timeToFirstWordMs"] < turn["latencyMs"] for turn in run.turns]
    trial.check("each reply's first word comes before its last", streamed, [True, True])
    refused = chat(trial, "too-long", url, [{"user": "Hello there. " * 2000, "expect": [CHECK]}])
    is_quoted = any("context size" in doubt["message"] for doubt in doubts(refused))
    trial.check("the server's refusal is quoted, and inconclusive", (refused.exit_code, is_quoted), (3, True))


def exercise(trial: Trial) -> None:
    with llama_server(trial) as url:
        flags = ["--llm-url", url, "--llm-timeout-ms", TIMEOUT_MS]
        live = trial.run("live", SUITE, *flags, "--freeze", "frozen.json")
        exercise_as_agent(trial, url)
    trial.check("an improvised conversation passes", (live.exit_code, doubts(live)), (0, []))
    spoken = [turn for turn in live.turns if "improvised" in turn and turn["user"] and turn["assistant"]]
    trial.check("the model makes up each turn, and the agent answers", 1 <= len(spoken) == len(live.turns) <= 2, True)
    if live.exit_code != 0:
        return

    down = trial.run("down", SUITE, *flags)
    codes = [doubt["code"] for doubt in doubts(down)]
    trial.check("with the server stopped, improvising is inconclusive", (down.exit_code, codes), (3, ["caller_failed"]))
    replay = trial.run("replay", json.loads((trial.folder / "live/frozen.json").read_text(encoding="utf-8")))
    trial.check("the frozen script says the same with no model", (replay.exit_code, lines(replay)), (0, lines(live)))
