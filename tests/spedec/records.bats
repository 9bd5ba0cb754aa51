#!/usr/bin/env bats
# spedec beside perf, and the meaning of each field and option.
# shellcheck disable=SC2154 # run sets stderr
load ../common
load ../shell/hwtrace

# Packets, as hex.
PC=b000100000aaaa0080
N1=0x410fd0c0
ts() { echo "71$(le 8 "$1")"; }
# decode FIELDS HEX [OPTION]...
decode() { bytes "$2" | spedec --from raw -F "$1" "${@:3}" | tr '\t' ' '; }

@test "--packets prints every packet as perf does" {
	spedec --packets "$(fixture spe/all-packets.bin)" | cmp - "$(fixture spe/all-packets.expected)"
	for name in v1-switch v2-short-blocks; do
		spedec --packets "$(fixture spe/$name.data)" | cmp - "$(fixture spe/$name.packets.expected)"
	done
}

@test "--midr gives a CPU its own event names" {
	for midr in 0x00000000413fd0c1 410FD0C0 Neoverse-N1; do
		spedec --packets --midr $midr "$(fixture spe/all-packets.bin)" |
			grep -vxFf "$(fixture spe/all-packets.expected)" | cmp - "$FIXTURES/spe/all-packets.n1-lines.expected"
	done
	same "$(decode events "$PC 52 0230 01")" "RETIRED,IMPDEF:12,IMPDEF:13"
	same "$(decode events "$PC 52 0230 01" --midr $N1 --events late-prefetch)" "RETIRED,LATE-PREFETCH,IMPDEF:13"
}

@test "--packets differs from perf only where perf repeats itself for a reserved operation" {
	run -1 --separate-stderr spedec --packets "$(fixture spe/reserved-encodings.bin)"
	contains "$stderr" "offset 0x1cfc: address packet needs 8 bytes, 3 left"
	same "$(cut -c 1-62 <<<"$output")" "$(cut -c 1-62 "$(fixture spe/reserved-encodings.expected)")"
	same "$(grep -v ':  48 ' <<<"$output")" "$(grep -v ':  48 ' "$(fixture spe/reserved-encodings.expected)")"
	same "$(grep -m 1 ':  48 ' <<<"$output" | cut -c 63-)" "OP-TYPE 0x9 (0)"
}

@test "records agree with perf's samples" {
	for name in v1-switch v2-context v2-per-thread v2-pipe v2-short-blocks; do
		spedec "$(fixture spe/$name.data)" |
			awk -v expected="$(fixture spe/$name.samples.expected)" -f "$TOP/tests/awk/spe-samples.awk"
	done >differences
	# Both are perf's faults: a call is no memory access, and a record without a source packet is no L1 hit.
	same "$(sort differences | uniq -c | sed 's/^ *//')" '255 perf assumes a source
165 perf gives a level to a call or return'
}

@test "every subclass, event and latency of perf's dump reaches the record" {
	spedec -F op,flags,evlen,ets,events,total_lat,issue_lat,xlat_lat "$(fixture spe/all-packets.bin)" >ours
	cut -c 63- "$(fixture spe/all-packets.expected)" | awk -v OFS='\t' '
		function shown(text) { return text == "" ? "-" : text }
		function add(key, word) { f[key] = f[key] == "" ? word : f[key] "," word }
		/^(LD|ST|B|OTHER|SVE-OTHER|SME-OTHER)( |$)/ {
			f["op"] = $1 == "LD" ? "load" : $1 == "ST" ? "store" : $1 == "B" ? "branch" : "other"
			for (i = $1 ~ /-/ ? 1 : 2; i <= NF; i++)
				if ($i == "EVLEN" || $i == "ETS") { f[$i] = $(i + 1); i++ } else add("flags", $i)
		}
		$1 == "EV" { gsub(/,/, " IMPDEF:"); for (i = 2; i <= NF; i++) add("events", $i) }
		$1 == "LAT" { f[$3] = $2 }
		$1 == "TS" || $1 == "END" {
			print shown(f["op"]), shown(f["flags"]), shown(f["EVLEN"]), shown(f["ETS"]), shown(f["events"]),
				shown(f["TOT"]), shown(f["ISSUE"]), shown(f["XLAT"])
			split("", f)
		}' | diff - ours
	same "$(wc -l <ours)" 861
}

@test "addresses are extended from bit 55 and keep their attributes" {
	same "$(decode pc,el,ns,nse,mode "b0 f44e1008 0000ff f0 01")" "0xffff000008104ef4 3 1 1 kernel"
	same "$(decode pc,el,ns,nse,mode "b0 f44e1008 0000ff 20 01")" "0xffff000008104ef4 1 0 - kernel"
	same "$(decode va,tag "b2 10203040 ffff00 5a 01")" "0x0000ffff40302010 0x5a"
	same "$(decode pa,pa_ns,pa_ch,pa_pat "b3 10203040 500000 c7 01")" "0x0000005040302010 1 1 0x7"
	same "$(decode target,target_el,target_ns,prev_target,prev_target_el,prev_target_ns \
		"b1 10000000 000000 c0 b4 20000000 000000 00 01")" "0x0000000000000010 2 1 0x0000000000000020 0 0"
}

