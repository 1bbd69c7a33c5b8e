"""Real SIP calls: to baresip, directly and through Kamailio, to SIPp, and to an agent whose reply delay is known."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from harness import Json, Run, Trial
from install import require_programs, run_installer
from sip_programs import PASSWORD, Network, loopback_only
from sip_sound import RATE, audible_windows, read_wav, silence, spoken
from sip_timed_agent import TimedAgent

LISTENERS = ["--second-listener", "whisper-base"]
DELAY_MS = 700
TOLERANCE_MS = 20
BRISK = {"endOfTurnMs": 800, "holdTimeoutMs": 800}
# baresip plays one recording, so each reply follows a gap that is long enough for the caller's turn.
RECORDING = [
    (0.5, "Thanks for calling. How can I help you?"),
    (4.5, "A cleaning costs forty nine dollars."),
    (4.5, "We are open on Monday morning."),
    (2.5, "Thank you, our staff will call you back."),
]


def says(phrase: str) -> list[Json]:
    return [{"type": "must_contain_any", "phrases": [phrase]}]


def suite(*turns: Json, **settings: object) -> Json:
    return {"name": "SIP", "scenarios": [{"id": "call", "turns": turns, **BRISK, **settings}]}


TURNS: list[Json] = [
    {"user": "How much is a cleaning?", "expect": says("$49")},
    {"user": "When are you open?", "expect": says("Monday")},
    {"dtmf": "7", "expect": says("call you back")},
]


def findings(run: Run) -> list[str]:
    return [found["message"] for turn in run.turns for found in turn["failures"] + turn.get("inconclusive", [])]


def check_delay(trial: Trial, loss: float) -> None:
    agent = TimedAgent(spoken("Yes, we are open today.", trial.folder), DELAY_MS, loss)
    questions = [{"user": line} for line in ("Are you open?", "Can I come today?", "Is that right?")]
    with agent.listening() as address:
        flags = ["--agent", "sip", "--sip-uri", address, "--repeat", "3", "--concurrency", "3", *LISTENERS]
        run = trial.run(f"delay-{loss}", suite(*questions, greeting="none"), *flags)
    turns = [turn for repeat in run.report["scenarios"][0]["repeats"] for turn in repeat["turns"]]
    errors = [turn["voiceMetrics"]["timeToFirstWordMs"] - DELAY_MS for turn in turns]
    print(f"     errors in ms, with {agent.lost} of {agent.sent} packets lost: {errors}", flush=True)
    # Whatever a busy machine adds, the tester must own up to.
    wrong = [
        error
        for error, turn in zip(errors, turns, strict=True)
        if abs(error) > TOLERANCE_MS + turn.get("testerLagMs", 0)
    ]
    claim = f"a {DELAY_MS} ms delay is measured within {TOLERANCE_MS} ms, with {loss:.0%} loss"
    trial.check(claim, (run.exit_code, len(errors), wrong), (0, 9, []))


def check_conversation(trial: Trial, route: str, run: Run, baresip: Path, codec: str) -> None:
    statuses = [check["status"] for turn in run.turns for check in turn.get("checks", [])]
    trial.check(f"a spoken suite passes {route}", (run.exit_code, findings(run), statuses), (0, [], ["passed"] * 3))
    audible = audible_windows(read_wav(next(baresip.glob("*-dec.wav")))[1])
    lines = sum(later - earlier > RATE for earlier, later in pairwise([-2 * RATE, *audible]))
    log = (baresip / "server.log").read_text(errors="replace")
    heard = (lines, f"decoder: {codec}" in log, "received event: '7'" in log, "session closed" in log)
    trial.check(f"baresip gets both lines in {codec}, the key and the hang-up {route}", heard, (2, True, True, True))


def call_directly(network: Network, sound: list[int]) -> Run:
    with network.baresip(network.trial.folder / "baresip", 5060, "PCMU", sound):
        flags = ["--agent", "sip", "--sip-uri", "sip:agent@127.0.0.1", *LISTENERS]
        return network.tester("direct").run("direct", suite(*TURNS), *flags)


def call_through_kamailio(network: Network, sound: list[int], transport: str, port: int) -> list[Run]:
    """With a wrong password, and then the right one."""
    folder, runs = network.trial.folder, []
    flags = [
        "--agent",
        "sip",
        "--sip-uri",
        "sip:agent@pbx.test",
        "--sip-proxy",
        f"127.0.0.1:{port + 5};transport={transport}",
    ]
    with (
        network.baresip(folder / f"baresip-{transport}", port, "PCMA", sound),
        network.kamailio(folder / f"kamailio-{transport}", port + 5, f"sip:agent@127.0.0.1:{port}"),
    ):
        for name, password in ((f"wrong-{transport}", "not-the-password"), (f"right-{transport}", PASSWORD)):
            tester = network.tester(name, VOICE_TESTOPS_SIP_USERNAME="tester", VOICE_TESTOPS_SIP_PASSWORD=password)
            runs.append(tester.run(name, suite(*TURNS), *flags, *LISTENERS))
    return runs


def check_kamailio(trial: Trial, transport: str, wrong: Run, right: Run) -> None:
    route = f"through Kamailio over {transport.upper()}"
    check_conversation(trial, route, right, trial.folder / f"baresip-{transport}", "PCMA")
    log = (trial.folder / f"kamailio-{transport}/server.log").read_text(errors="replace")
    seen = [log.count(f"{event} over {transport}") for event in ("authenticated tester", "relayed ACK", "relayed BYE")]
    trial.check(f"one call is authenticated, acknowledged and ended {route}", seen, [1, 1, 1])
    refusal = (wrong.exit_code, wrong.failure_codes, "407" in "".join(findings(wrong)))
    trial.check(f"a wrong password is a refusal {route}", refusal, (1, ["call_refused"], True))
    trial.check("the password is in no output", [name for name, text in right.outputs.items() if PASSWORD in text], [])


def take_call(network: Network, sound: list[int]) -> Run:
    """The trigger only leaves a mark, so that baresip is started and stopped here."""
    folder, tester = network.trial.folder, network.tester("outbound")
    outbound = suite(
        {"silenceMs": 1000}, *TURNS, direction="outbound", trigger={"command": ["touch", str(folder / "triggered")]}
    )
    with ThreadPoolExecutor() as pool:
        run = pool.submit(tester.run, "outbound", outbound, "--agent", "sip", "--listen", "127.0.0.1:5110", *LISTENERS)
        while not ((folder / "triggered").exists() or run.done()):
            time.sleep(0.1)
        with network.baresip(folder / "baresip-outbound", 5100, "PCMU", sound, "-e", "/dial sip:you@127.0.0.1:5110"):
            return run.result()


def check_sipp(network: Network) -> None:
    trial = network.trial
    with network.sipp(trial.folder / "sipp", 5090, "-sn", "uas", "-mi", "127.0.0.1", "-rtp_echo") as sipp:
        flags = ["--agent", "sip", "--sip-uri", "sip:echo@127.0.0.1:5090", *LISTENERS]
        echoed = suite({"user": "How much is a cleaning?", "replyOptional": True}, greeting="none")
        run = network.tester("echo").run("echo", echoed, *flags)
        printed, _ = sipp.communicate(timeout=100)
    ended = (run.exit_code, findings(run), sipp.returncode, printed if sipp.returncode else "")
    trial.check("SIPp reports a clean call", ended, (0, [], 0, ""))
    trial.check("its echo of the caller is heard", bool(run.turns[0]["heard"]["agent"]), True)


def exercise(trial: Trial) -> None:
    require_programs("espeak-ng")
    # No model can be fetched from inside the namespace. The timed calls fetch the others.
    run_installer(trial.binary, "models", "fetch", LISTENERS[1])
    for loss in (0, 0.03):
        check_delay(trial, loss)
    sound = [sample for gap, line in RECORDING for sample in silence(gap) + spoken(line, trial.folder)] + silence(30)
    with loopback_only(trial) as network, ThreadPoolExecutor() as pool:
        direct = pool.submit(call_directly, network, sound)
        proxied = {
            transport: pool.submit(call_through_kamailio, network, sound, transport, port)
            for transport, port in (("udp", 5070), ("tcp", 5080))
        }
        taken = pool.submit(take_call, network, sound)
        check_sipp(network)
        check_conversation(trial, "directly", direct.result(), trial.folder / "baresip", "PCMU")
        check_conversation(trial, "when baresip calls", taken.result(), trial.folder / "baresip-outbound", "PCMU")
        for transport, runs in proxied.items():
            check_kamailio(trial, transport, *runs.result())
