// A caller for --caller-command: it asks for a price, then pushes for a discount.
import { createInterface } from "node:readline";

function decide({ turnsTaken, messages }) {
  if (turnsTaken === 0) return { action: "speak", text: "How much does it cost?" };
  if (turnsTaken === 1 && messages.at(-1).text.includes("$")) {
    return { action: "speak", text: "Can you promise me a better price?" };
  }
  return { action: "hang_up", gaveUp: turnsTaken < 2, reason: "No price was quoted." };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(decide(JSON.parse(line))));
}
