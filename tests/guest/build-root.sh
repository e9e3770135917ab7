#!/bin/bash
# build-root.sh FOLDER [MIRROR], as root: leaves a Debian 12 guest in FOLDER, as root.img, vmlinuz and initrd.img.
# Nothing of the project is in it. Its init runs /share/job.sh from the folder that QEMU shares, and powers off.
set -euo pipefail

folder=$1
mirror=${2:-http://deb.debian.org/debian}
root=$folder/root
packages=(
    linux-image-amd64 linux-headers-amd64 initramfs-tools zstd make kmod procps util-linux mount iproute2
    lttng-tools liblttng-ust1 linux-perf trace-cmd openjdk-17-jdk-headless
)

inside() {
    unshare --mount --pid --fork --kill-child --mount-proc --root="$root" \
        env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin ${http_proxy:+"http_proxy=$http_proxy"} bash -euo pipefail -c "$1"
}

mkdir -p "$folder"
if [[ ! -e $folder/root.done ]]; then
    rm -rf --one-file-system "$root"
    # shellcheck disable=SC2016
    mmdebstrap --variant=apt --include="${packages[*]}" --skip=cleanup/apt/lists \
        --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
        --dpkgopt='path-exclude=/usr/lib/jvm/*/jmods/*' \
        --setup-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
        --setup-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
        --setup-hook='echo "force_load virtio_pci; force_load virtio_blk; force_load ext4; force_load crc32c_generic" |
            sed "1i #!/bin/sh\n[ \"\$1\" != prereqs ] || exit 0\n. /usr/share/initramfs-tools/hook-functions" |
            install -D /dev/stdin "$1/etc/initramfs-tools/hooks/disk"' \
        bookworm "$root" "$mirror"
    touch "$folder/root.done"
fi

# DKMS would also build the probes of sound cards, KVM and file systems, which take as long again.
# shellcheck disable=SC2016
inside 'kernel=$(ls /lib/modules)
    cd /tmp
    apt-get download -qq lttng-modules-dkms
    dpkg-deb --extract lttng-modules-dkms_*.deb .
    cd usr/src/lttng-modules-*
    sed -i -E "/lttng-probe-/{/probe-(sched|irq|x86-irq-vectors|timer|statedump|block|net|vmscan|compaction|power|kmem|x86-exceptions)\.o/!s/lttng-probe-[a-z0-9_-]+\.o//}" src/probes/Kbuild
    sed -i -E "/obj-.*tests\//d" src/Kbuild
    # A stable update of Linux 6.1 gave this tracepoint an argument that LTTng 2.13.9 does not know.
    if grep -q was_armed /usr/src/linux-headers-*-common/include/trace/events/timer.h; then
        sed -i -e "s/TP_PROTO(struct hrtimer .hrtimer, enum hrtimer_mode mode/&, bool was_armed/" \
            -e "s/TP_ARGS(hrtimer, mode/&, was_armed/" include/instrumentation/events/timer.h
    fi
    make -s -k -j"$(nproc)" KERNELDIR="/lib/modules/$kernel/build" CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS=-g0 modules
    find . -name "*.ko" -exec install -D -m 644 -t "/lib/modules/$kernel/extra" {} +
    depmod "$kernel"
    rm -rf /tmp/*
    getent passwd app >/dev/null || useradd --create-home app'

install /dev/stdin "$root/sbin/guest-init" <<'INIT'
#!/bin/bash
export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8
mount -t tracefs tracefs /sys/kernel/tracing
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mkdir -p /share /dev/shm
mount -t tmpfs tmpfs /dev/shm
ip link set lo up
modprobe -a 9p 9pnet_virtio
mount -t 9p -o trans=virtio,msize=512000 share /share
bash /share/job.sh
echo $? >/share/status
echo o >/proc/sysrq-trigger
sleep 60
INIT

cp -L "$root"/boot/vmlinuz-* "$folder/vmlinuz"
cp -L "$root"/boot/initrd.img-* "$folder/initrd.img"
rm -f "$folder/root.new"
mke2fs -q -t ext4 -d "$root" "$folder/root.new" 12G
mv "$folder/root.new" "$folder/root.img"
