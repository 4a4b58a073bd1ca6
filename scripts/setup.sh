# shellcheck shell=sh
# Sourced by the other scripts: installing what is missing, and building what is stale.

root=$(cd "$(dirname "$0")/.." && pwd)

BUILD_PACKAGES="gcc libc6-dev make autoconf automake pkg-config ncurses-bin libncurses-dev
libcjson-dev libpcre2-dev zlib1g-dev libxxhash-dev libiberty-dev libzstd-dev libelf-dev libdw-dev
libisal-dev libcapstone-dev"
TEST_PACKAGES="libcmocka-dev python3 tmux binutils zstd locales cmark-gfm"
LINT_PACKAGES="clang-format clang-tidy shellcheck mandoc flake8 mypy"
export BUILD_PACKAGES TEST_PACKAGES LINT_PACKAGES
cores=$(getconf _NPROCESSORS_ONLN)

# Prints those of the named packages that are not installed, each after a space.
missing_packages() {
    known=$(dpkg-query -W -f '<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
    for package in "$@"; do
        case $known in
        *"<$package installed>"*) ;;
        *) printf ' %s' "$package" ;;
        esac
    done
}

# Installs those of the named Debian packages that are missing. Elsewhere it does nothing, and a
# failed configure names them.
need_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    missing=$(missing_packages "$@")
    [ -n "$missing" ] || return 0
    echo "Installing the missing packages:$missing" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    # One repository that is out of reach fails the update, though the packages may be in another.
    $as_root apt-get -qq update </dev/null >&2 || true
    # shellcheck disable=SC2086 # a list of words
    if ! $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y \
        --no-install-recommends $missing </dev/null >/dev/null; then
        echo "Could not install them. As root, run: apt-get install$missing" >&2
        exit 1
    fi
}

name_packages() {
    cat >&2 <<EOF
proftui needs a C compiler, make, autoconf, automake and pkg-config, and the development files of
ncursesw, cJSON, PCRE2, zlib, xxHash and libiberty; zstd, libelf, libdw, ISA-L
and Capstone are optional.
Its tests need cmocka, Python 3 and tmux. On Debian the packages are:
$BUILD_PACKAGES $TEST_PACKAGES
EOF
    exit 1
}

# A failure leaves nothing behind that the next attempt would take for finished.
generate_configure() {
    (cd "$root" && autoreconf --install --force >&2) && return 0
    rm -rf "$root/configure" "$root/autom4te.cache"
    return 1
}

# usage: configure_in FOLDER [ARGUMENT]...      make reconfigures by itself after that
configure_in() {
    folder=$root/$1
    shift
    [ ! -f "$folder/Makefile" ] || [ -f "$folder/unfinished" ] || return 0
    echo "Configuring in $folder" >&2
    mkdir -p "$folder"
    # An interrupted configure can leave a Makefile that does not work.
    touch "$folder/unfinished"
    if [ ! -f "$root/configure" ] || [ ! -f "$root/Makefile.in" ]; then
        generate_configure || name_packages
    fi
    (cd "$folder" && ../configure -q "$@" </dev/null >&2) || name_packages
    rm "$folder/unfinished"
}

# usage: make_in FOLDER [TARGET] [VARIABLE=VALUE]...
# One target at a time: `all` runs a second make, which would race the first for the same objects.
make_in() {
    folder=$root/$1
    shift
    make -s -j"$cores" -C "$folder" "$@" </dev/null >&2
}
