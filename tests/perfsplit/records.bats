#!/usr/bin/env bats
# shellcheck disable=SC2002,SC2154 # a pipe from cat is often the point; bats sets $stderr
# perfsplit on real recordings, and on records spelt out by hand.
load ../common

expected_lines() {
	sed -n 's/^> //p' "$FIXTURES/perf/$1.txt"
}

# A pipe-mode header and one event whose samples hold only a time; then the arguments.
timed() {
	pack <<<"8:0x32454c4946524550 8:16 64,0{ 4:1 4:64 8:0 8:1 8:4 8:0 8:0x40000 z:16 } $*"
}

@test "every record type and sample field, in both byte orders" {
	for endian in little big; do
		pack $endian <"$FIXTURES/perf/every-record.txt" >all.data
		offset=$(od -An -v -tx1 all.data | tr -d ' \n' | awk '{ printf "0x%x", (index($0, "a0a1a2a3a4a5a6a7") - 1) / 2 }')
		same "$(perfsplit -q <all.data)" "$(expected_lines every-record | sed "s/ENDIAN/$endian/; s/OFFSET/$offset/")"
	done
}

@test "simpleperf's records, features and symbol tables" {
	same "$(pack <"$FIXTURES/perf/simpleperf.txt" | perfsplit)" "$(expected_lines simpleperf)"
}

@test "--stats gives perf's counts for every recording" {
	for name in $(cut -d' ' -f1 "$FIXTURES/perf/counts.txt" | uniq); do
		run --separate-stderr perfsplit --stats "$(fixture "perf/$name.data")"
		same "$(awk '{ print $1, $2 }' <<<"$output" | sort)" "$(sed -n "s/^$name //p" "$FIXTURES/perf/counts.txt" | sort)"
	done
}

@test "a file, a pipe and its own lines all give the same lines, in time order" {
	for name in clock clock-pipe zstd zstd-pipe group group-read fields tracepoints tracepoints-pipe dwarf s390x-clock \
		s390x-tracepoints-pipe; do
		file=$(fixture perf/$name.data)
		perfsplit <"$file" >from-file
		grep -q '^SAMPLE ' from-file
		cat "$file" | perfsplit | cmp - from-file
		perfsplit from-file | cmp - from-file
		awk '$2 != "-"' from-file | sort -c -s -k2,2n
		same "$(perfsplit --stats --json <from-file)" "$(perfsplit --stats --json <"$file")"
	done
}

@test "the two byte orders of one recording give the same samples" {
	perfsplit -k SAMPLE,COMM,CALLCHAIN_DEFERRED "$FIXTURES/perf/markers.data" >little
	perfsplit -k SAMPLE,COMM,CALLCHAIN_DEFERRED "$FIXTURES/perf/markers-big-endian.data" | cmp - little
	same "$(grep -c ^SAMPLE little)" 76
}

@test "--header gives what perf report --header-only does, and no more" {
	run -0 perfsplit --header "$(fixture perf/fields.data)"
	contains "$output" 'name=OSRELEASE size=68 value=6.12.122+deb12-amd64'
	contains "$output" 'names=software,uprobe,breakpoint,tracepoint,kprobe,msr types=1,9,5,2,8,10'
	contains "$output" 'total_kb=1505044 free_kb=1397220'
	contains "$output" 'index=1 event=cpu-clock/period=2000000/'
	same "$(cut -d' ' -f1 <<<"$output" | uniq | xargs)" 'BEGIN HEADER ATTR FEATURE END'
	same "$(perfsplit --header -k FORMAT -F system,event "$(fixture perf/tracepoints-pipe.data)" | grep switch)" \
		$'sched\tsched_switch'
}

@test "a --threads directory is merged by time; its first file alone is an error" {
	perfsplit -F time "$FIXTURES/perf/threads.data" | sort -c -n
	run -1 perfsplit -F time "$FIXTURES/perf/threads.data/data"
	contains "$output" 'give the name of its directory'
	cp -r "$FIXTURES/perf/threads.data" cut
	truncate -s -3 cut/data.0
	run -1 --separate-stderr perfsplit --stats cut
	contains "$stderr" 'data.0: the input is cut short'
}

