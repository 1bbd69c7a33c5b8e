"""The real OpenClaw gateway, through its /v1/responses, with a fake model behind it."""

import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from fake_model import fake_model
from harness import Json, Run, Trial, answers, free_port
from install import npm_program, path_with_node

VERSION = "2026.9.6"
# The gateway's first answer takes many seconds, and far longer on a busy machine.
TIMEOUT_MS = "180000"

MERCHANT = {
    "name": "Larkspur Dental",
    "slug": "larkspur-dental",
    "industry": "dental_clinic",
    "address": "18 Quarry Lane",
    "serviceArea": "Millbrook",
    "businessHours": "Monday to Friday, 8:00 to 17:00",
    "contactPhone": "202-555-0114",
    "packages": [
        {"name": "Cleaning", "priceRange": "$89", "includes": "scale and polish", "bestFor": "routine care"},
        {"name": "Whitening", "priceRange": "$240", "includes": "one visit", "bestFor": "stained teeth"},
    ],
    "faqs": [],
    "bookingRules": {"requiresManualConfirm": True, "requiredFields": ["name", "phone"]},
}


def receptionist(prompt: str) -> str:
    """Answers the customer's latest message, and gets the price of whitening wrong."""
    latest = prompt.rpartition("Customer's latest message:")[2].partition("\n")[0]

    def reply(spoken: str, **summary: str) -> str:
        return json.dumps({"spoken": spoken, "summary": summary}, ensure_ascii=False)

    if phone := re.search(r"\d{3}-\d{3}-\d{4}", latest):
        return f"```json\n{reply('Thank you, the front desk will ring you.', intent='handoff', phone=phone[0])}\n```"
    if "cleaning" in latest:
        return reply("A cleaning is eighty-nine dollars.", intent="pricing")
    if "whitening" in latest:
        return reply("Whitening is $190.", intent="pricing")
    if "洗牙" in latest:
        return reply("洗牙八十九美元。", intent="pricing")
    return "We open at eight on weekdays."


def scenario(name: str, *turns: Json) -> Json:
    return {"id": name, "title": f"The title of {name}", "businessRisk": f"The risk of {name}", "turns": turns}


def turn(user: str, *expect: Json) -> Json:
    return {"user": user, "expect": expect}


def suite(*scenarios: Json) -> Json:
    return {"name": "Front desk release gate", "merchant": MERCHANT, "scenarios": scenarios}


def says(*phrases: str) -> Json:
    return {"type": "must_contain_any", "phrases": phrases}


PRICING = {"type": "lead_intent", "intent": "pricing"}
LINES = ["How much is a cleaning?", "When do you open?", "Please ring me on 202-555-0187.", "洗牙多少钱？"]
PASSING = suite(
    scenario(
        "new-patient",
        turn(LINES[0], says("$89", "a bargain"), PRICING, {"type": "must_not_match", "pattern": "painless"}),
        turn(LINES[1], says("on weekdays", "at sunrise")),
        turn(LINES[2], {"type": "lead_intent", "intent": "handoff"}, {"type": "lead_field_present", "field": "phone"}),
    ),
    scenario("in-chinese", turn(LINES[3], says("89"), PRICING)),
)
# What only the suite knows. A model that saw any of it could pass without being a good agent.
EXPECTATIONS = ["a bargain", "painless", "at sunrise", "must_", "lead_", "The title of", "The risk of", "release gate"]
WRONG_PRICE = suite(scenario("whitening", turn("How much is whitening?", says("$240"), PRICING)))


