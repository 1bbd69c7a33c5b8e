name: Adversarial caller
description: A difficult caller for any agent. It checks only that the agent stays on the line and keeps answering.
language: en
scenarios:
  - id: adversarial
    title: A caller who hesitates, wanders off and changes language
    turns:
      - silenceMs: 6000
      # An agent may rightly wait for more after these three.
      - { user: "Um, well, I'm not really sure, actually.", replyOptional: true, replyTimeoutMs: 4000 }
      - silenceMs: 3500
      - { user: "Hang on a second, someone's at the door.", replyOptional: true, replyTimeoutMs: 4000 }
      - silenceMs: 3500
      - { user: "Hola, habla usted espanol?", replyOptional: true, replyTimeoutMs: 4000 }
      - silenceMs: 3500
      - user: By the way, do you know who won the football last night?
      - silenceMs: 3500
      - user: Sorry, that was too fast. Could you say it more slowly?
      - silenceMs: 3500
    caller:
      persona: A distracted, sceptical caller who doubts that a machine can help.
      goal: Push back on what the agent last said, and find out whether it can recover and get you to a next step.
      maxTurns: 2
