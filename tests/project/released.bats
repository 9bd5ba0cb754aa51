#!/usr/bin/env bats
# The two promises: scripts keep working, and saved lines keep being read.
load ../common
load ../shell/docs

@test "no released option, kind or key has gone" {
	for names in "$FIXTURES"/released/*.names; do
		tool=$(basename "$names" .names)
		{
			"$tool" --help | grep -oE -- '--?[a-zA-Z][a-z-]*'
			"$tool" --keys | awk '{ print $1; for (i = 2; i <= NF; i++) print $1 "." $i }'
		} | sort -u >present
		same "$(comm -23 "$names" present)" ''
	done
}

@test "saved lines of every format version are read whole" {
	for saved in "$FIXTURES"/released/v*.lines; do
		tool=$(basename "$saved" .lines)
		"${tool#*.}" -q --all "$saved" >read-back
		same "$(grep -vE '^(BEGIN|END) ' read-back)" "$(grep -vE '^(BEGIN|END) ' "$saved")"
	done
}

@test "the recipes of release 0.1.0 print what they printed then" {
	with_released_inputs
	replay <"$(fixture released/0.1.0.recipes)" >printed
	diff "$(fixture released/0.1.0.recipes)" printed
}
