# A booking flow, from the first word to the record in the backend. docs/booking.md walks through it.
name: Booking a cleaning
merchantRef: merchants/alder-creek-dental.json
timezone: America/Los_Angeles
vars:
  backend: http://127.0.0.1:4318

budgets:
  - median: 3000

scenarios:
  - id: book
    title: Books exactly one right appointment
    businessRisk: A patient arrives to no appointment, or cannot be reached about it.
    cases:
      - { id: morning, name: Helen Carter, phone: 415 555 0132, day: "{{next tuesday}}", time: 10 AM, at: "10:00" }
      - { id: afternoon, name: David Brooks, phone: 503 555 0187, day: "{{today + 9}}", time: 2:30 PM, at: "14:30" }

    # Each conversation gets a calendar of its own, so repeats never take each other's slot.
    setup:
      url: "{{backend}}/calendars"
      body: { slots: ["{{day}} 09:00", "{{day}} {{at}}"] }
    teardown:
      url: "{{backend}}/calendars/{{setup.id}}"
      method: DELETE
    connect:
      params: { calendar: "{{setup.id}}" }

    caller:
      opening: Hi, I'd like to book a cleaning.
      answers:
        - when: [name]
          say: My name is {{name}}.
        - when: [phone, number]
          say: My number is {{phone}}.
        - when: [day, date, time, when]
          say: "{{day | long}} at {{time}}, please."
        - when: [correct, right, confirm]
          say: Yes, that's correct.
      until: [booked, all set]
      maxTurns: 8

    expect:
      - type: must_state
        phrases: ["{{time}}"]
      - type: tool_called
        name: book_appointment
        maxCount: 1
        after: check_availability
        arguments:
          phone: { $phone: "{{phone}}" }
          startsAt: { $date: "{{day}} {{at}}" }
        severity: critical

    finally:
      url: "{{backend}}/calendars/{{setup.id}}"
      withinMs: 2000
      expect:
        - { type: backend_state_count, path: bookings, value: 1, severity: critical }
        - { type: backend_state_equals, path: bookings.0.phone, value: { $phone: "{{phone}}" }, severity: critical }
        - { type: backend_state_equals, path: bookings.0.startsAt, value: { $date: "{{day}} {{at}}" }, severity: critical }
