#!/bin/bash
# deb.sh: installs what is missing and builds build/stallview_VERSION_ARCH.deb for this release of Debian.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
install_missing dpkg-dev file
configure
build stallview
cd "$top/build"
cpack
