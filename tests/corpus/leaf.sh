# shellcheck shell=bash disable=SC2154 # run sets corpus, tests and work
# Frame-pointer chains of Arm64 and PowerPC, corrected from the link register, beside the expected stacks of leaf/.

leaf_frames() {
	ccname -q --symfs "$work/leaf" -F time,mode,file_off,ip,dso
}

# leaf_stacks NAME: from the recording and from its lines.
leaf_stacks() {
	leaf_frames <"$(plain "leaf/$1.data")" >"$work/ours" &&
		perfsplit "$(plain "leaf/$1.data")" | leaf_frames | identical - "$work/ours" &&
		awk -v least=99 -f "$tests/awk/leaf-stacks.awk" "$(plain "leaf/$1.stacks.tsv")" "$work/ours" | only_known
}

cp -r "$corpus/leaf/symfs" "$work/leaf" && chmod -R u+w "$work/leaf"
find "$work/leaf" -name '*.zst' -exec zstd -qd --rm {} +
for stacks in "$corpus"/leaf/*.stacks.tsv.zst; do
	name=$(basename "$stacks" .stacks.tsv.zst)
	check "leaf $name" leaf_stacks "$name"
done
