/* perf.data to records: what the header says, then the data in time order. */
#ifndef PERF_READER_H
#define PERF_READER_H

#include "base/input.h"
#include "records/perf_kinds.h"

/* All zeros is the default. */
struct perf_options {
	bool unsorted;
	bool header_only;
	bool never_spool;
	const char *directory;	/* that holds this `data` file, if the user named one */
	size_t aux_piece_size;	/* of AUXDATA records that will not be written; 0: that of lines */
	uint64_t unused_fields; /* of SAMPLE; only the branches' words and the vector registers are then left out */
};

void perf_read(struct input *in, const struct perf_options *options, const struct sink *sink);

#endif
