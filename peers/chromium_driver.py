"""Uses a report as a person would, and prints what it saw as JSON. Arguments: BROWSER PAGE (large|call)."""

import json
import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright  # type: ignore[import-not-found]

Json = dict[str, Any]

# Reads the right channel in the page's own audio, 300 ms before a moment and 300 ms after.
AGENT_AUDIBLE = """async (audio, ms) => {
    const bytes = Uint8Array.from(atob(audio.src.split(",")[1]), (c) => c.charCodeAt(0));
    const agent = (await new OfflineAudioContext(2, 1, 8000).decodeAudioData(bytes.buffer)).getChannelData(1);
    return [ms - 320, ms].map((from) => agent.slice(from * 8, (from + 300) * 8).some((s) => Math.abs(s) > 0.02));
}"""
# Notes where playback began.
WATCH_AUDIO = """audio => audio.addEventListener("seeking", () => { window.startedAt ??= audio.currentTime; })"""
HAS_PLAYED_ON = """() => document.querySelector("audio").currentTime > window.startedAt + 0.2"""


def visit_large(page: Page) -> Json:
    findings, conversations = page.locator("#findings .card"), page.locator("#conversations .card")
    seen: Json = {"firstFinding": findings.first.inner_text(), "findingCounts": [findings.count()]}
    page.click("#findings .more")
    seen["findingCounts"].append(findings.count())
    findings.last.locator("a").click()
    seen["linkedTurnInView"] = page.locator(".sought").evaluate(
        "turn => { const { top } = turn.getBoundingClientRect(); return top >= 0 && top < innerHeight; }"
    )
    page.fill("[name=words]", "question 7777.")
    seen["found"] = conversations.evaluate_all("cards => cards.map(card => card.id)")
    page.fill("[name=words]", "")
    page.select_option("[name=level]", "critical")
    return seen | {"critical": [findings.count(), conversations.count()]}


def play(page: Page, selector: str) -> Json:
    page.reload()
    page.locator("audio").evaluate(WATCH_AUDIO)
    page.locator(selector).first.click()
    page.wait_for_function(HAS_PLAYED_ON)
    started = round(page.evaluate("window.startedAt") * 1000)
    return {"startedAtMs": started, "agentAudible": page.locator("audio").evaluate(AGENT_AUDIBLE, started)}


def visit_call(page: Page) -> Json:
    return {"pin": play(page, ".pin"), "line": play(page, ".customer")}


def main(browser_path: str, report: str, visit: str) -> None:
    address = Path(report).as_uri()
    errors: list[str] = []
    requests: list[str] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: errors.append(dialog.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
        seen = {"large": visit_large, "call": visit_call}[visit](page)
        browser.close()
    fetched = [url for url in requests if not url.startswith((address, "data:"))]
    print(json.dumps(seen | {"errors": errors, "requests": fetched, "overflowPx": overflow}))


if __name__ == "__main__":
    main(*sys.argv[1:])
