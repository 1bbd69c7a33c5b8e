"""Puts a LiveKit `AgentSession` behind `POST /test-turn`, as text and with no room.

    python livekit_bridge.py my_agent:build

`build()` returns a new session and the agent that it starts with. The session needs no STT or TTS.
"""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from livekit.agents import Agent, AgentSession
from livekit.agents.utils import http_context

from turn_server import Answer, Json, serve


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


@asynccontextmanager
async def conversation(build: Callable[[], tuple[AgentSession[Any], Agent]]) -> AsyncIterator[Answer]:
    async def answer(text: str) -> Json:
        words: list[str] = []
        tools: dict[str, Json] = {}
        for event in (await session.run(user_input=text)).events:
            item = event.item
            if item.type == "message" and item.role == "assistant" and item.text_content:
                words.append(item.text_content)
            elif item.type == "function_call":
                tools[item.call_id] = {"name": item.name, "arguments": parsed(item.arguments)}
            elif item.type == "function_call_output" and item.call_id in tools:
                tools[item.call_id]["result"] = parsed(item.output)
        return {"spoken": " ".join(words), "tools": list(tools.values()), "state": {"agent": session.current_agent.id}}

    # Plugins expect the HTTP client that a worker's job would give them.
    async with http_context.open():
        session, agent = build()
        async with session:
            # Waits out the greeting, which would otherwise pass for the first reply.
            await session.start(agent, capture_run=True)
            yield answer


if __name__ == "__main__":
    serve(conversation, __doc__)
