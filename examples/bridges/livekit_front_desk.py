"""A LiveKit agent to try the bridge on. Its model is at $OPENAI_BASE_URL, or else OpenAI's, with $OPENAI_API_KEY."""

import json

from livekit.agents import Agent, AgentSession, function_tool
from livekit.plugins import openai


class Billing(Agent):
    def __init__(self) -> None:
        super().__init__(instructions="You answer a dental clinic's billing questions.")

    async def on_enter(self) -> None:
        await self.session.say("This is billing.")


class FrontDesk(Agent):
    def __init__(self) -> None:
        super().__init__(instructions="You are a dental clinic's front desk. A cleaning is $49.")

    async def on_enter(self) -> None:
        await self.session.say("Thanks for calling.")

    @function_tool
    async def book_visit(self, day: str) -> str:
        """Books a visit on a day of the week."""
        return json.dumps({"booked": day})

    @function_tool
    async def transfer_to_billing(self) -> Agent:
        """Hands over a caller who asks about a bill."""
        return Billing()


def build() -> tuple[AgentSession[None], Agent]:
    return AgentSession(llm=openai.LLM(model="gpt-4.1-mini")), FrontDesk()
