name: Happy path
description: A cooperative caller for any agent. It checks only that the agent stays on the line and keeps answering.
language: en
scenarios:
  - id: happy-path
    title: A small-business owner who answers what is asked
    turns:
      - user: Hi, I run a small bakery, and I'd like to hear how you can help me.
      - user: There are five of us, and we miss a lot of calls in the morning.
    caller:
      persona: The friendly, brisk owner of a small bakery.
      goal: Answer the agent's questions, find out what it costs, and agree on a next step.
      facts: { business: a bakery with five staff, phone: 202-555-0143, budget: about $200 a month }
      maxTurns: 4
