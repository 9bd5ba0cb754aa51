/* The second pass: from a packet to entries of the queue that no longer depend on their place in the file. */
#ifndef FTRACE_INPUT_PERFETTO_LOAD_H
#define FTRACE_INPUT_PERFETTO_LOAD_H

#include "ftrace/input/perfetto/sequences.h"
#include "ftrace/input/perfetto/survey.h"

/* Begin with `survey`, `classes`, `queue` and `diag`. */
struct loader {
	const struct survey *survey;
	struct classes *classes;
	struct time_queue *queue;
	struct diag *diag;

	struct trace_part *part; /* that the packets are of */
	struct sequences sequences;
	size_t notices_owed; /* streams that have lost events since their last one */
	struct bundle bundle;
	struct buffer rewritten;
};

void load_packet(struct loader *loader, const struct perfetto_packet *packet);
/* Frees the state of the part in hand. */
void loader_end_part(struct loader *loader);
void loader_free(struct loader *loader);

#endif
