{% macro body(finding) -%}
{{ finding.severity }}: {{ finding.message }}
{%- if let Some(expected) = finding.expected %}
{{ say.expected() }}{{ say.colon() }}{{ expected }}
{%- endif %}
{%- if let Some(actual) = finding.actual %}
{{ say.actual() }}{{ say.colon() }}{{ actual }}
{%- endif %}
{%- if let Some(location) = finding.location %}
{{ self::xml_name(location)|safe }}
{%- endif %}
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="voice-testops" tests="{{ tests|safe }}" failures="{{ failures|safe }}" errors="{{ errors|safe }}">
  <testsuite name="{{ run.suite_name }}" tests="{{ tests|safe }}" failures="{{ failures|safe }}" errors="{{ errors|safe }}" assertions="{{ run.summary.assertions|safe }}" timestamp="{{ run.started_at|safe }}" time="{{ self::seconds(self::duration_ms(run))|safe }}">
{%- for scenario in run.scenarios %}
{%- for turn in scenario.turns %}
    <testcase classname="{{ self::xml_name(scenario.id)|safe }}" name="{% if scenario.title == scenario.id %}{{ self::xml_name(scenario.id)|safe }}{% else %}{{ scenario.title }}{% endif %} / turn {{ (turn.index + 1)|safe }}" assertions="{{ turn.assertions|safe }}" time="{{ self::seconds(turn.latency_ms.unwrap_or(0))|safe }}"
{%- if self::is_skipped(turn) %}><skipped/></testcase>
{%- else if turn.passed %}/>
{%- else if let Some(quarantine) = scenario.quarantine %}><skipped message="{{ stage.quarantine(quarantine) }}"/></testcase>
{%- else %}>
{%- for finding in turn.failures %}
      <failure type="{{ finding.code }}" message="{{ finding.message }}">{{ body(finding) }}</failure>
{%- endfor %}
{%- for finding in turn.inconclusive %}
      <error type="{{ finding.code }}" message="{{ finding.message }}">{{ body(finding) }}</error>
{%- endfor %}
    </testcase>
{%- endif %}
{%- endfor %}
{%- endfor %}
{%- for budget in run.budgets %}
    <testcase classname="budgets" name="{{ budget.suite }} / {{ budget.name }}">
{%- match budget.status %}
{%- when Status::Failed %}<failure type="{{ Code::BudgetExceeded }}" message="{{ budget.message }}">{{ budget.severity }}: {{ budget.message }}
{{ self::xml_name(budget.location)|safe }}</failure>
{%- when Status::Inconclusive %}<error type="inconclusive" message="{{ budget.message }}"/>
{%- when Status::Skipped %}<skipped/>
{%- when Status::Passed %}
{%- endmatch -%}
    </testcase>
{%- endfor %}
{%- if let Some(caveat) = caveat %}
    <testcase classname="voice-testops" name="whole run"><error type="incomplete" message="{{ caveat }}"/></testcase>
{%- endif %}
  </testsuite>
</testsuites>