@test "a killed recording gives all whole records, then DAMAGE and status 1" {
	run -1 --separate-stderr perfsplit "$(fixture perf/killed.data)"
	contains "$stderr" 'never finished'
	same "$(cut -d' ' -f1 <<<"$output" | tail -n 2 | xargs)" 'DAMAGE END'
	same "$(grep -c ^SAMPLE <<<"$output")" "$(sed -n 's/^killed SAMPLE //p' "$FIXTURES/perf/counts.txt")"
}

@test "lost records get one warning and status 0" {
	run -0 --separate-stderr perfsplit "$(fixture perf/lost.data)"
	same "${#stderr_lines[@]}" 1
	contains "$stderr" 'the kernel lost'
}

@test "each round releases what is no newer than the round before" {
	timed '9,0{ 8:30 } 9,0{ 8:10 } 68,0{ } 9,0{ 8:40 } 9,0{ 8:20 } 68,0{ } 9,0{ 8:35 }' >rounds.data
	same "$(perfsplit -k SAMPLE,FINISHED_ROUND -F time rounds.data | sed 's/.*\.0*//' | xargs)" '- 10 20 30 - 35 40'
	same "$(perfsplit --unsorted -F time rounds.data | sed 's/.*\.0*//' | xargs)" '30 10 40 20 35'
}

@test "a record that comes after its round is kept, with a warning" {
	timed '9,0{ 8:30 } 68,0{ } 68,0{ } 9,0{ 8:10 }' >late.data
	run -0 --separate-stderr perfsplit -F time late.data
	same "${#lines[@]}" 2
	contains "$stderr" 'out of order'
}

@test "order is exact with many CPUs, with no rounds, and past what memory holds" {
	make-perf samples=30000 cpus=256 batch=20 | perfsplit -F period | counts_up_to 30000
	make-perf samples=40000 depth=60 cpus=4 batch=9000 | perfsplit -F period | counts_up_to 40000
	# Backwards, every record is a run of its own, so files fill a level and are merged again.
	make-perf samples=420000 depth=0 cpus=1 batch=420000 backwards=1 rounds=0 | perfsplit -F period | counts_up_to 420000
}

@test "lines appear while a live recording goes on" {
	mkfifo feed
	perfsplit <feed >seen &
	exec 5>feed
	timed '82,0{ } 9,0{ 8:1 } 68,0{ } 68,0{ }' >&5
	eventually grep -q ^SAMPLE seen
	exec 5>&-
	wait $!
}

@test "--stream needs no temporary file, and gives the trailer last" {
	cat "$FIXTURES/perf/clock.data" | TMPDIR=/nonexistent perfsplit --stream >streamed
	same "$(tail -n 2 streamed | cut -d' ' -f1 | xargs)" 'FEATURE END'
	same "$(grep ^SAMPLE streamed)" "$(perfsplit -k SAMPLE "$FIXTURES/perf/clock.data")"
}

@test "attributes after the data are read from a file or a spool, but not by --stream" {
	pack >injected.data <<<'t:PERFILE2 8:104 8:80 8:120 8:80 8:104 8:16 z:48  9,0{ 8:5 }  4:1 4:64 8:2 8:1 8:4 z:48'
	same "$(cat injected.data | perfsplit -F time,event)" $'0.000000005\tpage-faults'
	run -1 perfsplit --stream < <(cat injected.data)
	contains "$output" 'described after the data'
}

@test "the old magic, and feature bits in 32-bit words, from a big-endian machine" {
	pack big >old.data <<<'t:PERFFILE 8:104 8:80 8:104 8:80 8:184 8:16 z:16 4:8 z:28  4:0 4:64 8:1 8:1 8:4 z:48
		9,0{ 8:5 }  8:216 8:12 S:host'
	same "$(perfsplit -k SAMPLE,FEATURE -F event,value old.data)" $'-\thost\ninstructions\t-'
}

