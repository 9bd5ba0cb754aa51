# Holds `ccname --script` (the first file) to `perf script`: each frame that perf names must have the same symbol and
# offset. Fails below `least` percent. With `only` set, frames count only in objects that match it.
function frame(text,    name, object) {
	sub(/^[ \t]*[0-9a-f]+ /, "", text)
	name = text
	object = match(text, / \([^ ]*\)$/) ? substr(text, RSTART) : ""
	sub(/ \([^ ]*\)$/, "", name)
	depth++
	if (NR == FNR) {
		ours[sample, depth] = name
		return
	}
	if (name == "[unknown]" || (only != "" && object !~ only))
		return
	named++
	mine = ours[sample, depth]
	# On some pipes perf prints no offsets.
	if (name !~ /\+0x[0-9a-f]+$/)
		sub(/\+0x[0-9a-f]+$/, "", mine)
	if (mine == name)
		same++
	else if (name ~ /^@plt/)
		nameless_plt++
	else if (!example)
		example = "; first other: " name " against our " mine
}

FNR == 1 { split("", seen) }
/^\t/ { frame($0); next }
/./ && match($0, / [0-9]+\.[0-9]+: /) {
	# Samples are matched by time, and by their order within one microsecond.
	sample = substr($0, RSTART, RLENGTH)
	sample = sample (++seen[sample])
	depth = 0
	if (match($0, /: +[0-9a-f]+ [^ ]+ \([^ ]*\)$/))
		frame(substr($0, RSTART + 1))
}

END {
	printf "%d of %d named frames agree (%.2f%%), %d are perf's bare @plt%s\n", same, named,
		named ? 100 * same / named : 0, nameless_plt, example
	exit !named || 100 * same < least * named
}
