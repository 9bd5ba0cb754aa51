# Sums what ccname --callers or --callees should say, from `ccname -F sample,sym,dso,period`.
# Usage: awk -v side=callers|callees -v sym=NAME -f stack-calls.awk
BEGIN { FS = OFS = "\t" }

{
	dso = $3
	if (dso !~ /^\[/)
		sub(/.*\//, "", dso)
	name = $2 != "-" ? $2 : dso == "-" ? "[unknown]" : dso ~ /^\[/ ? dso : "[" dso "]"
	frame = name OFS dso
	row = side == "callers" ? frame : callee
	if ($1 == sample && (side == "callers" ? callee_name : name) == sym && counted[row] != $1) {
		counted[row] = $1
		weight[row] += $4
	}
	sample = $1
	callee = frame
	callee_name = name
}

END {
	for (row in weight)
		printf "%s\t%.0f\n", row, weight[row]
}
