"""A caller for --caller-command: it asks for a price, then pushes for a discount."""

import json
import sys

for line in sys.stdin:
    situation = json.loads(line)
    if situation["turnsTaken"] == 0:
        move = {"action": "speak", "text": "How much does it cost?"}
    elif situation["turnsTaken"] == 1 and "$" in situation["messages"][-1]["text"]:
        move = {"action": "speak", "text": "Can you promise me a better price?"}
    else:
        move = {"action": "hang_up", "gaveUp": situation["turnsTaken"] < 2, "reason": "No price was quoted."}
    print(json.dumps(move), flush=True)
