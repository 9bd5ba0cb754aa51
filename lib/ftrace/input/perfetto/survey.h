/* The first pass over a trace: what must be known before its first event can be printed. */
#ifndef FTRACE_INPUT_PERFETTO_SURVEY_H
#define FTRACE_INPUT_PERFETTO_SURVEY_H

#include "ftrace/input/perfetto/bundle.h"
#include "ftrace/input/perfetto/classes.h"
#include "ftrace/input/perfetto/packets.h"
#include "ftrace/input/perfetto/tasks.h"

/* The bundles are counted off in stretches of about this many bytes. */
#define STRETCH_SIZE (64 * KIB)
#define CLOCKS_MAX 16
#define OTHER_KINDS_MAX 64

/* One of several traces that were joined, which can be read without those before it. */
struct trace_part {
	uint64_t offset, end;	     /* of the packets that the second pass has still to load */
	size_t stretch, stretch_end; /* of those packets */
	uint32_t first_machine; /* is added to the numbers of its machines, which are not those of an earlier part */

	/* What the second pass has found so far. */
	size_t filled;			 /* bytes of the stretch */
	struct table sequences, kernels; /* by number; by machine */
	uint64_t damage_count;
};

struct other_packets {
	uint64_t number, count;
};

struct survey {
	ARRAY(struct trace_part) parts;
	/* For each stretch, the time of the earliest event in it or later in its part. */
	ARRAY(uint64_t) earliest;
	struct table first_kernels; /* by machine */

	/* What brings each clock to that of the first bundle. */
	uint64_t shifts[CLOCKS_MAX];
	uint64_t clocks_seen, first_to_boot;

	uint64_t expansion_end; /* as in struct packet_walk */
	uint64_t lost_count;	/* by the kernel's own counters */
	uint64_t kprobe_misses;
	uint32_t cpu_count;
	bool has_other_machines, may_have_losses;
	/* Up to one without a count. The last takes any further kinds too. */
	struct other_packets others[OTHER_KINDS_MAX];
};

/* Fills in `survey`, which begins as all zeros, and tells `tasks` what each thread is called at first. */
void survey_trace(struct survey *survey, struct input *in, struct classes *classes, struct tasks *tasks);
void survey_free(struct survey *survey);

static inline uint64_t survey_shift(const struct survey *survey, const struct bundle *bundle)
{
	return survey->shifts[bundle->clock % CLOCKS_MAX];
}

/* Adds a bundle to the `filled` bytes of a stretch. True if that completes it. */
static inline bool stretch_add(size_t *filled, struct str bundle)
{
	*filled = *filled + bundle.len < STRETCH_SIZE ? *filled + bundle.len + 1 : 0;
	return !*filled;
}

#endif
