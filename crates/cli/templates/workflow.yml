name: voice-testops

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # Where voice-testops is installed from. Set this repository variable to its git URL.
      VOICE_TESTOPS_GIT_URL: ${{ vars.VOICE_TESTOPS_GIT_URL }}
{%- if let Some(name) = flags.endpoint_env %}
      [= name =]: ${{ secrets.[= name =] }}
{%- endif %}
{%- if flags.stack == Stack::Openclaw %}
      OPENCLAW_API_KEY: ${{ secrets.OPENCLAW_API_KEY }}
{%- endif %}
    steps:
      - uses: actions/checkout@v4

      - name: Restore voice-testops
        id: binary
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/voice-testops
          key: voice-testops-[= env!("CARGO_PKG_VERSION") =]-${{ runner.os }}-${{ runner.arch }}

      - name: Install voice-testops
        if: steps.binary.outputs.cache-hit != 'true'
        run: |
          cargo install --locked --git "${VOICE_TESTOPS_GIT_URL:?set this repository variable}" voice-testops

      - name: Restore the last passing report from main
        uses: actions/cache/restore@v4
        with:
          path: .voice-testops-baseline
          key: voice-testops-baseline-${{ github.run_id }}
          restore-keys: voice-testops-baseline-

      - name: Validate the suite
        run: |
          voice-testops validate [= suite_flag =]
{%- if flags.stack == Stack::Http %}

      - name: Check the endpoint
        run: |
          voice-testops doctor [= suite_flag =][= agent_flags =]
{%- endif %}

      - name: Check the judge
        run: |
          voice-testops calibrate-judge --fail-on-disagreement

      - name: Run the suite
        run: |
          baseline=()
          if [ -f .voice-testops-baseline/report.json ]; then
            baseline=(--baseline .voice-testops-baseline/report.json --fail-on-new)
          fi
          voice-testops run [= suite_flag =][= agent_flags =] \
            --summary .voice-testops/summary.md --junit .voice-testops/junit.xml \
            --fail-on-severity [= flags.fail_on_severity =] "${baseline[@]}"

      - name: Show the summary
        if: always()
        run: |
          for file in .voice-testops/summary.md .voice-testops/diff.md; do
            # GitHub drops a summary of more than 1 MB.
            if [ -f "$file" ]; then { head -c 500000 "$file"; echo; } >> "$GITHUB_STEP_SUMMARY"; fi
          done

      - name: Upload the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: voice-testops-reports
          path: .voice-testops
          include-hidden-files: true

      # Only a run that passed its gate on main becomes the baseline.
      - name: Keep this report as the baseline
        if: success() && github.event_name == 'push'
        run: |
          mkdir -p .voice-testops-baseline
          cp .voice-testops/report.json .voice-testops-baseline/report.json

      - name: Save the baseline
        if: success() && github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: .voice-testops-baseline
          key: voice-testops-baseline-${{ github.run_id }}-${{ github.run_attempt }}

