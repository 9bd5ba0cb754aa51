#include "perf/decode.h"

void deliver_attr(struct perf_recording *rec, struct attr *attr)
{
	struct record r;

	attr_announce(&rec->attrs, attr, &r);
	threads_note(&rec->threads, &r);
	sink_put(rec->sink, &r);
}

void deliver_other(struct perf_recording *rec, const struct raw_record *raw, const char *problem)
{
	struct record r;

	if (problem || (problem = sideband_decode(rec, raw, &r))) {
		sideband_decode_unknown(raw, &r);
		sink_put(rec->sink, &r);
		diag_damage(rec->diag, raw->offset, "a record of type %" PRIu32 " %s", raw->type, problem);
		return;
	}
	rec->sampled = NULL;
	threads_note(&rec->threads, &r);
	sink_put(rec->sink, &r);
}
