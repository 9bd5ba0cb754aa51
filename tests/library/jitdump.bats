#!/usr/bin/env bats
# shellcheck disable=SC2034,SC2154 # the writers read big, and run sets stderr
load ../common
load ../shell/runtimes

# finds "ADDRESS [SECONDS]" ANSWER...
finds() {
	local queries='' answers=''
	while (($#)); do
		queries+=$1$'\n' answers+=$2$'\n'
		shift 2
	done
	look-up jitdump dump <<<"$queries" >found
	same "$(tr '\t' ' ' <found)" "${answers%$'\n'}"
}

# stops_at HEX MESSAGE: after a sound load, which still holds.
stops_at() {
	bytes "$(jit_header) $(jit_load 1 0x100 16 f) $1 $(jit_load 2 0x100 16 g)" >dump
	run -1 --separate-stderr look-up jitdump dump <<<'100 5'
	same "$output" $'f\t0'
	contains "$stderr" "offset 0x63: $2"
}

@test "a load holds from its time on, until other code takes its place, in either byte order" {
	for order in 0 1; do
		bytes "$(big=$order && jit_header && jit_load 2 0xff0 0x3000 'JS:*f a.js:1' && jit_load 4 0x2000 16 g)" >dump
		finds 'ff0 1.999999999' '- -' 'ff0 2' 'JS:*f a.js:1 0' 'fef 2' '- -' '3fef 2' 'JS:*f a.js:1 12287' '3ff0 2' '- -' \
			'2004 4' 'g 4' '2004 3' 'JS:*f a.js:1 4116' '2010 4' 'JS:*f a.js:1 4128'
	done
}

@test "a move takes the name along, and leaves nothing behind" {
	bytes "$(jit_header && jit_load 1 0x100 32 f && jit_move 2 0x100 0x110 32 && jit_move 3 0x110 0x9000 32 &&
		jit_move 4 0x500 0x9010 8)" >dump
	finds '118 1' 'f 24' '118 2' 'f 8' '100 2' '- -' '118 3' '- -' '9010 2' '- -' '9010 3' 'f 16' '9010 4' '- -'
}

@test "records count in the order of the file, even if their times do not rise" {
	bytes "$(jit_header && jit_load 5 0x100 16 f && jit_load 4 0x100 16 g && jit_load 6 0x100 16 h)" >dump
	finds '100 5' 'g 0' '100 6' 'h 0'
}

@test "without comparable times, only an address that never had another name is named" {
	loads=$(jit_load 7 0x100 16 f && jit_load 8 0x100 8 g && jit_load 8 0x200 8 h && jit_load 9 0x200 8 h)
	bytes "$(jit_header) $loads" >dump
	finds 100 '- - ambiguous' 108 'f 8' 200 'h 0' 300 '- -'
	bytes "$(jit_header 1) $loads" >dump
	finds '100 7' '- - ambiguous' '108 1' 'f 8'
}

@test "other records, a longer header, and the known slips of writers are passed over" {
	bytes "$(jit_header 0 1 48) $(num 8 0) $(jit_record 2 1 001122 && jit_record 99 1 '' && jit_load 1 0x100 0 empty &&
		jit_load 1 0x100 16 f && jit_record 3 2 '')" >dump
	finds '100 3' 'f 0'
	bytes "$(jit_header 0xf5880666c26d 2 8 && jit_load 1 0x100 16 f && jit_load 2 0x100 16 g)" >dump
	finds '100 1' 'f 0'
}

@test "a file that grows is read on, and one that is replaced is read anew" {
	header=$(jit_header) load=$(jit_load 1 0x100 16 f)
	has_answers() {
		[ "$(wc -l <found)" -eq "$1" ]
	}
	ask() {
		echo '100 5'
		eventually has_answers "$1"
	}
	: >found
	bytes "${header:0:20}" >dump
	{
		ask 1
		bytes "${header:20} ${load:0:100}" >>dump
		ask 2
		bytes "${load:100}" >>dump
		ask 3
		bytes "$(jit_header 0 1 40 77 && jit_load 1 0xf0 32 longer)" >dump
		ask 4
	} | look-up jitdump dump >>found
	same "$(cut -f 1 found | xargs)" '- - f longer'
}

@test "damage ends the reading, and says where and why" {
	stops_at "$(num 4 0 8)$(num 8 1)" "a record is shorter than its header"
	stops_at "$(jit_record 0 1 "$(num 8 0 0 0x100 16 0)66")" "a load has no whole name"
	stops_at "$(jit_record 1 1 "$(num 8 0 0 0x100)")" "a move is too short"
	stops_at "$(jit_load 1 0x100 $((1 << 40)) huge)" "a function is past the limit"
	bytes "$(jit_header && for n in {0..32}; do jit_load 1 $((n << 26)) $((1 << 26)) f; done)" >dump
	run -1 look-up jitdump dump <<<100
	contains "$output" "its code is past the limit"
	bytes "$(jit_header 0 3)" >dump
	run -1 look-up jitdump dump <<<100
	contains "$output" "its version is unknown"
	seq 100 >dump
	run -1 look-up jitdump dump <<<100
	contains "$output" "it is not a jitdump"
}
