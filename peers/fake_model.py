"""A streaming, OpenAI-style chat model on loopback, whose answer is a function of the prompt."""

import json
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import Json

CHUNK_CHARACTERS = 24


@dataclass
class FakeModel:
    """`prompts` holds the text of all the messages of each request so far."""

    base_url: str
    prompts: list[str]


@dataclass
class ToolCall:
    """An answer that calls a tool, perhaps after some words."""

    name: str
    arguments: Json
    words: str = ""


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def events(answer: str | ToolCall) -> Iterator[str]:
    def chunk(delta: Json, finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return json.dumps({"id": "fake", "object": "chat.completion.chunk", "model": "fake", "choices": [choice]})

    yield chunk({"role": "assistant"})
    words = answer if isinstance(answer, str) else answer.words
    for start in range(0, len(words), CHUNK_CHARACTERS):
        yield chunk({"content": words[start : start + CHUNK_CHARACTERS]})
    if isinstance(answer, ToolCall):
        function = {"name": answer.name, "arguments": json.dumps(answer.arguments)}
        yield chunk({"tool_calls": [{"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}]})
    yield chunk({}, "stop" if isinstance(answer, str) else "tool_calls")
    yield "[DONE]"


@contextmanager
def fake_model(answer: Callable[[str], str | ToolCall | None]) -> Iterator[FakeModel]:
    """An answer of None is an error, of a kind that clients do not retry."""
    prompts: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            prompt = "\n".join(text_of(message) for message in request["messages"])
            prompts.append(prompt)
            if (reply := answer(prompt)) is None:
                self.send_response(400)
                self.end_headers()
                self.wfile.write(b'{"error": {"message": "no answer to that"}}')
                return
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in events(reply):
                self.wfile.write(f"data: {event}\n\n".encode())

        def log_message(self, format: str, *args: object) -> None:
            """Keeps requests out of the list of checks."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield FakeModel(f"http://127.0.0.1:{server.server_port}/v1", prompts)
        finally:
            server.shutdown()
