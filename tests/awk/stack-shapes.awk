# Does to folded stacks without a root what ccname's --focus, --hide, --prune and --no-recursion should.
# Usage: awk -v steps='focus=NAME no-recursion ...' -f stack-shapes.awk
function outermost(name,    i) {
	for (i = 1; i <= count; i++)
		if (frames[i] == name)
			return i
	return 0
}

# A name of "" drops each frame that repeats the one before.
function keep(first, last, name,    i, kept) {
	for (i = first; i <= last; i++)
		if (name == "" ? !kept || frames[i] != frames[kept] : frames[i] != name)
			frames[++kept] = frames[i]
	count = kept
}

{
	weight = $NF
	sub(/ [0-9]+$/, "")
	cut = sub(/^\[cut\];/, "") ? "[cut];" : ""
	count = split($0, frames, ";")
	step_count = split(steps, step, " ")
	for (s = 1; s <= step_count; s++) {
		action = name = step[s]
		sub(/=.*/, "", action)
		sub(/^[^=]*=?/, "", name)
		if (action == "focus" && !outermost(name))
			next
		if (action == "focus") {
			keep(outermost(name), count, ";")
			cut = ""
		} else if (action == "prune") {
			count = outermost(name) ? outermost(name) : count
		} else {
			keep(1, count, name)
		}
	}
	stack = count ? cut frames[1] : cut "[unknown]"
	for (i = 2; i <= count; i++)
		stack = stack ";" frames[i]
	sum[stack] += weight
}

END {
	for (stack in sum)
		printf "%s %.0f\n", stack, sum[stack]
}
