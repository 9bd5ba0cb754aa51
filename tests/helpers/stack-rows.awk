# Holds `ccname --report -F event,children,self,comm,dso,level,sym` (the first file) to `perf report --children --stdio`:
# each row that perf names must have the same percentages and level. With `only` set, rows count only in objects that
# match it.
BEGIN {
	# PLT entries without a name, the PLT's header, a variable that perf takes for code, and the static function that
	# follows a symbol without a size. Our report may lack these rows.
	MISNAMED = "^(@plt|_init|buffer\\.0(\\+.*)?|__tls_get_offset)$"
}

NR == FNR {
	split($0, f, "\t")
	gsub(/\\x20/, " ", f[4])
	named[f[1], f[4], f[5], f[6], f[7]] = 1
	children[f[1], f[4], f[5], f[6], f[7]] = f[2]
	self[f[1], f[4], f[5], f[6], f[7]] = f[3]
	next
}

/^# Samples: / {
	names = $0
	sub(/^[^']*'(anon group \{ )?/, "", names)
	sub(/( \})?'$/, "", names)
	events = split(names, event, /, /)
	# perf credits a sample without a chain with the chain of the sample before.
	lacks_chains = names ~ /call-graph=no/
}
/^# +(Children|Overhead) / { has_children = $2 == "Children" }

/^ +[0-9.]+% / {
	columns = events * (has_children ? 2 : 1)
	sym = $NF
	level = substr($(NF - 1), 2, 1)
	dso = $(NF - 2)
	comm = $(columns + 1)
	for (i = columns + 2; i < NF - 2; i++)
		comm = comm " " $i
	if (sym ~ /^(0x)?[0-9a-f]+$/ && length(sym) >= 16 || (only != "" && dso !~ only))
		next
	for (i = 1; i <= events; i++) {
		key = event[i] SUBSEP comm SUBSEP dso SUBSEP level SUBSEP sym
		rows++
		if ((!has_children || lacks_chains || children[key] + 0 == $i + 0) && self[key] + 0 == $(columns - events + i) + 0)
			same++
		else if (sym ~ MISNAMED && !(key in named))
			misnamed++
		else if (!example)
			example = "; first other: " comm " " sym " " $i " against our " children[key] " " self[key]
	}
}

END {
	printf "%d of %d named rows agree; perf misnames %d%s\n", same, rows, misnamed, example
	exit !rows || same + misnamed < rows
}
