/* SPE streams to SPE records. */
#ifndef HWTRACE_SPE_DECODER_H
#define HWTRACE_SPE_DECODER_H

#include "hwtrace/spe/fields.h"
#include "hwtrace/spe/session.h"
#include "hwtrace/streams.h"

/* The context of spe_record_decoder. Set the first five members, and zero the rest. */
struct spe_decoder {
	const struct hwtrace *trace;
	struct spe_session *session;
	/* `events` are the bits of the record's list, which then need not be read back. */
	void (*take)(void *context, const struct record *record, uint64_t events);
	void *context;
	bool is_for_lines; /* `take` only writes record lines, so what is preformatted needs no values */
	struct sample_store store;
	struct record record;
};

extern const struct trace_decoder spe_record_decoder;

#endif
