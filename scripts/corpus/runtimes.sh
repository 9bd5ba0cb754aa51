# shellcheck shell=bash disable=SC2154 # check-corpus sets corpus, scripts and work
# The readers of Go's table and of jitdump files, beside the symbol table, llvm-symbolizer and perf inject.

mkdir -p "$work/runtimes"
zstd -qdc "$corpus/unwind/symfs.tar.zst" | tar -xf - -C "$work/runtimes" symfs/opt/demo/{bin/go,jit}
demo=$work/runtimes/symfs/opt/demo
# Of both programs.
load_address=0x400000

# The outermost function and the innermost place. Only the symbol table marks assembly functions with .abi0.
go_places() {
	local offset
	awk -F '\t' -v OFS='\t' '$1 == "/opt/demo/bin/go" {
		if (!$3) { order[++count] = $2; sub(/.*\//, "", $5); place[$2] = $5 ":" $6 }
		sub(/\.abi0$/, "", $4); name[$2] = $4
	} END { for (i = 1; i <= count; i++) print order[i], name[order[i]], place[order[i]] }' \
		"$(plain unwind/go.lines.tsv)" >"$work/expected"
	while read -r offset _; do
		printf '%x\n' $((offset + load_address))
	done <"$work/expected" | look-up go "$demo/bin/go" | sed 's,\t[0-9]*\t\(.*/\)\?,\t,' >"$work/ours"
	identical "$work/ours" <(cut -f 2,3 "$work/expected") && echo "$(wc -l <"$work/expected") addresses"
}

# Node also maps its built-ins a second time, where the dump does not name them. The table does not tell which is meant.
jit_names() {
	local time depth dso offset
	awk -F '\t' '$4 == "//anon" || $6 != "-"' "$(plain unwind/node.frames.tsv)" >"$work/expected"
	while IFS=$'\t' read -r time _ depth dso offset _; do
		[ "$dso" = //anon ] || ((offset += load_address))
		printf '%x %s\n' $((offset - (depth > 0))) "$time"
	done <"$work/expected" | look-up jitdump "$demo"/jit/jit-*.dump | cut -f 1 >"$work/ours"
	identical "$work/ours" <(cut -f 6 "$work/expected") && echo "$(wc -l <"$work/expected") frames"
}

check "Go's table" go_places
check "jitdump" jit_names
