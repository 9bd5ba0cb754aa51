# shellcheck shell=bash
# Writers of jitdump files and of Go programs, as hex for bytes(). Set big=1 for big-endian ones.

# num SIZE NUMBER...
num() {
	local size=$1 number i
	shift
	for number in "$@"; do
		for ((i = 0; i < size; i++)); do
			printf '%02x' $(((number >> 8 * (${big:-0} ? size - 1 - i : i)) & 255))
		done
	done
}

# strings_hex TEXT...: each with its NUL.
strings_hex() {
	printf '%s\0' "$@" | od -An -v -tx1 | tr -d ' \n'
}

# jit_header [FLAGS [VERSION [SIZE [TIME]]]]
jit_header() {
	num 4 0x4a695444 "${2:-1}" "${3:-40}" 62 0 1
	num 8 "${4:-0}" "${1:-0}"
}

# jit_record KIND SECONDS BODY
jit_record() {
	printf %s "$(num 4 "$1" $((16 + ${#3} / 2)))$(num 8 $(($2 * 1000000000)))$3"
}

# jit_load SECONDS ADDRESS SIZE NAME
jit_load() {
	jit_record 0 "$1" "$(num 4 1 1)$(num 8 0 "$2" "$3" 0)$(strings_hex "$4")c3"
}

# jit_move SECONDS FROM TO SIZE
jit_move() {
	jit_record 1 "$1" "$(num 4 1 1)$(num 8 0 "$2" "$3" "$4" 0)"
}

# go_table VERSION WORD [TEXT]: the table of Go 1.VERSION for two functions, in instructions of 4 bytes.
#   main.f     0x1000 to 0x1020, and then padding. a.go:10 up to 0x1008, b.go:300 up to 0x1018, and then a.go:9
#   main.(*T).g  0x1040 to 0x1050, without any tables of values
# Set second_name to rename the second, and frame_size (under 63) to give the first a frame.
go_table() {
	local version=$1 word=$2 magic size=$2 base=0x1000 header_words names files values indexes entries
	local at_names=0 at_files=0 at_values=0 at_functions start first=02
	case $version in
	2) magic=0xfffffffb header_words=1 first=04 ;;
	16) magic=0xfffffffa header_words=7 ;;
	18) magic=0xfffffff0 header_words=8 size=4 base=0 ;;
	20) magic=0xfffffff1 header_words=8 size=4 base=0 ;;
	esac
	names=$(strings_hex main.f "${second_name:-main.(*T).g}") files=$(strings_hex a.go b.go)
	local n=$((${#names} / 2))
	# After an unused byte, the runs of the frame's size at 1, of the file at 4, and of the line at 11.
	values=00$(num 1 $((2 * ${frame_size:-0} + 2)))0800${first}0202040102001602c40404c5040200
	start=$((8 + header_words * word)) at_functions=$((5 * size + 4))
	local at_rest=$((start + at_functions + 2 * (size + 32)))
	if ((version == 2)); then
		at_functions=$((start + at_functions)) at_names=$at_rest at_files=$((at_rest + n)) at_values=$((at_rest + n + 22))
	fi
	# The first index is a count in Go 1.2, and later stands for the files of another package.
	indexes=$(num 4 3 $at_files $((at_files + 5)))
	entries=$(num "$size" $base $at_functions $((base + 0x40)) $((at_functions + size + 32)) $((base + 0x50)))

	num 4 $magic
	printf 000004%02x "$word"
	num "$word" 2
	((version < 16)) || num "$word" 2
	((version < 18)) || num "$word" "${3:-0x1000}"
	((version < 16)) || num "$word" $at_rest $((at_rest + n + 10)) $((at_rest + n)) $((at_rest + n + 22)) $start
	printf %s "$entries$(num 4 $((at_rest + n + 10)))"
	printf %s "$(num "$size" $base)$(num 4 $at_names 0 0 $((at_values + 1)) $((at_values + 4)) $((at_values + 11)) 0 1)"
	printf %s "$(num "$size" $((base + 0x40)))$(num 4 $((at_names + 7)) 0 0 0 0 0 0 0)"
	printf %s "$names$files$indexes$values"
}

# elf_of WORD [NAME HEX]...: an ELF file with these sections, loaded as a whole at 0. The first is at 0x100.
elf_of() {
	local word=$1 body='' names=(.shstrtab) name_at=10 headers='' count=2 strings end
	local file_header=$((word == 8 ? 64 : 52)) segment_header=$((word == 8 ? 56 : 32)) section_header=$((16 + 6 * word))
	for ((; $# > 1; count++)); do
		headers+=$(num 4 $name_at 1)$(num "$word" 2 $((256 + ${#body} / 2)) $((256 + ${#body} / 2)) $((${#3} / 2)))
		headers+=$(num 4 0 0)$(num "$word" 1 0)
		names+=("$2") name_at=$((name_at + ${#2} + 1)) body+=$3
		shift 2
	done
	strings=$(strings_hex "${names[@]}") end=$((256 + ${#body} / 2))
	printf 7f454c46%02x%02x01%018x $((word / 4)) $((1 + ${big:-0})) 0
	printf %s "$(num 2 2 62)$(num 4 1)$(num "$word" 0 $file_header $((end + name_at)))$(num 4 0)"
	num 2 $file_header $segment_header 1 $section_header $count $((count - 1))
	if ((word == 8)); then
		printf %s "$(num 4 1 5)$(num 8 0 0 0 $end $end 1)"
	else
		num 4 1 0 0 0 $end $end 5 1
	fi
	printf "%0$((2 * (256 - file_header - segment_header)))d%s%0$((2 * section_header))d" 0 "$body$strings" 0
	printf %s "$headers$(num 4 0 3)$(num "$word" 0 0 $end $name_at)$(num 4 0 0)$(num "$word" 1 0)"
}

# unhex HEX: for the fuzz targets, which have no bytes().
unhex() {
	printf '%b' "$(fold -w 2 <<<"$1" | sed 's/^/\\x/' | tr -d '\n')"
}
