"""Puts a Pipecat pipeline behind `POST /test-turn`, as text and with no transport.

    python pipecat_bridge.py my_bot:build

`build()` returns a new list of processors, from the user aggregator to the assistant aggregator, without TTS.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.workers.runner import WorkerRunner

from turn_server import Answer, Json, serve

STUCK_SECONDS = 600


class Listener(FrameProcessor):
    """Stands where the voice would, and notes what is said and called in a turn."""

    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self.tools: dict[str, Json] = {}
        self.running: set[str] = set()
        self.frames_heard = 0

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if direction == FrameDirection.DOWNSTREAM:
            self.note(frame)
        await self.push_frame(frame, direction)

    def note(self, frame: frames.Frame) -> None:
        match frame:
            case frames.LLMTextFrame():
                self.words.append(frame.text)
            case frames.TextFrame() | frames.TTSSpeakFrame():
                self.words.append(f" {frame.text} ")
            case frames.LLMFullResponseEndFrame():
                self.words.append(" ")
            case frames.FunctionCallsStartedFrame():
                for call in frame.function_calls:
                    self.tools[call.tool_call_id] = {"name": call.function_name, "arguments": dict(call.arguments)}
                    self.running.add(call.tool_call_id)
            case frames.FunctionCallResultFrame() if frame.tool_call_id in self.running:
                if frame.properties is None or frame.properties.is_final:
                    self.tools[frame.tool_call_id]["result"] = frame.result
                    self.running.remove(frame.tool_call_id)
            case frames.FunctionCallCancelFrame():
                self.running.discard(frame.tool_call_id)
            case _:
                return
        self.frames_heard += 1

    async def settle(self, worker: PipelineWorker) -> None:
        """No frame ends a turn, as any tool's result may run the model again. It is over when nothing more comes."""
        before = None
        while before != self.frames_heard:
            before = self.frames_heard
            while self.running:
                await asyncio.sleep(0.005)
            if not await worker.flush_pipeline(STUCK_SECONDS):
                raise TimeoutError("the pipeline is stuck")

    def take_reply(self) -> Json:
        reply = {"spoken": " ".join("".join(self.words).split()), "tools": list(self.tools.values())}
        self.words, self.tools = [], {}
        return reply


@asynccontextmanager
async def conversation(build: Callable[[], list[FrameProcessor]]) -> AsyncIterator[Answer]:
    *processors, assistant_aggregator = build()
    listener = Listener()
    errors: list[str] = []
    pipeline = Pipeline([*processors, listener, assistant_aggregator])
    worker = PipelineWorker(pipeline, enable_rtvi=False, idle_timeout_secs=None)
    worker.add_event_handler("on_pipeline_error", lambda _, frame: errors.append(frame.error))
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())

    async def answer(text: str) -> Json:
        if running.done():
            raise RuntimeError("the pipeline has ended")
        await worker.queue_frame(frames.LLMMessagesAppendFrame([{"role": "user", "content": text}], run_llm=True))
        settling = asyncio.create_task(listener.settle(worker))
        done, _ = await asyncio.wait([settling, running], return_when=asyncio.FIRST_COMPLETED)
        settling.cancel()
        await asyncio.gather(*done)
        if errors:
            raise RuntimeError(errors[0])
        return listener.take_reply()

    try:
        yield answer
    finally:
        await worker.cancel()
        await running


if __name__ == "__main__":
    serve(conversation, __doc__)
