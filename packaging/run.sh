#!/bin/bash
# run.sh [ARGS]: installs what is missing, builds Stallview and starts it, on the sample when given nothing.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
[[ -f $top/build/build.ninja ]] || configure
build stallview

stallview=$top/build/stallview
(($# == 0)) || exec "$stallview" "$@"

sample=$("$stallview" sample)
[[ -z ${DISPLAY-}${WAYLAND_DISPLAY-} ]] || exec "$stallview" "$sample"

picture=$top/build/sample.png
"$stallview" export -o "$picture" "$sample"
echo "There is no display, so the sample's timeline went to $picture"
