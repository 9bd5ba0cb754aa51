#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Input that ends while it is read, that asks for too much, or that is not what the option wants.
load ../common
load ../shell/ftrace

# shrinks SIZE FILE OPTION...: cuts the file once ftfmt has begun to write, and waits for its pipe.
shrinks() {
	ftfmt "${@:3}" "$2" | {
		head -c 1 >/dev/null
		truncate -s "$1" "$2"
		cat >/dev/null
	}
}

# repeated COUNT FILE
repeated() {
	local i
	for ((i = 0; i < $1; i++)); do cat "$2"; done
}

# zeros SIZE: a zstd frame of so many times 128 KiB of zeros, in hex.
zeros() {
	local i
	printf '28b52ffd0038'
	for ((i = 1; i <= $1; i++)); do printf '%s00' "$(le 3 $((131072 << 3 | 2 | (i == $1))))"; done
}

@test "a file that is emptied or cut while it is read is damaged, in every format" {
	tracefs
	bytes "$(page 0 "$(event 0 1)$(event 0 2)$(event 0 3)$(event 0 4)")" >one
	repeated 128 one >pages
	repeated 128 pages >pages.raw
	bytes "$(version_6 '') $(hex flyrecord)00 $(le 8 1024 2097152)" >pages.dat
	truncate -s 1024 pages.dat
	cat pages.raw >>pages.dat
	bytes "$(version_6 '') $(hex 'latency  ')00" | cat - <(seq 400000) >latency.dat
	for i in {1..24}; do
		protobuf <<<"1{1{$(seq -f '2{1:%.0f 2:1 13{1:1 2:0}}' "$((i * 5000))" "$((i * 5000 + 4999))")}}"
	done >trace.pftrace
	ftfmt --all pages.dat >trace.lines
	for size in 0 1049600; do
		for file in pages.raw pages.dat latency.dat trace.pftrace trace.lines; do
			cp $file input
			# shellcheck disable=SC2046 # an option and its value, or nothing
			run -1 --separate-stderr shrinks $size input $([ $file != pages.raw ] || echo --tracefs t)
			contains "$stderr" 'cut short while it was being read'
		done
	done
}

@test "a --kallsyms without symbols is told its true cause, and a compressed one is read" {
	printf 'FORMAT - - - - id=1 system=s event=e text=field:void*p;offset:8;size:8;\\x0aprint\\x20fmt:"%%ps",REC->p\nEVENT 1.0 0 1 1 event=e arg_p=16\n' >lines
	printf '0000000000000010 T function\n' >good
	gzip <good >good.gz
	same "$(ftfmt --kallsyms good.gz -F text lines)" function
	: >empty
	sed s/10/00/ good >hidden
	sed 's/./&\x00/g; s/^/\xff\xfe/' good >wide
	while read -r file cause; do
		run -0 --separate-stderr ftfmt --kallsyms "$file" -F text lines
		same "$output" 0x10
		contains "$stderr" "$file is not used: it $cause"
	done <<-END
		empty is empty
		hidden has no symbol with an address; kptr_restrict
		wide is in UTF-16
		lines has no line of the form of /proc/kallsyms
	END
}

@test "a Perfetto trace may expand 200 times" {
	{
		protobuf <<<'1{1{2{1:1 2:1 13{1:1 2:0}}}}'
		frame=$(zeros 16)
		bytes 0a "$(le 1 $((${#frame} / 2 + 3)))" aa08 "$(le 1 $((${#frame} / 2)))" "$frame"
		protobuf <<<'1{1{2{1:9 2:1 13{1:9 2:0}}}}'
	} >trace
	run -1 --separate-stderr ftfmt -F arg_state trace
	same "$output" $'1\n9'
	contains "$stderr" 'expands past the limit of 200 times its size'
}

@test "a trace.dat may expand 1,000 times" {
	frame=$(zeros 256)
	bytes "$(start 7) $(hex zstd)0000 $(le 8 32) $(section 0 "$(le 4 $((${#frame} / 2)) $((256 * 131072)))$frame" 1)" >trace.dat
	run -1 ftfmt trace.dat
	contains "$output" 'expands past the limit of 1000 times its size'
}

@test "the CPUs of a trace.dat cannot share their pages" {
	bytes "$(version_6 "$(option 3 "$(le 8 512)$(hex again)00")") $(hex flyrecord)00 $(le 8 1024 1280)" >trace.dat
	truncate -s 512 trace.dat
	bytes "$(hex flyrecord)00 $(le 8 1024 1280)" >>trace.dat
	truncate -s 1024 trace.dat
	bytes "$(page 0 "$(event 0 1)")" >one
	repeated 10 one >>trace.dat
	run -1 --separate-stderr ftfmt -F arg_n trace.dat
	same "${#lines[@]}" 10
	contains "$stderr" 'the data of CPU 0 overlaps that of another'
}

@test "a name that many lines could repeat has 1,024 bytes at most" {
	name=$(printf '%01024d' 0)
	protobuf >trace <<<"1{1{4{5:\"$name\" 7[1] 8[1] 9[0] 10[1] 11[0]}}} 1{1{4{5:\"x$name\" 7[2] 8[1] 9[0] 10[1] 11[0]}}}"
	run -1 --separate-stderr ftfmt -F arg_comm trace
	same "$output" "$name"
	contains "$stderr" 'a name past the limit of 1024 bytes'
	tracefs
	echo "5 x$name" >t/saved_cmdlines
	bytes "$(page 0 "$(event 0 1)")" >cpu0
	run -1 --separate-stderr ftfmt --tracefs t -F comm,arg_n cpu0
	same "$output" $'-\t1'
	contains "$stderr" 'the name of a task has 1025 bytes, past the limit of 1024'
	run -1 ftfmt <<<"KALLSYMS - - - - addr=0x10 type=T sym=x$name"
	contains "$output" 'the name of a symbol has 1025 bytes'
	bytes "$(version_6 "$(option 3 "$(le 8 0)$(hex "x$name")00")")" >trace.dat
	run -1 ftfmt trace.dat
	contains "$output" 'the name of an instance has 1025 bytes'
}

@test "recordings, modules and what Perfetto's writers number are limited" {
	run -1 ftfmt < <(seq -f 'RECORDING - - - - name=%g' 1024)
	contains "$output" 'the recordings are past the limit of 1024'
	run -1 ftfmt < <(seq -f 'RELOCATION - - - - from=%g' 4097)
	contains "$output" 'an earlier boot has more than 4096 modules'
	run -1 ftfmt < <(seq -f 'KALLSYMS - - - - addr=0x10 sym=s module=%g' 65536)
	contains "$output" 'kernel symbols are past the limit of 256 MiB or 65535 modules'
	# Each symbol counts twice, for its index and for its name.
	awk 'BEGIN { print "1{12{"; for (i = 1; i <= 524288; i++) print "26{1:" i " 2:\"" i "\"}"; print "}} 1{1{2{1:1 2:1 13{}}}}" }' | protobuf >trace
	run -1 ftfmt trace
	contains "$output" 'offset 0x5: more than 1048576 writers, CPUs, symbols and described events'
}

@test "raw pages are refused without --tracefs" {
	run -1 ftfmt --from raw <<<pages
	contains "$output" 'raw ftrace pages for ftfmt --tracefs'
}
