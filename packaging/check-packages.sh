#!/bin/bash
# check-packages.sh [BASE_ROOT [MIRROR]], as root: proves both ways of installing, each in a fresh Debian root.
#   1. A clone of the committed tree runs run.sh and test.sh, and builds the .deb.
#   2. The .deb installs with its dependencies alone, exports the sample and shows it in a window.
# BASE_ROOT is an untouched debootstrap root, which is only copied. If it is missing or "", a minimal one of this
# machine's release is made. The .deb and the pictures are left in build/check-packages.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

base=${1-}
mirror=${2-}
results=$top/build/check-packages

die() {
    echo "check-packages: $*" >&2
    exit 1
}

step() {
    printf '\n== %s (%d s)\n' "$*" "$SECONDS"
}

release_of() {
    sed -n 's/^VERSION_CODENAME=//p' "$1/usr/lib/os-release"
}

# fresh_root NAME
fresh_root() {
    cp -a --one-file-system "$base/." "$work/$1"
    cp -L --remove-destination /etc/resolv.conf /etc/hosts "$work/$1/etc"
    [[ -z $mirror ]] || echo "deb $mirror $(release_of "$base") main" >"$work/$1/etc/apt/sources.list"
}

# inside NAME SCRIPT [VARIABLE=VALUE...]. The only mount is a /proc in namespaces that end with the script, and take
# its processes with them. Nothing is bind-mounted, so deleting a root cannot reach outside it.
inside() {
    unshare --mount --pid --fork --kill-child --mount-proc --root="$work/$1" --wd=/root \
        env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8 ${http_proxy:+"http_proxy=$http_proxy"} \
        "${@:3}" bash -euo pipefail -c "$2" </dev/null
}

clean_up() {
    [[ -z ${xvfb-} ]] || kill "$xvfb" || true
    wait
    rm -rf --one-file-system "$work"
}

check_clone() {
    step "A clone runs the README's commands"
    fresh_root clone
    local checkout=$work/clone/root/stallview
    git clone --quiet "file://$top" "$checkout"
    inside clone 'cd stallview; packaging/run.sh; packaging/test.sh; packaging/deb.sh'
    cp "$checkout"/build/{sample.png,stallview_*.deb} "$results"
}

check_metadata() {
    step "The package's metadata is valid"
    dpkg-deb --extract "$results"/stallview_*.deb "$work/unpacked"
    desktop-file-validate "$work"/unpacked/usr/share/applications/*.desktop
    appstreamcli validate --no-net "$work"/unpacked/usr/share/metainfo/*.xml
    lintian --allow-root --fail-on error "$results"/stallview_*.deb
}

check_installed() {
    step "The .deb installs and exports the sample"
    fresh_root installed
    cp "$results"/stallview_*.deb "$work/installed/tmp"
    # shellcheck disable=SC2016
    inside installed 'apt-get update -qq
        apt-get install -y -qq --no-install-recommends /tmp/stallview_*.deb >/dev/null
        stallview info "$(stallview sample)"
        stallview export -o exported.png "$(stallview sample)"
        stallview record --print -- true | grep -F /usr/share/stallview/stallview.jfc' DEBIAN_FRONTEND=noninteractive
    cp "$work/installed/root/exported.png" "$results"
    (($(identify -format %k "$results/exported.png") > 16)) || die "the exported picture is blank"
}

# The X server runs outside the root, where its packages cannot hide a dependency that the .deb lacks.
check_window() {
    step "The installed program shows the sample"
    local display
    mkfifo "$work/display"
    Xvfb -displayfd 3 -screen 0 1600x1000x24 -nolisten tcp -noreset 3>"$work/display" &
    xvfb=$!
    read -r display <"$work/display"
    export DISPLAY=:$display
    # shellcheck disable=SC2016
    inside installed 'timeout 120 stallview "$(stallview sample)"' "DISPLAY=$DISPLAY" &
    local window=$!
    timeout 60 xdotool search --sync --onlyvisible --name jvm-g1 >/dev/null || die "no window shows the sample"
    sleep 5
    kill -0 "$window" || die "the program ended by itself"
    import -window root "$results/window.png"
}

((EUID == 0)) || die "this needs root, for debootstrap and chroot"
[[ -z $base || -x $base/usr/bin/apt-get ]] || die "$base is not a Debian root"
install_missing debootstrap git xvfb xdotool imagemagick lintian appstream desktop-file-utils

work=$(mktemp -d -t stallview-check.XXXXXX)
trap clean_up EXIT
mkdir -p "$results"
rm -f "$results"/*.{png,deb}
if [[ -z $base ]]; then
    step "A minimal root"
    base=$work/base
    debootstrap --variant=minbase "$(release_of /)" "$base" ${mirror:+"$mirror"} >/dev/null
fi

check_clone
check_metadata
check_installed
check_window
step "Both ways work. See $results"
