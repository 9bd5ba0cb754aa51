#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # awk's own dollars; bats sets $stderr
# --where.
load ../common
load ../shell/docs

# kept TOOL: for each "EXPRESSION => SECONDS..." on standard input, the tool keeps just those lines of the file `in`.
kept() {
	local row
	while read -r row; do
		"$1" -q -w "${row% =>*}" -F time in >kept.txt
		same "$(echo "${row% =>*} =>" "$(cut -d. -f1 kept.txt | xargs)" | sed 's/ $//')" "$row"
	done
}

samples() {
	cat >in <<-'EOF'
		COMM 0 0 1 1 comm=sideband
		SAMPLE 1 0 10 10 comm=a mode=user ip=0xffffffff81000001 period=5 chain=0x10,0x20 mem_op=load,exec
		SAMPLE 2.5 1 10 11 comm=a\x20b mode=kernel ip=0xffffffff81000002 period=6 chain=0x30 mem_op=store raw=00ff
		SAMPLE 3 2 - 12 comm=007 mode=user period=18446744073709551615 branch_index=-1 branch_words=call,ret
		SAMPLE 4 - 20 20
	EOF
}

@test "numbers are exact in 64 bits, in decimal, hex and seconds" {
	samples
	kept perfsplit <<-'EOF'
		ip == 0xffffffff81000002 => 2
		ip < 0xffffffff81000002 => 1
		ip == 18446744071578845185 => 1
		period > 18446744073709551614 => 3
		period >= 6 => 2 3
		period <= 0x5 => 1
		period & 2 => 2 3
		period > -1 => 1 2 3
		branch_index < 0 => 3
		time > 2.499999999 => 2 3 4
		time == 2.5 => 2
		cpu != 1 => 1 3
	EOF
}

@test "text may be bare, quoted, escaped or a pattern, and names are words" {
	samples
	kept perfsplit <<-'EOF'
		comm == a => 1
		comm == "a b" => 2
		comm == 'a b' => 2
		comm == a\x20b => 2
		comm == 007 => 3
		comm == 7 =>
		comm ~ a* => 1 2
		comm ~ "a?b" => 2
		comm > a => 2
		mode == kernel => 2
		mode != user => 2
		mode ~ us* => 1 3
		ip ~ 0xffff*2 => 2
		raw == 00ff => 2
		kind == SAMPLE => 1 2 3 4
	EOF
}

@test "a list matches if an item does, and is unequal if no item is equal" {
	samples
	kept perfsplit <<-'EOF'
		chain == 0x20 => 1
		chain > 0x20 => 2
		chain != 0x10 => 2
		!(chain == 0x10) => 2 3 4
		mem_op == exec => 1
		mem_op & store,exec => 1 2
		mem_op ~ s* => 2
		branch_words == ret => 3
	EOF
}

@test "a bare key tests presence, and a comparison with an absent key is false" {
	samples
	kept perfsplit <<-'EOF'
		ip => 1 2
		!pid => 3
		ip != 0 => 1 2
		!(ip == 0) => 1 2 3 4
		ip&&raw => 2
	EOF
}

@test "&& binds tighter than ||, ! tighter still, and several --where must all hold" {
	samples
	kept perfsplit <<-'EOF'
		tid == 20 || pid == 10 && cpu == 1 => 2 4
		(tid == 20 || pid == 10) && cpu == 1 => 2
		!ip && comm => 3
		!!raw => 2
		(cpu==0)||(cpu==2)||tid==20 => 1 3 4
	EOF
	same "$(perfsplit -w 'cpu == 0 || cpu == 1' -w raw -F time in)" 2.500000000
}

@test "sideband records stay, and a trace buffer goes only for what it tells" {
	printf '%s\n' 'COMM 1 5 1 1' 'AUXDATA 2 0 - - idx=0' 'AUXDATA 3 1 - - idx=1' 'SAMPLE 4 1 1 1' >in
	same "$(perfsplit -a -F time -w 'cpu == 1' in | cut -c1 | xargs)" '1 3 4'
	same "$(perfsplit -a -F time -w 'time > 3.5 && pid == 1' in | cut -c1 | xargs)" '1 2 3 4'
	same "$(perfsplit -a -F time -w '!(idx == 1)' in | cut -c1 | xargs)" '1 2 4'
}

