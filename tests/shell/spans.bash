# shellcheck shell=bash
# For the tests of spans: made-up traces, and comparisons with whole traces and with answers that ftfmt did not make.

SPAN_AWK=$(dirname "${BASH_SOURCE[0]}")/../awk

# trace: each line of standard input is "TID CPU MICROSECONDS EVENT: BODY", or else is copied.
trace() {
	awk '$1 !~ /^[0-9]+$/ { print; next }
		{ line = sprintf("%16s-%-7d [%03d] ..... %5d.%06d:", "t" $1, $1, $2, 1, $3); sub(/^ *[0-9]+ [0-9]+ [0-9]+/, ""); print line $0 }' >trace
}

# switch CPU MICROSECONDS FROM STATE TO
switch() {
	echo "$3 $1 $2 sched_switch: prev_comm=t$3 prev_pid=$3 prev_prio=120 prev_state=$4 ==> next_comm=t$5 next_pid=$5 next_prio=120"
}

# wake CPU MICROSECONDS TID [EVENT]
wake() {
	echo "9 $1 $2 ${4:-sched_waking}: comm=t$3 pid=$3 prio=120 target_cpu=000"
}

# spans TYPE KEYS [OPTION...]: of that trace, on one line. The warnings go to a file.
spans() {
	ftfmt --spans "$1" -F "$2" "${@:3}" trace 2>warnings | tr '\t' ' ' | paste -s -d ';'
}

# span_totals FILE: rows of type, name, count and nanoseconds, named as in an answers.tsv. A task's name is its tid.
span_totals() {
	ftfmt -q --spans wait,run,block --pair workqueue_execute_start,workqueue_execute_end,work \
		--pair hrtimer_expire_entry,hrtimer_expire_exit,hrtimer --pair timer_expire_entry,timer_expire_exit,timer \
		--pair cpu_idle,cpu_idle,cpu_id -F type,name,cpu,tid,duration,begin_text_function,begin_state "$1" | awk -F '\t' '
		$7 == 4294967295 { next }
		{ row = $1 == "block" ? $1 "\t" $2 : $1 == "run" && !$4 ? "idle\tcpu" $3 : $1 "\t" $4 }
		$2 == "cpu_idle" { row = $2 "\tcpu" $3 " state " $7 }
		$6 != "-" { row = ($2 ~ /^work/ ? "work" : substr($2, 1, index($2, "_") - 1)) "\t" $6 }
		{ count[row]++; total[row] += $5 }
		END { for (row in count) printf "%s\t%d\t%.0f\n", row, count[row], total[row] }'
}

# like_answers FILE ANSWERS: the same rows and counts. The answers are from times in microseconds, so each span may be 1 off.
like_answers() {
	span_totals "$1" | awk -F '\t' '
		NR == FNR { if (FNR > 1 && $2 != "(all)") { gsub(/^.*\[|\]$/, "", $2); count[$1, $2] = $3; total[$1, $2] = $4 } next }
		count[$1, $2] != $3 || (total[$1, $2] - $4 / 1000) ^ 2 > $3 ^ 2 { print "not in the answers: " $0; bad = 1 }
		{ delete count[$1, $2]; rows++ }
		END { for (row in count) { print "missing: " row; bad = 1 } if (!bad) print rows " rows"; exit bad || !rows }' "$2" -
}

# found_in_whole FILE WHOLE: every wait, sleep and run that ends within the whole trace is in that too. The two took their own
# times, which under emulation differ by up to 0.4 ms.
found_in_whole() {
	awk -F '\t' '
		NR == FNR { n = ++count[$1, $2]; start[$1, $2, n] = $3; end[$1, $2, n] = $3 + $4 / 1e9
			first = !first || $3 < first ? $3 : first; last = $3 + $4 / 1e9; next }
		$3 < first || $3 + $4 / 1e9 > last { next }
		{ for (n = count[$1, $2]; n; n--) if ((start[$1, $2, n] - $3) ^ 2 + (end[$1, $2, n] - $3 - $4 / 1e9) ^ 2 < 0.0004 ^ 2) break }
		!n { print "false: " $0; bad = 1 }
		{ checked++ }
		END { if (!bad) print checked " spans"; exit bad || !checked }' \
		<(ftfmt -q --spans wait,sleep,run -F type,tid,time,duration "$2") <(ftfmt -q --spans wait,sleep,run -F type,tid,time,duration "$1")
}

# true_despite_losses TEXT SEEDS: with events dropped at random, it has no span that it lacks when whole, and keeps some.
true_despite_losses() {
	local seed hows=(overrun heading stretch stretch) keys=type,time,cpu,tid,name,duration
	ftfmt -q --spans all -F "$keys" "$1" >whole.spans
	for ((seed = 0; seed < $2; seed++)); do
		awk -v seed="$seed" -v how="${hows[seed % 4]}" -f "$SPAN_AWK/lose-events.awk" "$1" "$1" |
			ftfmt -q --spans all -F "$keys" | sed "s/^/$seed /"
	done | awk -v seeds="$2" 'NR == FNR { whole[$0]; count++; next }
		{ kept++; seed = $1; sub(/^[0-9]+ /, "") } !($0 in whole) { print "false with seed " seed ": " $0; bad = 1 }
		END { if (!bad) print kept " of " seeds * count " spans kept"; exit bad || kept < seeds * count / 2 || kept == seeds * count }' whole.spans -
}
