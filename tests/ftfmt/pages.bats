#!/usr/bin/env bats
# Ring-buffer pages and trace.dat files that no recording at hand has, built from the format.
load ../common
load ../shell/ftrace

@test "time: deltas, extends, absolute times, and padding that does not count" {
	tracefs
	bytes "$(page 1000 "$(event 1 1)$(entry 30 2)$(le 4 1)$(event 0 2)$(entry 29 50)$(le 4 4)$(entry 31 7)$(le 4 2)$(event 1 3)$(entry 29 0)$(event 1 4)")" >cpu0
	same "$(ftfmt --tracefs t -F time,arg_n cpu0)" $'0.000001001\t1\n0.134218731\t2\n0.268435464\t3'
}

@test "microseconds are rounded, and cut in systrace style" {
	tracefs
	bytes "$(page 1999999500 "$(event 0 1)")" >cpu1234
	contains "$(ftfmt --tracefs t cpu1234)" '            five-5       [1234] .....     2.000000: e: n=1'
	contains "$(ftfmt --tracefs t --style systrace cpu1234)" '            five-5     (-----) [1234] .... 1.999999: e: n=1'
}

@test "flag letters" {
	tracefs
	bytes "$(page 0 "$(event 0 0 0x81 0x1f)$(event 0 0 0xa4)$(event 0 0 0x22)$(event 0 0 0x48)$(event 0 0 0x41)$(event 0 0 0x1c)")" >cpu0
	same "$(ftfmt --tracefs t -F flags cpu0 | tr '\n' ' ')" 'D..f1 bN... .L... ..Z.. d.z.. .nH.. '
	# The same in a kernel that is older, as its function event has no arguments: it may be a real-time one.
	mkdir -p t/events/ftrace/function
	printf 'name: function\nID: 2\nformat:\n' >t/events/ftrace/function/format
	same "$(ftfmt --tracefs t -F flags cpu0 | tr '\n' ' ')" 'D..f1 bN... .L... ..Z.. d.z.. .nH.. '
}

@test "on a tie the lower CPU goes first" {
	tracefs
	bytes "$(page 5 "$(event 0 1)$(event 2 1)")" >cpu10
	bytes "$(page 5 "$(event 0 1)$(event 1 1)")" >cpu2
	same "$(ftfmt --tracefs t -F cpu cpu10 cpu2 | tr '\n' ' ')" '2 10 2 10 '
}

@test "a clock that counts is printed as a count, through lines too" {
	tracefs
	echo 'local global [counter] uptime' >t/trace_clock
	bytes "$(page 1234 "$(event 0 1)")" >cpu0
	contains "$(ftfmt --tracefs t --all cpu0 | ftfmt)" '.....         1234: e: n=1'
}

@test "big-endian pages are recognised" {
	tracefs
	bytes 0000000000000009 0000000000000010 18000001 0001 0000 00000005 fffffffe "$(printf '%0192d' 0)" >cpu0
	same "$(ftfmt --tracefs t -F time,comm,arg_n cpu0)" $'0.000000010\tfive\t-2'
}

@test "losses before empty pages add up, and one at the end is shown" {
	tracefs
	bytes "$(page 0 '' 0xc0000000 "$(le 8 3)")$(page 0 "$(event 0 1)" 0xc0000000 "$(le 8 4)")$(page 9 '' 0x80000000)" >cpu0
	same "$(ftfmt -q --tracefs t cpu0 | grep LOST)" $'# CPU:0 [LOST 7 EVENTS]\n# CPU:0 [LOST EVENTS]'
}

@test "a live pipe is answered page by page, with the names of new tasks" {
	tracefs
	mkfifo pipe
	ftfmt --tracefs t --from raw -F comm <pipe >seen 3>&- &
	exec 4>pipe
	bytes "$(page 0 "$(event 0 1)")" >&4
	eventually grep -q five seen
	echo '6 six' >>t/saved_cmdlines
	bytes "$(page 0 "$(event 0 1 0 0 6)")" >&4
	eventually grep -q six seen
	exec 4>&-
	wait $!
}

