#!/usr/bin/env bash
# Installs what is missing, then builds and tests the example. Arguments go to mage test.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-tools.sh example
go tool mage test "$@"
