/* SPE streams to SPE records. */
#ifndef HWTRACE_SPE_DECODER_H
#define HWTRACE_SPE_DECODER_H

#include "hwtrace/spe/fields.h"
#include "hwtrace/spe/session.h"
#include "hwtrace/streams.h"

/* The context of spe_record_decoder. */
struct spe_decoder {
	const struct hwtrace *trace;
	struct spe_session *session;
	const struct sink *sink;
	uint64_t required_events; /* the filter drops what lacks any, and once it is settled it need not see that */
	const struct filter *filter;
	bool has_records, has_warned_of_overlap;
	struct sample_store store;
	struct record record;
};

/* The decoder is all zeros. Most of it is a cache, whose pages a short run need not touch. */
void spe_decoder_init(struct spe_decoder *decoder, const struct hwtrace *trace, struct spe_session *session,
		      const struct sink *sink);
extern const struct trace_decoder spe_record_decoder;

#endif
