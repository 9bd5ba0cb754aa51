# Reads NAME.stacks.tsv and `ccname -F time,mode,file_off,ip,dso`, and prints the correction and the function of each
# sample whose user addresses differ. `only` matches the objects whose samples count. Fails if under `least` percent of
# them are right, or if there are none.
BEGIN { FS = "\t" }

FILENAME == ARGV[1] {
	count = split($5, frames, " ")
	cause[$1] = $3 " in " substr(frames[1], 1, index(frames[1], ":") - 1)
	for (i = 1; i <= count; i++)
		wanted[$1] = wanted[$1] " " substr(frames[i], match(frames[i], /[0-9a-f]+$/))
	next
}

$2 == "user" {
	address = $3 == "-" ? $4 : $3
	sub(/^0x0*/, "", address)
	if (!($1 in found))
		object[$1] = $5
	found[$1] = found[$1] " " (address == "" ? 0 : address)
}

END {
	for (time in found)
		if (!(time in wanted))
			print "a sample that is not expected"
	for (time in wanted) {
		if (time in found && object[time] !~ only)
			continue
		all++
		if (found[time] == wanted[time])
			right++
		else
			print cause[time]
	}
	exit !all || 100 * right < least * all
}
