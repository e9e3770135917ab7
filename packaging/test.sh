#!/bin/bash
# test.sh [CMAKE_OPTION...]: installs what is missing, builds the tests and runs them.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
configure "$@"
build tests
ctest --test-dir "$top/build" --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600
