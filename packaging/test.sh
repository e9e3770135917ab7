#!/bin/bash
# test.sh [CMAKE_OPTION...]: installs what is missing, builds the tests and runs them.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
install_missing "${test_packages[@]}"
configure "$@"
build tests
run_tests "$top/build"
