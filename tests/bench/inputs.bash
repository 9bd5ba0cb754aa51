# shellcheck shell=bash disable=SC2016,SC2154 # run exports top and corpus
# The inputs that several parts use.

# record_workload SECONDS PERF_OPTION...
record_workload() {
	[ -e workload ] || "${CC:-cc}" -O1 -fno-omit-frame-pointer -o workload "$top/tests/helpers/workload.c"
	perf record -q -F 20000 "${@:2}" -o recorded ./workload "$1"
	cat recorded
	rm recorded
}

# A small recording's header, less its features, then four buffers of its 8DW entries in random order.
ptt_recording() {
	local model=$corpus/ptt/synthetic-8dw.data buffers=4 size=$((4 << 20)) data_start first_buffer
	data_start=$(od -An -j 40 -N 8 -t u8 "$model")
	first_buffer=$(($(perfsplit -k AUXTRACE -F file_offset "$model" | sed -n 1p) - 48)) # its record's header
	head -c 48 "$model"
	pack <<<"8:$((first_buffer - data_start + buffers * (48 + size))) z:48"
	head -c $first_buffer "$model" | tail -c +105
	perfsplit --aux 0 "$model" | od -An -v -w32 -t x1 | tr -d ' ' | awk -v buffers=$buffers -v size=$size '
		{ entry[NR - 1] = $0 }
		END {
			srand(1)
			for (buffer = 0; buffer < buffers; buffer++) {
				printf "71,0{ 8:%d 8:%d 8:0 4:0 4:-1 4:0 4:0 }\n", size, buffer * size
				for (i = 0; i < size / 32; i++)
					print "x:" entry[int(rand() * NR)]
			}
		}' | pack
}
export -f record_workload ptt_recording

input samples.data 'record_workload 36 -g'
input spe.data 'zstd -dc "$corpus/bench/spe-1m.data.zst"'
input ptt.data ptt_recording
input ftrace.dat 'zstd -dc "$corpus/bench/ftrace-1m.dat.zst"'
input perfetto.pftrace 'zstd -dc "$corpus/bench/perfetto-2m.pftrace.zst"'

# record_cpu_clock PERF_ARGUMENT...
record_cpu_clock() {
	perf record -q -e cpu-clock -F 4999 -o recorded "$@" >/dev/null
	cat recorded
	rm recorded
}
export -f record_cpu_clock

# 400 MB, of a small C++ program in which half of all frames are inlined.
input cxx-demo 'zstd -dc "$corpus/unwind/symfs.tar.zst" | tar -xO symfs/opt/demo/bin/cxx-gcc'
input cxx.data 'chmod +x cxx-demo; record_cpu_clock --call-graph dwarf -m 1024 ./cxx-demo 137 10'
input no-btf.dat "zstd -dc '$corpus/ftrace/linux-7.2.tar.zst' | tar xO --wildcards '*hwlat/v7.dat'"
