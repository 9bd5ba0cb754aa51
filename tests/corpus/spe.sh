# shellcheck shell=bash disable=SC2154 # run sets corpus, tests and work
# spedec beside perf 7.2, on every stream and recording in spe/.

# spe_every_way FILE OPTION...: spedec's output, which a file, a pipe and perfsplit's lines must all give.
spe_every_way() {
	local file=$1 status=0
	shift
	[[ $file != */hiperf-*.bin && $file != */reserved-encodings.bin ]] || status=1
	spedec "$@" <"$file" >"$work/file" 2>/dev/null
	[ $? -eq $status ] || { echo "expected status $status" >&2 && return 1; }
	spedec "$@" < <(cat "$file") >"$work/pipe" 2>/dev/null
	[ $? -eq $status ] && identical "$work/pipe" "$work/file" >&2 || return
	if [[ $file == *.data ]]; then
		perfsplit <"$file" | spedec "$@" | identical - "$work/file" >&2 || return
	fi
	cat "$work/file"
}

spe_packets() {
	spe_every_way "$1" --packets >"$work/ours" || return
	awk 'FILENAME == ARGV[1] { ours[++lines] = $0; next }
		$0 == ours[FNR] { next }
		ours[FNR] ~ /OP-TYPE 0x[0-9a-f]+ \(0\)$/ && substr($0, 1, 62) == substr(ours[FNR], 1, 62) {
			print "a reserved operation of class 0"
			next
		}
		{ print "line " FNR ": " ours[FNR] }
		END { if (FNR < lines) print "only we have the lines after " FNR }' "$work/ours" "$2" | only_known
}

spe_n1_lines() {
	spedec --packets --midr neoverse-n1 "$corpus/spe/all-packets.bin" |
		grep -vxFf "$corpus/spe/all-packets.expected" | identical - "$corpus/spe/all-packets.n1-lines.expected"
}

spe_samples() {
	spe_every_way "$1" | awk -v expected="$2" -f "$tests/awk/spe-samples.awk" | only_known
}

# spe_records FILE COUNT STATUS
spe_records() {
	local count
	spedec "$1" >"$work/ours" 2>/dev/null
	[ $? -eq "$3" ] || return
	count=$(grep -c '^SPE ' "$work/ours")
	echo "$count records, exit status $3"
	[ "$count" -eq "$2" ]
}

spe_wperf() {
	spedec -F pc,el,events,issue_lat,total_lat,target,target_el "$corpus/spe/posted/wperf-branch-end.bin" |
		sed 's/0x0*/0x/g; s/\t/,/g' |
		identical - <(tail -n 1 "$corpus/spe/posted/wperf-branch-end.spe-parser.csv" | cut -d , -f 3,4,7-11)
}

for file in "$corpus"/spe/*.bin "$corpus"/spe/posted/*.bin; do
	check "spedec --packets ${file#"$corpus"/}" spe_packets "$file" "${file%.bin}.expected"
done
check "spedec --packets on a Neoverse N1" spe_n1_lines
for file in "$corpus"/spe/perfdata/*.data; do
	check "spedec --packets ${file#"$corpus"/}" spe_packets "$file" "${file%.data}.packets.expected"
	check "spedec ${file#"$corpus"/}" spe_samples "$file" "${file%.data}.samples.expected"
done
check "spedec spe/all-packets.bin" spe_records "$corpus/spe/all-packets.bin" 861 0
check "spedec starts inside a record" spe_records "$corpus/spe/posted/altra-fragment.bin" 1 0
check "spedec drops 2 of 29 records for 2 bad bytes" spe_records "$corpus/spe/posted/hiperf-context.bin" 27 1
check "spedec makes nothing of a record without its start" spe_records "$corpus/spe/posted/hiperf-damaged.bin" 0 1
check "spedec agrees with Arm's spe-parser" spe_wperf
check "spedec bench/spe-1m.data" spe_records "$(plain bench/spe-1m.data)" 1048576 0
