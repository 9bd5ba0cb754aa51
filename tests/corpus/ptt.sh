# shellcheck shell=bash disable=SC2154 # run sets corpus, tests and work
# pttdec beside the tables of expected fields in ptt/, and beside perf's dump.

# ptt_table FILE TABLE: from a file, a pipe and perfsplit's lines.
ptt_table() {
	local file=$1 table=$2
	pttdec --match <"$file" >"$work/ours" || return
	pttdec --match < <(cat "$file") | identical - "$work/ours" || return
	if [[ $file == *.data ]]; then
		perfsplit <"$file" | pttdec --match | identical - "$work/ours" || return
	fi
	awk -v columns="$(head -n 1 "$table")" -f "$tests/awk/ptt-table.awk" "$work/ours" |
		identical - "$table" || return
	echo "$(wc -l <"$work/ours") TLPs"
}

# perf 6.1 has the fields of a 4DW entry wrong and knows nothing of pattern 1, so there only the bytes are compared.
ptt_dump() {
	local width=57
	[[ $1 != *8dw.data ]] || width=200
	pttdec --dump "$1" | sed 's/, pattern 1$//' | cut -c "1-$width" |
		identical - <(grep -E '^\.  [0-9a-f]{8}:|HISI PTT data' "$2" | cut -c "1-$width")
}

for file in "$corpus"/ptt/*.data "$corpus"/ptt/*.bin "$corpus"/ptt/*.log; do
	table=${file%.*}
	table=${table%-pipe}.tsv
	if [[ $file == */real-aer-as-8dw.bin ]]; then
		# The same headers as in the log, in entries that add a prefix and a time of 0.
		table=$work/aer.tsv
		awk -F '\t' -v OFS='\t' 'NR > 1 { $31 = "0x0"; $33 = 0 } 1' "$corpus/ptt/real-aer.tsv" >"$table"
	fi
	check "pttdec ${file#"$corpus"/}" ptt_table "$file" "$table"
done
for file in "$corpus"/ptt/*.perf-6.1.txt; do
	check "pttdec --dump beside ${file#"$corpus"/}" ptt_dump "${file%.perf-6.1.txt}.data" "$file"
done
