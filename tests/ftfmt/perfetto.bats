#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154 # run sets output and stderr
# Reading Perfetto traces: order, tasks, loss and damage.
load ../common

MARKER='36:"\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79"'

# idle TIME [TID]: a cpu_idle event whose state is its time.
idle() {
	echo "2{1:$1 2:${2:-1} 13{1:$1 2:0}}"
}

# fields LIST: those fields of ./trace, a line's parted by blanks and the lines by semicolons.
fields() {
	ftfmt -q -F "$1" trace | tr '\t' ' ' | paste -s -d ';'
}

# The events of ./trace as their states, and L for each notice of a loss.
story() {
	ftfmt -q trace | sed -n 's/^#.*LOST.*/L/p; s/.*cpu_idle: state=\([0-9]*\).*/\1/p' | paste -s -d ' '
}

@test "real traces give every event, in time order, from a file or a pipe" {
	for name in deflate zstd plain streamed lossy; do
		trace=$(fixture "perfetto/$name.pftrace")
		ftfmt -q -F time,event <"$trace" >events
		sort -c -s -n -k 1,1 events
		tr -d . <events | awk '
			function count(event) { if (!total[event]++) first[event] = $1; last[event] = $1 }
			{ count($2); count("*") }
			END { for (event in total) print event, total[event], first[event], last[event] }' | sort >totals
		awk -v name="$name" '$1 == name { print $2, $3, $4, $5 }' "$FIXTURES/perfetto/expected.tsv" | sort | diff - totals
		ftfmt -q <"$trace" >text
		# shellcheck disable=SC2002 # the pipe is the point
		cat "$trace" | ftfmt -q | cmp - text
		ftfmt -q --all <"$trace" | ftfmt -q --style systrace | cmp - text
	done
}

@test "a process's whole name is on a PROCESS line" {
	protobuf >trace <<<'1{2{1{1:100 3:"com.example.longname.app" 3:"-x"}}} 1{1{2{1:1 2:100 13{1:1 2:0}}}}'
	same "$(fields comm)" com.example.lon
	same "$(ftfmt --all trace | ftfmt -k PROCESS)" 'PROCESS - - 100 - name=com.example.longname.app'
}

@test "the text is systrace's" {
	protobuf >trace <<<'1{1{1:3 2{1:12000345999 2:71 13{1:1 2:3}}}} 1{2{2{1:71 2:"Render Thread" 3:70}}}'
	same "$(ftfmt trace | head -n 1)" "# tracer: nop"
	same "$(ftfmt trace | grep -v '^#')" "   Render Thread-71    (   70) [003] .... 12.000345: cpu_idle: state=1 cpu_id=3"
}

@test "events come out by time, then CPU, then place in the file, even from within a bundle" {
	protobuf >trace <<<"1{1{1:1 $(idle 5) $(idle 2) $(idle 9 2)}} 1{1{1:1 $(idle 9 3) $(idle 0)}} 1{1{1:0 $(idle 9 4)}}"
	same "$(fields arg_state,tid)" "0 1;2 1;5 1;9 4;9 2;9 3"
}

@test "the events of two files take turns" {
	protobuf >trace <<<"1{1{$(idle 1) $(idle 3) $(idle 4)}}"
	protobuf >other <<<"1{1{$(idle 2) $(idle 3) $(idle 5)}}"
	same "$(ftfmt -F arg_state,instance trace other | xargs)" '1 trace 2 other 3 trace 3 other 4 trace 5 other'
}

@test "more disorder than memory holds goes through a temporary file, again and again" {
	# Two blocks of 16 MB, one after the other in time, and each in reverse.
	awk 'BEGIN {
		text = sprintf("%02000d", 0)
		for (i = 0; i < 16000; i++)
			printf "1{1{1:%d 2{1:%d 2:%d 3{2:\"%s\"}}}}\n", i % 3, int(i / 8000) * 9000 + 8000 - int(i % 8000 / 7), i + 1, text
	}' | protobuf >trace
	ftfmt -F time,cpu,tid trace >events
	same "$(wc -l <events)" 16000
	sort -c -u -k 1,1n -k 2,2n -k 3,3n events
	TMPDIR=/nonexistent run -2 ftfmt -F time trace
	contains "$output" "temporary file"
}

@test "joined traces of the same time are read side by side, without a temporary file" {
	for name in streamed deflate lossy; do
		for _ in 1 2 3 4; do cat "$(fixture "perfetto/$name.pftrace")"; done
	done >trace
	TMPDIR=/nonexistent ftfmt -q -F time trace >joined
	[ -s joined ]
	for name in streamed deflate lossy; do
		ftfmt -q -F time "$(fixture "perfetto/$name.pftrace")" | sed 'p;p;p'
	done | sort -n | cmp - joined
}

