#!/usr/bin/env bats
# Unwinding of real recordings, the ways that they come in, and the warning.
load ../common
load ../shell/docs
load ../shell/unwind

# user_frames NAME [OPTION]...: reads standard input.
user_frames() {
	unwind_files "$1"
	ccname -q --symfs symfs -F mode,time,tid,dso,file_off "${@:2}" | sed -n 's,/tmp/perf-.*map,//anon,; s/^user\t//p'
}

agrees_with_peers() {
	user_frames "$1" <"$(fixture "unwind/$1.lines")" | diff - "$(fixture "unwind/$1.frames.tsv")"
}

@test "x86-64: lld's layout, no header, 64-bit .debug_frame, and a compressed one in a debug file" {
	for name in c-clang c-no-hdr c-dwarf64 c-debuglink; do
		agrees_with_peers $name
	done
}

@test "i386, aarch64 with signed addresses, Thumb with .ARM.exidx, and A32" {
	for name in c-i386 arm64-pac-bkey arm32-exidx arm32-debug-frame; do
		agrees_with_peers $name
	done
}

# The peers stop at bare, which has no table and no frame. Its callers are drive, main and libc, as in the source.
@test "frame pointers and the code lead through assembly and anonymous code, from a file, a pipe and a shard" {
	recording=$(fixture unwind/no-cfi.data)
	user_frames no-cfi <"$recording" >ours
	{ diff "$(fixture unwind/no-cfi.frames.tsv)" ours || true; } | awk '/^[<>]/ { print $1, $NF }' | sort | uniq -c >further
	same "$(xargs <further)" '101 > 0x1126 101 > 0x12d5 101 > 0x2724a'
	user_frames no-cfi < <(cat "$recording") | diff - ours
	perfsplit --split pid --out shards "$recording"
	user_frames no-cfi <"$(grep -l ^SAMPLE shards/*)" | diff - ours
}

@test "lines without ATTR and FEATURE tell the machine by their registers" {
	for name in c-clang c-i386 arm64-pac-bkey arm32-exidx; do
		grep -E '^(MMAP|SAMPLE)' "$(fixture "unwind/$name.lines")" | user_frames $name |
			diff - "$(fixture "unwind/$name.frames.tsv")"
	done
}

@test "kernel frames come first, then the user's pc, also without a dump" {
	machine x86_64
	program c3
	frames() { sed "s/ mode=user user_abi/ mode=kernel $1 user_abi/" | ccname -q --symfs . -F level,ip | sed -n '1,4s/0x0*//p' | xargs; }
	same "$(sample 0 slots=1 | frames 'ip=0x9 chain=0xffffffffffffff80,0x9,0x7')" 'k 9 k 7 . 1000 . 2008'
	same "$(sample 0 slots=0 | frames 'ip=0x9 chain=0xffffffffffffff80,0x9,0x7')" 'k 9 k 7 . 1000'
	same "$(sample 0 slots=1 | frames ip=0x9)" 'k 9 . 1000 . 2008'
	# simpleperf has usually unwound already.
	same "$(sample 0 | frames 'ip=0x9 chain=0xffffffffffffff80,0x9,0xfffffffffffffe00,0x1000,0x5')" 'k 9 . 1000 . 5'
}

@test "registers that were recorded without a dump add no frames" {
	machine x86_64
	program c3
	run -0 ccname --symfs . -q -F ip < <(sample 0 slots=0 | sed 's/ user_stack_size=.*//; s/ user_abi/ ip=0x9&/')
	same "$output" 0x0000000000000009
}

@test "a 32-bit task on aarch64 has its pc in the 64-bit place" {
	machine armv7l
	# shellcheck disable=SC2034 # for `sample`
	arch=aarch64 mask=0x1ffffffff count=33 at='fp=7 sp=13 pc=32'
	program 1eff2fe1
	unwinds <<<'0: lr s0'
}

@test "one warning counts the short stacks by cause, with the remedy" {
	machine x86_64
	fde 0x1001 1 0710
	fde 0x1002 1 ''
	fde 0x1003 1 3f
	program 0f0b
	{
		sample 1
		sample 2
		sample 2
		sample 2 slots=3
		sample 0x10000
		sample 0x5000
		sample 0
		sample 3
		sample 2 s0=0x8000
		sample 2 | sed 's/value=x86_64/value=ppc64le/'
	} | ccname --symfs . 2>warnings >/dev/null
	same "$(grep 'cut short' warnings | sed 's/[:;] /\n/g')" "$(
		cat <<-'E'
			ccname
			warning
			9 of 10 user stacks are cut short
			2 at the end of the 800-byte dump (record with --call-graph dwarf,8192)
			1 where the kernel could not read the stack
			1 for want of known registers (see traceline-unwinding(7) for the machines)
			1 in code that has no map (keep the MMAP and MMAP2 lines)
			1 at a missing binary, [vdso] (pass --symfs DIR with the recorded files)
			1 in code without unwind table or frame pointer, /program (install its debug file, or build with -fasynchronous-unwind-tables)
			1 at a damaged unwind table, /program
			1 where the unwind table leads to no caller, /program
		E
	)"
}

@test "whole stacks get no warning, and samples that are filtered out are not counted" {
	machine x86_64
	fde 0x1000 1 0710
	fde 0x1001 1 ''
	program ''
	{ sample 0 && sample 1 s0=0 && sample 1 | sed 's/^SAMPLE 1 - 1 1/SAMPLE 1 - 1 2/'; } >lines
	ccname --symfs . --tid 1 -F ip lines 2>warnings >addresses
	same "$(wc -l <addresses) $(grep -c 'cut short' warnings)" '2 0'
	contains "$(ccname --symfs . lines 2>&1)" '1 of 3 user stacks are cut short'
}

@test "a missing binary ends the stack, even if the frame pointer looks sound" {
	machine x86_64
	program ''
	sample 0 fp=0x8010 | sed '/^SAMPLE/i MMAP - - 1 1 mode=user addr=0x1000 len=16 path=/gone' >lines
	run -0 ccname --symfs . -F ip lines
	contains "$output" '1 at a missing binary, /gone (pass --symfs DIR'
	same "$(grep -c ^0x <<<"$output")" 1
}

@test "the manual's recipe finds where stacks are cut" {
	unwind_files no-cfi
	cp "$(fixture unwind/no-cfi.data)" perf.data
	run -0 recipe EXAMPLES traceline-unwinding.7
	contains "$(xargs <<<"$output")" '302 /usr/lib/x86_64-linux-gnu/libc.so.6 1 /usr/lib/x86_64-linux-gnu/ld-'
}
