# Compares `ccname --script` (the first file) with `perf script` (the second), whole stack by whole stack, and prints
# a line for each frame or sample that differs or that only one has. Fails if either has no samples.
# `absent` matches the objects that perf had and ccname had not: their frames must have no name.
BEGIN { OURS = 1; PERF = 2 }

function read_frame(text,    at) {
	at = side SUBSEP sample SUBSEP (++depth[side, sample])
	sub(/^[ \t]+/, "", text)
	address[at] = substr(text, 1, index(text, " ") - 1)
	text = substr(text, index(text, " ") + 1)
	symbol[at] = text
	if (match(text, / \([^ ]*\)$/)) {
		symbol[at] = substr(text, 1, RSTART - 1)
		object[at] = substr(text, RSTART + 2, RLENGTH - 3)
		has_objects[side] = 1
	}
	if (side == PERF && absent != "" && object[at] ~ absent)
		symbol[at] = "[unknown]"
}

function function_of(at,    name) {
	name = symbol[at]
	sub(/\+0x[0-9a-f]+$/, "", name)
	return name
}

function file_of(at,    name) {
	name = object[at]
	sub(/.*\//, "", name)
	return name
}

# Of a pipe of tracepoints, perf prints neither objects nor offsets.
function compare_frames(ours, perf) {
	if (!(ours in symbol))
		print "only perf has a frame in " file_of(perf)
	else if (!(perf in symbol))
		print "only we have a frame in " file_of(ours)
	else if (has_objects[PERF] && object[ours] != object[perf])
		print "a frame in " object[ours] " is in " object[perf] " for perf"
	else if (function_of(ours) != function_of(perf))
		print function_of(ours) " is " function_of(perf) " for perf, in " file_of(ours)
	else if (has_objects[PERF] && symbol[ours] != symbol[perf])
		print symbol[ours] " is " symbol[perf] " for perf"
	else if (address[ours] "" != address[perf] "")
		print "the address of " function_of(ours) " differs, in " file_of(ours)
}

function compare_stacks(sample,    i, perf) {
	for (i = 1; i <= depth[OURS, sample] || i <= depth[PERF, sample]; i++) {
		perf = PERF SUBSEP sample SUBSEP i
		if (i == depth[OURS, sample] + 1 && symbol[perf] == "[unknown]" && object[perf] ~ /^(\[unknown\]|\[stack\]|.*anon)?$/) {
			print "perf goes on at a caller in no executable map"
			return
		}
		compare_frames(OURS SUBSEP sample SUBSEP i, perf)
	}
}

FNR == 1 {
	side = FILENAME == ARGV[1] ? OURS : PERF
	split("", seen)
}

/^\t/ { read_frame($0); next }

# Samples are matched by time, and by their order within one microsecond.
match($0, / [0-9]+\.[0-9]+: /) {
	sample = substr($0, RSTART, RLENGTH)
	sample = sample (++seen[sample])
	samples[sample]
	count[side]++
	depth[side, sample] = 0
	if (match($0, /: +[0-9a-f]+ [^ ]+ \([^ ]*\)$/))
		read_frame(substr($0, RSTART + 1))
}

END {
	for (sample in samples) {
		if (!((OURS, sample) in depth))
			print "only perf has a sample"
		else if (!((PERF, sample) in depth))
			print "only we have a sample"
		else
			compare_stacks(sample)
	}
	exit !count[OURS] || !count[PERF]
}
