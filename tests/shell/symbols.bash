# shellcheck shell=bash disable=SC2034 # the tests use the constants
# For the tests of how ccname names code.

ID=3d81dfb7502855a7efe5e18afaa5a94a7ec97fef # of x86_64.so and stripped.so, by readelf
CACHE=.debug/.build-id/${ID:0:2}/${ID:2}
HELPER=0x1030 EXPORTED=0x104f SIZELESS=0x1070

# install_as NAME PATH
install_as() {
	mkdir -p "$(dirname "$2")"
	cp "$(fixture "stack/elf/$1")" "$2"
}

# samples MODE ADDRESS...
samples() {
	printf "SAMPLE 9 - 1 1 mode=$1 ip=%s\n" "${@:2}"
}

# mapped 'MMAP2 KEYS' OFFSET...: lines with a file mapped at address 0.
mapped() {
	echo "MMAP2 1 - 1 1 mode=user addr=0x0 len=65536 pgoff=0x0 $1"
	samples user "${@:2}"
}

# names OPTION...: on one line. Warnings go to the file `warnings`.
names() {
	ccname -F sym "$@" 2>warnings | xargs -d '\n'
}

warned() {
	same "$(wc -l <warnings)" 1
	contains "$(cat warnings)" "$1"
}

kernel_map() {
	echo "MMAP - - - - mode=kernel addr=$1 len=4096 pgoff=$1 path=[kernel.kallsyms]_text"
}

# chain MODE ADDRESS...: a sample with a callchain, leaf first.
chain() {
	local marker=0xfffffffffffffe00 IFS=,
	[ "$1" = user ] || marker=0xffffffffffffff80
	echo "SAMPLE 9 - 1 1 mode=$1 ip=$2 chain=$marker,${*:2}"
}

# printed COUNT: waits until a ccname that writes to the file `out` has printed so many lines.
printed() {
	eventually awk -v count="$1" 'END { exit NR < count }' out
}
