/* Events in time order: following which thread runs on each CPU, and handing them to the sink. */
#ifndef FTRACE_INPUT_PERFETTO_REPLAY_H
#define FTRACE_INPUT_PERFETTO_REPLAY_H

#include "base/sort/time_queue.h"
#include "ftrace/input/perfetto/classes.h"
#include "ftrace/input/perfetto/message.h"
#include "ftrace/input/perfetto/tasks.h"

/* One CPU as one writer sees it. Several writers may record the same switches. */
struct cpu_stream {
	uint32_t machine;
	bool is_ruled_out; /* by the filters, so its events only tell of threads */
	/* In file order. */
	uint64_t last_time, drops_seen, damage_seen;
	bool has_begun, owes_notice, owes_reset;
	/* In time order. */
	struct thread_state *task; /* the thread that runs; NULL if unknown */
	int32_t tid, prio;
	bool knows_prio;
};

enum queued_form {
	QUEUED_MESSAGE,
	QUEUED_SWITCH,
	QUEUED_WAKING,
	QUEUED_LOSS, /* events are missing before this point */
	QUEUED_GAP,  /* the same, through damage that has been reported */
};

/* The body of a queue's entry. */
struct queued {
	struct cpu_stream *stream;
	struct event_class *class;
	union {
		uint64_t offset; /* of a message in the input */
		uint64_t detail; /* of a compact event, as are prio and flags */
	};
	int32_t tid; /* the thread that wrote a message, or that a compact event is about */
	int32_t prio;
	uint32_t size;
	int16_t flags;
	uint8_t form;
	char bytes[]; /* the message, or the name in a compact event */
};

/* Begin with `classes` and `tasks`. */
struct replay {
	struct classes *classes;
	struct tasks *tasks;
	const struct queue_entry *next; /* taken from the queue, and not yet handed over; or NULL */
	bool has_marked_loss;
	struct ftrace_event event;
	struct decoded decoded;
	char idle_name[2 * PUT_MAX];
};

/*
 * Hands over and forgets the entries up to and including `settled`. False if it stopped at one after `last`, which is
 * then `next`; nothing may be queued until that is handed over.
 */
bool replay_until(struct replay *replay, struct time_queue *queue, uint64_t settled, uint64_t last);

#endif
