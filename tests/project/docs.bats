#!/usr/bin/env bats
# The README's and the manual's commands run as written, and the pages match the tools.
load ../common
load ../shell/docs

TOOLS=(perfsplit ccname spedec pttdec ftfmt)

histogram_total() {
	awk 'NR > 1 { total += $1 == "absent" ? $2 : $3 } END { print total }'
}

@test "make demo shows kernel and user markers" {
	in_demo_folder
	contains "$(cat demo.txt)" 'ffffffffffffff80 (PERF_CONTEXT_KERNEL)'
	contains "$(cat demo.txt)" $'PERF_CONTEXT_USER\t.'
}

@test "the README's commands print what it shows" {
	in_demo_folder
	awk '/^```/ { inside = $0 == "```console"; next } inside' "$TOP/README.md" >shown
	replay <shown >printed
	diff shown printed
	contains "$(cat perf.svg)" '<title>fibonacci ('
}

@test "the tutorial's commands print what it shows" {
	in_demo_folder
	follows_tutorial "$TOP/man/traceline-tutorial.7"
	contains "$(cat before.svg)" '<title>is_same (218.22 M, 17.18%, inlined)'
}

@test "each command of the tutorial's table gives an answer" {
	in_demo_folder
	sed -n '/^\.Sh FROM OTHER/,$s/^\.It .* Ta //p' "$TOP/man/traceline-tutorial.7" | grep . >commands
	while read -r command; do
		case $command in
		ccname*) command+=' --symfs symfs after.data' ;;
		*) command+=' sched.data' ;;
		esac
		bash -c "$command -q" >answer
		[ -s answer ]
	done <commands
}

@test "every option is in its manual page, and every option of a page is real" {
	common=$(sed -n '/^\.Sh OPTIONS/,/^\.Sh ENV/s/^\.It Fl//p' "$TOP/man/traceline.7")
	for tool in "${TOOLS[@]}"; do
		same "$("$tool" --help | sed '/^Examples/,$d' | grep -oE -- '(^  |[,;] )--[a-z][a-z-]+' | sed 's/.*--//' | sort -u)" \
			"$({ sed -n 's/^\.It Fl//p' "$TOP/man/$tool.1" && echo "$common"; } | grep -oE -- ' -[a-z][a-z-]+' | cut -c3- | sort -u)"
	done
}

@test "every kind and key is in its manual page" {
	for tool in "${TOOLS[@]}"; do
		grep -E '^\.(Ss|Cm|It.* Cm) ' "$TOP/man/$tool.1" | tr -cs 'A-Za-z0-9_' '\n' | sort -u >documented
		"$tool" --keys | tr -d '*' | tr ' ' '\n' | sort -u >keys
		[ -s keys ]
		same "$(comm -23 keys documented)" ''
	done
}

@test "help fits a screen, names its page and ends with examples" {
	for tool in "${TOOLS[@]}"; do
		run -0 "$tool" -h
		[ "${#lines[@]}" -le 44 ]
		contains "$output" "$tool(1)"
		same "$(awk 'length > 100' <<<"$output")" ''
		contains "${lines[-1]}" "$tool "
	done
}

@test "perfsplit's examples" {
	in_demo_folder
	run -0 bash -eo pipefail -c "$(literal_blocks perfsplit.1 EXAMPLES)"
	contains "$output" ' worker\x20one'
	contains "$output" /usr/lib/libdemo.so
	contains "$output" cpu-unknown.lines
}

@test "recipes: a flame graph, a difference, and make" {
	needs c++filt
	in_demo_folder
	recipe 'A flame graph'
	contains "$(cat perf.svg)" '<title>all (793.79 M, 100.00%)'
	cp perf.data after.data
	perfsplit --comm 'demo*' perf.data >before.data
	contains "$(recipe 'What changed')" '# Samples: 793 '
	grep -q '<title>worker one (.*; before 0, 0.00%' change.svg
	rm perf.svg
	recipe 'Under make'
	[ -s perf.svg ]
	contains "$(cat perf.report)" '# Event count: 793793793'
	contains "$(cat trace.txt)" ' sched_switch: '
}

@test "recipes: how much, by what" {
	in_demo_folder
	run -0 recipe 'How much, by what'
	same "$(grep -c ' count  *share' <<<"$output")" 4
	same "$(awk '$1 == "demo-child" { print $2; exit }' <<<"$output")" "$(perfsplit -F comm perf.data | grep -cx demo-child)"
}

@test "recipes: latencies" {
	in_demo_folder
	# perf's own samples say how many loads there are, and its counts bound the others.
	same "$(recipe 'The latency of loads' | histogram_total)" \
		"$(grep -c ' instructions:.*OP LOAD' "$(fixture spe/v2-context.samples.expected)")"
	same "$(recipe 'Block I/O latency' | histogram_total)" 10
	ftfmt -q events.data | awk -f "$TOP/tests/awk/spans.awk" | grep -c ^wait >waits
	same "$(recipe 'Wake-up latency' | grep -v ^wait | sed 1d | histogram_total)" "$(cat waits)"
}

@test "recipes: one timeline, and other programs" {
	in_demo_folder
	same "$(recipe 'One timeline' | awk '$2 != "-" { print $1 }' | head -n 2 | xargs)" 'COMM EVENT'
	needs jq sqlite3 mlr
	same "$(recipe 'Into jq' | xargs)" '793793793 793793793 793793793'
}

@test "recipes: shards and a fleet give the result of one run" {
	needs parallel
	in_demo_folder
	echo : >hosts
	ccname -q --fold perf.data >whole
	recipe 'Shards on many' | cmp - whole
	recipe "A fleet's" | cmp - whole
}

@test "recipes: a timeline has every span" {
	needs jq
	in_demo_folder
	recipe 'Spans in the Perfetto UI'
	same "$(jq -r '[.traceEvents[] | select(.ph == "X") | .dur * 1000 | round] | "\(length) \(add)"' spans.json)" \
		"$(ftfmt -q --spans all --open --value duration -F count,total events.data | xargs)"
}
