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

# Most of the time goes on a few headers. Those of them that a source includes anyway are precompiled, with the one Qt
# header that nearly all sources of its folder get. Each set is named by its members' places in this list.
heavy=(QString QWidget QTest qcustomplot.h core/model/trace.h core/kernel/tracker.h ui/view_state.h
    ui/timeline/row_shape.h ui/panels/parts/panel.h tests/support/test_data.h)
git grep -E '^#include [<"]' -- '*.cpp' '*.h' | awk -F '[:<">]' -v list="${heavy[*]}" '
    function reach(file, parts, count, i) {
        if (file in reached) return
        reached[file]
        count = split(includes[file], parts, " ")
        for (i = 1; i <= count; i++) reach(parts[i])
    }
    { includes[$1] = includes[$1] " " $3; if ($1 ~ /\.cpp$/) sources[$1] }
    END {
        count = split(list, heavy, " ")
        for (source in sources) {
            delete reached
            reach(source)
            reach(source ~ /^tests/ ? "QTest" : source ~ /^ui/ ? "QWidget" : "QString")
            set = ""
            for (i = 1; i <= count; i++) if (heavy[i] in reached) set = set "-" (i - 1)
            print substr(set, 2), source
        }
    }' >"$headers/sources"

cut -d' ' -f1 "$headers/sources" | sort -u | while read -r set; do
    for place in ${set//-/ }; do echo "#include <${heavy[place]}>"; done >"$headers/$set.h"
    printf '%s\0' "$headers/$set.h" -o "$headers/$set.pch"
done | xargs -0 -n 3 -P "$(nproc)" "${compile[@]}" -fpch-instantiate-templates -x c++-header

while read -r set source; do
    printf '%s\0' -include-pch "$headers/$set.pch" "-Ibuild/tests/$(cut -d/ -f2 <<<"$source")_tests_autogen/include" "$source"
done <"$headers/sources" | xargs -0 -n 4 -P "$(nproc)" "${compile[@]}" -fsyntax-only
echo "Every source compiles alone."
