# shellcheck shell=bash disable=SC2016,SC2154 # run exports corpus; the inputs' commands are expanded when they run
# Chains that the link register corrects, with the same program on this machine as the peer: they may cost 1.3 times that.

# repeated ROUNDS MACHINE: a recording in pipe mode, with its samples given again and again at later times.
# perf inject names its own machine in the header, so that feature is written anew.
repeated() {
	od -An -v -w1 -t u1 | awk -v rounds="$1" -v machine="$2" '
		function hex(from, to, text) {
			while (from < to)
				text = text sprintf("%02x", byte[from++])
			return text
		}
		{ byte[NR - 1] = $1 }
		END {
			print "x:" hex(0, 16)
			# A SAMPLE is 9, with its time at 24. EXIT, 4, is left out. A FEATURE is 80, and ARCH is 6.
			for (at = 16; at < NR; at = end) {
				end = at + byte[at + 6] + 256 * byte[at + 7]
				if (byte[at] == 9) {
					head[++samples] = hex(at, at + 24)
					tail[samples] = hex(at + 32, end)
				} else if (byte[at] == 80 && byte[at + 8] == 6) {
					print "80,0{ 8:6 S:" machine " }"
				} else if (byte[at] != 4) {
					print "x:" hex(at, end)
				}
			}
			for (round = 0; round < rounds; round++) {
				for (i = 1; i <= samples; i++)
					printf "x:%s 8:9%015d x:%s\n", head[i], round * samples + i, tail[i]
				print "68,0{ }"
			}
		}' | pack
}

# The files go to leaf-root.
guest_leaves() {
	mkdir -p leaf-root && cp -r "$corpus"/leaf/symfs/. leaf-root && chmod -R u+w leaf-root
	find leaf-root -name '*.zst' -exec zstd -qdf --rm {} +
	zstd -qdf -o recorded "$corpus/leaf/$1.data.zst"
	perf inject -i recorded -o - | repeated 300 "$2"
	rm -f recorded
}

# Three more frames make the chains as long as the guests', whose C library has frame pointers.
native_leaves() {
	"${CC:-cc}" -O2 -g -fno-omit-frame-pointer -Dmain=demo -c -o leafdemo.o "$corpus/leaf/src/leafdemo.c"
	"${CC:-cc}" -O0 -o leafdemo leafdemo.o -xc - <<-E
		int demo(int, char **);
		static int inner(int argc, char **argv) { return demo(argc, argv); }
		static int outer(int argc, char **argv) { return inner(argc, argv); }
		int main(int argc, char **argv) { return outer(argc, argv); }
	E
	perf record -q -e cpu-clock -F 4000 -g -o - ./leafdemo 26000 | repeated 300 "$(uname -m)"
}
export -f repeated guest_leaves native_leaves

input leaves.data native_leaves
section 'Link registers, beside chains without'
for guest in 'arm64-gcc aarch64' 'arm64-pac aarch64' 'ppc64le-gcc ppc64le'; do
	name=${guest% *}
	input "$name.data" "guest_leaves $guest"
	race "--fold, $name" 0.77 1 "perfsplit -k SAMPLE -F time $name.data" "ccname --kallsyms /dev/null --symfs leaf-root --fold <$name.data" \
		'ccname --kallsyms /dev/null --symfs / --fold <leaves.data' 'perfsplit -k SAMPLE -F time leaves.data'
done
