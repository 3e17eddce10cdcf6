#!/usr/bin/env bash
# For action.yml: puts on PATH the binary of release $TAG of $REPOSITORY.
set -euo pipefail

case $RUNNER_OS in
  Linux) system=linux ;;
  macOS) system=darwin ;;
  Windows) system=win32 ;;
esac
cpu=$(tr '[:upper:]' '[:lower:]' <<<"$RUNNER_ARCH")

folder=$RUNNER_TEMP/orchestrator
mkdir -p "$folder"
cd "$folder"
gh release download "$TAG" --repo "$REPOSITORY" --clobber \
  --pattern "orchestrator-*-$system-$cpu.*" --pattern SHA256SUMS
archive=$(echo orchestrator-*-"$system-$cpu".*)
checker=sha256sum
[[ $system != darwin ]] || checker="shasum -a 256"
grep -F "  $archive" SHA256SUMS | $checker --check
if [[ $system == win32 ]]; then unzip -qo "$archive"; else tar -xzf "$archive"; fi
echo "$folder" >>"$GITHUB_PATH"
