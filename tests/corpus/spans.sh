# shellcheck shell=bash disable=SC2154 # tests, corpus and work are set by run
# ftfmt on traces that were saved as text, and its spans against awk, the kernel's call graph and perf sched.

# shellcheck source=tests/shell/ftrace.bash
. "$tests/shell/ftrace.bash"
# shellcheck source=tests/shell/spans.bash
. "$tests/shell/spans.bash"

# text_columns FILE NANOSECONDS: the time is cut to microseconds after adding those.
text_columns() {
	ftfmt -q -F time,cpu,tid,event "${@:3}" "$1" |
		awk -F '\t' -v added="$2" '{ sub(/\./, "", $1); printf "%.0f %s %s %s\n", int(($1 + added) / 1000), $2, $3, $4 }' | sort
}

# text_like_binary TEXT BINARY NANOSECONDS [OPTION...]
text_like_binary() {
	text_columns "$1" "$3" >"$work/text" && text_columns "$2" "${@:3}" >"$work/binary" && [ -s "$work/text" ] || return
	comm -3 "$work/text" "$work/binary" | awk '{ print $4 (/^\t/ ? " is only in the binary file" : " is only in the text") }' | only_known
}

spans_like_awk() {
	awk -f "$tests/awk/spans.awk" "$1" | sort >"$work/theirs"
	rounded_spans "$1" >"$work/ours" && rounded_spans "$2" | identical - "$work/ours" &&
		comm -3 "$work/ours" "$work/theirs" | awk '{ print $1 (/^\t/ ? " only by awk" : " only by ftfmt") }' | only_known
}

calls_like_graph() {
	graph_durations "$1" >"$work/theirs"
	call_durations "$2" | identical - "$work/theirs" && echo "$(wc -l <"$work/theirs") calls"
}

# perf 6.1 knows no sched_waking, and takes a preempted task (R+, or 256) for one that sleeps. Given the same, we agree.
waits_like_perf() {
	ftfmt -q --all -e '!sched_waking' "$1" | sed 's/ arg_prev_state=256 / arg_prev_state=1 /' |
		ftfmt -q --spans wait -F tid,duration |
		awk '{ count[$1]++; if ($2 > most[$1]) most[$1] = $2 }
			END { for (tid in count) printf "%d %d %.3f\n", tid, count[tid], most[tid] / 1e6 }' | sort >"$work/ours"
	perf sched latency -p -f -i "$1" 2>/dev/null |
		awk -F '|' '/avg:/ && $3 + 0 { sub(/.*:/, "", $1); split($5, most, " "); print $1 + 0, $3 + 0, most[2] }' | sort |
		identical - "$work/ours" && echo "$(wc -l <"$work/ours") tasks"
}

for name in armv7l broad function hashed instance overrun probes s390x sched stacks syscalls; do
	check "text $name/kernel.txt" text_like_binary "$(plain "ftrace/$name/kernel.txt")" "$(plain "ftrace/$name/v7.dat")" 500 --instance main
	check "text $name/report.txt" text_like_binary "$(plain "ftrace/$name/report.txt")" "$(plain "ftrace/$name/v7.dat")" 500
done
for file in "$(untarred ftrace/linux-7.2)"/*/v7.dat; do
	name=7.2/$(basename "$(dirname "$file")")
	case $name in
	*graph*) check "calls $name" calls_like_graph "${file%/*}/kernel.txt" "$file" ;;
	*) check "text $name" text_like_binary "${file%/*}/kernel.txt" "$file" 500 ;;
	esac
done
for name in android11-three-sources android13-app-startup; do
	check "text $name" text_like_binary "$(plain "perfetto/$name.traceconv.txt")" "$(plain "perfetto/$name.pftrace")" 0
done
for name in broad sched s390x armv7l; do
	check "spans $name" spans_like_awk "$(plain "ftrace/$name/kernel.txt")" "$(plain "ftrace/$name/v7.dat")"
done
check "calls function_graph" calls_like_graph "$(plain ftrace/function_graph/kernel.txt)" "$(plain ftrace/function_graph/v7.dat)"
if perf --version 2>/dev/null | grep -q ' 6\.1\.'; then
	for name in tracepoints s390x/tracepoints; do
		check "waits $name" waits_like_perf "$corpus/perf-guest/$name.data"
	done
fi

cd "$work" || exit
for answers in "$corpus"/spans/*.answers.tsv; do
	name=$(basename "$answers" .answers.tsv)
	for form in data dat kernel.txt; do
		[ ! -e "$corpus/spans/$name.$form.zst" ] || check "answers $name.$form" like_answers "$(plain "spans/$name.$form")" "$answers"
	done
done
for file in overrun.dat overrun.kernel.txt per-task.dat per-task-perf.data; do
	check "whole $file" found_in_whole "$(plain "spans/$file")" "$(plain "spans/${file%%.*}-whole.kernel.txt")"
done
for name in android11-three-sources android13-app-startup; do
	check "losses $name" true_despite_losses "$(plain "perfetto/$name.traceconv.txt")" 60
done
cd - >/dev/null || exit
