# shellcheck shell=bash
# What the jobs share. They run as root in the guest, and leave their results in /share.
set -euo pipefail

[[ $(</proc/cmdline) == *init=/sbin/guest-init* ]] || {
    echo "This traces the kernel, so it runs only in the guest of packaging/check-record.sh." >&2
    exit 1
}

step() {
    printf -- '-- %s (%d s)\n' "$*" "$SECONDS"
}

fail() {
    echo "FAILED: $*"
    tail -n 20 ./*.log
    exit 1
}

# expect PATTERN COMMAND...: its output must match.
expect() {
    "${@:2}" >expect.log 2>&1 || true
    grep -qE -e "$1" expect.log || fail "no \"$1\" from: ${*:2}"
}

# await SECONDS COMMAND...
await() {
    local deadline=$((SECONDS + $1))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "waited in vain for: ${*:2}"
        sleep 1
    done
}

start_lttng() {
    lttng-sessiond --daemonize
}

# As on a machine that cannot load them.
start_lttng_without_modules() {
    rm -r "/lib/modules/$(uname -r)/extra"
    lttng-sessiond --daemonize 2>/dev/null
}

# Sets $jvm. It is pid 1 of a container, with a /tmp and a user of its own, and with secrets for nothing to save.
start_service() {
    # shellcheck disable=SC2016
    TOKEN=secret-variable taskset -c 1 unshare --mount --pid --fork --mount-proc sh -c 'mount -t tmpfs tmpfs /tmp
        exec setpriv --reuid=app --regid=app --clear-groups "$@"' sh \
        java -Xmx128m -XX:+UseG1GC -XX:TieredStopAtLevel=1 -Dtoken=secret-property -Xlog:safepoint -cp /opt/classes \
        Service /home/app/journal secret-argument >service.out &
    await 120 grep -q serving service.out
    jvm=$(pgrep -P $!)
}

is_nothing_left() {
    [[ $(lttng list) != *stallview-* ]] && ! pgrep -x 'perf|stallview|record-guard' &&
        [[ -z $(find "/proc/$jvm/root/tmp" /tmp -name '*stallview*' -o -name '*.jfr' -o -name '.attach*') ]]
}

expect_nothing_left() {
    await 60 is_nothing_left
    expect "No available recordings" nsenter --target "$jvm" --mount --pid setpriv --reuid=app --regid=app \
        --clear-groups jcmd 1 JFR.check
}

expect_no_secrets() {
    ! grep -rlaE 'secret-(variable|property|argument)' "$1" || fail "$1 holds a secret"
}

if [[ -d /share/stallview ]]; then
    cp -r /share/stallview /opt
    install -D -m 644 -t /opt/classes /share/guest/*.class
    export PATH=/opt/stallview/bin:$PATH BABELTRACE_PLUGIN_PATH=/opt/stallview/babeltrace QT_PLUGIN_PATH=/opt/stallview
fi
hostname guest
mount -t tmpfs tmpfs /tmp
mkdir -p /work
cd /work