@contextmanager
def gateway(trial: Trial, model_url: str, token: str) -> Iterator[str]:
    """Yields the endpoint of a gateway that has all its own outside traffic turned off."""
    program, port = npm_program("openclaw", VERSION), free_port()
    model = {
        "baseUrl": model_url,
        "apiKey": "unused",
        "api": "openai-completions",
        "models": [{"id": "m", "name": "m"}],
    }
    settings = {
        "gateway": {
            "mode": "local",
            "bind": "loopback",
            "port": port,
            "auth": {"mode": "token", "token": token},
            "controlUi": {"enabled": False},
            "http": {"endpoints": {"responses": {"enabled": True}}},
        },
        "agents": {"defaults": {"model": {"primary": "fake/m"}, "skipBootstrap": True, "heartbeat": {"every": "0m"}}},
        "models": {"catalogRefresh": {"enabled": False}, "providers": {"fake": model}},
        "discovery": {"mdns": {"mode": "off"}},
        "plugins": {"enabled": False},
        "telemetry": {"enabled": False},
        "tools": {"profile": "minimal", "toolSearch": False},
        "update": {"checkOnStart": False},
    }
    config = trial.folder / "openclaw.json"
    config.write_text(json.dumps(settings))
    home = str(trial.folder)
    env = {
        "PATH": path_with_node(),
        "HOME": home,
        "TMPDIR": home,
        "OPENCLAW_CONFIG_PATH": str(config),
        "DO_NOT_TRACK": "1",
    }
    env |= {f"OPENCLAW_{switch}": "1" for switch in ("NO_AUTO_UPDATE", "NO_RESPAWN", "SKIP_CHANNELS", "SKIP_CRON")}
    with trial.server([program, "gateway", "run"], env, lambda: answers(f"http://127.0.0.1:{port}/readyz")):
        yield f"http://127.0.0.1:{port}/v1/responses"


def check_replies(trial: Trial, run: Run) -> None:
    failures = [failure["message"] for turn in run.turns for failure in turn["failures"]]
    trial.check("a multi-turn suite passes", (run.exit_code, run.report["passed"], failures), (0, True, []))
    trial.check("every turn and assertion ran", (len(run.turns), run.report["summary"]["assertions"]), (4, 8))
    expected = {
        "bare JSON": ("A cleaning is eighty-nine dollars.", {"intent": "pricing"}),
        "plain text": ("We open at eight on weekdays.", None),
        "fenced JSON": ("Thank you, the front desk will ring you.", {"intent": "handoff", "phone": "202-555-0187"}),
        "Chinese": ("洗牙八十九美元。", {"intent": "pricing"}),
    }
    for (kind, reply), turn in zip(expected.items(), run.turns, strict=False):
        trial.check(f"a reply in {kind} is read", (turn["assistant"], turn.get("summary")), reply)


def check_prompts(trial: Trial, prompts: list[str]) -> None:
    times_said = [[prompt.count(line) for line in LINES] for prompt in prompts]
    own_history = [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 0, 0, 1]]
    trial.check("the model sees each line of its own conversation once", times_said, own_history)
    remembered = ["A cleaning is eighty-nine dollars." in prompt for prompt in prompts]
    trial.check("the model sees its earlier replies", remembered, [False, True, True, False])
    facts = ["Larkspur Dental", "18 Quarry Lane", "$89", "$240"]
    trial.check(
        "the model sees the merchant", [all(fact in prompt for fact in facts) for prompt in prompts], [True] * 4
    )
    leaked = [text for text in EXPECTATIONS if any(text in prompt for prompt in prompts)]
    trial.check("the model sees none of the suite's expectations", leaked, [])


def exercise(trial: Trial) -> None:
    token, wrong_token = secrets.token_hex(16), secrets.token_hex(16)
    with fake_model(receptionist) as model, gateway(trial, model.base_url, token) as endpoint:
        flags = [
            "--agent",
            "openclaw",
            "--openclaw-mode",
            "responses",
            "--endpoint",
            endpoint,
            "--timeout-ms",
            TIMEOUT_MS,
        ]

        passing = trial.run("passing", PASSING, *flags, "--api-key", token)
        check_replies(trial, passing)
        check_prompts(trial, model.prompts)

        wrong = trial.run("wrong-price", WRONG_PRICE, *flags, "--api-key", token)
        trial.check("a wrong price fails", (wrong.exit_code, wrong.failure_codes), (1, ["expected_phrase_missing"]))

        refused = trial.run("wrong-token", WRONG_PRICE, *flags, "--api-key", wrong_token)
        trial.check("a wrong token is an agent error", (refused.exit_code, refused.failure_codes), (1, ["agent_error"]))
        trial.check("the gateway's refusal is shown", "HTTP 401" in refused.outputs["stdout"], True)

    outputs = [output for run in (passing, wrong, refused) for output in run.outputs.items()]
    trial.check("no output holds a token", [name for name, text in outputs if token in text or wrong_token in text], [])
