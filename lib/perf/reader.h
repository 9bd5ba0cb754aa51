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
	uint64_t unused_fields; /* of SAMPLE, which may then be left out */
	bool skips_samples;
};

/* Hands over what the header says. `sink` gets all records but samples. The arguments must last until the close. */
struct perf_reader *perf_open(struct input *in, const struct perf_options *options, const struct sink *sink,
			      const struct sink *samples);
/* Reads some more, and hands over what is then known to be in order. False once it is time to close. */
bool perf_step(struct perf_reader *reader);
/* Hands over the rest, and frees. */
void perf_close(struct perf_reader *reader);

#endif
