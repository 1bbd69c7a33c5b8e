"""A Pipecat bot to try the bridge on. Its model is at $OPENAI_BASE_URL, or else OpenAI's, with $OPENAI_API_KEY."""

import asyncio

from pipecat.frames.frames import EndWorkerFrame, TTSSpeakFrame
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService


async def book_visit(params: FunctionCallParams, day: str) -> None:
    """Books a visit on a day of the week."""
    await asyncio.sleep(0.2)  # As a calendar would.
    await params.result_callback({"booked": day})


async def end_call(params: FunctionCallParams) -> None:
    """Hangs up once the caller has said goodbye."""
    await params.llm.push_frame(TTSSpeakFrame("Goodbye."))
    await params.llm.push_frame(EndWorkerFrame())


def build() -> list[FrameProcessor]:
    prompt = "You are a dental clinic's front desk. A cleaning is $49."
    llm = OpenAILLMService(settings=OpenAILLMService.Settings(model="gpt-4.1-mini", system_instruction=prompt))
    aggregators = LLMContextAggregatorPair(LLMContext(tools=[book_visit, end_call]))
    return [aggregators.user(), llm, aggregators.assistant()]