@test "unknown indices and reserved operations are kept by number" {
	same "$(bytes "4b05 21b1 0100000000000080 9c0700 239f0900 6401000000 6502000000 6703000000 01" | spedec)" \
		"SPE - - - 2 context=2 op_class=3 op_payload=0x5 addr_9=0x8000000000000001 lat_4=7 lat_31=9 context_0=1 context_3=3"
	same "$(decode op,flags,op_payload "4809 01 4924 01 4a21 01")" $'other - 0x9\nload - 0x24\nbranch COND 0x21'
}

@test "data sources are named by each CPU's table" {
	for expected in "$N1 peer_core hit,L2 peer" "ampereone L2 hit,L2 none" "hip12 remote_DRAM hit,remote_ram1 -" \
		"0x410fd8e0 - - -"; do
		same "$(decode source_name,mem_level,mem_snoop "$PC 4900 4309 01" --midr "${expected%% *}")" "${expected#* }"
	done
}

@test "a missing data source is not an L1 hit, and a call is not a memory operation" {
	same "$(decode source,source_name,mem_level "$PC 4900 52 0c03 01" --midr $N1)" "- - miss,L3"
	same "$(decode mem_level "$PC 4804 01" --midr $N1)" -
	same "$(decode flags,data_src "$PC 4a0c 01" --midr $N1)" "GCS,CR-BL -"
}

@test "a thread's stream has a model only if all CPUs are alike" {
	for expected in "$N1 DRAM" "0x480fd060 -"; do
		same "$({
			info arm_spe 2 4 8 2 0x1010101010101010 0 3 $N1 8 0 0x1010101010101010 1 3 "${expected% *}" 8 0
			buffer 0 0 "$PC 4900 430e 01" | sed 's/ - 0 - - / - - - 7 /'
		} | spedec -F source_name)" "${expected#* }"
	done
}

@test "time comes from TIME_CONV, in wrapping arithmetic" {
	same "$({
		echo "TIME_CONV - - - - shift=4 mult=40 zero=0xffffffffffffff9c cycles=0x100 mask=0xff short=1"
		buffer 0 0 "$PC 4800 $(ts 0x1234) $PC 4800 01"
	} | spedec -F time,ticks | tr '\t' ' ')" $'0.000000670 4660\n- -'
}

@test "with per-task switches the thread is the one that switched in, under its name of that time" {
	same "$({
		echo "ATTR - - - - type=8 event=arm_spe_0 period=1024 sample_type=TIME flags=context_switch"
		echo "TIME_CONV - - - - shift=0 mult=1000000000 zero=0"
		info arm_spe 8 1
		echo "COMM 0 - 10 10 comm=sh"
		echo "ITRACE_START 2 0 10 10"
		echo "SWITCH 4 0 10 10 direction=out"
		echo "SWITCH 5 0 10 11 direction=in"
		echo "SWITCH 7 0 10 11 direction=out"
		echo "SWITCH 8 0 10 10 direction=in"
		echo "COMM 10 0 10 10 comm=ls"
		buffer 0 0 "$(for time in 1 3 6 9 11; do echo "$PC 4800 $(ts $time)"; done) $PC 4800 01"
	} | spedec -F pid,tid,comm,event,period | tr '\t' ' ')" "- - - arm_spe_0 1024
10 10 sh arm_spe_0 1024
10 11 - arm_spe_0 1024
10 10 sh arm_spe_0 1024
10 10 ls arm_spe_0 1024
10 10 ls arm_spe_0 1024"
}

@test "a file, a pipe and lines give the same, in every layout" {
	for name in v2-context v2-pipe; do
		agrees_every_way spedec "$(fixture spe/$name.data)" --all
	done
	agrees_every_way spedec "$(fixture spe/v1-switch.data)" --packets
	agrees_every_way spedec "$(fixture spe/v1-switch.data)" --summary
}

@test "it reads back its own lines" {
	for file in "$FIXTURES/spe/v2-context.data" "$(fixture spe/all-packets.bin)"; do
		spedec "$file" >lines
		grep -q '^SPE .*MISPRED' lines
		spedec lines | cmp - lines
		spedec --summary lines | cmp - <(spedec --summary "$file")
		spedec --events MISPRED lines | cmp - <(grep MISPRED lines)
	done
	spedec --summary -k SPE_SUMMARY lines >rows
	[ -s rows ]
	spedec rows | cmp - rows
}

@test "--all replaces the trace and passes on the rest" {
	spedec --all "$FIXTURES/spe/v2-context.data" | grep -v '^SPE ' |
		cmp - <(perfsplit "$FIXTURES/spe/v2-context.data" | grep -vE '^AUX(TRACE|DATA) ')
}

