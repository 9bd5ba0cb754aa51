# Reads a table of -H -F, of which the columns in `numeric` come first. Prints random options, one to a line, and writes
# the rows that they should give to the file `expected`. A value that has commas is a list.

function pick(count) { return 1 + int(rand() * count) }

# Makes a node, and returns its number. Its text is in text[].
function expression(depth,   node, left, right) {
	node = ++nodes
	if (depth && rand() < 0.6) {
		op[node] = rand() < 0.2 ? "!" : rand() < 0.4 ? "&&" : "||"
		left = first[node] = expression(depth - 1)
		right = second[node] = op[node] == "!" ? 0 : expression(depth - 1)
		text[node] = right ? "(" text[left] " " op[node] " " text[right] ")" : "!(" text[left] ")"
		return node
	}
	column[node] = pick(columns)
	split(cell[pick(rows), column[node]], items, ",")
	value[node] = items[1]
	op[node] = value[node] == "-" ? "" : operators[pick(column[node] <= numerics ? 6 : 2)]
	text[node] = name[column[node]] (op[node] == "" ? "" : " " op[node] " '" value[node] "'")
	return node
}

function holds(node, row,   o, found) {
	o = op[node]
	if (o == "!") return !holds(first[node], row)
	if (o == "&&") return holds(first[node], row) && holds(second[node], row)
	if (o == "||") return holds(first[node], row) || holds(second[node], row)
	found = cell[row, column[node]]
	if (found == "-" || o == "") return found != "-"
	if (o == "==" || o == "!=") return (index("," found ",", "," value[node] ",") > 0) == (o == "==")
	found -= value[node]
	return o == "<" ? found < 0 : o == "<=" ? found <= 0 : o == ">" ? found > 0 : found >= 0
}

function bucket(number, size,   rest, power) {
	if (number == "-" || size == "") return number
	if (size == "/log2") {
		for (power = 1; power * 2 <= number || power < -number; power *= 2) continue
		return sprintf("%.0f", number == 0 ? 0 : number < 0 ? -power : power)
	}
	rest = (number % substr(size, 2) + substr(size, 2)) % substr(size, 2)
	return sprintf("%.0f", size ~ /%/ ? rest : number - rest)
}

function ranked(group, percent,   n) {
	n = int((valued[group] * percent + 99) / 100)
	return valued[group] ? sprintf("%.0f", sorted[group, n ? n : 1]) : "-"
}

BEGIN { FS = OFS = "\t"; srand(seed); split("== != < <= > >=", operators, " "); numerics = split(numeric, items, ",") }
NR == 1 { columns = split($0, name); next }
{ rows++; for (i = 1; i <= NF; i++) cell[rows, i] = $i }

END {
	where = expression(3); rate = expression(1)
	by = pick(numerics); other = numerics + pick(columns - numerics); summed = pick(numerics); distinct = pick(columns)
	split(",/7,%4,/log2", items, ","); size = items[pick(4)]
	printf "--where\n%s\n--by\n%s%s,%s\n--value\n%s\n", text[where], name[by], size, name[other], name[summed]
	printf "--rate\n%s\n--distinct\n%s\n", text[rate], name[distinct]
	printf "-F\n%s,%s,count,total,min,p50,p90,p99,max,matches,distinct\n", name[by], name[other]
	printf "" >"expected"
	for (row = 1; row <= rows; row++) {
		if (!holds(where, row)) continue
		group = bucket(cell[row, by], size) OFS cell[row, other]
		count[group]++
		matches[group] += holds(rate, row)
		kinds[group] += cell[row, distinct] != "-" && !seen[group, cell[row, distinct]]++
		if (cell[row, summed] == "-") continue
		total[group] += cell[row, summed]
		for (i = ++valued[group]; i > 1 && sorted[group, i - 1] > cell[row, summed] + 0; i--)
			sorted[group, i] = sorted[group, i - 1]
		sorted[group, i] = cell[row, summed] + 0
	}
	for (group in count)
		print group, count[group], valued[group] ? sprintf("%.0f", total[group]) : "-", ranked(group, 0), ranked(group, 50),
			ranked(group, 90), ranked(group, 99), ranked(group, 100), matches[group], kinds[group] >"expected"
}
