# Compares `ccname --report -F event,children,self,comm,dso,level,sym` (the first file) with `perf report --children
# --stdio` (the second), and prints a line for each row that differs or that only one has. Fails if either has no rows.
# `absent` matches the objects that perf had and ccname had not: their rows must have no name.
#
# perf has a row for each address without a name, whose children overlap. So of those rows, only each object's sum of
# self is compared, to within the rounding of its terms.
BEGIN { OURS = 1; PERF = 2 }

function add_row(side, event, comm, dso, level, sym, row_children, row_self,    row) {
	count[side]++
	if (sym ~ /^\[/ || (sym ~ /^(0x)?[0-9a-f]+$/ && length(sym) >= 16) || (side == PERF && absent != "" && dso ~ absent))
		sym = "[unknown]"
	# To an address in no map, perf gives the level of its sample and not of its part of the chain.
	if (dso == "-" || dso == "[unknown]") {
		dso = "no object"
		level = ""
	}
	row = event SUBSEP comm SUBSEP dso SUBSEP level SUBSEP sym
	title[row] = sym " in " dso
	terms[side, row]++
	children[side, row] += row_children
	self[side, row] += row_self
	if (side == PERF && lists_callers[event] && sym != "[unknown]")
		has_comparable_children[row]
}

function apart(a, b) {
	return a > b ? a - b : b - a
}

function compare_row(row,    rounding) {
	rounding = title[row] ~ /^\[unknown\]/ ? 0.005 * (terms[OURS, row] + terms[PERF, row]) : 0
	if (!terms[OURS, row]) {
		print "only perf has " title[row]
	} else if (!terms[PERF, row]) {
		if (self[OURS, row] || lists_callers[substr(row, 1, index(row, SUBSEP) - 1)])
			print "only we have " title[row]
	} else if (apart(self[OURS, row], self[PERF, row]) > rounding) {
		print "self differs for " title[row]
	} else if (row in has_comparable_children && children[OURS, row] != children[PERF, row]) {
		print "children differ for " title[row]
	}
}

FILENAME == ARGV[1] {
	split($0, f, "\t")
	gsub(/\\x20/, " ", f[4])
	add_row(OURS, f[1], f[4], f[5], f[6], f[7], f[2], f[3])
	next
}

/^# Samples: / {
	names = $0
	sub(/^[^']*'(anon group \{ )?/, "", names)
	sub(/( \})?'$/, "", names)
	events = split(names, event, /, /)
}

# Of a pipe, perf reports self alone. To a sample without a chain it gives the chain of the sample before.
/^# +(Children|Overhead) / {
	has_children = $2 == "Children"
	for (i = 1; i <= events; i++)
		lists_callers[event[i]] = has_children && names !~ /call-graph=no/
}

/^ +[0-9.]+% / {
	columns = events * (has_children ? 2 : 1)
	comm = $(columns + 1)
	for (i = columns + 2; i < NF - 2; i++)
		comm = comm " " $i
	# A group's events stand side by side, with zeros where one has no sample.
	for (i = 1; i <= events; i++)
		if (lists_callers[event[i]] ? events == 1 || $i + 0 : $(columns - events + i) + 0)
			add_row(PERF, event[i], comm, $(NF - 2), substr($(NF - 1), 2, 1), $NF, $i, $(columns - events + i))
}

END {
	for (row in title)
		compare_row(row)
	exit !count[OURS] || !count[PERF]
}
