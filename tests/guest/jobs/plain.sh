# shellcheck shell=bash disable=SC2154
# `stallview record` with a command and with --pid: with LTTng, with no rights, and with perf alone.

# check_recordings TRACER
check_recordings() {
    step "$1: a command"
    stallview record -o "$1-command" -- java -XX:TieredStopAtLevel=1 -Dturns=60 -cp /opt/classes Service /work/journal secret-argument \
        2>&1 | tee record.log
    expect '"clock_method": *"threads"' stallview gc --format json "$1-command"
    expect java stallview threads "$1-command"
    test -s "$1-command/kallsyms"
    expect_no_secrets "$1-command"

    step "$1: a JVM in a container, with stacks and pages"
    stallview record -o "$1-pid" --pid "$jvm" --stacks --pages -- \
        sh -c 'dd if=/dev/zero of=/work/written bs=64k count=4 conv=fsync status=none; sleep 8'
    expect '"clock_method": *"threads"' stallview gc --format json "$1-pid"
    expect schedule stallview stacks --kind off-cpu "$1-pid"
    expect block_rq_complete stallview events --count "$1-pid"
    expect_no_secrets "$1-pid"

    step "$1: the commands of --print"
    stallview record --print -o "$1-printed" -- sleep 1 >printed.sh
    sh -e printed.sh >printed.log 2>&1 || fail "they do not run"
    expect sleep stallview threads "$1-printed"
    expect_nothing_left
    cp -r "$1"-* /share
}

start_service
start_lttng
check_recordings lttng
test -e lttng-command/kernel/metadata

step "no rights"
as_app=(setpriv --reuid=app --regid=app --clear-groups env -C /home/app HOME=/home/app stallview record)
expect 'rights to trace the kernel with perf are missing' "${as_app[@]}" -- true
cat expect.log
"${as_app[@]}" --tracer none -o jvm-only --pid "$jvm" -- sleep 3
expect 'System.gc' stallview gc /home/app/jvm-only
"${as_app[@]}" --tracer user -o user-space -- env LD_PRELOAD=liblttng-ust-libc-wrapper.so.1 ls /
expect 'lttng_ust_libc:malloc.*vtid' stallview events --format csv --limit 5 --name '*malloc' /home/app/user-space
pkill -u app -x lttng-sessiond

kill "$(</var/run/lttng/lttng-sessiond.pid)"
await 120 test ! -e /sys/module/lttng_probe_sched
await 120 test ! -e /var/run/lttng/lttng-sessiond.pid
start_lttng_without_modules
check_recordings perf
grep -q "tracing with perf, because LTTng's kernel modules are missing" record.log
test -e perf-command/perf.data
