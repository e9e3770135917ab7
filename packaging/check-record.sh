#!/bin/bash
# check-record.sh [JOB...], as root: runs jobs in a QEMU guest, under software emulation and with no network.
# Only the guest's kernel is traced. The jobs are the scripts in tests/guest/jobs:
#   plain         `stallview record`, with LTTng and with perf alone
#   flight-lttng  the flight recorder catches a stop that a hog causes, and leaves nothing behind
#   flight-perf   the same with perf alone
#   cost          what the flight recorder costs a busy workload
#   inputs        the benchmark's perf.data, trace.dat and ftrace text; this one runs only when named
# Each leaves its files in $RESULTS/JOB. $GUEST keeps the guest's disk between runs. $STALLVIEW is the program to
# check, by default one that is built now. $MIRROR is a Debian mirror.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

guest=${GUEST:-$top/build/guest}
results=${RESULTS:-$top/build/check-record}

die() {
    echo "check-record: $*" >&2
    exit 1
}

# The program gets this machine's libraries, so the guest needs neither Qt nor the same release of Debian.
share_program() {
    if [[ -z ${STALLVIEW-} ]]; then
        install_build_packages
        configure
        build stallview
        STALLVIEW=$top/build/stallview
    fi
    local prefix=$1/stallview
    install -D "$STALLVIEW" "$prefix/bin/stallview"
    install -D -m 644 -t "$prefix/share/stallview" "$top"/resources/*.jfc
    local plugins=(/usr/lib/x86_64-linux-gnu/{babeltrace2/plugins/babeltrace-plugin-ctf,qt6/plugins/platforms/libqoffscreen}.so)
    install -D -t "$prefix/babeltrace" "${plugins[0]}"
    install -D -t "$prefix/platforms" "${plugins[1]}"
    ldd "$STALLVIEW" "${plugins[@]}" | grep $'^\t' | grep -o '/[^ ]*' | sort -u | xargs install -D -t "$prefix/lib"
    patchelf --set-interpreter /opt/stallview/lib/ld-linux-x86-64.so.2 --force-rpath --set-rpath /opt/stallview/lib \
        "$prefix/bin/stallview"
}

run_job() {
    local share=$results/$1
    [[ -f $top/tests/guest/jobs/$1.sh ]] || die "there is no job named $1"
    printf '\n== %s (%d s)\n' "$1" "$SECONDS"
    rm -rf "$share"
    mkdir -p "$share"
    cp -r "$top/tests/guest" "$share/guest"
    echo "source /share/guest/common.sh; source /share/guest/jobs/$1.sh" >"$share/job.sh"
    if [[ $1 != inputs ]]; then
        share_program "$share"
        javac --release 17 -d "$share/guest" "$top"/tests/guest/*.java
    fi
    # One thread for both CPUs: with two, the guest has hung while it was traced.
    local machine=(-accel "tcg,thread=single" -smp 2)
    local options="root=/dev/vda rw console=ttyS0 loglevel=5 panic=-1 mitigations=off init=/sbin/guest-init"
    # On a busy machine the guest cannot test its timers, or measure the time-stamp counter that it gets from this one.
    options+=" no_timer_check tsc=reliable"
    if [[ $1 == cost ]]; then
        # The guest's clock then counts instructions, 2 ns each, whatever else this machine is doing.
        machine=(-accel tcg -icount "shift=1,sleep=off" -smp 1)
    else
        options+=$(dmesg | sed -En 's/.*tsc: Detected ([0-9]+)\.([0-9]{3}) MHz.*/ tsc_early_khz=\1\2/p' | tail -n 1)
    fi
    qemu-system-x86_64 "${machine[@]}" -cpu Nehalem -m 3G -nic none -no-reboot \
        -display none -monitor none -serial stdio -kernel "$guest/vmlinuz" -initrd "$guest/initrd.img" \
        -append "$options" \
        -drive "file=$guest/root.img,format=raw,if=virtio,snapshot=on" \
        -virtfs "local,path=$share,mount_tag=share,security_model=none" </dev/null | tee "$share/console.txt"
    rm -rf "$share"/{guest,stallview,job.sh}
    [[ -f $share/status && $(<"$share/status") == 0 ]] || die "$1 failed. See $share"
}

((EUID == 0)) || die "this needs root, to build the guest's disk"
install_missing qemu-system-x86 mmdebstrap e2fsprogs patchelf default-jdk-headless
[[ -e $guest/root.img ]] || "$top/tests/guest/build-root.sh" "$guest" ${MIRROR:+"$MIRROR"}
(($#)) || set -- plain flight-lttng flight-perf cost
for job; do
    run_job "$job"
done
printf '\n== All passed (%d s). See %s\n' "$SECONDS" "$results"
