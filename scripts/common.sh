# shellcheck shell=bash
# What the scripts share.

# shellcheck disable=SC2034 # For the scripts that source this one.
{
    root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
    target=${CARGO_TARGET_DIR:-$root/target}
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
    shared_library=("-L$target/debug" "-Wl,-rpath,$target/debug" -linstep)
    static_library=("$target/debug/libinstep.a" -lpthread -ldl -lm)
    valgrind=(valgrind --quiet --fair-sched=try --error-exitcode=9 --leak-check=full
        "--suppressions=$root/tools/valgrind.supp"
        '--errors-for-leak-kinds=definite,indirect' '--show-leak-kinds=definite,indirect')
}

# need COMMAND:PACKAGE... installs the Debian package of each command, or file, that is missing.
need() {
    local pair missing=() as_root=()
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || [ -f "/${pair%%:*}" ] || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "please install: ${missing[*]}" >&2
        return 1
    fi
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# fail_on_any WHAT fails if its input lists anything.
fail_on_any() {
    local found
    found=$(cat)
    [[ -z $found ]] || { printf '%s:\n%s\n' "$1" "$found" >&2 && return 1; }
}

# await_invite LOG PROCESS sets `invite` to the one that the process prints, or fails if it ends first.
await_invite() {
    # shellcheck disable=SC2034 # For the caller.
    until invite=$(grep -soP '^invite: \K.*' "$1"); do
        kill -0 "$2" || return
        sleep 0.1
    done
}

# Ends whatever this shell has started and left running.
stop_jobs() {
    jobs -p | xargs -r kill 2>/dev/null || true
}

# write_blocks PAGE writes each of a page's blocks that opens with ```LANGUAGE file=NAME to that
# file, in the current folder.
write_blocks() {
    sed -n 's/^```[^ ]* file=//p' "$1" | xargs -r dirname | xargs -r mkdir -p
    awk '/^```/ { file = $2 ~ /^file=/ ? substr($2, 6) : ""; next } file { print > file }' "$1"
}

# run_parts "EVERY PART" [PART...] runs the function part_PART for the parts named, or for every
# one. A failed part does not stop the others.
run_parts() {
    local every=$1 part started status failed=()
    shift
    # shellcheck disable=SC2086 # the list is split on purpose
    [ $# -gt 0 ] || set -- $every
    for part in "$@"; do
        if ! declare -F "part_$part" >/dev/null; then
            echo "usage: $0 [PART...], where the parts are: $every" >&2
            return 2
        fi
    done
    for part in "$@"; do
        echo "== $part"
        started=$SECONDS
        # In a condition, bash would ignore errexit inside the part.
        set +e
        (
            set -e
            "part_$part"
        )
        status=$?
        set -e
        [ $status = 0 ] || failed+=("$part")
        echo "== $part ended with status $status after $((SECONDS - started)) s"
    done
    if [ ${#failed[@]} -gt 0 ]; then
        echo "FAILED: ${failed[*]}" >&2
        return 1
    fi
    echo "passed: $*"
}
