# shellcheck shell=bash disable=SC2154
# The flight recorder watches a JVM for minutes, and a hog is planted once.

quiet_seconds=120

# How long a stop takes depends on the machine that emulates the guest. The hog makes it nearly 30 times as long.
choose_limit() {
    await 120 awk '/G1CollectFull/ { stops++ } END { exit stops < 5 }' service.out
    local median
    median=$(sed -n '/G1CollectFull/s/.*Total: \([0-9]*\) ns.*/\1/p' service.out | tail -n 5 | sort -n | sed -n 3p)
    limit=$((10 * median / 1000000))ms
    echo "The limit is $limit."
}

# plant_hog FOLDER: it ends once the recorder begins to save.
plant_hog() {
    cp /bin/dash planted-hog
    taskset -c 1 nice -n -15 ./planted-hog -c 'while :; do :; done' &
    await 120 sh -c "test -e $1/.buffers/next || test -e $1/1-*"
    kill $!
}

# start_recorder FOLDER sets $recorder.
start_recorder() {
    taskset -c 0 stallview record -o "$1" --keep 10s --when "stop>$limit" --pid "$jvm" >found.log 2>told.log &
    recorder=$!
    await 400 grep -q 'keeping the last' told.log
}

resident_kib() {
    awk '/^RssAnon/ { print $2 }' "/proc/$recorder/status"
}

# check_flight TRACER
check_flight() {
    choose_limit
    step "$1: $quiet_seconds quiet seconds"
    start_recorder "$1"
    await 120 grep -q 'buffers hold' told.log
    local memory stops
    memory=$(resident_kib)
    stops=$(wc -l <service.out)
    sleep "$quiet_seconds"
    [[ -z $(ls "$1") ]] || fail "a folder was saved before the hog"
    echo "The recorder's own memory went from $memory to $(resident_kib) KiB. The JVM's safepoints meanwhile:"
    tail -n "+$((stops + 1))" service.out | grep -o 'Safepoint "[^"]*"' | sort | uniq -c | tee safepoints.log
    (($(resident_kib) < memory + 1024)) || fail "the recorder grows"
    ! grep -E 'JFR|RegionInfo' safepoints.log || fail "the recorder stops the JVM"

    step "$1: the hog"
    plant_hog "$1"
    await 300 test -s found.log
    grep -q planted-hog found.log || fail "the hog is not named"

    step "$1: a signal"
    kill -USR1 "$recorder"
    await 300 grep -q "$1/2-" found.log
    kill -TERM "$recorder"
    wait "$recorder"
    cat told.log found.log
    [[ $(find "$1" -mindepth 1 -maxdepth 1 | wc -l) == 2 ]] || fail "there are not just two folders"
    local folder=("$1"/1-*)
    expect 'VM Thread' stallview threads "${folder[0]}"
    expect /home/app/journal stallview io --by file "${folder[0]}"
    expect_no_secrets "$1"
    expect_nothing_left
    cp -r "$1" /share

    step "$1: SIGKILL"
    start_recorder "$1-killed"
    kill -KILL "$recorder"
    expect_nothing_left
    [[ -z $(ls -A "$1-killed") ]] || fail "files are left"

    step "$1: a full disk"
    mkdir "$1-disk"
    mount -t tmpfs -o size=300m tmpfs "$1-disk"
    start_recorder "$1-disk/full"
    fallocate -l 290m "$1-disk/filler"
    kill -USR1 "$recorder"
    ! wait "$recorder" || fail "the recorder does not fail"
    grep 'the disk of' told.log
    expect_nothing_left

    step "$1: the JVM is killed"
    start_recorder "$1-ended"
    kill -KILL "$jvm"
    wait "$recorder"
    [[ $(lttng list) != *stallview-* ]] || fail "LTTng goes on"
    ! pgrep -x perf || fail "perf goes on"
}
