/* What holds for the packets of one writer, from one to the next in file order. */
#ifndef FTRACE_INPUT_PERFETTO_SEQUENCES_H
#define FTRACE_INPUT_PERFETTO_SEQUENCES_H

#include "ftrace/input/perfetto/packets.h"
#include "ftrace/input/perfetto/replay.h"

/* For sequences, streams, distinct symbols, and what each sequence has numbered, all together. */
#define SEQUENCE_ITEMS_MAX 1048576
#define SYMBOL_MAX_BYTES 512

struct sequence {
	struct table streams;	/* by machine and CPU */
	struct table symbols;	/* by index; each is a struct interned */
	struct table described; /* event classes by number */
	uint64_t drops;		/* how often packets went missing */
};

/* What all parts share. Each has its own table `by_id`, as traces that were joined number their writers alike. */
struct sequences {
	struct intern symbol_names;
	struct arena arena;
	size_t item_count;
};

/* These add what is new, and return NULL or false past the limit. */
struct sequence *sequences_get(struct sequences *all, struct table *by_id, uint32_t id);
struct cpu_stream *sequences_stream(struct sequences *all, struct sequence *sequence, uint32_t machine, uint32_t cpu);
bool sequences_describe(struct sequences *all, struct sequence *sequence, uint64_t number, struct event_class *class);
/* Takes in the packet's symbols, and what it says about earlier packets. */
bool sequences_follow(struct sequences *all, struct table *by_id, const struct perfetto_packet *packet);

/* For the end of a part. Streams stay valid, for the events that are still queued. */
void sequences_forget(struct sequences *all, struct table *by_id);
void sequences_free(struct sequences *all);

#endif