@test "trace buffers come in 4 KiB lines after the records that cover them, from a file or a pipe" {
	timed '71,0{ 8:3000000 8:64 8:0 4:1 4:-1 4:0 4:0 } z:2999999 x:ff 68,0{ } 14,0{ 8:9 } 68,0{ } 68,0{ } 9,0{ 8:99 }' >aux.data
	perfsplit <aux.data >from-file
	cat aux.data | perfsplit | cmp - from-file
	same "$(cut -d' ' -f1 from-file | grep -E 'AUX|SWITCH|SAMPLE' | uniq -c | xargs)" '1 SWITCH 1 AUXTRACE 733 AUXDATA 1 SAMPLE'
	same "$(perfsplit -k AUXDATA -F pos from-file | head -n 2 | xargs)" '64 4160'
	perfsplit --aux 1 <from-file | cmp - <(pack <<<'z:2999999 x:ff')
	contains "$(perfsplit --aux 0 aux.data 2>&1)" 'matched nothing'
}

@test "--event and --comm take names, lists and patterns" {
	file=$(fixture perf/fields.data)
	same "$(perfsplit -F event --event 'cpu-clock/period=2000000/' "$file" | sort -u)" 'cpu-clock/period=2000000/'
	same "$(perfsplit -F event --event 'page-*' "$file" | sort -u)" page-faults
	printf 'SAMPLE 1 - - - event=%s comm=%s\n' 'cpu/a=1,b=2/' 'a\x20b' other c >two
	same "$(perfsplit -F comm --event 'cpu/a=1,b=2/,nothing' two 2>&1)" $'perfsplit: warning: --event nothing matched nothing\na\\x20b'
	same "$(perfsplit -F event --comm 'a b' --comm c two | wc -l)" 2
}