@test "an event without a format is shown in hex" {
	tracefs
	bytes "$(page 0 "$(entry 0 0)$(le 4 16 9 5 0xaabbccdd)")" >cpu0
	run -0 ftfmt --tracefs t cpu0
	contains "$output" 'unknown_9: hex=ddccbbaa'
	contains "$output" 'events of type 9 have no format'
}

@test "damage costs the rest of its page" {
	local bad
	tracefs
	for bad in "$(entry 9 0)" "$(entry 1 0)00000000" "$(entry 0 0)$(le 4 4)" "$(entry 0 0)$(le 4 0xfffffffc)" "$(entry 30 0)"; do
		bytes "$(page 0 "$(event 0 1)$bad")$(page 0 "$(event 0 2)")" >cpu0
		run --separate-stderr -1 ftfmt --tracefs t -F arg_n cpu0
		same "$output" $'1\n2'
		# shellcheck disable=SC2154 # set by run
		contains "$stderr" 'offset 0x20: an entry of CPU 0'
	done
	bytes "$(page 0 "$(event 0 1)" 0x100)$(page 0 "$(event 0 2)")$(le 8 0 64)$(event 0 3)" >cpu0
	run --separate-stderr -1 ftfmt --tracefs t -F arg_n cpu0
	same "$output" $'2\n3'
	contains "$stderr" 'claims 272 bytes'
	contains "$stderr" 'offset 0x100: a page of CPU 0 needs 128 bytes, 32 left'
}

@test "a field outside its event is absent" {
	tracefs
	echo $'name: e\nID: 1\n\tfield:__rel_loc char[] s;\toffset:8;\tsize:4;\n\tfield:u8 common_flags;\toffset:2;\tsize:1;\nprint fmt: "%s %d", __get_rel_str(s), REC->common_flags' >t/events/s/e/format
	bytes "$(page 0 "$(entry 4 0)$(le 4 0x70001 5 0x30000)61620000$(event 0 0x30000)$(entry 2 0)$(le 4 1 5)")" >cpu0
	run --separate-stderr -1 ftfmt --tracefs t -F text cpu0
	same "$output" $'ab\\x207\n?\\x200\n?\\x200'
	contains "$stderr" 'has a field that lies outside it'
}

@test "faults in tracefs" {
	tracefs
	bytes "$(page 0 "$(event 0 1)")" >cpu0
	run -2 ftfmt --tracefs t cpu0 cpu1
	contains "$output" 'n=1'
	echo "${FORMAT/offset:8/offset:x}" >t/events/s/e/format
	run -1 ftfmt --tracefs t cpu0
	contains "$output" 'has a field that cannot be read'
	echo "${HEADER_PAGE/size:112/size:1}" >t/events/header_page
	run -1 ftfmt --tracefs t cpu0
	contains "$output" 'a page size of 17 bytes'
	: >t/events/header_page
	run -1 ftfmt --tracefs t cpu0
	contains "$output" 'does not describe a page'
}

@test "each file of raw pages may be compressed, also an idle CPU's" {
	tracefs
	: | gzip >cpu0.gz
	bytes "$(page 0 "$(event 0 1)")" | gzip >cpu1.gz
	bytes "$(page 5 "$(event 0 2)")" | gzip >cpu2.gz
	same "$(ftfmt --tracefs t -F cpu,arg_n cpu?.gz)" $'1\t1\n2\t2'
	mkdir t/printk_formats
	run -2 ftfmt --tracefs t cpu1.gz
	contains "$output" 'cannot read t/printk_formats'
}

