# shellcheck shell=bash disable=SC2034
# Sourced with $fixtures set: loads a fuzz target's description. README.md explains them.

# seed FIXTURE...: copies them into the current folder, unpacked.
seed() {
	local name
	for name in "$@"; do
		# shellcheck disable=SC2154
		if [ -e "$fixtures/$name" ]; then
			cat "$fixtures/$name"
		else
			unpack zstd <"$fixtures/$name.zst"
		fi >"${name//\//-}"
	done
}

# load_target NAME FOLDER: sets command, input and max_len, and fills FOLDER/seeds and FOLDER/scratch.
load_target() {
	local file
	command='' input='' max_len=32768
	# shellcheck disable=SC2317 # called below, unless the target has its own
	prepare() { :; }
	# shellcheck source=/dev/null
	. "$fixtures/../fuzz/targets/$1"
	if [[ ${command// ; ${command%% *} /} == *' ; '* ]]; then
		echo "$1: a fuzzer holds one program, but the commands name several" >&2
		return 1
	fi
	mkdir -p "$2/seeds" "$2/scratch/$(dirname "./$input")"
	(cd "$2/seeds" && seeds) || return
	(cd "$2/scratch" && prepare) || return
	for file in "$2"/seeds/*; do
		truncate -s "<$max_len" "$file"
	done
}