@test "damage is named with its offset, after all that could be read" {
	while IFS='|' read -r records message; do
		timed "9,0{ 8:1 } $records" >bad.data
		run -1 --separate-stderr perfsplit -k SAMPLE bad.data
		contains "$stderr" "perfsplit: offset 0x$message"
		contains "$output" 'SAMPLE 0.000000001'
	done <<-'EOF'
		4:9 2:0 2:4|68: a record's size is 4
		4:9 2:0 2:16 4:0|68: the input is cut short: a record needs 16 bytes, 12 left
		4:9|68: the input is cut short
		9,0{ 4:0 }|68: a record of type 9 is too short
		22,0{ 8:1 8:0x2000000000000001 8:2 }|68: a record of type 22 is too short
		74,0{ 2:2 2:0 2:0 2:65535 }|68: a record of type 74 is too short for what it holds, or past a limit
		t:[\x20perf\x20record:\x20Woken\x20up|68: text follows the last record
		81,0{ x:00112233 }|68: not a zstd frame
		83,0{ 8:99 }|68: a compressed record is shorter
		81,0{ x:28b52ffd0000200000 4:9 }|7d: the data ends inside a compressed
		81,0{ x:28b52ffd0000400000 81,0{ } }|68: a record of type 81 cannot lie inside another
		71,0{ 8:64 z:32 } z:8|68: the input ends inside a trace buffer
		66,0{ 4:-8 4:0 }|68: tracing data of 4294967288 bytes
		66,0{ 4:16 4:0 } z:16|78: the tracing metadata lacks its magic
		80,0{ 8:3 4:99 t:host }|68: the header feature HOSTNAME is damaged
		64,0{ 4:1 4:999 }|68: a damaged ATTR record
		32773,0{ }|68: a SPLIT_END record ends nothing
		32772,0{ 32772,0{ } } 32773,0{ }|78: SPLIT records are nested
		32769,0{ 4:99 }|68: a record of type 32769 is shorter than its text
		32772,0{ 32769,0{ 4:99 } } 32773,0{ }|7c: a record of type 32769 is shorter than its text
		71,0{ 8:1 }|68: an AUXTRACE record is damaged
		80,0{ 8:2 4:0 2:0 2:12 4:0 }|68: the header feature BUILD_ID is damaged
		80,0{ 8:128 4[ c:lib 4:2 ] }|68: the header feature SIMPLEPERF_FILE is damaged
		80,0{ 8:132 4[ x:0a05 ] }|68: the header feature SIMPLEPERF_FILE2 is damaged
		80,0{ 8:132 4[ x:22021a05 ] }|68: the header feature SIMPLEPERF_FILE2 is damaged
		80,0{ 8:192 4:1 S:lib 4:3 z:16 S:id 4:1 }|68: hiperf's header feature 192 is damaged
		4:32778 2:16 2:16 z:1048584|68: a record of 1048584 bytes is past the limit of 1 MiB
		80,0{ 8:197 4:1 }|68: hiperf's header feature 197 is damaged
		4:32777 2:65535 2:0|68: a record of 4294901760 bytes is past the limit
	EOF
}

@test "a damaged file header never causes a large allocation" {
	for field in 8 16 24 32 40 48; do
		cp "$FIXTURES/perf/clock.data" bad.data
		bytes "$(le 8 0x7fffffffffff)" | dd of=bad.data bs=1 seek=$field conv=notrunc status=none
		run -1 perfsplit -F ip bad.data
		contains "$output" 'perfsplit: offset 0x'
	done
}

@test "compressed records that expand without end are refused" {
	# Each four bytes are a block of 128 KiB of 0x41, which parses as records of an unknown type.
	timed "81,0{ x:28b52ffd0038 $(printf 'x:02001041 %.0s' {1..1000}) }" >bomb.data
	run -1 perfsplit --stats bomb.data
	contains "$output" 'expand past the limit'
}

@test "an off-CPU sample is about the task that slept" {
	same "$(perfsplit -F pid,tid,comm,period,ip,chain "$FIXTURES/perf/offcpu.data" | xargs -L1)" \
		"100 100 sleeper 750000000 0x0000000000401234 0xfffffffffffffe00,0x0000000000401234,0x0000000000402000
100 100 sleeper 250000000 0x0000000000403000 0xfffffffffffffe00,0x0000000000403000,0x0000000000402000"
}

@test "scheduler domains have names only from version 17" {
	contains "$(perfsplit "$FIXTURES/perf/domain.data")" \
		'CPU_DOMAIN_INFO size=304 number=1 version=15 counts=1,1 values=3,3 levels=0,0 cpus=0-1,0-1 ids=0,1'
	run -0 perfsplit -k FEATURE -F names,values,cpus < <(
		pack <<<'8:0x32454c4946524550 8:16 80,0{ 8:32 4:17 4:1 4:0 4:1 4:0 S:SMT S:3 S:0-1 }'
	)
	same "$output" $'SMT\t3\t0-1'
}

@test "a list of threads that overflowed its record is no damage, and says how many it lacks" {
	# 16 + 24 * 2732 is 48 more than 65536, so perf writes one entry and a third.
	run -0 perfsplit -k THREAD_MAP -F tids,omitted < <(pack <<<'8:0x32454c4946524550 8:16 73,0{ 8:2732 8:7 z:24 }')
	same "$output" $'7\t2731'
	run -1 perfsplit < <(pack <<<'8:0x32454c4946524550 8:16 73,0{ 8:2733 8:7 z:24 }')
}

# A thread is named and exits, and then that many others do, before it is sampled.
late_sample() {
	awk -v exits="$1" -v trace="${2:-}" 'BEGIN {
		print "8:0x32454c4946524550 8:16 64,0{ 4:1 4:64 8:0 8:1 8:2 z:32 }", trace
		print "3,0{ 4:5 4:5 x:6f6c640000000000 } 4,0{ 4:5 4:1 4:5 4:1 8:0 }"
		for (tid = 10; tid < 10 + exits; tid++)
			print "4,0{ 4:" tid " 4:1 4:" tid " 4:1 8:0 }"
		print "9,2{ 4:5 4:5 }"
	}' | pack | perfsplit -F comm
}

