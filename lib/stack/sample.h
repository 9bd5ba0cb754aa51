/* What SAMPLE, SPE and FRAME records have in common. */
#ifndef STACK_SAMPLE_H
#define STACK_SAMPLE_H

#include "stack/events.h"
#include "stack/location.h"

struct sample {
	uint64_t number, time, period, ip;
	int64_t cpu, pid, tid;
	const struct sampled_event *event;
	const struct interned *comm; /* NULL if unknown */
	enum mode mode;
	bool has_ip, has_chain;
};

/* Set `locations`; the rest begins as zeros. */
struct sample_reader {
	struct locations *locations;
	struct sampled_events events;
	const struct interned *last_comm;
};

struct sample sample_read(struct sample_reader *reader, const struct record *record);
/* The thread's name or, as in perf, ":TID". `room` has 2 * PUT_MAX bytes. */
struct span sample_comm(const struct sample *sample, char *room);

#endif
