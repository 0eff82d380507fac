#!/usr/bin/env bash
# Installs what is missing, then lints and tests Crosswright. Arguments go to go test.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-tools.sh tests
go tool mage lint
# The tests drive outside tools, which go's test cache knows nothing of.
go test -count 1 -timeout 40m "$@" ./...
