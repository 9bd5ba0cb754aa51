#!/usr/bin/awk -f
# Adds up files of folded stacks. With -v diff=1, subtracts the first file from the rest, and leaves out what is equal.
# Usage: awk -f folded.awk [-v diff=1] FILE...

# An assignment among the operands takes effect between files, even if one is empty or is given twice.
BEGIN {
	sign = 1
	if (diff && ARGC < 3) {
		complain("a difference needs two files")
		exit
	}
	if (diff) {
		for (i = ARGC++; i > 2; i--)
			ARGV[i] = ARGV[i - 1]
		ARGV[2] = "sign=1"
		sign = -1
	}
}

function complain(message) {
	print "folded.awk: " message | "cat >&2"
	failed = 1
}

FNR == 1 { sub(/^\357\273\277/, "") }
{ sub(/[ \t\r]+$/, "") }
$0 == "" { next }

{
	if (match($0, /[ \t]-?[0-9]+$/))
		weight[substr($0, 1, RSTART - 1)] += sign * substr($0, RSTART + 1)
	else
		complain(FILENAME ": line " FNR " does not end in a whole number")
}

END {
	SORT = "LC_ALL=C sort"
	EXACT_LIMIT = 9007199254740992
	for (stack in weight) {
		if (weight[stack] >= EXACT_LIMIT || weight[stack] <= -EXACT_LIMIT)
			complain("a weight is past 2^53, where awk starts to round")
		if (weight[stack] || !diff)
			printf "%s %.0f\n", stack, weight[stack] | SORT
	}
	printf "" | SORT
	if (close(SORT))
		complain("cannot write the output")
	exit failed
}
