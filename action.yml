name: licit
description: Audits licences and lockfile integrity against the repository's policy.yaml
inputs:
  path:
    description: The folder to audit
    default: .
  policy:
    description: A policy file or a preset, if not policy.yaml
    default: ""
  since:
    description: Fail only on what changed since this ref. Needs a checkout with fetch-depth 0
    default: ""
  baseline:
    description: Fail only on what this baseline does not record
    default: ""
  fetch:
    description: Run `licit fetch` first, and keep its cache between jobs
    default: "false"
  fail-on:
    description: error, warning or never
    default: error
  sarif:
    description: Also write a SARIF report to this file
    default: ""
runs:
  using: composite
  steps:
    - name: Build licit
      shell: bash
      # Away from the audited tree, whose toolchain file and Cargo settings must not apply.
      working-directory: ${{ runner.temp }}
      run: |
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root licit --target-dir licit-build
        echo "$RUNNER_TEMP/licit/bin" >> "$GITHUB_PATH"
    - name: Keep the fetched packages
      if: inputs.fetch == 'true'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/licit-cache
        key: licit-${{ hashFiles('**/*lock*', '**/go.sum', '**/pom.xml', '**/requirements*.txt') }}
        restore-keys: licit-
    - name: Audit
      shell: bash
      env:
        LICIT_PATH: ${{ inputs.path }}
        LICIT_POLICY: ${{ inputs.policy }}
        LICIT_SINCE: ${{ inputs.since }}
        LICIT_BASELINE: ${{ inputs.baseline }}
        LICIT_FETCH: ${{ inputs.fetch }}
        LICIT_FAIL_ON: ${{ inputs.fail-on }}
        LICIT_SARIF: ${{ inputs.sarif }}
      run: bash "$GITHUB_ACTION_PATH/recipes/github-step.sh"
