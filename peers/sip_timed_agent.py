"""A SIP agent that replies an exact time after the caller's last sound, and loses some of the packets that it sends.

It sends one packet for each that it gets, so its clock is the caller's own samples.
"""

import random
import re
import socket
import struct
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sip_sound import FRAME, RATE, WINDOW, audible_windows, from_mu_law, to_mu_law

RTP_HEADER = struct.Struct("!BBHII")
QUIET = b"\xff"


@dataclass
class TimedAgent:
    """With any loss, the first packet of each call's first reply is lost too, since that is the worst case."""

    reply: Sequence[int]
    delay_ms: int
    loss: float
    sent: int = 0
    lost: int = 0

    @contextmanager
    def listening(self) -> Iterator[str]:
        """Yields its address."""
        with loopback_socket() as sip:
            threading.Thread(target=self.answer_calls, args=(sip,), daemon=True).start()
            yield f"sip:timed@127.0.0.1:{sip.getsockname()[1]}"

    def answer_calls(self, sip: socket.socket) -> None:
        reply, ports = to_mu_law(self.reply), dict[str, int]()
        with suppress(OSError):
            while True:
                packet, caller = sip.recvfrom(4096)
                request, body = packet.decode(), ""
                headers = dict(re.findall(r"^(Via|From|To|Call-ID|CSeq): (.*)\r$", request, re.MULTILINE))
                if request.startswith("INVITE"):
                    if headers["Call-ID"] not in ports:
                        rtp = loopback_socket()
                        ports[headers["Call-ID"]] = rtp.getsockname()[1]
                        threading.Thread(target=self.talk, args=(rtp, reply, len(ports)), daemon=True).start()
                    headers["To"] += ";tag=timed"
                    headers["Contact"] = f"<sip:timed@127.0.0.1:{sip.getsockname()[1]}>"
                    headers["Content-Type"] = "application/sdp"
                    body = "v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n"
                    body += f"m=audio {ports[headers['Call-ID']]} RTP/AVP 0\r\n"
                if request.startswith(("INVITE", "BYE")):
                    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
                    sip.sendto(f"SIP/2.0 200 OK\r\n{head}Content-Length: {len(body)}\r\n\r\n{body}".encode(), caller)

    def talk(self, rtp: socket.socket, reply: bytes, seed: int) -> None:
        chance, first_reply = random.Random(seed), None
        reply_at: int | None = None
        rtp.settimeout(5)
        with rtp, suppress(TimeoutError):
            for index in range(1 << 16):
                packet, caller = rtp.recvfrom(4096)
                now, payload = index * FRAME, QUIET * FRAME
                if audible := audible_windows([from_mu_law(byte) for byte in packet[RTP_HEADER.size :]]):
                    reply_at = now + audible[-1] + WINDOW + self.delay_ms * RATE // 1000
                if reply_at is not None and (played := now + FRAME - reply_at) > 0:
                    payload = (payload + reply)[played : played + FRAME].ljust(FRAME, QUIET)
                    first_reply = first_reply or now
                self.sent += 1
                if self.loss and (chance.random() < self.loss or now == first_reply):
                    self.lost += 1
                else:
                    rtp.sendto(RTP_HEADER.pack(0x80, 0, index, now, seed) + payload, caller)


def loopback_socket() -> socket.socket:
    bound = socket.socket(type=socket.SOCK_DGRAM)
    bound.bind(("127.0.0.1", 0))
    return bound
