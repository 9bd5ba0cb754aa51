/* A thread's time off the CPU ends in the sample of another thread's switch, which may go to another shard. */
#ifndef SPLIT_SWITCHES_H
#define SPLIT_SWITCHES_H

#include "split/shard.h"
#include "stack/input/off_cpu.h"

struct switches {
	struct sampled_events events;
	struct tracepoints tracepoints;
	struct switch_keys keys;
	struct table waiting; /* from a thread that has left the CPU to the shard that has that sample */
	struct table shards;  /* a mark for each that has a switch, by its number */
};

void switches_init(struct switches *switches, struct diag *diag);
/* Takes any record but a sample. */
void switches_note(struct switches *switches, const struct record *record);
/* Takes a sample that goes to `own`. Returns another shard that needs the SWITCH record in `switch_in`, or NULL. */
struct shard *switches_take(struct switches *switches, const struct record *sample, struct shard *own,
			    struct record *switch_in);
/* Makes the SHARD record of a CPU's shard. False if it needs none. */
bool switches_describe(const struct switches *switches, const struct shard *shard, struct record *record);
void switches_free(struct switches *switches);

#endif
