# Sums what ccname --tree should say, from `ccname -F sample,sym,dso,period,cut`: each path, its children and its self.
# With -v rows=1 it gives the same from `ccname --tree -F depth,sym,dso,children_period,self_period`.
BEGIN { FS = "\t" }

function add_stack(    path) {
	while (count)
		children[path = path ";" frames[count--]] += weight
	self[path] += weight
}

rows {
	paths[$1] = paths[$1 - 1] ";" $2 "@" $3
	print paths[$1], $4, $5
	next
}

$1 != sample { add_stack() }

{
	sample = $1
	weight = $4
	if ($3 !~ /^\[/)
		sub(/.*\//, "", $3)
	frames[++count] = ($2 != "-" ? $2 : $3 == "-" ? "[unknown]" : $3 ~ /^\[/ ? $3 : "[" $3 "]") "@" $3
	if ($5 == 1)
		frames[++count] = "[cut]@-"
}

END {
	add_stack()
	for (path in children)
		printf "%s %.0f %.0f\n", path, children[path], self[path]
}
