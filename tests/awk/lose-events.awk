# Drops some events of one CPU from the kernel's text, which is given twice, and marks that as the kernel would.
# -v seed=N chooses the CPU and the events. -v how= is "overrun" or "heading" for its first events, or "stretch".
function cpu_of_line() {
	return /^#/ || !match($0, / \[[0-9][0-9][0-9]\] [^ ]* +[0-9]+\.[0-9]+: /) ? -1 : substr($0, RSTART + 2, 3) + 0
}

NR == FNR {
	if ((cpu = cpu_of_line()) >= 0 && !count[cpu]++)
		cpus[cpu_count++] = cpu
	next
}

FNR == 1 {
	srand(seed)
	victim = cpus[int(rand() * cpu_count)]
	first = how == "stretch" ? int(rand() * (count[victim] - 1)) : 0
	lost = 1 + int(rand() ^ 3 * (count[victim] - first - 1))
	if (how == "heading")
		print "# entries-in-buffer/entries-written: 1/" 1 + lost "   #P:" cpu_count
}

/^#/ { next }
cpu_of_line() != victim || seen++ < first { print; next }
seen <= first + lost { next }
seen == first + lost + 1 && how != "heading" {
	print how == "stretch" ? "CPU:" victim " [LOST " lost " EVENTS]" : "##### CPU " victim " buffer started ####"
}
{ print }
