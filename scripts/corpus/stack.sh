# shellcheck shell=bash disable=SC2154 # check-corpus sets corpus, scripts and work
# ccname beside perf on callchain/ and perf-guest/, and beside its own lines on perf/.

# stack_every_way FILE OPTION...: ccname's output, which a file, a pipe and perfsplit's lines must all give.
stack_every_way() {
	local file=$1
	shift
	ccname "$@" "$file" >"$work/file" 2>/dev/null
	[ -d "$file" ] || cmp <(ccname "$@" < <(cat "$file") 2>/dev/null) "$work/file" >&2 || return
	cmp <(perfsplit "$file" 2>/dev/null | ccname "$@" 2>/dev/null) "$work/file" >&2 || return
	cat "$work/file"
}

stack_marker_frames() {
	stack_every_way "$1" -H -F time,tid,depth,ip,mode,level | diff - "$corpus/callchain/markers.frames.tsv"
}

stack_marker_chains() {
	stack_every_way "$1" --dump | grep '^\.\.\.' | diff - "$corpus/callchain/markers.chains.txt"
}

# stack_frames FILE SCRIPT_TEXT ONLY OPTION...
stack_frames() {
	stack_every_way "$1" --script "${@:4}" >"$work/ours" &&
		awk -v least=99.5 -v only="$3" -f "$scripts/../tests/helpers/stack-frames.awk" "$work/ours" "$2"
}

# stack_rows FILE REPORT_TEXT ONLY OPTION...
stack_rows() {
	stack_every_way "$1" --report -F event,children,self,comm,dso,level,sym "${@:4}" >"$work/ours" &&
		awk -v only="$3" -f "$scripts/../tests/helpers/stack-rows.awk" "$work/ours" "$2"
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

# stack_weights FILE OPTION...
stack_weights() {
	local event period sum events=0
	while read -r event period; do
		stack_every_way "$1" --fold --event "${event//,/\\x2c}" "${@:2}" >"$work/ours" || return
		sum=$(awk '{ sum += $NF } END { printf "%.0f", sum }' "$work/ours")
		if [ "$sum" != "$period" ]; then
			echo "$event: $sum folded of $period"
			return 1
		fi
		events=$((events + 1))
	done < <(stack_periods "$1")
	cmp <(ccname -a "$@" 2>/dev/null | ccname --fold 2>/dev/null) <(ccname --fold "$@" 2>/dev/null) || return
	cmp <(ccname -a "$@" 2>/dev/null | ccname --report 2>/dev/null) <(ccname --report "$@" 2>/dev/null) || return
	echo "$events events; FRAME lines give the same stacks and report"
}

for file in "$corpus"/callchain/*.data; do
	check "ccname ${file#"$corpus"/}" stack_marker_frames "$file"
	check "ccname --dump ${file#"$corpus"/}" stack_marker_chains "$file"
done

for file in "$corpus"/perf-guest/{,s390x/}*.data; do
	name=${file#"$corpus"/}
	reading=${name%.data} only=''
	symbols=(--symfs "${file%/*}/symfs" --kallsyms "$(plain "${name%/*}/symfs/kallsyms")")
	script=$reading.script.txt
	case $reading in
	*/killed) reading+=-repaired script=$reading.script.txt ;;
	*/s390x/*-pipe) script=$reading.native-script.txt ;;
	*/dwarf) only=kernel ;; # perf unwinds the user frames
	esac
	check "ccname --script $name" stack_frames "$file" "$(plain "$script")" "$only" "${symbols[@]}"
	# perf has no report of a big-endian pipe, and sorts that of a lone tracepoint by its text.
	[[ $name == */s390x/*-pipe.data || $name == */lost.data ]] ||
		check "ccname --report $name" stack_rows "$file" "$(plain "$reading.children.txt")" "$only" "${symbols[@]}"
	check "ccname --fold $name" stack_weights "$file" "${symbols[@]}"
done

for file in "$corpus"/perf/*.data{,.zst}; do
	name=${file#"$corpus"/}
	check "ccname --fold ${name%.zst}" stack_weights "$(plain "$name")"
done
