#!/usr/bin/env bats
# Our gzip and xz decoders against the programs, and what all three formats of file have in common.
# shellcheck disable=SC2154 # run sets stderr
load ../common

# Text, binary records, a long run and bytes that do not compress: every type of block and chunk.
setup_file() {
	local text=$FIXTURES/perfetto/core-events.tsv records=$FIXTURES/perf/clock.data
	cat "$text" "$records" "$FIXTURES"/perfetto/{lossy,streamed}.pftrace.zst <(head -c 2500000 /dev/zero) \
		"$FIXTURES/demangle/names.tsv" "$records" >"$BATS_FILE_TMPDIR/mixed"
}

mixed_input() {
	ln "$BATS_FILE_TMPDIR/mixed" plain
}

# undoes FORMAT OPTION...: on the file `plain`.
undoes() {
	"$@" -c plain | unpack "$1" | cmp - plain
}

# refuses FORMAT FILE MESSAGE [CONTENT]
refuses() {
	run -1 --separate-stderr unpack "$1" <"$2"
	contains "$stderr" "$3"
	same "$output" "${4-}"
}

# patched FILE OFFSET HEX: the file with other bytes there. A negative offset counts from the end.
patched() {
	cp "$1" patched
	bytes "$3" | dd of=patched bs=1 seek=$(($2 < 0 ? $(wc -c <"$1") + $2 : $2)) conv=notrunc 2>/dev/null
	echo patched
}

# crc32 HEX: of those bytes, in hex and little-endian, from gzip's trailer.
crc32() {
	bytes "$1" | gzip | tail -c 8 | od -An -tx1 -N4
}

@test "gzip's levels decode, with a name and without" {
	needs gzip
	mixed_input
	for option in -1 -6 -9n; do
		undoes gzip $option
	done
}

@test "gzip members follow one another, with every header field and zeros after them" {
	needs gzip
	header="1f8b08 1e 00000000 0003  0300 010002  6e616d6500  6e6f746500"
	{
		echo one | gzip
		gzip </dev/null
		bytes "$header $(crc32 "$header" | cut -c 1-6)"
		echo two | gzip | tail -c +11
		head -c 777 /dev/zero
	} >members
	same "$(gzip -dc <members)" $'one\ntwo'
	same "$(unpack gzip <members)" $'one\ntwo'
	bytes "$header 0000 0300 00000000 00000000" >wrong-crc
	refuses gzip wrong-crc "damaged gzip header"
}

@test "what is wrong with a gzip file is named, after its content" {
	needs gzip
	echo hello | gzip >good
	refuses gzip "$(patched good 3 20)" "damaged gzip header"
	refuses gzip "$(patched good 10 07)" "damaged gzip block header"
	refuses gzip "$(patched good -8 00)" "wrong gzip checksum" hello
	refuses gzip "$(patched good -4 07)" "not of the size it states" hello
	cat good - <<<more >longer
	refuses gzip longer "other bytes follow the gzip data" hello
	# A match may not reach into the member before.
	{ cat good && bytes 1f8b0800 00000000 0003 0302 00000000 00000000; } >reaching
	refuses gzip reaching "damaged gzip block" hello
}

@test "xz's presets and checksums decode" {
	needs xz
	mixed_input
	undoes xz -0 --check=none
	undoes xz -1 --check=crc32
	undoes xz -6 --check=crc64
	undoes xz -9e --check=sha256
}

@test "LZMA's properties, and dictionaries that wrap many times" {
	needs xz
	mixed_input
	for options in lc=0,lp=0,pb=0,dict=4KiB lc=4,pb=4,dict=6KiB lc=0,lp=4,dict=64KiB lc=1,lp=2,pb=1,dict=768KiB; do
		undoes xz --lzma2=preset=0,$options
	done
}

@test "short xz files, at every length of padding and around a SHA-256 block" {
	needs xz
	for size in 0 1 2 3 4 55 56 63 64 65; do
		head -c $size "$FIXTURES/perf/clock.data" >plain
		undoes xz -0 --check=sha256
	done
}

@test "xz files of several blocks, and of several streams with padding" {
	needs xz
	mixed_input
	undoes xz -0 -T1 --block-size=10000
	undoes xz -0 -T2 --block-size=300000 # threads put the sizes in the block headers
	{ echo one | xz && bytes 00000000 && xz </dev/null && echo two | xz -C crc32 && bytes 0000000000000000; } >streams
	same "$(unpack xz <streams)" $'one\ntwo'
	bytes 00 >>streams
	refuses xz streams "not a multiple of 4" $'one\ntwo'
}