@test "filters keep what grep would" {
	file=$FIXTURES/spe/v2-context.data
	spedec "$file" >lines
	spedec --op load,BRANCH "$file" | cmp - <(grep -E 'op=(load|branch)' lines)
	spedec --flags gcs,comm "$file" | cmp - <(grep flags=GCS,COMM lines)
	spedec --events l1d_refill --events LLC-REFILL "$file" | cmp - <(grep 'L1D-REFILL.*LLC-REFILL' lines)
	spedec --min-lat 1000 --cpu 3 "$file" | cmp - <(grep -E '^SPE [^ ]+ 3 .* total_lat=[0-9]{4}' lines)
	same "$(spedec --packets --cpu 5 "$file" | grep -c ' TS ')" "$(awk '$3 == 5' lines | wc -l)"
	run -0 spedec --op load --min-lat 70000 "$file"
	same "$output" "spedec: warning: --min-lat 70000 matched nothing"
}

@test "--summary gives counts, rates and percentiles" {
	for latency in {1..100}; do
		echo "SPE - - - - op=load events=L1D-ACCESS$( ((latency > 75)) && echo ,L1D-REFILL) total_lat=$latency source_name=L2"
	done >lines
	printf 'SPE - - - - %s\n' "op=load source=9" "op=load source=3" op=load "op=branch events=MISPRED total_lat=700" \
		op=branch op=branch pc=0x10 >>lines
	same "$(spedec --summary lines | tr -s ' ')" "op source count share l1d_miss llc_miss tlb_miss mispred min p50 p90 p99 max
all all 107 100.00% 25.00% - - 33.33% 1 51 91 100 700
load all 103 96.26% 25.00% - - - 1 50 90 99 100
load L2 100 93.46% 25.00% - - - 1 50 90 99 100
load 3 1 0.93% - - - - - - - - -
load 9 1 0.93% - - - - - - - - -
load none 1 0.93% - - - - - - - - -
branch all 3 2.80% - - - 33.33% 700 700 700 700 700
unknown all 1 0.93% - - - - - - - - -"
	same "$(spedec --summary --op branch --json -F op,branches,branch_misses lines | tail -n 1)" \
		'{"op":"branch","branches":3,"branch_misses":1}'
	same "$(seq 70 | sed 's/^/SPE - - - - op=load source=/' | spedec --summary -F source,count | tail -n 1)" $'others\t6'
}

@test "usage errors name the right words" {
	run -2 spedec --op lod /dev/null
	contains "$output" "the names are: load store branch other"
	run -2 spedec --midr graviton /dev/null
	contains "$output" "neoverse-v1"
	run -2 spedec --packets --events HITM /dev/null
	contains "$output" "cannot be used together"
	run -2 spedec --packets --json /dev/null
}

@test "--where applies before --summary, and not to --packets" {
	file=$FIXTURES/spe/v2-context.data
	count=$(spedec -F total_lat,events "$file" | awk '$1 > 100 && $2 ~ /REFILL/' | grep -c .)
	same "$(spedec -w 'total_lat > 100 && events ~ *REFILL' --summary -F count "$file" | sed -n 1p)" "$count"
	run -2 spedec --packets -w 'el == 0' "$file"
	contains "$output" "--where does not apply"
}

@test "the manual's examples work" {
	cp "$(fixture spe/sharing)" sharing
	{ perfsplit "$FIXTURES/spe/v2-context.data" && sed "s|path=/sharing|path=$PWD/sharing|" "$(fixture spe/sharing.lines)"; } >perf.data
	examples_work spedec
}

@test "the manual's tables have the latencies, cache lines and GCS operations of perf's samples" {
	cp "$FIXTURES/spe/v2-context.data" perf.data
	table() { sh -c "$(grep -e "^[a-z].*$1" "$TOP/man/spedec.1")" 2>/dev/null; }
	grep ' memory:' "$(fixture spe/v2-context.samples.expected)" >samples
	same "$(table 'by va_sym' | awk 'NR > 1 { sum += $5 } END { print sum }')" "$(awk '/OP LOAD/ { sum += $(NF - 2) } END { print sum }' samples)"
	same "$(table 'by pid,va/64' | awk '$2 ~ /^0x/ { sub(/0x0*/, "", $2); print $2 }' | sort -u)" \
		"$(awk '/OP (LOAD|STORE)/ && $6 != 0 { print $6 }' samples |
			sed -E 's/[0-3].$/00/; s/[4-7].$/40/; s/[89ab].$/80/; s/[c-f].$/c0/' | sort -u)"
	same "$(table 'by sym,op,flags' | awk '/GCS/ { sum += $4 } END { print sum }')" \
		"$(spedec -q -F flags perf.data | grep -c GCS)"
}

@test "sorting perfsplit's lines by time keeps the threads" {
	file=$(fixture spe/v1-switch.data)
	spedec -F time,tid,comm "$file" >direct
	[ "$(cut -f 2,3 direct | sort -u | wc -l)" -gt 1 ]
	perfsplit "$file" | sort -s -k2,2n | spedec -F time,tid,comm | diff - direct
}
