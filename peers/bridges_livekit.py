"""`--agent livekit` as far as it goes with no server: the real SDK up to the door, and then a stand-in for its room."""

import base64
import hmac
import json
import shlex
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import Json, Run, Trial, free_port, says
from install import require_programs

KEY, SECRET = "key-of-the-test", "a-secret-that-is-long-enough-for-hs256"
ONE_KEY = {"id": "key", "turns": [{"dtmf": "1"}]}


def call(trial: Trial, name: str, python: Path, port: int, *scenarios: Json, wait_ms: int = 30_000) -> Run:
    flags = ["--agent", "livekit", "--endpoint", f"ws://127.0.0.1:{port}", "--livekit-python", str(python)]
    flags += ["--api-key", KEY, "--livekit-api-secret", SECRET, "--assistant-id", "front-desk", "--param", "tier=gold"]
    flags += ["--timeout-ms", str(wait_ms), "--second-listener", "whisper-base"]
    return trial.run(name, {"name": "LiveKit", "scenarios": scenarios}, *flags)


def outcome(run: Run, words: str) -> tuple[int, list[str], bool]:
    return run.exit_code, run.failure_codes, words in run.outputs["report.json"]


def wrapper(path: Path, *command: str | Path) -> Path:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)
    return path


def verified_claims(token: str) -> Json:
    signed, signature = token.rsplit(".", 1)
    if base64.urlsafe_b64decode(signature + "==") != hmac.digest(SECRET.encode(), signed.encode(), "sha256"):
        raise ValueError("the token is not signed with the secret")
    return dict(json.loads(base64.urlsafe_b64decode(signed.split(".")[1] + "==")))


def check_token(trial: Trial, python: Path) -> None:
    tokens: list[str] = []

    class Refuser(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            tokens.append(self.headers["authorization"].removeprefix("Bearer "))
            self.send_error(401)

        def log_message(self, format: str, *args: object) -> None:
            """Keeps requests out of the list of checks."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Refuser) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run = call(trial, "token", python, server.server_port, {**ONE_KEY, "connect": {"variables": {"plan": 2}}})
        server.shutdown()
    trial.check("livekit line: a refused token is reported", outcome(run, "401"), (1, ["call_refused"], True))
    claims = verified_claims(tokens[0])
    grant = claims["video"]
    trial.check(
        "livekit line: the SDK presents a signed token for one room, which dispatches the agent",
        (claims["iss"], grant["roomJoin"], grant["room"][:2], claims["attributes"], claims["roomConfig"]),
        (KEY, True, "CA", {"tier": "gold"}, {"agents": [{"agentName": "front-desk", "metadata": '{"plan": 2}'}]}),
    )
    leaks = [name for name, text in run.outputs.items() if any(key in text for key in (KEY, SECRET, tokens[0]))]
    trial.check("livekit line: no output holds the key, the secret or the token", leaks, [])


def check_room(trial: Trial, python: Path) -> None:
    require_programs("espeak-ng")
    reply, log = trial.folder / "reply.wav", trial.folder / "room.log"
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "150", "-w", reply, "A cleaning costs forty nine dollars."], check=True
    )
    python = wrapper(trial.folder / "python-in-room", python, Path(__file__).with_name("bridges_room.py"), reply, log)
    turns = [{"user": "How much is a cleaning?", "expect": [says("$49")]}, {"dtmf": "#", "expect": [says("$49")]}]
    talk = {"id": "talk", "greeting": "none", "holdTimeoutMs": 1500, "turns": turns}
    run = call(trial, "room", python, free_port(), talk)
    trial.check("livekit line: speech and keys are answered", (run.exit_code, run.failure_codes), (0, []))
    trial.check("livekit line: it hangs up", log.read_text().splitlines(), ["SOURCE_MICROPHONE", "key 11 #", "left"])

    endings = [{"id": f"key-{key}", "greeting": "none", "turns": [{"dtmf": key}, {"dtmf": "#"}]} for key in "012"]
    run = call(trial, "endings", python, free_port(), *endings)
    expected = (1, ["agent_hung_up", "agent_hung_up", "agent_error"], True)
    trial.check("livekit line: leaving and deleting the room hang up", outcome(run, "SERVER_SHUTDOWN"), expected)
    run = call(trial, "absent", python, free_port(), {**ONE_KEY, "connect": {"assistantId": "absent"}}, wait_ms=1000)
    trial.check("livekit line: no agent is a refusal", outcome(run, "no agent joined"), (1, ["call_refused"], True))


def exercise(trial: Trial, python: Path) -> None:
    without_packages = wrapper(trial.folder / "bare-python", sys.executable, "-I", "-S")
    run = call(trial, "no-sdk", without_packages, free_port(), ONE_KEY)
    trial.check("livekit line: a missing SDK is our fault", outcome(run, "pip install livekit"), (3, [], True))
    run = call(trial, "closed", python, free_port(), ONE_KEY)
    trial.check(
        "livekit line: a closed port is reported", outcome(run, "Connection refused"), (1, ["call_refused"], True)
    )
    check_token(trial, python)
    check_room(trial, python)