@test "xz's other filters are refused by name" {
	needs xz
	for filter in delta x86 PowerPC ARM SPARC; do
		echo hello | xz "--${filter,,}" --lzma2=preset=0 >filtered
		refuses xz filtered "uses the $filter "
	done
}

@test "what is wrong with an xz file is named, after its content" {
	needs xz gzip
	# The stream header is 12 bytes, the block header 12, the chunks 10, padding 2, the check 4 and the index 8.
	echo hello | xz -0 -T1 -C crc32 >good
	refuses xz "$(patched good 7 04)" "damaged xz stream header"
	refuses xz "$(patched good 6 "0002 $(crc32 0002)")" "unknown type of checksum"
	refuses xz "$(patched good 16 00)" "damaged xz block header"
	block() { patched good 12 "$1 $(crc32 "$1")"; }
	refuses xz "$(block 0200210129000000)" "damaged xz block header"
	refuses xz "$(block 0200220100000000)" "unknown filter"
	refuses xz "$(block 0280072101000000)" "not of the size it states" hello
	refuses xz "$(block 0240092101000000)" "not of the size it states" hello
	refuses xz "$(patched good 24 02)" "damaged xz block"
	refuses xz "$(patched good 34 01)" "damaged xz block" hello
	refuses xz "$(patched good 36 00)" "wrong xz checksum" hello
	refuses xz "$(patched good 40 "00011a07 $(crc32 00011a07)")" "damaged xz index" hello
	refuses xz "$(patched good -1 00)" "damaged xz stream footer" hello
	cat good - <<<more >longer
	refuses xz longer "other bytes follow the xz data" hello
}

@test "no changed byte of an xz file goes unnoticed" {
	needs xz
	head -c 150 "$FIXTURES/demangle/names.tsv" | xz -0 >good
	offset=0
	for byte in $(od -An -v -tu1 good); do
		run -1 unpack xz <"$(patched good $offset "$(le 1 $((byte ^ 16)))")"
		offset=$((offset + 1))
	done
}

@test "a file that is cut gives as much as the program does, and an error" {
	needs gzip xz zstd
	cat "$FIXTURES/perfetto/core-events.tsv" "$FIXTURES"/perf/{clock.data,threads.data/data.0} >plain
	for format in gzip xz zstd; do
		$format -1 -c plain >whole
		total=$(wc -c <whole)
		for size in 7 11 20 26 40 1000 $((total / 2)) $((total - 21)) $((total - 14)) $((total - 5)) $((total - 1)); do
			head -c $size whole >part
			run -1 bash -c "unpack $format <part >ours"
			contains "$output" "the $format data is cut short"
			head -c "$(wc -c <ours)" plain | cmp - ours
			[ "$(wc -c <ours)" -ge "$($format -dc <part 2>/dev/null | wc -c)" ]
		done
	done
}

@test "input may arrive a few bytes at a time" {
	needs gzip xz zstd
	{ head -c 9000 "$FIXTURES/perf/clock.data" && head -c 1500 "$FIXTURES/perf/tracepoints.data.zst"; } >plain
	for format in gzip xz zstd; do
		$format -c plain plain | trickle 23 | unpack $format | cmp - <(cat plain plain)
	done
}

@test "a whole buffer may unpack to its limit and no further" {
	needs gzip xz zstd
	seq 50000 >plain
	size=$(wc -c <plain)
	for format in gzip xz zstd; do
		$format -1 -c plain >packed
		unpack $format "$size" <packed | cmp - plain
		run -1 --separate-stderr unpack $format $((size - 1)) <packed
		contains "$stderr" "the $format data unpacks to more than its limit"
	done
}

@test "a window past the limit costs no memory until it is used" {
	needs gzip xz zstd
	needs_native
	seq 50000 >plain
	zstd -c --long=31 <plain >long.zst
	# The same block header, with a dictionary of 4 GiB.
	xz -0 -T1 -c plain >short.xz
	long=$(patched short.xz 12 "0200210128000000 $(crc32 0200210128000000)")
	(ulimit -v 30000 && unpack zstd <long.zst && unpack xz <"$long") | cmp - <(cat plain plain)
}

@test "a match from further back than the limit names it" {
	needs zstd
	far() { seq 100000 && head -c 140000000 /dev/zero && seq 100000; }
	far | zstd -1 --long=28 >far.zst
	run -1 bash -c 'unpack zstd <far.zst >/dev/null'
	contains "$output" "the zstd window is larger than the limit of 128 MiB"
}
