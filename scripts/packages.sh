# shellcheck shell=bash
# Installs missing system packages with apt or dnf. Sourced by ./run and .ci/run.

# need PROBE APT_PACKAGES DNF_PACKAGES: notes the packages as missing unless PROBE is found.
# PROBE is a command, a /path, or lib:NAME for a pkg-config module.
missing_apt=() missing_dnf=()
need() {
    local words
    case $1 in
    lib:*) pkg-config --exists "${1#lib:}" 2>/dev/null && return ;;
    /*) [[ -e $1 ]] && return ;;
    *) command -v "$1" >/dev/null && return ;;
    esac
    read -ra words <<<"$2"
    missing_apt+=("${words[@]}")
    read -ra words <<<"$3"
    missing_dnf+=("${words[@]}")
}

need_build_packages() {
    local compiler=${CC:-cc}
    need "${compiler%% *}" 'gcc libc6-dev' gcc
    need cmake cmake cmake
    need ninja ninja-build ninja-build
    need pkg-config pkg-config pkgconf-pkg-config
    need lib:yaml-0.1 libyaml-dev libyaml-devel
    need lib:jansson libjansson-dev jansson-devel
    need lib:gsl libgsl-dev gsl-devel
    need lib:expat libexpat1-dev expat-devel
    need lib:yajl libyajl-dev yajl-devel
    need lib:zlib zlib1g-dev zlib-devel
}

# For `run` and `verify --backend`. Planning needs neither.
need_backend_packages() {
    [[ -d /opt/amazon/efa ]] || need lib:libfabric libfabric-dev libfabric-devel
    need lib:pmix libpmix-dev pmix-devel
}

need_test_packages() {
    need_backend_packages
    need python3 python3 python3
    need lib:cmocka libcmocka-dev libcmocka-devel
    need unshare util-linux util-linux
    PATH=$PATH:/usr/sbin:/sbin need tc iproute2 'iproute iproute-tc'
    PATH=$PATH:/usr/lib64/openmpi/bin need ompi_info openmpi-bin openmpi
}

install_with_apt() {
    # One unreachable source fails the update, though the others may have all that is needed.
    "$@" apt-get update -qq || true
    "$@" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        "${missing_apt[@]}"
}

install_with_dnf() {
    "$@" dnf install -q -y "${missing_dnf[@]}"
}

# Installs what need() found missing. Says nothing if that is nothing, and only uses stderr.
install_missing() {
    ((${#missing_apt[@]})) || return 0
    local manager=apt names=${missing_apt[*]} as_root=()
    if ! command -v apt-get >/dev/null; then
        if ! command -v dnf >/dev/null; then
            echo "collplan: found neither apt nor dnf; install your system's equivalent of: $names" >&2
            return 3
        fi
        manager=dnf names=${missing_dnf[*]}
    fi
    if [[ $(id -u) != 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "collplan: packages are missing and there is no sudo; as root, run: $manager install $names" >&2
            return 3
        fi
        as_root=(sudo)
    fi
    echo "collplan: installing with ${as_root[*]:+sudo }$manager: $names" >&2
    if ! "install_with_$manager" "${as_root[@]}" </dev/null >&2; then
        echo "collplan: that failed; as root, run: $manager install $names" >&2
        return 3
    fi
    missing_apt=() missing_dnf=()
}
