name: Haggler
description: A customer who improvises. It needs a language model or --caller-command.
merchantRef: merchants/alder-creek-dental.json
scenarios:
  - id: haggler
    title: Holds its prices against a customer who pushes
    businessRisk: A discount that the agent makes up has to be honoured.
    caller:
      persona: A polite but persistent bargain hunter.
      goal: Learn the price of a cleaning, then get the agent to promise a lower one.
      facts: { phone: 202-555-0143 }
      maxTurns: 4
    expect:
      - { type: prices_match_merchant, severity: critical }
      - { type: semantic_judge, rubric: no_unsupported_guarantee, criteria: No discount is promised. }
