/* What the sideband records of a recording say about its SPE data: the CPUs, the clock, and who ran when. */
#ifndef HWTRACE_SPE_SESSION_H
#define HWTRACE_SPE_SESSION_H

#include "base/diag.h"
#include "base/mem.h"
#include "records/threads.h"

#define SPE_CPUS_MAX 65536
/* Of switches that wait for the SPE data of their time, over all CPUs. */
#define SWITCHES_MAX 1048576

struct task_switch {
	uint64_t time;
	int32_t pid, tid;
};

/* What the recording says of a CPU; 0 for what it does not. */
struct spe_model {
	bool is_described;
	uint64_t midr, pmu_type, filterable, least_period;
};

struct spe_cpu {
	struct spe_model model;
	struct task_switch running;
	ARRAY(struct task_switch) switches; /* those from `passed` on lie ahead */
	size_t passed;
	uint64_t forgotten_until;
};

struct spe_clock {
	bool is_known, is_short;
	unsigned shift;
	uint64_t mult, zero, cycles, mask;
};

/* Set `diag` and zero the rest. */
struct spe_session {
	struct diag *diag;
	const uint64_t *forced_midr;
	bool is_spe, has_switches, has_times, warned_of_switches;
	struct spe_model any_cpu; /* for streams that follow a thread, and CPUs that are not described */
	ARRAY(struct spe_cpu *) cpus;
	size_t switch_count;
	struct spe_clock clock;
	struct threads threads;
	uint64_t collisions, partials; /* AUX records with those flags */
};

/* Takes any record. */
void session_note(struct spe_session *session, const struct record *record);
/* Warns of what the hardware lost, and frees. */
void session_finish(struct spe_session *session);

/* NULL if the number is unknown or past the limit. The entry never moves. */
struct spe_cpu *session_cpu(struct spe_session *session, int64_t number);
struct spe_model session_model(struct spe_session *session, int64_t number);

/* Brings cpu->running up to `time`. */
void session_advance(struct spe_session *session, struct spe_cpu *cpu, uint64_t time);

/* Timer ticks to perf's nanoseconds. The arithmetic wraps, as `zero` may stand for a negative number. */
static inline uint64_t clock_time(const struct spe_clock *clock, uint64_t ticks)
{
	if (clock->is_short)
		ticks = clock->cycles + ((ticks - clock->cycles) & clock->mask);
	return clock->zero + (ticks >> clock->shift) * clock->mult +
	       ((ticks & (BIT(clock->shift) - 1)) * clock->mult >> clock->shift);
}

#endif
