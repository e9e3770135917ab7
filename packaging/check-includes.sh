#!/bin/bash
# check-includes.sh: compiles every source alone, for its syntax only. In a unity build a source can get by on what its
# neighbour includes.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
install_missing git clang
cd "$top"

# Tests include what moc generates.
configure
build tests

mapfile -t libraries < <(grep -oE -- '-isystem [^ ]+' build/compile_commands.json | sort -u | tr ' ' '\n')
mapfile -t macros < <(grep -oE -- '-D(QT_\w+_LIB|STALLVIEW_\w+=)' build/compile_commands.json | sort -u | sed 's/=$/=""/')
compile=(clang++ -std=c++20 -fPIC -w -I. "${libraries[@]}" "${macros[@]}")

headers=$(mktemp -d)
trap 'rm -rf "$headers"' EXIT
# Precompiling the one Qt header that nearly all sources of a folder get anyway halves the time.
for header in QString QWidget QTest; do
    echo "#include <$header>" >"$headers/$header.h"
    "${compile[@]}" -fpch-instantiate-templates -x c++-header "$headers/$header.h" -o "$headers/$header.pch"
done

git ls-files '*.cpp' | while IFS=/ read -r part folder rest; do
    case $part in
    ui) header=QWidget ;;
    tests) header=QTest ;;
    *) header=QString ;;
    esac
    printf '%s\0' -include-pch "$headers/$header.pch" "-Ibuild/tests/${folder}_tests_autogen/include" \
        "$part/$folder${rest:+/$rest}"
done | xargs -0 -n 4 -P "$(nproc)" "${compile[@]}" -fsyntax-only
echo "Every source compiles alone."
