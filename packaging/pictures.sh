#!/bin/bash
# pictures.sh: makes the pictures in docs/images again.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
configure
build pictures
"$top/build/pictures" "$top/docs/images"
