"""The HTML report, used and printed in a real browser: $CHROMIUM, or the chromium on PATH."""

import json
import os
import shutil
import struct
import subprocess
from pathlib import Path

from harness import Json, Run, Trial, answers, free_port
from install import SetupError, python_with

PLAYWRIGHT = "1.55.0"
DRIVER = Path(__file__).with_name("chromium_driver.py")
TURNS = 10_000


def find_browser() -> str:
    browser = shutil.which(os.environ.get("CHROMIUM") or "chromium")
    if browser is None:
        raise SetupError("Install chromium, or name a Chrome or Chromium program in CHROMIUM.")
    return browser


def observe(trial: Trial, run_name: str, visit: str) -> Json:
    """What the driver sees on one of its visits to that run's page."""
    browser = find_browser()
    python = python_with(f"playwright-{PLAYWRIGHT}", f"playwright=={PLAYWRIGHT}")
    page = trial.folder / run_name / "report.html"
    seen: Json = json.loads(subprocess.check_output([python, DRIVER, browser, page, visit], timeout=300))
    return seen


def check_large_report(trial: Trial) -> None:
    def scenario(n: int) -> Json:
        severity = "critical" if n == TURNS - 5 else "minor"
        expect = [{"type": "must_contain_any", "phrases": ["absent"], "severity": severity}] if n % 5 == 0 else []
        return {"id": f"case-{n}", "turns": [{"user": f"Question {n}. <img src=x onerror=alert(1)>", "expect": expect}]}

    trial.run("large", {"name": "Large", "scenarios": [scenario(n) for n in range(TURNS)]})
    seen = observe(trial, "large", "large")
    trial.check("a large report has no errors and fetches nothing", (seen["errors"], seen["requests"]), ([], []))
    trial.check("the worst failure comes first", f"case-{TURNS - 5}" in seen["firstFinding"], True)
    trial.check("it shows a page of items, then more", seen["findingCounts"], [100, 200])
    trial.check("search finds a conversation that was not on show", seen["found"], ["s-case-7777"])
    trial.check("the severity filter narrows both lists", seen["critical"], [1, 1])
    trial.check("a failure links to its turn", seen["linkedTurnInView"], True)
    trial.check("it fits a phone", seen["overflowPx"], 0)


def faulty_call(trial: Trial) -> Run:
    port = free_port()
    command: list[str | Path] = [trial.binary, "serve", "--port", str(port), "--fault", "wrong-price"]
    turn = {"user": "How much is a cleaning?", "expect": [{"type": "must_contain_any", "phrases": ["$89"]}]}
    suite = {"name": "Call", "holdTimeoutMs": 30_000, "scenarios": [{"id": "price", "turns": [turn]}]}
    with trial.server(command, dict(os.environ), lambda: answers(f"http://127.0.0.1:{port}/healthz")):
        flags = ["--agent", "twilio-ws", "--endpoint", f"ws://127.0.0.1:{port}/twilio"]
        return trial.run("call", suite, *flags, "--second-listener", "whisper-base")


def check_call_report(trial: Trial) -> None:
    run = faulty_call(trial)
    turn = run.turns[0]
    trial.check("the wrong price fails", run.failure_codes, ["expected_phrase_missing"])
    check_recording_export(trial, trial.folder / "call" / run.report["scenarios"][0]["call"]["recording"])
    # The page must play with nothing beside it.
    shutil.rmtree(trial.folder / "call/calls")
    seen = observe(trial, "call", "call")
    trial.check("a call's report has no errors and fetches nothing", (seen["errors"], seen["requests"]), ([], []))
    trial.check("the pin plays from the failure's moment", seen["pin"]["startedAtMs"], turn["failures"][0]["atMs"])
    trial.check("the agent speaks there, and not just before", seen["pin"]["agentAudible"], [False, True])
    trial.check("a transcript line plays from its start", seen["line"]["startedAtMs"], turn["heard"]["caller"][0][0])
    trial.check("it fits a phone", seen["overflowPx"], 0)


