#!/bin/bash
# sanitize.sh: runs the tests that call core directly under AddressSanitizer and UndefinedBehaviorSanitizer.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
install_missing "${test_packages[@]}" clang libclang-rt-dev

# The few that start the program get the ordinary one, which saves building the window again.
configure
build stallview
export STALLVIEW_PROGRAM=$top/build/stallview

cmake -S "$top" --preset asan >/dev/null
cmake --build "$top/build/asan" --parallel "$(nproc)" --target tests_of_core

# The large recordings would take too long. Leaving them out also proves that the tests pass without them.
export STALLVIEW_DATA=/nonexistent STALLVIEW_ALLOWED_SKIPS='reference data'
run_tests "$top/build/asan" --label-regex '^core$'
