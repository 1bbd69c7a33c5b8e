"""One call to a LiveKit agent, as a line on stdio. `--agent livekit` runs it, with its keys in the environment."""

import sys

# `python -c` looks in the user's folder first, where a livekit.py or a token.py would be run in place of the real one.
sys.path[:] = filter(None, sys.path)

import asyncio
import base64
import json
import os
from datetime import timedelta
from typing import Any


def send(kind: str, **fields: str) -> None:
    print(json.dumps({"type": kind, **fields}), flush=True)


try:
    from livekit import api, rtc
    from livekit.protocol.agent_dispatch import RoomAgentDispatch
    from livekit.protocol.room import RoomConfiguration
except ImportError as missing:
    remedy = f"run `{sys.executable} -m pip install livekit livekit-api`, or name another Python with --livekit-python"
    send("error", cause="bridge", message=f"LiveKit's Python SDK is missing ({missing}); {remedy}")
    sys.exit(1)

Json = dict[str, Any]

KEY_CODES = "0123456789*#"
HANG_UPS = (rtc.DisconnectReason.ROOM_DELETED, rtc.DisconnectReason.PARTICIPANT_REMOVED)
FRAME_MS = 20
# A track never stops, so audio that was held up once would play late for the rest of the call. Leaving out long
# silences lets the tester catch up.
SILENT_PEAK = 16
SILENT_FRAMES_KEPT = 15


def token(start: Json) -> str:
    """Joining makes the room, and that dispatches the named agent, or else one that has no name."""
    access = (
        api.AccessToken()
        .with_identity("caller")
        .with_attributes(start.get("params", {}))
        .with_grants(api.VideoGrants(room_join=True, room=start["callId"]))
        .with_ttl(timedelta(minutes=10))
    )
    if "assistantId" in start or "variables" in start:
        metadata = json.dumps(start["variables"]) if "variables" in start else ""
        dispatch = RoomAgentDispatch(agent_name=start.get("assistantId", ""), metadata=metadata)
        access.with_room_config(RoomConfiguration(agents=[dispatch]))
    return access.to_jwt()


class Call:
    def __init__(self, start: Json) -> None:
        self.start = start
        self.rate: int = start["sampleRate"]
        self.room = rtc.Room()
        # With no queue, the tester's pacing is the only pacing.
        self.microphone = rtc.AudioSource(self.rate, 1, queue_size_ms=0)
        self.agent = asyncio.Future[tuple[rtc.Track, str]]()
        self.over = asyncio.Event()
        self.room.on("track_subscribed", self.on_track)
        self.room.on("participant_disconnected", self.on_leaving)
        self.room.on("disconnected", self.on_disconnected)

    def end(self, kind: str, **fields: str) -> None:
        if not self.over.is_set():
            self.over.set()
            send(kind, **fields)

    def on_track(self, track: rtc.Track, publication: rtc.TrackPublication, sender: rtc.Participant) -> None:
        is_voice = track.kind == rtc.TrackKind.KIND_AUDIO and publication.name != "background_audio"
        if is_voice and not self.agent.done():
            self.agent.set_result((track, sender.identity))

    def on_leaving(self, participant: rtc.Participant) -> None:
        if self.agent.done() and participant.identity == self.agent.result()[1]:
            self.end("hangup")

    def on_disconnected(self, reason: rtc.DisconnectReason.ValueType) -> None:
        if reason in HANG_UPS:
            self.end("hangup")
        else:
            self.end("error", cause="connection", message=f"LiveKit cut the call: {rtc.DisconnectReason.Name(reason)}")

    async def join(self) -> rtc.Track:
        await self.room.connect(os.environ["LIVEKIT_URL"], token(self.start))
        track = rtc.LocalAudioTrack.create_audio_track("microphone", self.microphone)
        options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE)
        await self.room.local_participant.publish_track(track, options)
        return (await asyncio.shield(self.agent))[0]

    async def listen(self) -> None:
        limit = self.start["timeoutMs"]
        try:
            voice = await asyncio.wait_for(self.join(), limit / 1000)
        except rtc.ConnectError as error:
            return self.end("error", cause="connection", message=f"cannot join a LiveKit room: {error.message}")
        except asyncio.TimeoutError:  # noqa: UP041 - it is its own class in Python 3.10
            if not self.room.isconnected():
                return self.end("error", cause="connection", message=f"LiveKit did not answer within {limit} ms")
            advice = "is its worker running, and does --assistant-id match its agent_name?"
            return self.end("error", cause="refused", message=f"no agent joined with audio in {limit} ms; {advice}")
        send("answered")
        silent_frames = SILENT_FRAMES_KEPT
        async for event in rtc.AudioStream(voice, sample_rate=self.rate, num_channels=1, frame_size_ms=FRAME_MS):
            samples = event.frame.data
            silent_frames = silent_frames + 1 if max(map(abs, samples)) < SILENT_PEAK else 0
            if silent_frames <= SILENT_FRAMES_KEPT:
                send("audio", pcm=base64.b64encode(samples).decode())
        # The track ends a moment before the room says why.
        await self.over.wait()

    async def speak(self) -> None:
        samples = self.rate // 100  # A source with no queue takes 10 ms at a time.
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            message = json.loads(line)
            if message["type"] == "audio":
                pcm = base64.b64decode(message["pcm"])
                for at in range(0, len(pcm), 2 * samples):
                    await self.microphone.capture_frame(
                        rtc.AudioFrame(pcm[at : at + 2 * samples], self.rate, 1, samples)
                    )
            elif message["type"] == "key":
                await self.room.local_participant.publish_dtmf(
                    code=KEY_CODES.index(message["key"]), digit=message["key"]
                )


async def main() -> None:
    call = Call(json.loads(sys.stdin.buffer.readline()))
    tasks = [asyncio.create_task(work) for work in (call.listen(), call.speak(), call.over.wait())]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in done:
        if error := task.exception():
            call.end("error", cause="bridge", message=f"the LiveKit bridge failed: {error!r}")
    call.over.set()
    await call.room.disconnect()


if __name__ == "__main__":
    asyncio.run(main())
