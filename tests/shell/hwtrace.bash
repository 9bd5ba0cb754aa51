# shellcheck shell=bash
# For the tests of spedec and pttdec.

# info TYPE WORD...
info() {
	local type=$1 IFS=,
	shift
	echo "AUXTRACE_INFO - - - - type=$type words=$*"
}

# buffer CPU POS HEX: the lines of a buffer in the stream of that CPU, which lay at 0x1000 + POS in the file.
buffer() {
	local hex=${3//[[:space:]]/}
	printf 'AUXTRACE - %d - - size=%d pos=%d idx=%d file_offset=0x%x\n' "$1" $((${#hex} / 2)) "$2" "$1" $((0x1000 + $2))
	echo "AUXDATA - $1 - - idx=$1 pos=$2 hex=$hex"
}

# pieces SIZE: copies lines, with each AUXDATA line cut into lines of that many bytes.
pieces() {
	awk -v size="$1" '$1 != "AUXDATA" { print; next }
		{
			pos = substr($7, 5)
			for (i = 5; i <= length($8); i += 2 * size)
				print $1, $2, $3, $4, $5, $6, "pos=" pos + (i - 5) / 2, "hex=" substr($8, i, 2 * size)
		}'
}

# agrees_every_way TOOL FILE OPTION...: a file, a pipe, perfsplit's lines and those lines in small pieces.
agrees_every_way() {
	local tool=$1 file=$2
	shift 2
	"$tool" "$@" "$file" >direct
	[ -s direct ]
	"$tool" "$@" < <(cat "$file") | cmp - direct
	perfsplit <"$file" | "$tool" "$@" | cmp - direct
	perfsplit <"$file" | pieces 7 | "$tool" "$@" | cmp - direct
}

# examples_work TOOL: every example of its manual prints something. `head` may close a pipe early.
examples_work() {
	local example
	awk '/^\.Sh/ { inside = $2 == "EXAMPLES" } /^\.Ed/ { file = "" } file { print >file }
		inside && /^\.Bd/ { file = "example-" ++n }' "$TOP/man/$1.1"
	for example in example-*; do
		sh "$example" >printed
		[ -s printed ]
	done
}
