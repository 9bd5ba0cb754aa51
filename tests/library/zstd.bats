#!/usr/bin/env bats
# Our zstd decoder against the zstd program, and against frames spelt out from RFC 8878.
load ../common

# Text, binary records, a long run and bytes that do not compress: every type of block and of literals.
setup_file() {
	cat "$FIXTURES"/{perfetto/core-events.tsv,demangle/names.tsv} "$FIXTURES"/perf/{clock.data,tracepoints.data.zst} \
		<(head -c 300000 /dev/zero) "$FIXTURES/perf/threads.data/data.0" >"$BATS_FILE_TMPDIR/mixed"
}

@test "levels 1 to 22 and the fast levels decode" {
	needs zstd
	ln "$BATS_FILE_TMPDIR/mixed" plain
	for level in -{1..22} --fast=1 --fast=30; do
		zstd -qc --ultra "$level" plain | unpack zstd | cmp - plain
	done
}

@test "a small window wraps many times" {
	needs zstd
	ln "$BATS_FILE_TMPDIR/mixed" plain
	for log in 10 12 17 18; do
		zstd -qc -7 --zstd=wlog=$log plain | unpack zstd | cmp - plain
	done
}

@test "short inputs of every size class, fed a few bytes at a time" {
	needs zstd
	for size in 0 1 5 31 32 33 255 256 1023 1024 20000 70000; do
		head -c $size "$FIXTURES/perf/clock.data" >plain
		zstd -qc -19 plain | trickle 90 | unpack zstd | cmp - plain
	done
}

@test "raw and run-length blocks, several frames and a skippable one" {
	same "$(bytes 28b52ffd 2005 100000 6869 1b0000 21  5a2a4d18 02000000 ffff  28b52ffd 0000 090000 3f | unpack zstd)" 'hi!!!?'
}

@test "literals that are one run, and a Huffman table whose weights are spelt out" {
	# Three times a; then the symbols 0 and 1, of one bit each, as 0 1 1 0.
	bytes 28b52ffd 0000 1c0000 196100 3d0000 42c000 8010 16 00 | unpack zstd | cmp - <(bytes 616161 00010100)
}

@test "what is wrong with a frame is named" {
	while IFS='|' read -r hex message; do
		bytes "$hex" >frame
		run -1 unpack zstd <frame
		contains "$output" "$message"
	done <<-'EOF'
		00112233|not a zstd frame
		28b52ffd 0800|damaged zstd frame header
		28b52ffd 0100 07|needs a dictionary
		28b52ffd 00b0|larger than the limit of 128 MiB
		28b52ffd 0000 070000|damaged zstd block header
		28b52ffd 0000 1d0000 ffffff|damaged zstd block
		28b52ffd 0000 2d0000 00 01 00 0100|damaged zstd block
		28b52ffd 0000 3d0000 46c000 8010 16 00|damaged zstd block
		28b52ffd 0000 3d0000 42c000 0000 16 00|damaged zstd block
		28b52ffd 2005 090000 61|not of the size it states
		28b52ffd 0400 090000 61 00000000|wrong zstd checksum
		28b52ffd 0000 190000 61|cut short
	EOF
}
