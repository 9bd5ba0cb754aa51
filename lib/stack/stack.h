/* A sample with its frames named: what every layout is made from, whether the input held chains or FRAME lines. */
#ifndef STACK_STACK_H
#define STACK_STACK_H

#include "stack/events.h"

/* A function, or all that has no name in one object. Each exists once, so a layout can note things on it. */
struct location {
	const struct interned *dso, *sym; /* NULL if unknown */
	enum mode mode;
	uint32_t label;	     /* the layout's number for it, from 1; 0 until it has one */
	uint32_t owner, row; /* --report: whose row it was last booked under, and that row */
};

#define NO_FILE_OFFSET UINT64_MAX

struct frame {
	uint64_t ip;
	uint64_t context; /* an enum context, or the value of a marker that has no name */
	uint64_t off;	  /* from the start of the symbol */
	uint64_t file_off;
	struct location *location;
};

struct sample {
	uint64_t number, time, period;
	int64_t cpu, pid, tid;
	const struct sampled_event *event;
	const struct interned *comm; /* NULL if unknown */
	enum mode mode;
	bool has_ip, has_chain;
	uint64_t ip;
};

struct stack {
	const struct sample *sample;
	const struct frame *frames; /* leaf first */
	size_t count;
	const struct frame *self; /* the sample's own address, nearly always `frames`; NULL only if count is 0 */
};

struct stack_sink {
	void (*take)(void *context, const struct stack *stack);
	void *context;
};

/* All zeros is an empty set. */
struct locations {
	struct intern names; /* of objects, symbols and threads */
	struct intern set;
};

/* NULL for an empty name. */
const struct interned *locations_name(struct locations *locations, struct span name);
struct location *locations_find(struct locations *locations, const struct interned *dso, const struct interned *sym,
				enum mode mode);
void locations_free(struct locations *locations);

/* What follows the last slash. */
struct span base_name(struct span path);
/* The thread's name or, as in perf, ":TID". `room` has 2 * PUT_MAX bytes. */
struct span sample_comm(const struct sample *sample, char *room);

/* As perf shows an address: by its offset in the file if it has one, which is the same in every process. */
static inline uint64_t frame_address(const struct frame *frame)
{
	return frame->file_off == NO_FILE_OFFSET ? frame->ip : frame->file_off;
}

#endif
