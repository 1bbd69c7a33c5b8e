"""Stands in for Python, as `bridges_room.py REPLY.wav LOG -c PROGRAM`, and runs the program with `rtc.Room` replaced.

The SDK's audio sources, tracks and streams stay real. The agent answers each utterance and `#` with the reply; on 0 it
leaves, on 1 it deletes the room, and on 2 the server goes down.
"""

import asyncio
import sys
import wave
from types import SimpleNamespace
from unittest.mock import patch

import jwt
from livekit import rtc

REPLY, LOG, _, PROGRAM = sys.argv[1:]
AGENT = SimpleNamespace(identity="agent")
END_OF_TURN_FRAMES = 60


def log(line: str) -> None:
    with open(LOG, "a") as file:
        print(line, file=file)


class Room(rtc.EventEmitter[str]):
    def __init__(self) -> None:
        super().__init__()
        self.local_participant = self
        self.tasks: list[asyncio.Task[None]] = []
        with wave.open(REPLY) as wav:
            self.reply = rtc.AudioFrame(wav.readframes(wav.getnframes()), 22_050, 1, wav.getnframes())
        resampler = rtc.AudioResampler(22_050, 24_000)
        self.reply = rtc.combine_audio_frames(resampler.push(self.reply) + resampler.flush())
        self.voice, self.music = rtc.AudioSource(24_000, 1, 10_000), rtc.AudioSource(24_000, 1)

    def isconnected(self) -> bool:
        return True

    async def connect(self, url: str, token: str) -> None:
        if jwt.decode(token, options={"verify_signature": False})["roomConfig"]["agents"][0]["agentName"] != "absent":
            for name, source in [("background_audio", self.music), ("roomio_audio", self.voice)]:
                track = rtc.LocalAudioTrack.create_audio_track(name, source)
                self.emit("track_subscribed", track, SimpleNamespace(name=name), AGENT)

    async def publish_track(self, track: rtc.Track, options: rtc.TrackPublishOptions) -> None:
        log(rtc.TrackSource.Name(options.source))
        self.tasks.append(asyncio.create_task(self.listen(track)))

    async def listen(self, track: rtc.Track) -> None:
        frames_to_go = 0
        async for event in rtc.AudioStream(track, sample_rate=16_000):
            frames_to_go = END_OF_TURN_FRAMES if max(event.frame.data) > 500 else frames_to_go - 1
            if frames_to_go == 0:
                await self.voice.capture_frame(self.reply)

    async def publish_dtmf(self, *, code: int, digit: str) -> None:
        log(f"key {code} {digit}")
        if digit == "#":
            await self.voice.capture_frame(self.reply)
        elif digit == "0":
            self.emit("participant_disconnected", AGENT)
        else:
            reason = rtc.DisconnectReason.ROOM_DELETED if digit == "1" else rtc.DisconnectReason.SERVER_SHUTDOWN
            self.emit("disconnected", reason)

    async def disconnect(self) -> None:
        log("left")


with patch.object(rtc, "Room", Room):
    exec(PROGRAM, {"__name__": "__main__"})  # noqa: S102 - as `python -c` would