@test "a compact switch takes its thread from the switch before, and marks the first as unknown" {
	protobuf >trace <<-'END'
		1{1{1:2 4{5:"sh" 5:"swapper/2" 5:"cat" 1[10 10 10] 2[1 2 0] 3[7 0 8] 4[-1 120 100] 6[0 1 2]
			7[5 15] 8[7 8] 9[2 3] 10[-1 100] 11[0 2] 12[9 0]}}}
	END
	same "$(ftfmt trace | sed '/^#/d; s/^ *//; s/ *(.* 0.000000//')" "\
<unknown>-0: sched_waking: comm=sh pid=7 prio=-1 target_cpu=002
<unknown>-0: sched_switch: prev_comm=? prev_pid=? prev_prio=? prev_state=S ==> next_comm=sh next_pid=7 next_prio=-1
sh-7: sched_waking: comm=cat pid=8 prio=100 target_cpu=003
sh-7: sched_switch: prev_comm=sh prev_pid=7 prev_prio=-1 prev_state=D ==> next_comm=swapper/2 next_pid=0 next_prio=120
<idle>-0: sched_switch: prev_comm=swapper/2 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=cat next_pid=8 next_prio=100"
	same "$(fields tid,arg_prev_pid | cut -d ';' -f 2,4)" "- -;7 7"
	contains "$(fields flags)" "d.h"
}

@test "an ordinary event reveals the running thread, a rename shows in its switch, and a loss hides it" {
	switch() { echo "4{5:\"next\" 1[$1] 2[0] 3[9] 4[100] 6[0]}"; }
	protobuf >trace <<<"1{1{2{1:1 2:7 236{2:\"old\" 3:\"new\"}} $(switch 2)}} 1{1{$(switch 3)}} 1{1{3:1 $(switch 4)}}"
	same "$(fields tid,arg_prev_comm,arg_prev_prio)" "7 - -;7 new -;9 next 100;- - -"
}

@test "each writer, and each of several joined traces, follows its own switches" {
	switches() { echo "1{1{4{5:\"a\" 1[$2 10] 2[0 0] 3[$3 0] 4[1 1] 6[0 0]}} 10:$1}"; }
	protobuf >trace <<<"1{33{}} $(switches 1 1 7) $(switches 2 2 8) 1{33{}} $(switches 1 3 9)"
	same "$(fields arg_prev_pid)" "-;-;-;7;8;9"
}

@test "each of several joined traces has its own kernel" {
	event() { echo "1{1{2{1:$1 2:1 25{1:5}}}}"; }
	protobuf >trace <<<"1{33{}} $(event 3) 1{45{1{3:\"4.4.0\"}}} 1{33{}} $(event 2) 1{33{}} 1{45{1{3:\"3.10.0\"}}} $(event 1)"
	same "$(ftfmt trace | sed -n 's/.*action=//p' | paste -s -d ' ')" "BLOCK_IOPOLL] IRQ_POLL] BLOCK_IOPOLL]"
}

@test "a marker gives its thread a process even if its tag is padded" {
	# 0x9a 0x00 is 0x1a, field 3, in two bytes. Only events well before a bundle's end are read the quick way.
	protobuf >trace <<<"1{2{2{1:11 3:10}}} 1{1{2{1:1 2:11 3{2:\"E|10\"}} $(idle 1 12) 2:\"\x08\x02\x10\x0c\x9a\x00\x08\x12\x06B|10|w\" $(for time in $(seq 3 20); do idle "$time"; done)}}"
	same "$(ftfmt --tid 12 -F pid trace)" $'10\n10'
}

@test "threads have the name of their time, and the process that the trace gives them anywhere" {
	protobuf >trace <<-END
		1{1{$(idle 1 10) $(idle 2 11) $(idle 3 12) $(idle 4 13) $(idle 5 14) $(idle 6 15)
			2{1:7 2:12 3{2:"B|10|work"}} 2{1:8 2:13 3{2:"C|10|count|1"}} 2{1:8 2:11 3{2:"E|10"}} 2{1:8 2:14 3{2:"B|1|contained"}}
			2{1:9 2:10 235{1:20 2:"child" 3:0x10f00}} 2{1:10 2:10 235{1:11 2:"reborn" 3:17}}
			$(idle 11 20) $(idle 12 11)
			2{1:13 2:20 236{1:20 2:"child" 3:"worker"}} $(idle 14 20)
			2{1:15 2:14 4{1:"first" 2:14 5:"swapper/0" 6:0}}}}
		1{2{1{1:10 3:"/system/bin/a-very-long-program" 3:"-x"} 1{1:15 3:"kworker/0:1"} 2{1:11 2:"helper" 3:10}}}
	END
	ftfmt --event cpu_idle -F tid,pid,comm trace | tr '\t' ' ' | diff - <(printf '%s\n' "10 10 a-very-long-pro" \
		"11 10 helper" "12 10 -" "13 - -" "14 - first" "15 15 kworker/0:1" "20 10 child" "11 11 reborn" "20 10 worker")
}

