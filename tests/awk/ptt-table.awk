# Turns pttdec's lines into the table that make-ptt.py writes, whose heading is given as `columns`.
BEGIN {
	count = split(columns, column, "\t")
	key["kind"] = "tlp"
	key["time"] = "ticks"
	print columns
}

$1 == "TLP" {
	split("", f)
	for (i = 6; i <= NF; i++)
		f[substr($i, 1, index($i, "=") - 1)] = substr($i, index($i, "=") + 1)
	# The generator calls that byte of a write its tag, even where it is a steering tag.
	if ("st" in f && f["tlp"] == "MWr")
		f["tag"] = f["st"]
	gsub(/,/, " ", f["words"])
	for (i = 1; i <= count; i++) {
		name = column[i] in key ? key[column[i]] : column[i]
		printf "%s%s", name in f ? f[name] : "-", i < count ? "\t" : "\n"
	}
}
