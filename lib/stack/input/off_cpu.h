/* --weight off-cpu: holds the sample that is taken as a thread leaves the CPU, until the thread is back. */
#ifndef STACK_INPUT_OFF_CPU_H
#define STACK_INPUT_OFF_CPU_H

#include "line/name_filter.h"
#include "stack/sample.h"

/* The fields of sched_switch that name its two threads. */
struct switch_keys {
	struct key prev_pid, next_pid;
};

struct switch_keys switch_keys(void);
/* The thread that a sample of a switch says is next. False if it does not say. */
bool switch_next_thread(struct switch_keys *keys, struct tracepoints *tracepoints, const struct record *sample,
			uint64_t *tid);

struct off_cpu {
	/* The caller's to set. */
	struct sample_reader *samples;
	struct switch_keys switch_keys;
	struct name_filter *event_filter;
	struct sink sink; /* takes the held records, with samples->time_off_cpu set */

	const struct sampled_event *event; /* the one that is held, as two may sample the same switch */
	struct table threads;
	struct table cpus; /* what each has shown */
	struct arena arena;
	uint64_t shards_seen, shards_needed, last_switch_time;
	int64_t last_pid;
	bool goes_back_in_time, has_several_processes;
	uint64_t loss_count, timed_count, untimed_count;
	bool skips_switches; /* some sample stands for several */
};

/* Takes any record. Returns whether it was a sample that is not to be used now. */
bool off_cpu_take(struct off_cpu *off_cpu, const struct record *record);
/* Whether the input has the switches of only some CPUs, so that a thread may have run where it seems to wait. */
bool off_cpu_lacks_cpus(const struct off_cpu *off_cpu);
/* Warns of what could not be timed, and frees everything. */
void off_cpu_finish(struct off_cpu *off_cpu, struct diag *diag);

#endif