@test "one clock is kept as recorded, and several are brought to the first" {
	protobuf >trace <<<"1{1{5:4 6:100 7:150 $(idle 10)}} 1{1{5:4 6:100 7:159 $(idle 30)}}"
	same "$(fields time)" "0.000000010;0.000000030"
	protobuf >>trace <<<"1{1{$(idle 70)}}"
	same "$(fields time)" "0.000000010;0.000000020;0.000000030"
	contains "$(ftfmt trace 2>&1)" "several clocks"
}

@test "machines have their own threads, and get a warning" {
	protobuf >trace <<<"1{1{$(idle 1)}} 1{1{$(idle 2)} 98:5} 1{2{1{1:1 3:\"host\"}}} 1{2{1{1:1 3:\"guest\"}} 98:5}"
	same "$(fields comm)" "host;guest"
	contains "$(ftfmt trace 2>&1)" "other machines"
}

@test "losses are marked where they were, with one warning and status 0" {
	protobuf >trace <<<"1{1{$(idle 1)}} 1{1{3:1}} 1{1{$(idle 2) 8{1:2 2:5}}} 1{1{$(idle 3)}}"
	same "$(story)" "1 L 2 L 3"
	protobuf >trace <<<"1{1{$(idle 1)}} 1{1{3:1}}"
	same "$(story)" "1 L"
	run -0 --separate-stderr ftfmt "$(fixture perfetto/lossy.pftrace)"
	same "$(grep -c lost <<<"$stderr")" 1
}

@test "dropped packets are a loss for the CPUs that they were about" {
	protobuf >trace <<<"1{1{$(idle 1)} 42:1} 1{1{1:1 $(idle 2)}} 1{1{$(idle 3)} 42:1} 1{1{1:1 $(idle 4)}}"
	same "$(story)" "1 2 L 3 L 4"
	protobuf >trace <<<"1{1{10:0 $(idle 1)} 42:1 87:1} 1{1{1:1 10:0 $(idle 2)}} 1{1{10:1 $(idle 5)} 42:1} 1{1{1:1 10:4 $(idle 6)}}"
	same "$(story)" "1 2 5 L 6"
	protobuf >trace <<<"1{1{10:7 $(idle 8)} 42:1}"
	same "$(story)" "L 8"
}

@test "a loss that only the kernel's counters show is reported with its count" {
	protobuf >trace <<<"1{1{$(idle 1)}} 1{34{1:1 2{1:0 3:100}}} 1{34{1:2 2{1:0 3:130} 2{1:1 8:7}}}"
	same "$(story)" "1 L"
	contains "$(ftfmt trace 2>&1 >/dev/null)" 37
}

@test "other packets are skipped whatever their size, and a trace of only those gets a warning" {
	large=$(printf '%01100000d' 0)
	protobuf >trace <<<"1{8:1 56:\"$large\" 10:1} 1{1{$(idle 1) 512:\"$large\"}}"
	same "$(story)" 1
	protobuf >trace <<<'1{8:1 11{9:1}}'
	run -0 ftfmt trace
	contains "$output" "no ftrace events"
}

@test "symbols and a kernel's release count even in a packet of over a MiB" {
	large=$(printf '%01100000d' 0)
	protobuf >trace <<<"1{12{26{1:1 2:\"work\"} 99:\"$large\"}} 1{45{1{3:\"4.4.0\"} 99:\"$large\"}} 1{1{2{1:1 2:1 58{1:1 2:1}} 2{1:2 2:1 25{1:5}}}}"
	contains "$(ftfmt trace)" 'function work'
	contains "$(ftfmt trace)" BLOCK_IOPOLL
}

# damaged PACKET MESSAGE STORY: with a sound packet on either side.
damaged() {
	protobuf >trace <<<"1{1{$(idle 1)}} 1{8:1} 1{8:1} $1 1{1{$(idle 9)}}"
	run -1 ftfmt trace
	contains "$output" "$2"
	same "$(story || true)" "$3"
}

