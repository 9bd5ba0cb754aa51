#!/usr/bin/env bats
# --by, --value, --rate and --distinct.
# shellcheck disable=SC2154 # run sets stderr
load ../common

@test "a table has the keys and then the figures, by size and then by the keys' types" {
	printf 'SPE - - - - %s\n' 'op=load total_lat='{100,20,9,9} 'op=store total_lat=1000 va=0x8' op=branch >in
	same "$(spedec --by total_lat in)" 'total_lat  count   share
9              2  33.33%
20             1  16.67%
100            1  16.67%
1000           1  16.67%
-              1  16.67%'
	run -0 --separate-stderr spedec --by op --value total_lat --rate 'total_lat > 9' --distinct total_lat in
	same "$output" 'op      count   share  total   min   p50   p90   p99   max  matches     rate  distinct
store       1  87.87%   1000  1000  1000  1000  1000  1000        1  100.00%         1
load        4  12.13%    138     9     9   100   100   100        2   50.00%         3
branch      1   0.00%      -     -     -     -     -     -        0    0.00%         0'
	contains "$stderr" '1 of 6 lines have no number as total_lat'
	same "$(spedec --by op --rate va -F op in | xargs)" 'store branch load'
	same "$(spedec -q --value total_lat -F count,total,p50 in | xargs)" '6 1138 20'
}

@test "rows are GROUP records, which have the keys' names and types and are read back" {
	printf 'SPE 1.25 3 - - flags=GCS va=0x1234 total_lat=7\n' >in
	same "$(spedec --by 'time/0.1,cpu,flags,va/4096,va%64' --value total_lat -k GROUP in | tee lines)" \
		'GROUP 1.200000000 3 - - count=1 share=100.00 total=7 min=7 p50=7 p90=7 p99=7 max=7 flags=GCS va=0x0000000000001000 va%64=0x0000000000000034'
	same "$(spedec --by flags,total_lat/log2 --json in)" '{"kind":"GROUP","count":1,"share":100.00,"flags":["GCS"],"total_lat":4}'
	for tool in perfsplit ccname spedec pttdec 'ftfmt -r'; do
		$tool -q lines | grep -v '^BEGIN\|^END' | cmp - lines
	done
	same "$(spedec -k GROUP -F count,flags lines | xargs)" '1 GCS'
}

@test "negative values, buckets of them, and totals past 64 bits" {
	printf 'EVENT 1 0 - 1 event=e arg_ret=%s\n' -5 -1 0 3 12 >in
	same "$(ftfmt --value ret -F total,min,p50,max,share in | xargs)" '9 -5 0 12 -'
	same "$(ftfmt --by ret/4 -F ret,count in | xargs)" '-8 1 -4 1 0 2 12 1'
	same "$(ftfmt --by ret%4 -F ret,count in | xargs)" '0 2 3 3'
	same "$(ftfmt --by ret/log2 -F arg_ret in | xargs)" '-8 -1 0 2 8'
	run -0 --separate-stderr perfsplit --value period -F total,max < <(printf 'SAMPLE - - - - period=%s\n' 18446744073709551615 1)
	same "$output" $'-\t18446744073709551615'
	contains "$stderr" 'does not fit in 64 bits'
}

@test "a bucket that does not fit a field gets a warning" {
	run -0 ftfmt --by dev/2 <<<'EVENT 1 0 - 1 event=e arg_dev=a'
	contains "$output" "dev/2 does not fit its key's values"
}

@test "a field that is named like a figure keeps its prefix" {
	same "$(ftfmt --by count -F arg_count,count <<<'EVENT 1 0 - 1 event=e arg_count=9' | xargs)" '9 1'
}

@test "spans are summed by their durations, in microseconds or in ticks" {
	printf 'SPAN 1 0 - 1 type=wait name=a duration=%s\n' 1500 2500 >ns
	sed 's/$/ clock=x86-tsc/' ns >ticks
	for spans in '' '--spans wait'; do
		# shellcheck disable=SC2086
		same "$(ftfmt $spans --by name ns | xargs)" \
			'name count share total_us min_us p50_us p90_us p99_us max_us a 2 100.00% 4.000 1.500 1.500 2.500 2.500 2.500'
	done
	same "$(ftfmt --by name ticks | xargs)" \
		'name count share total_ticks min_ticks p50_ticks p90_ticks p99_ticks max_ticks a 2 100.00% 4000 1500 1500 2500 2500 2500'
	same "$(ftfmt --spans wait --summary ticks | xargs)" 'type count total_ticks p50_ticks p99_ticks max_ticks name wait 2 4000 1500 2500 2500 a'
}

@test "spedec --summary has latencies of any size" {
	same "$(printf 'SPE - - - - op=load total_lat=%s\n' 70000 80000 | spedec --summary -F min_lat,max_lat | uniq | xargs)" '70000 80000'
}