@test "a thread's name outlasts its exit by 16,384 others, and for good beside hardware trace" {
	same "$(late_sample 16383)" old
	same "$(late_sample 16384)" -
	same "$(late_sample 16384 '70,0{ 4:4 4:0 }')" old
}

@test "a sample of an unknown event, or without its off-CPU data, is damage" {
	while IFS='|' read -r records message; do
		run -1 perfsplit -F ip < <(pack <<<"t:PERFILE2 8:16 $records")
		contains "$output" "perfsplit: offset 0x$message"
	done <<-'EOF'
		9,0{ 8:1 }|10: a record of type 9 belongs to no event that the header lists
		64,0{ 4:1 4:64 8:10 8:1 8:0x400 z:32 8:7 } 78,0{ 8:2 8:7 s:offcpu-time } 9,0{ 4[ 4:0 ] }|88: a record of type 9 is too short for its off-CPU data
	EOF
	run -1 perfsplit --from perf <<<'more than sixteen bytes of text'
	contains "$output" 'offset 0x0: the input is not perf.data'
}

@test "a branch without flags has no words, and hardware that counts no cycles gives none" {
	pack >in <<<'t:PERFILE2 8:16 64,0{ 4:1 4:64 8:0 8:1 8:0x800 z:32 } 9,0{ 8:2 8:1 8:2 8:0 8:3 8:4 8:1 }'
	same "$(perfsplit -F branch_words,branch_cycles in | xargs)" '-,mispred -'
	same "$(perfsplit -F branch_flags in)" 0x0,0x1
}

@test "a file's old table of event types names a tracepoint, and a record must end within the data" {
	pack >in <<<'t:PERFILE2 8:104 8:80 8:104 8:80 8:256 8:28 8:184 8:72 z:32  4:2 4:64 8:7 8:1 8:4 z:48
		8:7 t:old:name z:56  9,0{ 8:5 } 9,0{ 8:6 }'
	run -1 --separate-stderr perfsplit -F time,event in
	same "$output" $'0.000000005\told:name'
	contains "$stderr" 'offset 0x110: a record of 16 bytes runs past the end of the data'
}

@test "simpleperf may leave bytes after its features, but not a second recording" {
	pack >in <<<'t:PERFILE2 8:104 8:80 8:104 8:80 8:184 8:16 z:32 8:2 8:0  4:2 4:64 8:7 8:1 8:4 z:48
		9,0{ 8:5 }  8:216 8:4 c:k c:v t:left-over-bytes'
	run -0 --separate-stderr perfsplit -F event in
	same "$output" tracepoint:7
	contains "$stderr" 'offset 0xdc: the recorder left bytes after the end'
	run -1 perfsplit < <(cat in in)
	contains "$output" 'offset 0xdc: more bytes follow the end of the recording'
	same "$(cat in | perfsplit -q --stream --header -k FEATURE -F keys)" k
}

@test "a --threads directory must have data files that can be read" {
	mkdir few
	cp "$FIXTURES/perf/threads.data/data" few
	run -1 perfsplit --stats few
	contains "$output" 'few has no data.N files'
	mkdir few/data.0
	run -2 perfsplit --stats few
	contains "$output" 'cannot open few/data.0: Is a directory'
}

@test "a file that cannot be mapped, and shrinks while its records wait, is cut short" {
	needs_native
	make-perf samples=8000 depth=60 cpus=2 batch=100 rounds=0 >data
	run -1 --separate-stderr bash -o pipefail -c \
		'ulimit -v 500000; perfsplit -k SAMPLE data | { read -r _ && truncate -s 1K data && cat >seen; }'
	contains "$stderr" 'was cut short or changed while it was being read'
}
