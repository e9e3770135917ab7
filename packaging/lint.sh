#!/bin/bash
# lint.sh: installs what is missing, checks the format of every tracked source, and runs clang-tidy on all of them.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_build_packages
install_missing git clang-format clang-tidy
cd "$top"

git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror

# A line for each folder that includes from another: "ui/timeline core/model".
includes=$(git grep -o '^#include "[^"]*/' -- app core ui | sed -E 's|/[^/]*:#include "| |; s|/$||' | sort -u)

# tsort fails, and names the folders, if their includes form a loop.
tsort <<<"$includes" >/dev/null

# The first file gives each layer's rights. A folder of core is a layer, and so are ui and app.
awk '
    function layer(folder, parts) { split(folder, parts, "/"); return parts[1] == "core" ? parts[2] : parts[1] }
    NR == FNR { for (i = 2; !/^#/ && i <= NF; i++) allowed[$1 $i]; next }
    layer($1) != layer($2) && !((layer($1) ":" layer($2)) in allowed) {
        print $1 " may not include " $2 "; see packaging/layers.txt" > "/dev/stderr"
        failed = 1
    }
    END { exit failed }' packaging/layers.txt - <<<"$includes"

# The linker would silently mix up the members of two types of one name.
twice=$(git grep -hoE '^(class|struct) \w+( final)? [:{]' -- 'app/*.h' 'core/*.h' 'ui/*.h' | cut -d' ' -f2 | sort | uniq -d)
if [[ -n $twice ]]; then
    echo "More than one header defines:"$'\n'"$twice" >&2
    exit 1
fi

# Sources include what moc generates.
configure
mapfile -t moc_targets < <(ninja -C build -t targets all | sed -n 's/^\([a-z_]*_autogen\): phony$/\1/p')
build "${moc_targets[@]}"

# Each unity file includes many sources, so Qt's headers, which take most of the time, are parsed that much less.
mapfile -t units < <(sed -n 's|^ *"file": "\(.*/Unity/unity_.*\)",\?$|\1|p' build/compile_commands.json | sort -u)

# To clang-tidy the included sources are headers. Anchoring the filter leaves out what is generated under build/.
# shellcheck disable=SC2001,SC2016
own_code="^$(sed 's/[][\.*^$+?(){}|]/\\&/g' <<<"$top")/(app|core|ui|tests)/"
printf '%s\0' "${units[@]}" | xargs -0 -n 1 -P "$(nproc)" \
    clang-tidy -p build --quiet --config-file=.clang-tidy --header-filter="$own_code" \
    --extra-arg=-Wno-error --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics

unchecked=$(comm -23 <(git ls-files '*.cpp' | sort) \
    <(sed -n 's/^#include "\(.*\)"$/\1/p' "${units[@]}" | xargs -d '\n' realpath -m --relative-to=. | sort))
if [[ -n $unchecked ]]; then
    echo "These are in no unity file, so clang-tidy would miss them:"$'\n'"$unchecked" >&2
    exit 1
fi
echo "Format and clang-tidy found nothing."
