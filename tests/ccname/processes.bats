#!/usr/bin/env bats
# Maps across very many forks and exits.
load ../common

# short_lives COUNT: processes from pid 100 on, which each map a file of their own name, are sampled and exit.
short_lives() {
	awk -v count="$1" 'BEGIN { for (i = 1; i <= count; i++) {
		p = 99 + i
		print "FORK", i, "-", p, p, "ppid=1 ptid=1"
		print "MMAP2", i, "-", p, p, "mode=user addr=0x1000 len=4096 path=/tool" i % 3
		print "SAMPLE", i, "-", p, p, "mode=user ip=0x1000"
		print "EXIT", i, "-", p, p, "ppid=1 ptid=1"
	} }'
}

# last_object: of the last sample. Warnings go to the file `warnings`.
last_object() {
	ccname -F dso 2>warnings | tail -n 1
}

@test "a deep chain of forks sees each ancestor's maps as they were at the fork" {
	awk 'BEGIN {
		for (p = 2; p <= 600; p++) {
			print "FORK", p, "-", p, p, "ppid=" p - 1
			printf "MMAP2 %d - %d %d mode=user addr=0x%x len=8192 path=/%d\n", p, p, p, p * 4096, p
			printf "MMAP2 %d - %d %d mode=user addr=0x0 len=9999999 path=/too-late\n", p, p - 1, p - 1
		}
		for (p = 2; p <= 600; p++)
			printf "SAMPLE 999 - 600 600 mode=user ip=0x%x\n", p * 4096
	}' | ccname -q -F dso | diff - <(seq -f /%g 2 600)
}

@test "among many maps that overlap, each sample gets the latest of its time, in whatever order the times come" {
	awk 'BEGIN {
		for (m = 1; m <= 300; m++) {
			start[m] = 1 + m * 37 % 500; pages[m] = 1 + m % 7
			printf "MMAP2 %d - 1 1 mode=user addr=0x%x len=%d path=/%d\n", m, start[m] * 4096, pages[m] * 4096, m
		}
		count = split("100 300 33 299 100 20 300", times)
		for (turn = 1; turn <= count; turn++) {
			for (page = 1; page <= 520; page++) {
				printf "SAMPLE %d - 1 1 mode=user ip=0x%x\n", times[turn], page * 4096 + turn
				for (m = times[turn]; m && (page < start[m] || page >= start[m] + pages[m]);)
					m--
				print (m ? "/" m : "-") >"expected"
			}
		}
	}' >in
	ccname -q -F dso in | diff - expected
}

@test "memory stays flat as processes come and go" {
	needs_native
	same "$(short_lives 300000 | (ulimit -v 40000 && ccname -q -F dso) | sort | uniq -c | xargs)" \
		'100000 /tool0 100000 /tool1 100000 /tool2'
}

@test "an exited process is kept for late samples, and a warning tells when it no longer was" {
	late='SAMPLE 1 - 100 100 mode=user ip=0x1000'
	same "$({ short_lives 4000 && echo "$late"; } | last_object)" /tool1
	same "$({ short_lives 5000 && echo "$late"; } | last_object)" -
	grep -q 'process 100 .* its maps are forgotten' warnings
}

@test "it is kept if samples have not passed its exit, or may come at any time" {
	late='SAMPLE 1 - 100 100 mode=user ip=0x1000'
	same "$({ short_lives 5000 | grep -v ^SAMPLE && echo "$late"; } | last_object)" /tool1
	for notice in 'AUXTRACE_INFO - - - -' 'ATTR - - - - index=0 event=offcpu-time'; do
		same "$({ echo "$notice" && short_lives 5000 && echo "$late"; } | last_object)" /tool1
	done
}

@test "a process lives as long as any of its threads, and its children keep its maps" {
	printf '%s\n' 'MMAP2 0 - 7 7 mode=user addr=0x1000 len=4096 path=/daemon' 'FORK 0 - 7 8 ppid=7 ptid=7' \
		'FORK 0 - 9 9 ppid=7 ptid=7' 'EXIT 0 - 7 7 ppid=1 ptid=1' >start
	same "$({ cat start && short_lives 5000 && echo 'SAMPLE 9999 - 7 8 mode=user ip=0x1000'; } | last_object)" /daemon
	echo 'EXIT 0 - 7 8 ppid=1 ptid=1' >>start
	same "$({ cat start && short_lives 5000 && echo 'SAMPLE 9999 - 9 9 mode=user ip=0x1000'; } | last_object)" /daemon
}

@test "an exited process that is still sampled is kept, and a pid's earlier life is forgotten without its later one" {
	{
		printf '%s\n' 'MMAP2 0 - 7 7 mode=user addr=0x1000 len=4096 path=/lost-thread' 'EXIT 0 - 7 7 ppid=1 ptid=1' \
			'MMAP2 0 - 8 8 mode=user addr=0x1000 len=4096 path=/earlier' 'FORK 0.1 - 8 8 ppid=1 ptid=1' \
			'MMAP2 0.1 - 8 8 mode=user addr=0x1000 len=4096 path=/later' 'SAMPLE 0.5 - 7 9 mode=user ip=0x1000'
		short_lives 4200
		printf 'SAMPLE 9999 - %s mode=user ip=0x1000\n' '7 9' '8 8'
	} >in
	same "$(ccname -q -F dso in | tail -n 2 | xargs)" '/lost-thread /later'
}