def export(trial: Trial, run_name: str, **env: str) -> subprocess.CompletedProcess[str]:
    flags = ["--html", "report.html", "--pdf", "r.pdf", "--png", "r.png", "--chromium", find_browser()]
    return subprocess.run(
        [trial.binary, "export", *flags],
        cwd=trial.folder / run_name,
        env=os.environ | env,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        check=False,
    )


def poppler(tool: str, *arguments: str | Path) -> str:
    if shutil.which(tool) is None:
        raise SetupError("Install poppler-utils.")
    return subprocess.check_output([tool, *arguments], encoding="utf-8")


def check_export(trial: Trial) -> None:
    turn = {"user": "我的电话是13800138000，邮箱 wang@example.test，洗牙多少钱？"}
    failing = turn | {"expect": [{"type": "must_contain_any", "phrases": ["没有这句话"]}]}
    scenarios = [{"id": f"case-{n}", "turns": [turn if n else failing]} for n in range(4)]
    trial.run("chinese", {"name": "牙科前台", "scenarios": scenarios}, "--label", "build=2025550199")
    pdf, png = trial.folder / "chinese/r.pdf", trial.folder / "chinese/r.png"

    fonts = trial.folder / "fonts.conf"
    latin = Path(subprocess.check_output(["fc-match", "--format=%{file}", "DejaVu Sans"], encoding="utf-8")).parent
    fonts.write_text(f"<fontconfig><dir>{latin}</dir><cachedir>{trial.folder / 'fonts'}</cachedir></fontconfig>")
    done = export(trial, "chinese", FONTCONFIG_FILE=str(fonts))
    refusal = (done.returncode, "fonts-noto-cjk" in done.stderr, pdf.exists())
    trial.check("with no Chinese font it prints no boxes, and names a font", refusal, (2, True, False))

    done = export(trial, "chinese")
    trial.check("export names both files", (done.stdout, done.stderr), ("PDF report: r.pdf\nPNG report: r.png\n", ""))
    text = poppler("pdftotext", pdf, "-")
    trial.check("the PDF is A4", "(A4)" in poppler("pdfinfo", pdf), True)
    trial.check("it holds the folded conversations, in Chinese", text.count("洗牙多少钱") >= len(scenarios) + 1, True)
    trial.check("it holds the folded evidence", text.count("summary"), len(scenarios))
    trial.check("it holds no phone number or address", [it for it in ("13800138000", "wang@") if it in text], [])
    trial.check("a build number is kept", "2025550199" in text, True)
    width, height = struct.unpack(">II", png.read_bytes()[16:24])
    trial.check("the PNG is 1440 wide and longer than a screen", (width, height > 1500), (1440, True))


def check_long_export(trial: Trial) -> None:
    scenarios = [{"id": f"case-{n}", "turns": [{"user": f"Question {n}."}]} for n in range(120)]
    trial.run("long", {"name": "Long", "scenarios": scenarios})
    done = export(trial, "long")
    text = poppler("pdftotext", trial.folder / "long/r.pdf", "-")
    trial.check("the PDF holds what waits behind Show more", "Question 119." in text, True)
    refusal = (done.returncode, "--only pdf" in done.stderr, (trial.folder / "long/r.png").exists())
    trial.check("an image that would be too tall is refused, not cropped", refusal, (2, True, False))


def check_recording_export(trial: Trial, recording: Path) -> None:
    named = shutil.copy(recording, trial.folder / "in_2025550143_1.wav")
    flags: list[str | Path] = ["--agent-channel", "right", "--out-dir", trial.folder / "recorded"]
    subprocess.run([trial.binary, "analyze", named, *flags], check=True, capture_output=True, timeout=600)
    export(trial, "recorded")
    text = poppler("pdftotext", trial.folder / "recorded/r.pdf", "-")
    shown = ("timeToFirstWordMs" in text, "2025550143" in text)
    trial.check("a recording's PDF has its metrics, and not its file name", shown, (True, False))


def exercise(trial: Trial) -> None:
    check_large_report(trial)
    check_call_report(trial)
    check_export(trial)
    check_long_export(trial)
