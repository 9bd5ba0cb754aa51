/*
 * Hardware trace buffers, as an AUXTRACE record and AUXDATA records each. A buffer has no time of its own, so it is
 * held until the sideband records of its round and the next are out: those say which task was running.
 */
#ifndef PERF_AUXTRACE_H
#define PERF_AUXTRACE_H

#include "base/journal.h"
#include "perf/recording.h"

#define AUX_ROUNDS_HELD 3

/* The buffers of one round. */
struct aux_batch {
	ARRAY(struct aux_buffer) buffers;
	struct journal copies; /* of those that cannot be read again */
};

/* Set `rec`; the rest starts as zeros. */
struct aux_queue {
	struct perf_recording *rec;
	bool is_timeless;	  /* nothing is gained by holding buffers */
	const struct input *file; /* where the buffers lie, if it is seekable */
	struct aux_batch batches[AUX_ROUNDS_HELD];
	size_t current;
};

/* Takes the buffer that follows a decoded AUXTRACE record from the input. False if the input ends inside it. */
bool aux_take(struct aux_queue *queue, const struct record *auxtrace, struct input *in);
/* Call these after the same of the other records. */
void aux_end_round(struct aux_queue *queue);
void aux_drain(struct aux_queue *queue);

#endif
