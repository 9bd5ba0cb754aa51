/* --weight off-cpu: holds the sample that is taken as a thread leaves the CPU, until the thread is back. */
#ifndef STACK_OFF_CPU_H
#define STACK_OFF_CPU_H

#include "line/name_filter.h"
#include "stack/sample.h"

/* Set the first three; the rest begins as zeros. */
struct off_cpu {
	struct sample_reader *samples;
	struct name_filter *event_filter;
	struct sink sink; /* takes the held records, with samples->time_off_cpu set */

	const struct sampled_event *event; /* the one that is held, as two may sample the same switch */
	struct table threads;
	struct sample_key prev_pid, next_pid;
	uint64_t loss_count, timed_count, untimed_count;
	bool skips_switches; /* some sample stands for several */
};

/* Takes any record. Returns whether it was a sample that is not to be used now. */
bool off_cpu_take(struct off_cpu *off_cpu, const struct record *record);
/* Warns of what could not be timed, and frees everything. */
void off_cpu_finish(struct off_cpu *off_cpu, struct diag *diag);

#endif
