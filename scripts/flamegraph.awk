#!/usr/bin/awk -f
# Draws folded stacks ("root;...;leaf weight") as a flame graph in SVG. In a browser, a click zooms.
# Usage: awk -f flamegraph.awk [-v title=TEXT] [-v width=PIXELS] [FILE]... >graph.svg

BEGIN {
	if (title == "")
		title = "Flame graph"
	if (width + 0 < 100)
		width = 1200
	ROW = 17
	LETTER = 7.2
	name[0] = "all"
	depth[0] = nodes = 0
	for (i = 32; i < 127; i++)
		code[sprintf("%c", i)] = i
	# Some awks count bytes and some count characters; the patterns have to match what this one counts.
	if (length("\303\251") == 2) {
		MORE = "[\200-\277]"
		PRINTABLE = "^([ -~]|\302[\240-\277]|[\303-\337]" MORE "|\340[\240-\277]" MORE "|[\341-\354\356]" MORE MORE \
			"|\355[\200-\237]" MORE "|\357[\200-\276]" MORE "|\360[\220-\277]" MORE MORE ")+"
	} else {
		# To these a stray byte matches as U+FFFD.
		PRINTABLE = sprintf("^[ -~%c-%c%c-%c]+", 160, 65532, 65536, 262143)
	}
}

function complain(message) {
	print "flamegraph.awk: " message | "cat >&2"
	failed = 1
}

function xml(text,    safe, part) {
	for (safe = ""; text != ""; text = substr(text, length(part) + 1)) {
		part = substr(text, 1, match(text, PRINTABLE) ? RLENGTH : 1)
		safe = safe (RSTART ? part : "?")
	}
	gsub(/&/, "\\&amp;", safe)
	gsub(/</, "\\&lt;", safe)
	gsub(/>/, "\\&gt;", safe)
	return safe
}

# A warm colour that depends only on the name, so that a function looks the same in every graph.
function colour(text,    hash, i) {
	gsub(/[^!-~]/, "", text)
	for (i = 1; i <= length(text) && i <= 40; i++)
		hash = (hash * 31 + code[substr(text, i, 1)]) % 65521
	return sprintf("rgb(%d,%d,%d)", 225 + hash % 30, 110 + hash % 113, 40 + hash % 41)
}

FNR == 1 { sub(/^\357\273\277/, "") }
{ sub(/[ \t\r]+$/, "") }
$0 == "" { next }

{
	if (!match($0, /[ \t]+[0-9]+(\.[0-9]+)?$/)) {
		complain("line " FNR " does not end in a weight of 0 or more")
		next
	}
	amount = substr($0, RSTART) + 0
	count = split(substr($0, 1, RSTART - 1), frames, ";")
	weight[node = 0] += amount
	for (i = 1; i <= count; i++) {
		if (!((node, frames[i]) in child)) {
			child[node, frames[i]] = ++nodes
			parent[nodes] = node
			name[nodes] = frames[i]
			depth[nodes] = i
		}
		weight[node = child[node, frames[i]]] += amount
	}
}

END {
	if (!weight[0]) {
		complain("there are no stacks to draw")
		exit 1
	}
	# A parent is numbered before its children, so one pass places them all.
	for (node = 0; node <= nodes; node++) {
		if (node) {
			left[node] = left[parent[node]] + taken[parent[node]]
			taken[parent[node]] += weight[node]
		}
		shown[node] = weight[node] / weight[0] * width >= 0.1
		if (shown[node] && depth[node] > deepest)
			deepest = depth[node]
	}
	height = (deepest + 3) * ROW + 4
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, height
	print " font-family=\"monospace\" font-size=\"12\">"
	print "<rect width=\"100%\" height=\"100%\" fill=\"#fffdf6\"/>"
	print "<text x=\"50%\" y=\"20\" text-anchor=\"middle\" font-size=\"16\">" xml(title) "</text>"
	# Each frame is a viewport of its own, which clips its label without cutting a character in two.
	for (node = 0; node <= nodes; node++) {
		if (!shown[node])
			continue
		share = 100 * weight[node] / weight[0]
		label = xml(name[node])
		printf "<svg x=\"%.4f%%\" y=\"%d\" width=\"%.4f%%\" height=\"%d\">", 100 * left[node] / weight[0],
			height - (depth[node] + 1) * ROW, share, ROW - 1
		printf "<title>%s (%s)</title>", label, sprintf("%.0f, %.2f%%", weight[node], share)
		printf "<rect width=\"100%%\" height=\"100%%\" fill=\"%s\" stroke=\"#fffdf6\"/>", colour(name[node])
		print "<text x=\"3\" y=\"12\"" (share * width / 100 < 3 * LETTER ? " opacity=\"0\"" : "") ">" label "</text></svg>"
	}
	print "<script><![CDATA["
	print "const frames = [...document.querySelectorAll('svg svg')].map(box => ({box,"
	print "  x: parseFloat(box.getAttribute('x')), w: parseFloat(box.getAttribute('width'))}));"
	print "for (const chosen of frames) chosen.box.onclick = () => frames.forEach(({box, x, w}) => {"
	print "  const from = Math.max(0, (x - chosen.x) / chosen.w), to = Math.min(1, (x + w - chosen.x) / chosen.w);"
	print "  box.setAttribute('x', 100 * from + '%');"
	print "  box.setAttribute('width', 100 * Math.max(0, to - from) + '%');"
	print "  box.lastChild.setAttribute('opacity', (to - from) * " int(width) " < " int(3 * LETTER) " ? 0 : 1);"
	print "});"
	print "]]></script>"
	print "</svg>"
	exit failed
}
