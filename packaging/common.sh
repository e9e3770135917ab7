# shellcheck shell=bash
# Shared by the scripts beside it: what the build needs, and the build itself.

top=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd -P)

build_packages=(
    g++ cmake ninja-build pkgconf
    qt6-base-dev qt6-svg-dev libqcustomplot-dev libbabeltrace2-dev libarchive-dev libdw-dev libxxhash-dev
    libtracecmd-dev libtraceevent-dev libtracefs-dev libzstd-dev zlib1g-dev
    qt6-qpa-plugins fonts-dejavu-core fonts-inter
    tar xz-utils
)

# Programs that the tests run. Without one, its tests would be skipped.
# shellcheck disable=SC2034
test_packages=(babeltrace2 chromium default-jdk-headless bzip2 gzip lz4 zstd trace-cmd)

# Installs those of the named Debian packages that are missing. Asks for a password only then.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get, so it must already have its equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable third-party source must not stop the installation.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2 </dev/null
}

install_build_packages() {
    install_missing "${build_packages[@]}"
    # From Qt 6.7 the SVG icon engine is a package of its own.
    local svg
    svg=$(dpkg-query -W -f '${Version}\n' libqt6svg6 2>/dev/null | head -n 1) || return 0
    if dpkg --compare-versions "$svg" ge 6.7; then
        install_missing qt6-svg-plugins
    fi
}

# configure [CMAKE_OPTION...]
# shellcheck disable=SC2120
configure() {
    cmake -S "$top" --preset default "$@" >/dev/null
}

# build TARGET... Progress goes to standard error, which leaves standard output to the program.
build() {
    cmake --build "$top/build" --parallel "$(nproc)" --target "$@" >&2
}

# run_tests BUILD_FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 "${@:2}"
}
