# shellcheck shell=bash
# Loaded by every test file. Tests run in a scratch folder, with the built tools and helpers first on PATH.
bats_require_minimum_version 1.5.0

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
FIXTURES=$TOP/tests/fixtures
PATH=${TRACELINE_PATH:-$TOP/bin:$TOP/build/helpers}:$PATH

# A sanitizer's finding must not pass for damaged input, whose status is 1.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

setup() {
	set -o pipefail
	export HOME=$BATS_TEST_TMPDIR LC_ALL=C
	cd "$BATS_TEST_TMPDIR" || return
	trace_only_this_shell
}

# bats notes every command, to say which one failed. In a subshell that is lost, yet takes most of the time of a loop.
# shellcheck disable=SC2120 # it sets its own arguments
trace_only_this_shell() {
	eval "set -- $(trap -p DEBUG)"
	# shellcheck disable=SC2064 # the level is that of now
	[ $# -ne 4 ] || trap "((BASH_SUBSHELL > $BASH_SUBSHELL)) || $3" DEBUG
}

# fixture NAME: the path of a fixture, unpacked first if it is stored as NAME.zst.
fixture() {
	local plain=$BATS_RUN_TMPDIR/fixtures/$1 part=$BATS_RUN_TMPDIR/part.$BASHPID
	if [ -e "$FIXTURES/$1" ]; then
		echo "$FIXTURES/$1"
		return
	fi
	mkdir -p "$(dirname "$plain")"
	# Both sides of a pipe may ask at once.
	[ -e "$plain" ] || { unpack zstd <"$FIXTURES/$1.zst" >"$part" && mv "$part" "$plain"; }
	echo "$plain"
}

# same ACTUAL EXPECTED
same() {
	[ "$1" = "$2" ] || {
		diff <(echo "$2") <(echo "$1") | head -n 20
		return 1
	}
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || {
		printf 'expected to find: %s\nin: %.2000s\n' "$2" "$1"
		return 1
	}
}

# counts_up_to N: whether the lines of standard input begin with 1, 2 and so on to N.
counts_up_to() {
	awk -v n="$1" '$1 != NR { exit 1 } END { exit NR != n }'
}

# needs PROGRAM...: skips the test on a machine without them. CI installs them all, so there it fails instead.
needs() {
	local program
	for program in "$@"; do
		command -v "$program" >/dev/null && continue
		[ -z "${TRACELINE_NO_SKIP:-}" ] || return 1
		skip "needs $program"
	done
}

# bytes HEX...: writes those bytes. Blanks between the digits do not matter.
bytes() {
	local hex="$*"
	# shellcheck disable=SC2001 # older shells cannot refer to the match
	printf '%b' "$(sed 's/../\\x&/g' <<<"${hex//[[:space:]]/}")"
}

# le SIZE NUMBER...: the hex digits of each number as a little-endian integer of SIZE bytes, for bytes().
le() {
	local size=$1 number i
	shift
	for number in "$@"; do
		for ((i = 0; i < size; i++)); do
			printf '%02x' $(((number >> 8 * i) & 255))
		done
	done
}

# eventually COMMAND...: waits for it to succeed, for half a minute at most, or TRACELINE_PATIENCE seconds.
eventually() {
	local tries
	for ((tries = 0; tries < 20 * ${TRACELINE_PATIENCE:-30}; tries++)); do
		"$@" && return
		sleep 0.05
	done
	return 1
}

# needs_native: skips the test under a sanitizer or an emulator, which take more address space than it allows.
needs_native() {
	[ -z "${TRACELINE_RUNTIME:-}" ] || skip "not under $TRACELINE_RUNTIME"
}

# needs_fault_address: skips a test in which a mapped file shrinks, where the tool cannot learn which page is gone.
needs_fault_address() {
	case ${TRACELINE_RUNTIME:-} in
	qemu-arm | qemu-s390x) skip "$TRACELINE_RUNTIME gives SIGBUS a wrong address" ;;
	esac
}
