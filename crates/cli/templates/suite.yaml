# What the customer says, and what must be true of each reply. `voice-testops schema` describes every key.
name: [= self::quoted(name) =]
# The business's prices, hours and rules.
merchantRef: merchant.json

# Each scenario is a conversation of its own.
scenarios:
  # Baselines know a scenario by its id, so keep it when you reword the rest.
  - id: [= id =]
    title: [= self::quoted(title) =]
    businessRisk: [= self::quoted(risk) =]
    source: [= source =]
    turns:
      - user: [= self::quoted(question) =]
        expect:
{%- for (why, check) in checks %}
          # [= why =]
          - [= self::inline(check) =]
{%- endfor %}

      # To go on with the conversation, add a turn:
      # - user: Can I speak to a person?
{%- if is_call %}
      #   interruptAfterMs: 800   # into the reply before
{%- endif %}
      #   expect:
      #     - { type: semantic_judge, rubric: requires_handoff, criteria: Offers a person or a call back. }
{%- if is_call %}
      #     - { type: voice_metric_max, metric: bargeInStopMs, value: 800 }
{%- endif %}

