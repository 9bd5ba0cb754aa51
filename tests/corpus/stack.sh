# shellcheck shell=bash disable=SC2154 # run sets corpus, tests and work
# ccname beside perf on callchain/ and perf-guest/, and beside its own lines on perf/.

# stack_ccname FILE ARGUMENT...: runs ccname, which must end with the status that the recording deserves.
stack_ccname() {
	local expected=0
	[[ $1 != */killed.data && $1 != */m-pipe-zstd2-trailing-text.data ]] || expected=1
	ccname "${@:2}" 2>"$work/errors"
	[ $? -eq $expected ] || { echo "expected status $expected: $(tail -n 1 "$work/errors")" >&2 && return 1; }
}

# stack_every_way FILE OPTION...: ccname's output, which a file, a pipe and perfsplit's lines must all give.
stack_every_way() {
	local file=$1
	shift
	stack_ccname "$file" "$@" "$file" >"$work/file" || return
	[ -d "$file" ] || stack_ccname "$file" "$@" < <(cat "$file") | identical - "$work/file" >&2 || return
	stack_ccname "$file" "$@" < <(perfsplit "$file" 2>/dev/null) | identical - "$work/file" >&2 || return
	cat "$work/file"
}

stack_marker_frames() {
	stack_every_way "$1" -H -F time,tid,depth,ip,mode,level | identical - "$corpus/callchain/markers.frames.tsv"
}

stack_marker_chains() {
	stack_every_way "$1" --dump | grep '^\.\.\.' | identical - "$corpus/callchain/markers.chains.txt"
}

# stack_frames FILE SCRIPT_TEXT OPTION...
stack_frames() {
	stack_every_way "$1" --raw-names --script "${@:3}" >"$work/ours" &&
		awk -f "$tests/awk/stack-frames.awk" "$work/ours" "$2" | only_known
}

# stack_rows FILE REPORT_TEXT OPTION...
stack_rows() {
	stack_every_way "$1" --raw-names --report -F event,children,self,comm,dso,level,sym "${@:3}" >"$work/ours" &&
		awk -f "$tests/awk/stack-rows.awk" "$work/ours" "$2" | only_known
}

# The period of each event with samples: of each counter's growth where a group was read.
stack_periods() {
	perfsplit -k ATTR,SAMPLE -F kind,event,index,period,read_attrs,read_growth "$1" 2>/dev/null | awk -F '\t' '
		$1 == "ATTR" { name[$3] = $2; if (seen[$2]++) twice[$2] = 1 }
		$1 == "SAMPLE" && $5 == "-" { total[$2] += $4 }
		$1 == "SAMPLE" && $5 != "-" {
			split($6, growth, ",")
			for (i = split($5, attr, ","); i; i--)
				total[name[attr[i]]] += growth[i]
		}
		END { for (event in total) if (!twice[event]) printf "%s %.0f\n", event, total[event] }'
}

# stack_weights FILE OPTION...: each event's stacks add up to its period, and FRAME lines give the same.
stack_weights() {
	local event period sum
	stack_ccname "$1" -a "$@" >"$work/frames" && grep -q '^ATTR ' "$work/frames" || return
	stack_periods "$1" >"$work/periods"
	while read -r event period; do
		event=${event//,/\\x2c}
		stack_every_way "$1" --fold --event "$event" "${@:2}" >"$work/ours" &&
			stack_ccname "$1" --fold --event "$event" "$work/frames" | identical - "$work/ours" || return
		sum=$(awk '{ sum += $NF } END { printf "%.0f", sum }' "$work/ours")
		[ "$sum" = "$period" ] || { echo "$event: $sum folded of $period" && return 1; }
	done <"$work/periods"
	{ [ -s "$work/periods" ] || echo 'no event to weigh'; } | only_known || return
	[ -s "$work/periods" ] || return 0
	stack_ccname "$1" --report "$@" >"$work/ours" &&
		stack_ccname "$1" --report "$work/frames" | identical - "$work/ours" &&
		echo "$(wc -l <"$work/periods") events"
}

for file in "$corpus"/callchain/*.data; do
	check "ccname ${file#"$corpus"/}" stack_marker_frames "$file"
	check "ccname --dump ${file#"$corpus"/}" stack_marker_chains "$file"
done

for file in "$corpus"/perf-guest/{,s390x/}*.data; do
	name=${file#"$corpus"/}
	reading=${name%.data}
	symbols=(--symfs "${file%/*}/symfs" --kallsyms "$(plain "${name%/*}/symfs/kallsyms")")
	script=$reading.script.txt
	case $reading in
	*/killed) reading+=-repaired script=$reading.script.txt ;;
	*/s390x/*-pipe) script=$reading.native-script.txt ;;
	esac
	check "ccname --script $name" stack_frames "$file" "$(plain "$script")" "${symbols[@]}"
	# perf has no report of a big-endian pipe, and sorts that of a lone tracepoint by its text.
	[[ $name == */s390x/*-pipe.data || $name == */lost.data ]] ||
		check "ccname --report $name" stack_rows "$file" "$(plain "$reading.children.txt")" "${symbols[@]}"
	check "ccname --fold $name" stack_weights "$file" "${symbols[@]}"
done

for file in "$corpus"/perf/*.data{,.zst}; do
	name=${file#"$corpus"/}
	check "ccname --fold ${name%.zst}" stack_weights "$(plain "$name")"
done
