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
{%- for name in stack.variables() %}
      [= name =]: ${{ secrets.[= name =] }}
{%- endfor %}
    steps:
      - uses: actions/checkout@v4

      - name: Restore voice-testops
        id: binary
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/voice-testops
          key: voice-testops-[= env!("CARGO_PKG_VERSION") =]-${{ runner.os }}-${{ runner.arch }}
          {%- if stack.kind == Kind::Discord %}-discord{% endif %}
{%- if stack.kind == Kind::Discord %}

      - name: Install Opus
        run: |
          sudo apt-get update
          sudo apt-get install --yes libopus-dev pkg-config
{%- endif %}

      - name: Install voice-testops
        if: steps.binary.outputs.cache-hit != 'true'
        run: |
          cargo install --locked --git "${VOICE_TESTOPS_GIT_URL:?set this repository variable}" voice-testops
          {%- if stack.kind == Kind::Discord %} --features discord{% endif %}
{%- if stack.kind == Kind::Livekit %}

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install the LiveKit SDK
        run: |
          pip install livekit livekit-api
{%- endif %}
{%- if stack.is_call() %}

      - name: Restore the speech models
        uses: actions/cache@v4
        with:
          path: ~/.cache/voice-testops/models
          key: voice-testops-models-[= env!("CARGO_PKG_VERSION") =]
{%- endif %}

      - name: Restore the last passing report from main
        uses: actions/cache/restore@v4
        with:
          path: .voice-testops-baseline
          key: voice-testops-baseline-${{ github.run_id }}
          restore-keys: voice-testops-baseline-

      - name: Validate the suite
        run: |
          voice-testops validate [= suite_flag =]
{%- if stack.kind == Kind::TwilioOutbound %}

      # Start the tunnel from TUNNEL_URL to port 3344 here.
{%- else if stack.is_local() %}

      # The endpoint is on this machine, so start the agent here.
{%- endif %}
{%- if stack.kind == Kind::Http %}

      - name: Check the endpoint
        run: |
          voice-testops doctor [= run_flags =]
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
          voice-testops run [= run_flags =] \
            --summary .voice-testops/summary.md --junit .voice-testops/junit.xml \
            --fail-on-severity [= fail_on_severity =] "${baseline[@]}"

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

