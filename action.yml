name: Run a conformance suite
description: Runs a suite, shows what changed since the last run, and uploads the report.

inputs:
  arguments:
    description: More arguments for orchestrator, separated by spaces, such as --suite nightly.
    default: ""
  working-directory:
    description: The folder that holds Config.toml.
    default: .
  name:
    description: The name of the report's artifact and of its cache. Each job needs its own.
    default: report
  install:
    description: Whether to install the release that this action is used at. With false, it must be on PATH.
    default: "true"

runs:
  using: composite
  steps:
    - if: inputs.install == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/install-release.sh"
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ github.action_ref }}
    - uses: actions/cache/restore@v6
      with:
        path: ${{ inputs.working-directory }}/report/*.csv
        key: orchestrator/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: orchestrator/${{ inputs.name }}/
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: |
        read -ra words <<<"$ARGUMENTS"
        orchestrator --report "${words[@]}"
      env:
        ARGUMENTS: ${{ inputs.arguments }}
    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        name: ${{ inputs.name }}
        path: ${{ inputs.working-directory }}/report/
    - name: Keep the ten newest CSV reports
      if: ${{ !cancelled() }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: printf '%s\n' report/*.csv | sort -r | tail -n +11 | while read -r old; do rm "$old"; done
    - uses: actions/cache/save@v6
      if: ${{ !cancelled() }}
      with:
        path: ${{ inputs.working-directory }}/report/*.csv
        key: orchestrator/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
