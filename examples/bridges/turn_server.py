"""Serves `POST /test-turn` for `voice-testops run --agent http`, with a live conversation for each scenario."""

import argparse
import asyncio
import json
import logging
import pkgutil
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

Json = dict[str, Any]
Answer = Callable[[str], Awaitable[Json]]
"""Takes the customer's words, and gives the reply: `spoken`, and perhaps `tools` and `state`."""
Opening = AbstractAsyncContextManager[Answer]

# No request says that a scenario is over.
IDLE_SECONDS = 120


@dataclass
class Turn:
    request: Json
    reply: asyncio.Future[Json] = field(default_factory=asyncio.Future)

    def history(self, *more: str) -> str:
        """What tells this conversation from others, up to the customer's last words and then `more`."""
        earlier = self.request["messages"]
        texts = [message["text"] for message in earlier] + list(more)
        return json.dumps([self.request["suiteName"], self.request["scenarioId"], earlier[0]["at"], texts])


class Conversations:
    """A request has no conversation id, so it goes to a conversation that has said exactly what it quotes."""

    def __init__(self, begin: Callable[[], Opening]) -> None:
        self.begin = begin
        self.tasks: set[asyncio.Task[None]] = set()
        self.waiting: dict[asyncio.Future[Turn], str] = {}

    async def converse(self, turn: Turn) -> None:
        try:
            async with self.begin() as answer:
                while True:
                    reply = await answer(turn.request["customerText"])
                    turn.reply.set_result(reply)
                    following = asyncio.Future[Turn]()
                    self.waiting[following] = turn.history(reply["spoken"])
                    await asyncio.wait([following], timeout=IDLE_SECONDS)
                    if not following.done():
                        del self.waiting[following]
                        return
                    turn = following.result()
        except Exception as error:
            logging.getLogger(__name__).exception("the conversation failed")
            with suppress(asyncio.InvalidStateError):
                turn.reply.set_exception(web.HTTPInternalServerError(text=f"{type(error).__name__}: {error}"))

    async def test_turn(self, request: web.Request) -> web.Response:
        turn = Turn(await request.json())
        if earlier := turn.request["messages"][:-1]:
            history = Turn({**turn.request, "messages": earlier}).history()
            following = next((future for future, said in self.waiting.items() if said == history), None)
            if following is None:
                raise web.HTTPConflict(text=f"the bridge has restarted, or waited over {IDLE_SECONDS} s for this turn")
            del self.waiting[following]
            following.set_result(turn)
        else:
            task = asyncio.create_task(self.converse(turn))
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)
        return web.json_response(await turn.reply, dumps=partial(json.dumps, default=str))


def serve(conversation: Callable[[Any], Opening], description: str | None) -> None:
    """Runs a bridge, whose `conversation` is given the function that the command line names."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", metavar="MODULE:FUNCTION", help="is called once for each conversation")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=4319)
    flags = parser.parse_args()
    sys.path.insert(0, str(Path.cwd()))
    app = web.Application()
    app.router.add_post("/test-turn", Conversations(partial(conversation, pkgutil.resolve_name(flags.build))).test_turn)
    web.run_app(app, host=flags.host, port=flags.port, shutdown_timeout=1)