@test "the census of formats tells whole ones from the rest" {
	tracefs
	mkdir t/events/s/f t/events/s/g
	echo "${FORMAT/REC->n/jiffies}" >t/events/s/f/format
	echo "${FORMAT/\"n=/}" >t/events/s/g/format
	same "$(ftrace-formats t)" $'s e whole\ns e gaps\ns e fallback'
}

@test "trace.dat's options move and scale the time" {
	flyrecord "$(option 7 "$(hex -500)00")$(option 1 "$(hex 0x10)00")$(option 99 ff)" "$(page 1000 "$(event 0 1)")"
	same "$(ftfmt -F time trace.dat)" 0.000016500
	flyrecord "$(option 4 '')" "$(page 1000 "$(event 0 1)")" "$(blob 8 '[x86-tsc]')"
	same "$(ftfmt -F clock trace.dat)" x86-tsc
	flyrecord "$(option 4 '')$(option 14 "$(le 4 3 1)$(le 8 0)")" "$(page 10000000000 "$(event 0 1)")" "$(blob 8 '[x86-tsc]')"
	same "$(ftfmt -F time,clock trace.dat)" $'15.000000000\t-'
	flyrecord "$(option 12 00)$(option 14 00)" "$(page 0 "$(event 0 1)")"
	run -1 ftfmt trace.dat
	contains "$output" "guest's trace"
	contains "$output" 'option 14 is too short'
}

@test "a latency trace is copied" {
	bytes "$(version_6 '') $(hex 'latency  ')00 $(hex $'# tracer: irqsoff\n\033')0a" >trace.dat
	same "$(ftfmt trace.dat)" $'# tracer: irqsoff\n\\x1b'
	run -1 ftfmt -r trace.dat
	bytes "$(start 7) $(hex none)0000 $(le 8 52) $(section 22 "$(hex abc)0a")" \
		"$(section 0 "$(option 22 "$(le 8 32)00$(hex local)00")$(option 0 "$(le 8 0)")")" >trace.dat
	same "$(ftfmt trace.dat)" abc
	bytes "$(start 7) $(hex zstd)0000 $(le 8 71) $(section 22 "$(le 4 1 11 2)28b52ffd2002110000410a" 1)" \
		"$(section 0 "$(option 22 "$(le 8 32)00$(hex local)00")$(option 0 "$(le 8 0)")")" >trace.dat
	same "$(ftfmt trace.dat)" A
}

