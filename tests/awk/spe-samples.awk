# Compares spedec's lines (standard input) with the `instructions` samples that perf printed to the file `expected`:
#   perf script --itrace=i1iM --ns -F comm,pid,tid,cpu,time,event,ip,addr,phys_addr,weight,data_src,flags
# Prints a line for each difference, and fails if perf has no samples.

function bare(hex) {
	sub(/^0x/, "", hex)
	sub(/^0+/, "", hex)
	return hex == "" ? "0" : hex
}

function read_sample(line, word, n, part, timed, key) {
	split(line, part, "|")
	n = split(part[1], word, " ")
	timed = word[3] ~ /^\[/
	key = word[1] " " word[2] " " (timed ? substr(word[3], 2) + 0 " " word[4] : "- -:") " " word[n - 1]
	data_src = word[n]
	n = split(line, word, " ")
	return key " " word[n - 2] " " word[n - 1] " " word[n]
}

BEGIN {
	while ((getline line <expected) > 0) {
		if (line !~ / instructions: /)
			continue
		key = read_sample(line)
		# Without times, perf invents a first sample that is all zeros.
		if (key ~ / - -: 0 0 0 0$/)
			continue
		perf[key, ++waiting[key]] = data_src
		samples++
	}
}

$1 == "SPE" {
	split("", f)
	for (i = 6; i <= NF; i++)
		f[substr($i, 1, index($i, "=") - 1)] = substr($i, index($i, "=") + 1)
	key = f["comm"] " " $4 "/" $5 " " $3 " " $2 ": " bare(f["target"]) " " f["total_lat"] " " bare(f["pc"]) " " bare(f["pa"])
	if (++taken[key] > waiting[key] + 0) {
		print "only we have " key
		next
	}
	records++
	theirs = perf[key, taken[key]]
	if (theirs "" == bare(f["data_src"]) "")
		next
	if (f["flags"] ~ /CR-(BL|RET)$/ && f["data_src"] == "")
		print "perf gives a level to a call or return"
	else if (f["source"] == "" && f["op"] != "store" && f["data_src"] != "" && f["op"] != "branch")
		print "perf assumes a source"
	else
		print "data_src " f["data_src"] ", but perf has " theirs ": " key
}

END {
	while (records++ < samples)
		print "only perf has a sample"
	exit !samples
}
