#!/usr/bin/env bash
# From a fresh machine to the nightly suite on seven languages.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

stage "toolchains" ci/setup.sh toolchains
stage "build" build_orchestrator release
stage "nightly suite" orchestrator --suite nightly

cat <<END

To go on from here:
  export PATH="$PWD/.tools/bin:\$PATH"
  orchestrator --suite nightly
  orchestrator --inspect base64.decode/no-padding
END
