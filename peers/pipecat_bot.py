"""A front desk built from Pipecat's own transport, serializers, voice detector and RTVI, with espeak-ng for a voice.

It greets, gives one answer to whatever is said, and gives way when spoken over. Key 9 makes it say goodbye and hang up;
any other key books a visit, which is a tool call. It needs no keys and downloads nothing.

    /carrier   Twilio, Telnyx, Plivo or Exotel. With a Twilio parameter `api`, it hangs up through that REST API.
    /client    Protobuf frames at Pipecat's default rates. `?report=LEVEL` sets how much RTVI tells of tool calls, and
               `?wav=1` puts a WAV header on each frame.
"""

import io
import subprocess
import sys
import wave
from typing import Any

import uvicorn
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.processors.frameworks.rtvi import RTVIFunctionCallReportLevel, RTVIObserverParams
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.exotel import ExotelFrameSerializer
from pipecat.serializers.plivo import PlivoFrameSerializer
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.serializers.telnyx import TelnyxFrameSerializer
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.workers.runner import WorkerRunner
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

LINES = {
    "greeting": "Thanks for calling, how can I help?",
    "answer": "A cleaning costs forty nine dollars for each visit, and our staff will call you back.",
    "booked": "Thank you, we will see you in the morning.",
    "farewell": "Thank you and goodbye.",
}


def record(text: str) -> tuple[bytes, int]:
    spoken = subprocess.check_output(["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", text])
    with wave.open(io.BytesIO(spoken)) as wav:
        return wav.readframes(len(spoken)), wav.getframerate()


RECORDINGS = {name: record(text) for name, text in LINES.items()}


class FrontDesk(FrameProcessor):
    async def say(self, line: str) -> None:
        audio, rate = RECORDINGS[line]
        for frame in (frames.TTSStartedFrame(), frames.TTSAudioRawFrame(audio, rate, 1), frames.TTSStoppedFrame()):
            await self.push_frame(frame)

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        await self.push_frame(frame, direction)
        match frame:
            case frames.VADUserStartedSpeakingFrame():
                await self.broadcast_interruption()  # type: ignore[no-untyped-call]
            case frames.VADUserStoppedSpeakingFrame():
                await self.say("answer")
            case frames.InputDTMFFrame() if frame.button.value == "9":
                await self.say("farewell")
                await self.push_frame(frames.EndWorkerFrame())
            case frames.InputDTMFFrame():
                arguments = {"day": "Monday", "key": frame.button.value}
                await self.push_frame(frames.FunctionCallInProgressFrame("book_visit", f"call-{frame.id}", arguments))
                await self.say("booked")


async def hold(socket: WebSocket, serializer: Any, params: PipelineParams) -> None:
    is_client, query = isinstance(serializer, ProtobufFrameSerializer), socket.query_params
    settings = FastAPIWebsocketParams(
        audio_in_enabled=True, audio_out_enabled=True, add_wav_header="wav" in query, serializer=serializer
    )
    transport, desk = FastAPIWebsocketTransport(socket, settings), FrontDesk()
    ear = VADProcessor(vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=0.6)))
    level = RTVIFunctionCallReportLevel(query.get("report", "none"))
    worker = PipelineWorker(
        Pipeline([transport.input(), ear, desk, transport.output()]),
        params=params,
        rtvi_observer_params=RTVIObserverParams(function_call_report_level={"*": level}),
    )

    async def greet(*_: object) -> None:
        await desk.say("greeting")

    async def leave(*_: object) -> None:
        await worker.cancel()

    if is_client:
        worker.rtvi.add_event_handler("on_client_ready", greet)
    else:
        worker.add_event_handler("on_pipeline_started", greet)
    transport.add_event_handler("on_client_disconnected", leave)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


def serializer_for(carrier: str, call: Any) -> Any:
    """Left to their defaults, these would hang up through the carriers' real APIs."""
    match carrier:
        case "twilio" if "api" in call.body:
            return TwilioFrameSerializer(call.stream_id, call.call_id, "AC" + "0" * 32, "x", base_url=call.body["api"])
        case "twilio":
            return TwilioFrameSerializer(call.stream_id, params=TwilioFrameSerializer.InputParams(auto_hang_up=False))
        case "telnyx":
            params = TelnyxFrameSerializer.InputParams(auto_hang_up=False)
            return TelnyxFrameSerializer(call.stream_id, call.outbound_encoding, "PCMU", params=params)
        case "plivo":
            return PlivoFrameSerializer(call.stream_id, params=PlivoFrameSerializer.InputParams(auto_hang_up=False))
        case "exotel":
            return ExotelFrameSerializer(call.stream_id)
    raise ValueError("Pipecat did not recognise the opening messages")


async def take_carrier(socket: WebSocket) -> None:
    await socket.accept()
    serializer = serializer_for(*await parse_telephony_websocket(socket))
    await hold(socket, serializer, PipelineParams(audio_in_sample_rate=8000, audio_out_sample_rate=8000))


async def take_client(socket: WebSocket) -> None:
    await socket.accept()
    await hold(socket, ProtobufFrameSerializer(), PipelineParams())


if __name__ == "__main__":
    routes = [WebSocketRoute("/carrier", take_carrier), WebSocketRoute("/client", take_client)]
    uvicorn.run(Starlette(routes=routes), host="127.0.0.1", port=int(sys.argv[1]))