@test "faults in trace.dat's structure" {
	local hex message six seven cpu
	six="$(start 6) $(hex header_page)00 $(le 8 0) $(hex header_event)00 $(le 8 0)" # 0x3b bytes
	seven="$(start 7) $(hex none)0000 $(le 8 32)" cpu=$(le 4 0)$(le 8 0 1)
	# buffer PAGE_SIZE CPUS: a section of options, with a buffer at 0x40
	buffer() { section 0 "$(option 3 "$(le 8 64)0000$(le 4 "$1" "$2")$(seq "$2" | sed "s/.*/$cpu/" | tr -d '\n')")"; }
	while IFS='|' read -r hex message; do
		bytes "$hex" >trace.dat
		run -1 ftfmt trace.dat
		contains "$output" "$message"
	done <<-END
		$(start 8)|version 8 of trace.dat
		$(start 7) $(hex lzma)0000 $(le 8 32)|compression 'lzma'
		$(start 7) $(hex none)0000 $(le 8 0)|its writer did not finish
		$(start 7) $(hex none)0000 $(le 8 32) $(section 0 "$(option 0 "$(le 8 32)")")|form a loop
		$(start 7) $(hex none)0000 $(le 8 32) $(section 3 '')|section 3 is where section 0 should be
		$(start 7) $(hex zlib)0000 $(le 8 32) $(section 0 "$(le 4 2 9)ffff" 1)|cannot unpack a block
		$(start 7) $(hex zstd)0000 $(le 8 32) $(section 0 "$(le 4 2 0x7fffffff)ffff" 1)|past the limit
		$(version_6 "0500 ffffff7f")|option 5 is past the limit
		$(version_6 '') $(hex something)00|no table of CPUs
		$(start 7) $(hex zstd)0000 $(le 8 32) $(section 0 "$(le 4 10 2)28b52ffd200109000041" 1)|offset 0x30: cannot unpack a block: it holds less
		$seven $(buffer 1 0)|a page size of 1 bytes
		$seven $(buffer 0x400000 256)|offset 0x40: a page for each CPU is past the limit of 1024 MiB
		$seven $(buffer 128 16385)|more than 16384 CPUs in all instances
		$(version_6 "$(printf "$(option 3 "$(le 8 7)00")%.0s" {1..1024})")|offset 0x7: more than 1024 instances
		$(start 6666666666666666)|offset 0x1a: a name in the tracing metadata is longer than 15 bytes
		$six|offset 0x3b: the tracing metadata is cut short
		$six $(le 4 0)|offset 0x3f: the tracing metadata is cut short
		$six $(le 4 1 0 0)|offset 0x47: an event's format description is empty
		$six $(le 4 1 0x200000 0)|offset 0x3f: a text of 2097152 bytes in the tracing metadata is past the limit of 1 MiB
		$six $(le 4 0 0)|offset 0x43: the size of kallsyms needs 4 bytes, 0 left
		$six $(le 4 0 0 9)|offset 0x43: kallsyms is cut short
		$six $(le 4 0 0 0 0x10000001)|offset 0x47: a text of 268435457 bytes in the tracing metadata is past the limit of 256 MiB
		$six $(le 4 0 0 0 0 0 0 16385)|offset 0x53: more than 16384 CPUs
	END
}

@test "losses keep their place when files are merged, also those that only a counter tells" {
	flyrecord "$(option 2 "$(hex $'CPU: 0\noverrun: 7')00")" "$(page 2000 "$(event 0 1)")"
	printf '%s\n' 'a-1 [000] 0.000001: e: x' 'b: CPU:1 [LOST 5 EVENTS]' '# [LOST 6 EVENTS]' 'a-1 [000] 0.000003: e: x' >text
	same "$(ftfmt -q trace.dat text | sed -n 's/.*\(0\.00000.\):.*/\1/p; /LOST/p' | tr -s ' ')" '0.000001
# CPU:1 [LOST 5 EVENTS]
# [LOST 6 EVENTS]
0.000002
# [LOST 7 EVENTS]
0.000003'
}

@test "a buffer is a call graph from its start, even if another event comes before the first call" {
	tracefs
	mkdir -p t/events/ftrace/funcgraph_exit
	printf 'name: funcgraph_exit\nID: 2\nformat:\n' >t/events/ftrace/funcgraph_exit/format
	bytes "$(page 0 "$(event 0 1)$(entry 2 0)$(le 4 2 5)")" >cpu0
	same "$(ftfmt -q --tracefs t -k TRACE -F tracer cpu0)" function_graph
}

@test "the modules of an earlier boot are moved to where they lie now" {
	modules=$(section 25 "$(hex 'kept 4096 0 - Live 0x9000')0a")
	boot=$(hex $'boot:# a comment\n1000\t[kernel]\n2000\tkept\n3000\tgone')00
	bytes "$(start 7) $(hex none)0000 $(le 8 $((48 + ${#modules} / 2))) $(section 3 '') $modules" \
		"$(section 0 "$(option 3 "$(le 8 32)$(hex boot)0000$(le 4 128 0)")$(option 25 "$(le 8 48)")$(option 24 "$boot")$(option 0 "$(le 8 0)")")" >trace.dat
	run -0 --separate-stderr ftfmt -k RELOCATION -F instance,from,to trace.dat
	same "$output" "$(printf 'boot\t0x%016x\t%s\n' 0x1000 - 0x2000 0x0000000000009000 0x3000 -)"
	contains "$stderr" 'without the symbol _text'
}
