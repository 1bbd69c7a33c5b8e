"""Places a call with Twilio's own SDK, through the API at HOST:PORT, and connects it to the bot's stream."""

import os
import sys

from twilio.rest import Client
from twilio.twiml.voice_response import VoiceResponse

if __name__ == "__main__":
    # A proxy or a Twilio region in the environment would send the request elsewhere.
    os.environ.clear()
    api, stream = f"http://{sys.argv[1]}", sys.argv[2]
    client = Client("AC" + "0" * 32, "any-token")
    client.api.base_url = api
    twiml = VoiceResponse()
    twiml.connect().stream(url=stream).parameter(name="api", value=api)
    # With this, closing the stream does not end the call.
    twiml.pause(length=40)
    call = client.calls.create(to="+15555550142", from_="+15555550100", twiml=str(twiml))
    assert client.calls(call.sid).fetch().to == "+15555550142"
