# shellcheck shell=bash disable=SC2154 # run sets corpus, tests and work
# ccname's views beside perf report, perf diff and awk: on perf-guest/, on perf/, and on recordings that are made here.

views_ccname() {
	ccname -q --raw-names "${views_symbols[@]}" "$@"
}

# views_perf COMMAND ARGUMENT...: the rows that have names, with tabs between their cells.
views_perf() {
	perf "$1" -q -f -t $'\t' "${views_symbols[@]}" "${@:2}" 2>/dev/null |
		sed -E 's/ *\t */\t/g; s/^ +| +$//g; s/%//g; s/\t\[.\] /\t/'
}

# views_differ OURS PERF: names each row that only one has. The last two cells are the object and the symbol.
views_differ() {
	awk -F '\t' -v only="${views_only:-}" '
		NF < 3 || $NF ~ /^(0x)?[0-9a-f]+$/ && length($NF) >= 16 || only != "" && $(NF - 1) != only { next }
		{ rows[FILENAME == ARGV[1]]++; count[$0] += FILENAME == ARGV[1] ? 1 : -1; title[$0] = $NF " in " $(NF - 1) }
		END {
			for (row in count)
				if (count[row])
					print (count[row] > 0 ? "only we have " : "only perf has ") title[row]
			exit !rows[0] || !rows[1]
		}' "$1" "$2" | only_known
}

views_self() {
	views_ccname --report --no-children -F self,samples,comm,dso,sym "$1" | sed 's/\\x20/ /g' >"$work/ours" &&
		views_perf report -i "$1" --stdio --no-children -n -g none --sort comm,dso,sym >"$work/perf" &&
		views_differ "$work/ours" "$work/perf"
}

# perf diff leaves blank what a run lacks, and has no change for a function that is gone.
views_diff() {
	views_ccname --report --no-children -F base_self,delta,self_period,dso,sym --base "$1" "$2" |
		awk -F '\t' -v OFS='\t' '{ print $1, $3 ? $2 : "gone", $4, $5 }' >"$work/ours" &&
		views_perf diff "$1" "$2" | awk -F '\t' -v OFS='\t' 'NF == 4 {
			change = sprintf("%.2f", $2)
			print sprintf("%.2f", $1), $2 == "" ? "gone" : change == "-0.00" ? "0.00" : change, $3, $4
		}' >"$work/perf" && views_differ "$work/ours" "$work/perf"
}

# views_calls FILE OPTION...: for the three functions with the most children, and the three with the most self.
views_calls() {
	local side sym
	views_ccname -F sample,sym,dso,period "$@" >"$work/frames" || return
	{
		views_ccname --report --sort sym -F sym "$@" | grep -v ^0x | sed -n 1,3p
		views_ccname --report --no-children --sort sym -F sym "$@" | grep -v ^0x | sed -n 1,3p
	} >"$work/functions"
	for side in callers callees; do
		while read -r sym; do
			awk -v side=$side -v sym="$sym" -f "$tests/awk/stack-calls.awk" "$work/frames" | sort >&3
			views_ccname --$side "$sym" -F sym,dso,weight "$@" | sort
		done <"$work/functions" 3>"$work/expected" >"$work/ours"
		identical "$work/ours" "$work/expected" || return
	done
}

# views_shapes FILE: each transform, of the hottest function and of the one with the most children, and the tree.
views_shapes() {
	local hot wide steps options
	views_ccname --fold --root none "$1" >"$work/folded" || return
	hot=$(ccname -q --raw-names --report --no-children -F sym "$work/folded" | grep -E '^\w+$' | sed -n 1p)
	wide=$(ccname -q --raw-names --report -F sym "$work/folded" | grep -E '^\w+$' | sed -n 1p)
	for steps in {focus,hide,prune}={"$hot","$wide"} no-recursion "hide=$wide no-recursion prune=$hot"; do
		read -ra options <<<"--${steps// / --}"
		awk -v steps="$steps" -f "$tests/awk/stack-shapes.awk" "$work/folded" | sort |
			identical - <(views_ccname --fold --root none "${options[@]}" "$1" | sort) || return
	done
	views_ccname -F sample,sym,dso,period,cut "$1" | awk -f "$tests/awk/stack-tree.awk" | sort |
		identical - <(views_ccname --tree --percent-limit 0 -F depth,sym,dso,children_period,self_period "$1" |
			awk -v rows=1 -f "$tests/awk/stack-tree.awk" | sort)
}

# views_count FILE COUNT: so many samples are folded when no event is named.
views_count() {
	ccname -q --fold --weight count "$1" | awk '{ sum += $NF } END { print sum }' | identical - <(echo "$2")
}