@test "damage costs only the part that has it" {
	damaged "1{1{$(idle 2) 2:\"\\x08\" $(idle 3)}}" "offset 0x48: damaged event" "1 2 3 9"
	damaged "1{1{2{1:2 13:\"\\x08\\x02\\x10\"}}}" "damaged fields in a cpu_idle event" "1 2 9"
	damaged "1{1{$(idle 2) 18 99}}" "damaged bundle" "1 2 9"
	damaged "1{1{$(idle 2)} 7}" "skipped a damaged packet" "1 9"
	damaged '1{1{4{5:"a" 1[2 1] 2[0] 3[1] 4[1] 6[0]}}}' "damaged arrays" "1 9"
	damaged '1{1{4{5:"a" 1[2] 2[0] 3[1] 4[1] 6[1]}}}' "damaged arrays" "1 9"
	damaged '1{1{4{1:2}}}' "damaged bundle" "1 9"
	damaged '1{2{1:"\x08"}}' "damaged process tree" "1 9"
	damaged '1{1{11:"\x08" 2{1:2 327:"\x08"}}}' "description is damaged" "1 9"
	damaged '1{2{2:"\x08"}}' "damaged process tree" "1 9"
	damaged '1{1{11{2{2:"\x08"}}}}' "description is damaged" "1 9"
	damaged '1{1{2{1:2 327{2:"\x08"}}}}' "description is damaged" "1 9"
	damaged '1{133:"\x28\xb5\x2f\xfd\x20\x02\x11\x00\x00\x10\x01"}' "does not hold whole packets" "1 9"
	damaged '1{50:"\x78\x9c\x07\x00\x00"}' "compressed packet: damaged zlib" "1 9"
	damaged '1{133:"not zstd"}' "compressed packet: not a zstd frame" "1 9"
	damaged '1{50:"\x78\x01\x01\x01\x00\xfe\xffA\x00B\x00B"}' "does not hold whole packets" "1 9"
	damaged '1{133:"\x28\xb5\x2f\xfd\x20\x05\x29\x00\x00\x0a\x03\x92\x03\x00"}' "itself inside one" "1 9"
}

@test "after damage to the framing, reading goes on at the next marker" {
	damaged "0 0 1{1{$(idle 2)}} 1{$MARKER}" "to the next synchronisation marker" "1 9"
	damaged "10 99999" "cut short; skipped 32 bytes, to the end" "1"
}

@test "a trace that is cut short gives the events of its whole packets" {
	head -c 60000 "$(fixture perfetto/plain.pftrace)" >trace
	run -1 --separate-stderr ftfmt -F time,event trace
	contains "$stderr" "the packet is cut short"
	[ "${#lines[@]}" -gt 500 ]
	same "$(comm -23 <(sort <<<"$output") <(ftfmt -F time,event "$(fixture perfetto/plain.pftrace)" | sort))" ""
}

@test "what is past a limit is refused by name" {
	damaged "1{1{1:65536 $(idle 2)}}" "the limit is 65535" "1 9"
	damaged "1{1{2{1:2 700{$(seq -f '%g:1' 257)}}}}" "limit of 256 fields" "1 9"
	damaged "1{1{$(seq -f '2{1:2 %g{}}' 1000 9192)}}" "8192 kinds of event" "1 9"
	damaged "$(seq -f '1{45{1{3:"5.%g"}}}' 64)" "more than 63 kernels" "1 9"
	{
		bytes 0a 85808020 0a 80808020
		head -c $((64 * 1024 * 1024)) /dev/zero
		protobuf <<<"1{1{$(idle 9)}}"
	} >trace
	run -1 ftfmt trace
	contains "$output" "limit of 64 MiB"
	contains "$output" "state=9"
}

@test "the manual's examples work" {
	cp "$(fixture perfetto/deflate.pftrace)" trace.pftrace
	sed -n 's/^\.Dl //p' "$TOP/man/traceline-perfetto.7" >examples
	run -0 bash -e -o pipefail examples
	contains "$output" "swapper/0"
	contains "$(<trace.txt)" "sched_switch: prev_comm="
}

@test "the earliest event of a long trace may lie anywhere in its last bundle, and hours may lie between events" {
	awk 'BEGIN {
		for (bundle = 0; bundle < 300; bundle++) {
			printf "1{1{1:%d", bundle % 5
			for (i = 0; i < 60; i++) {
				time = bundle == 299 && i == 20 ? 127 : 128 + int(bundle / 5) * 1e11 + int(i / 2) * 2e9
				printf " 2{1:%.0f 2:%d 13{1:1 2:0}}", time, ++events
			}
			print "}}"
		}
	}' | protobuf >trace
	[ "$(wc -c <trace)" -gt 300000 ]
	ftfmt -F time,cpu,tid trace >events
	same "$(wc -l <events)" 18000
	same "$(head -n 1 events)" $'0.000000127\t4\t17961'
	sort -c -u -k 1,1n -k 2,2n -k 3,3n events
}