@test "a mistake is a usage error that points at its place" {
	while IFS='#' read -r expression message; do
		run -2 perfsplit -w "$expression" </dev/null
		contains "$output" "$message"
	done <<-'EOF'
		#expected a key, at character 1
		period >#expected a value, at character 9: period > HERE-->
		period >> 1#expected a value, at character 9
		period = 1#equality is ==, at character 8: period  HERE--> = 1
		period == ten#expected a number, in decimal or in hex after 0x, at character 11
		period == 18446744073709551616#expected a number
		mode == usr#the key has no such value, at character 9
		comm & 1#& takes a number
		comm == a b#text with blanks or brackets needs quotes, at character 11
		comm == "a#this quote is never closed, at character 9
		comm !~ a#write !(KEY ~ PATTERN)
		(ip && raw#expected &&, || or ), at character 11
		ip && perod > 1#no such key 'perod' (did you mean period?)
		path == x#no such key
	EOF
	run -2 perfsplit -w "$(printf '(%.0s' {1..5000})" </dev/null
	contains "$output" 'deeper than the limit of 200'
}

@test "an expression that never holds gets a warning" {
	samples
	run -0 --separate-stderr perfsplit -w 'period == 7' -F time in
	same "$output$stderr" "perfsplit: warning: --where 'period == 7' matched nothing"
}

@test "the older filters are shorthands for it, on recordings and on their lines" {
	while IFS='#' read -r tool name options expression; do
		file=$(fixture "$name")
		# shellcheck disable=SC2086
		"$tool" -q $options -F all "$file" >expected
		[ -s expected ]
		[ "$(wc -l <expected)" -lt "$("$tool" -q -F time "$file" | wc -l)" ]
		"$tool" -q -w "$expression" -F all "$file" | cmp - expected
		"$tool" -q -a "$file" | "$tool" -q -w "$expression" -F all | cmp - expected
	done <<-'EOF'
		perfsplit#perf/tracepoints.data#--cpu 1 -e sched:*#cpu == 1 && event ~ sched:*
		perfsplit#perf/clock.data#--comm worker*#comm ~ worker*
		spedec#spe/v2-context.data#--op load,store --min-lat 100#(op == load || op == store) && total_lat >= 100
		spedec#spe/v2-context.data#--events L1D-REFILL#events == L1D-REFILL
		pttdec#ptt/synthetic-8dw.data#--group CPL#group == CPL
		pttdec#ptt/synthetic-8dw.data#--requester 01:00.0#requester == 01:00.0
	EOF
}

@test "it keeps what awk keeps, though the key is not printed" {
	file=$(fixture perf/tracepoints.data)
	perfsplit -F time,tid,comm,cpu "$file" | awk '$2 > 100 && ($3 ~ /^k/ || $4 == 0) { print $1 }' >expected
	[ -s expected ]
	perfsplit -w 'tid > 100 && (comm ~ k* || cpu == 0)' -F time "$file" | cmp - expected
}

@test "recipe: a range of addresses" {
	in_demo_folder
	same "$(recipe 'A range of addresses')" "$(perfsplit -F mode perf.data | grep -c kernel)"
}

@test "& holds if a list of words has any of them" {
	printf 'SPE 1.0 0 1 %s\n' '1 events=RETIRED,MISPRED' '2 events=RETIRED' '3 events=LLC-REFILL' >lines
	same "$(spedec -F tid -w 'events & MISPRED,LLC-REFILL' lines | xargs)" '1 3'
}

@test "a tracepoint's number that is tested against text gets a warning" {
	run -0 perfsplit -w 'prev_state == R' -F time "$(fixture perf/tracepoints.data)"
	contains "$output" "prev_state is a number, unlike 'R'"
}