# views_sleeps PERF_OPTION...: the two functions of sleeper.c are off the CPU for as long as it says, within 2%.
views_sleeps() {
	perf record -q -N -g "$@" -o "$work/sleeps.data" "$work/sleeper" || return
	ccname -q --report --weight off-cpu --comm sleeper -F sym,children_period "$work/sleeps.data" | awk '
		BEGIN { known["sleep_twice"] = 1.2e9; known["sleep_once"] = 0.8e9 }
		$1 in known { printf "%s %+.2f%% ", $1, 100 * ($2 / known[$1] - 1); right += ($2 / known[$1] - 1) ^ 2 < 0.02 ^ 2 }
		END { exit right != 2 }'
}

check 'siblings of perf/k-zstd-hybrid-6.6.data' views_count "$corpus/perf/k-zstd-hybrid-6.6.data" 539
check 'siblings of perf/q-hybrid.data' views_count "$corpus/perf/q-hybrid.data" 7
check 'off-CPU samples of cases/offcpu.data' identical <(printf 'sleeper\t100\t%s\n' 750000000 250000000) \
	<(ccname -q --report --no-children --sort tid,sym -F comm,tid,self_period "$corpus/cases/offcpu.data")

views_guest=$corpus/perf-guest
views_symbols=(--symfs "$views_guest/symfs" --kallsyms "$(plain perf-guest/symfs/kallsyms)")
for name in clock zstd flat threads; do
	check "--no-children $name.data" views_self "$views_guest/$name.data"
	[ $name = clock ] || check "--base clock.data $name.data" views_diff "$views_guest/clock.data" "$views_guest/$name.data"
	[ $name = flat ] || check "transforms and --tree $name.data" views_shapes "$views_guest/$name.data"
	[ $name = flat ] || check "--callers, --callees $name.data" views_calls "$views_guest/$name.data"
done
check '--callers, --callees tracepoints.data' views_calls "$views_guest/tracepoints.data" -e sched_stat_runtime

# Which alias of a function in this machine's kernel or libc is preferred cannot be pinned, so these look at the program.
views_symbols=() views_only=workload
"${CC:-cc}" -O1 -fno-omit-frame-pointer -o "$work/workload" "$tests/helpers/workload.c"
"${CC:-cc}" -O1 -fno-omit-frame-pointer -o "$work/sleeper" "$tests/helpers/sleeper.c"
for name in first second; do
	perf record -q -N -g -o "$work/$name.data" "$work/workload" 1
done
check 'fresh --no-children' views_self "$work/first.data"
check 'fresh --base' views_diff "$work/first.data" "$work/second.data"
check 'fresh transforms and --tree' views_shapes "$work/first.data"
check 'fresh --callers, --callees' views_calls "$work/first.data"
check 'fresh off-CPU time, by context-switches' views_sleeps -e context-switches -c 1 --switch-events
check 'fresh off-CPU time, by sched_switch' views_sleeps -e sched:sched_switch --switch-events

# By address as perf script lists them, and by object as perf report -b counts them. Empty entries are no branches.
branches_like_perf() {
	perf script -f -F brstack -i "$1" 2>/dev/null | tr -s ' ' '\n' | awk -F / 'NF > 2 && $1 $2 != "0x00x0" { print $1, $2, $3 == "M" }' | sort |
		identical - <(ccname -q --branches -F ip,target,mispred "$1" | sed -E 's/0x0*([0-9a-f])/0x\1/g; s/\t/ /g' | sort) || return
	perf report -b -f -q -n -g none --stdio -t '|' -w 8,12,99,99 -i "$1" --sort dso_from,dso_to,mispredict 2>/dev/null |
		awk -F ' *[|] *' 'NF > 4 { count[$3 " " $4 " " ($5 ~ /^Y/)] += $2 } END { for (row in count) print row, count[row] }' | sort >"$work/perf"
	ccname -q --branches --by dso,target_dso,mispred -F dso,target_dso,mispred,count "$1" |
		sed -E 's|[^\t]*/||g; s/(^|\t)-\t/\1[unknown]\t/; s/\t-\t/\t[unknown]\t/; s/\t/ /g' | sort | comm -3 - "$work/perf" |
		sed 's/^\t/perf has /; t; s/^/we have /' | only_known
}

for name in a-arm64-kernel-branches a-lbr-4.13 k-lbr-5.4 q-branch-4.14 q-branch-hw-index q-branch-spec q-callgraph-branch-3.4 \
	q-raw-callgraph-branch-3.4 s-branch-lost; do
	check "--branches $name" branches_like_perf "$(plain "perf/$name.data")"
done