@test "-k groups other kinds, and a name cannot forge a row" {
	printf '%s\n' 'COMM 1 - 1 1 comm=a\x0ab\x20c' 'EXIT 2 - 1 1' 'SAMPLE 3 - 1 1' 'FRAME 4 - 1 1 off=0x10' >in
	same "$(perfsplit -k COMM,EXIT --by kind,comm in | sed 1d | cut -c 1-14)" 'COMM  a\x0ab c
EXIT  -       '
	same "$(perfsplit -k COMM,EXIT --by kind -w 'comm ~ a*' -F line_kind in)$(perfsplit -k COMM,EXIT --by kind --time 2, -F line_kind in)" COMMEXIT
	same "$(perfsplit -k FRAME --by kind --value off -F line_kind,total in | xargs)" 'FRAME 0x10'
}

@test "in ccname a row counts samples, by the frame that was sampled" {
	printf 'FRAME - - 1 1 sample=%s depth=%s sym=%s period=5\n' 1 0 f 1 1 main 2 0 f 2 1 g 3 0 g >in
	same "$(ccname --by sym --value period --rate 'sym == g' -F sym,count,total,matches in | xargs)" 'f 2 10 1 g 1 5 1'
}

@test "what cannot be grouped is a usage error" {
	while IFS='|' read -r command message; do
		# shellcheck disable=SC2086 # a tool and its options
		run -2 $command </dev/null
		contains "$output" "$message"
	done <<-'E'
		spedec --by op/2|op/2 needs a key that is a number
		spedec --by va/0|a bucket is KEY/N, KEY/log2 or KEY%N
		spedec --by va/0.5|a size that the key can have
		spedec --value op|--value takes a numeric key
		spedec --rate op==x|--rate: the key has no such value
		spedec --by op --summary|do not apply
		spedec --by op --packets|do not apply
		ccname --by comm -k COMM|--by counts samples here
		ccname --by sym --fold|do not apply
		ccname --by sym --report|do not apply
		perfsplit --by cpu --split cpu --out d|cannot be used with --by
		ftfmt --by cpu --list|do not apply
	E
}

@test "percentiles stay exact when the values no longer fit in memory" {
	needs_native
	# Each number from 1 to 1,300,020 once, out of order: 1,300,021 is prime.
	awk 'BEGIN { for (i = 1; i < 1300021; i++) print "SPE - - - - total_lat=" i * 7919 % 1300021 }' >in
	same "$(spedec --value total_lat -F total,min,p50,p90,p99,max in | xargs)" '845026650210 1 650010 1170018 1287020 1300020'
}

# agrees_with_awk FILE NUMERIC_KEYS OTHER_KEYS TOOL...
agrees_with_awk() {
	local seed options
	"${@:4}" -q -H -F "$2,$3" "$1" >table
	for seed in {1..25}; do
		mapfile -t options < <(awk -v seed="$seed" -v numeric="$2" -f "$TOP/tests/awk/random-groups.awk" table)
		echo "${options[*]}"
		"${@:4}" -q "${options[@]}" "$1" | sort | diff <(sort expected) -
		cat expected >>all-expected
	done
	[ "$(wc -l <all-expected)" -gt 25 ]
}

@test "random filters and groupings give what awk gives" {
	agrees_with_awk "$(fixture spe/v2-context.data)" cpu,tid,total_lat,issue_lat,xlat_lat op,source_name,mode,events,flags spedec
	agrees_with_awk "$(fixture ptt/synthetic-8dw.data)" length,byte_count,tc,index tlp,group,status,message pttdec
	agrees_with_awk "$(fixture ftrace/sched.dat)" cpu,tid,next_pid,prio,runtime event,comm,next_comm ftfmt
	agrees_with_awk "$(fixture perf/tracepoints.data)" cpu,pid,prev_pid,ret event,comm,mode perfsplit
}

@test "an event's numeric field may be named like a key of spans" {
	printf 'EVENT 1 0 - 1 event=e system=s comm=c flags=..... arg_name=%s\n' 3 4 >in
	same "$(ftfmt --value name -F total in)" 7
}

@test "a key that is named twice is one column, or two if one has buckets" {
	same "$(spedec --by va,va -k GROUP <<<'SPE - - - - va=0x11' | cut -d' ' -f8-)" va=0x0000000000000011
	same "$(spedec --by el/2,el -k GROUP <<<'SPE - - - - el=3' | cut -d' ' -f8-)" 'el/2=2 el=3'
}

@test "a duration as a key has its unit, and ticks beside nanoseconds get a warning" {
	printf 'SPAN 1 0 - 1 type=wait duration=%s\n' 5 '6 clock=counter' >in
	contains "$(head -n 1 in | ftfmt --by duration)" 'duration(ns)'
	run -0 ftfmt --by duration in
	contains "$output" 'duration(ticks)'
	contains "$output" 'some durations are in ticks and others in nanoseconds'
}

@test "a total past 64 bits sorts first" {
	printf 'SAMPLE - %s - - period=%s\n' 0 5 1 18446744073709551615 1 2 >in
	same "$(perfsplit -q --by cpu --value period -F cpu in | xargs)" '1 0'
}
