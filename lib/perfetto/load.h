/* The second pass: from a packet to entries of the queue that no longer depend on their place in the file. */
#ifndef PERFETTO_LOAD_H
#define PERFETTO_LOAD_H

#include "perfetto/sequences.h"
#include "perfetto/survey.h"

/* Begin with all zeros and the four pointers. */
struct loader {
	const struct survey *survey;
	struct classes *classes;
	struct queue *queue;
	struct diag *diag;

	struct sequences sequences;
	struct table kernels; /* by machine, as the trace in hand has named them so far */
	bool has_bundles, is_later_trace;
	uint64_t damage_count;
	size_t notices_owed; /* streams that have lost events since their last one */
	struct bundle bundle;
	struct buffer rewritten;
};

void load_packet(struct loader *loader, const struct packet *packet);
void loader_free(struct loader *loader);

#endif
