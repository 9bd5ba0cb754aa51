#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
load ../common

adler32() {
	od -An -v -tu1 "$1" | awk 'BEGIN { a = 1 }
		{ for (i = 1; i <= NF; i++) { a = (a + $i) % 65521; b = (b + a) % 65521 } }
		END { printf "%04x%04x", b, a }'
}

# zlib FILE [LEVEL]: gzip's blocks, between the header and the trailer of a zlib stream.
zlib() {
	gzip "-${2:-6}" <"$1" | tail -c +11 >blocks
	bytes 789c
	head -c $(($(wc -c <blocks) - 8)) blocks
	bytes "$(adler32 "$1")"
}

# refuses HEX MESSAGE
refuses() {
	bytes "$1" >bad
	run -1 unpack zlib <bad
	contains "$output" "$2"
}

@test "inflate undoes what gzip does, for every kind of block" {
	needs gzip
	: >empty
	echo hello hello hello >fixed-codes
	cat "$FIXTURES/perfetto/core-events.tsv" >text
	gzip <text >stored
	head -c 100000 /dev/zero | tr '\0' '\377' >one-run
	awk 'BEGIN { for (n = 2; n < 20; n++) for (i = 0; i < 99; i++) printf "%s", substr("abcdefghijklmnopqrst", 1, n) }' >short-distances
	awk 'BEGIN { for (i = 0; i < 60000; i++) printf "%c", 33 + int(-5 * log(1 - rand())) % 90 }' >long-codes
	for file in empty fixed-codes text stored one-run short-distances long-codes; do
		for level in 1 9; do
			zlib "$file" "$level" | unpack zlib | cmp - "$file"
		done
	done
}

@test "a zlib stream that is cut anywhere gives the start of its content and an error" {
	needs gzip
	head -c 300 "$FIXTURES/demangle/names.tsv" >text
	zlib text >whole
	for ((size = 0; size < $(wc -c <whole); size += 3)); do
		head -c "$size" whole >part
		run -1 --separate-stderr unpack zlib <part
		contains "$stderr" "cut short"
		same "$output" "$(head -c "${#output}" text)"
	done
}

@test "a zlib stream may unpack to its limit and no further" {
	needs gzip
	head -c 50000 /dev/zero >zeros
	zlib zeros >packed
	unpack zlib 50000 <packed | cmp - zeros
	run -1 unpack zlib 49999 <packed
	contains "$output" "more than its limit"
}

@test "damaged zlib streams are refused, each for its reason" {
	same "$(bytes 7801 01 0100 feff 41 00420042 | unpack zlib)" A
	refuses "7801 01 0100 feff 41 00420043" "wrong zlib checksum"
	refuses "7801 01 0100 feff 41 00420042 00" "other bytes follow"
	refuses "7801 01 0100 ffff 41 00420042" "damaged zlib block header"
	refuses "7801 01 0900 f6ff 41" "cut short"
	refuses "7802 0300 00000001" "not a zlib stream"
	refuses "1f8b 0800" "not a zlib stream"
	refuses "7820 00000000 0300" "needs a dictionary"
	# Block type 3; a match before any byte; symbol 286; four codes of one bit; a repeat with nothing before it.
	refuses "7801 07 00000000" "damaged zlib block header"
	refuses "7801 0302 00000000" "damaged zlib block"
	refuses "7801 1b03 00000000" "damaged zlib block"
	refuses "7801 0500 9204 00000000" "damaged zlib block header"
	refuses "7801 0500 1200 00000000" "damaged zlib block header"
	# A code that its table leaves unused.
	refuses "7801 0500 02e0 ffffffff" "damaged zlib block header"
}
