name: Construct lint
description: Check agent, skill, command, rule and policy files, and annotate the pull request.
branding: {icon: check-circle, color: blue}

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: "."
  strict:
    description: Fail on warnings too.
    default: "false"
  baseline:
    description: A baseline file, whose findings are accepted.
    default: ""
  sarif-file:
    description: Also write the findings here, for upload to code scanning.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with: {python-version: "3.12", update-environment: false}
    - name: Install Construct
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/construct"
        "$RUNNER_TEMP/construct/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    # Inputs go through the environment, so that none is ever read as shell code.
    - name: Lint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
        BASELINE: ${{ inputs.baseline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=()
        if [ "$STRICT" = true ]; then arguments+=(--strict); fi
        if [ -n "$BASELINE" ]; then arguments+=(--baseline "$BASELINE"); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<<"$PATHS"
        construct=$RUNNER_TEMP/construct/bin/construct
        if [ -n "$SARIF_FILE" ]; then
          "$construct" lint --format sarif "${arguments[@]}" >"$SARIF_FILE" || [ $? = 1 ]
        fi
        "$construct" lint --format github "${arguments[@]}"
