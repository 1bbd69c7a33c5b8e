# An agent that places the call, to a person and to an answering machine.
name: Appointment reminders
vars:
  backend: http://127.0.0.1:4318

greeting:
  expect:
    - { type: must_contain_any, phrases: [automated assistant], severity: critical }

scenarios:
  - id: person
    title: Lets the customer say hello, then says who is calling
    direction: outbound
    trigger: &place-call
      url: "{{backend}}/outbound"
      body: { callId: "{{callId}}" }
    answerAfterMs: 2000
    turns:
      - user: Hello, who is this?
        expect:
          - { type: voice_metric_max, metric: talkOverMs, value: 300 }

  - id: voicemail
    title: Leaves its message after the beep
    direction: outbound
    trigger: *place-call
    turns:
      - voicemail: Hi, I can't come to the phone right now. Please leave a message after the tone.
        expect:
          - { type: must_contain_any, phrases: [call us back] }
