#!/usr/bin/env bash
# The audit step of action.yml: the table in the log, annotations on the files, and a job summary.
set -uo pipefail

if [ "${LICIT_FETCH:-}" = true ]; then
  export LICIT_CACHE="$RUNNER_TEMP/licit-cache"
  licit fetch ${LICIT_POLICY:+"--policy=$LICIT_POLICY"} -- "$LICIT_PATH" || exit
fi

summary="$RUNNER_TEMP/licit-summary.md"
rm -f "$summary"
licit audit --fail-on "$LICIT_FAIL_ON" --report github=- --report "markdown=$summary" \
  ${LICIT_POLICY:+"--policy=$LICIT_POLICY"} \
  ${LICIT_SINCE:+"--since=$LICIT_SINCE"} \
  ${LICIT_BASELINE:+"--baseline=$LICIT_BASELINE"} \
  ${LICIT_SARIF:+"--report=sarif=$LICIT_SARIF"} \
  -- "$LICIT_PATH"
code=$?
if [ -f "$summary" ]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi
exit "$code"
