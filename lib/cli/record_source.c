#include "cli/record_source.h"

#include "line/reader.h"
#include "perf/decode.h"

static inline void watch_record(void *context, const struct record *r)
{
	struct record_source *records = context;

	if (UNLIKELY(r->kind == &perf_kinds[KIND_LOST]))
		records->lost_records += record_number(r, LOST_LOST, 0);
	else if (UNLIKELY(r->kind == &perf_kinds[KIND_LOST_SAMPLES]) && !record_has(r, LOST_SAMPLES_FILTERED))
		records->lost_samples += record_number(r, LOST_SAMPLES_LOST, 0);
	else if (UNLIKELY(r->kind == &perf_kinds[KIND_AUX]))
		records->truncations += record_number(r, AUX_FLAGS, 0) & AUX_TRUNCATED;
	else if (UNLIKELY(r->kind == &perf_kinds[KIND_FORMAT]))
		event_keys_note_format(&records->tool->event_keys, r);
	sink_put(&records->sink, r);
}

/* Hands the line on as this release would have written it. */
NEVER_INLINE void migrate_line(struct record_source *records, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);
	struct record unpacked;

	if (kind == KIND_HEADER)
		records->saved.big = record_number(r, HEADER_ENDIAN, ENDIAN_LITTLE) == ENDIAN_BIG;
	if (kind == KIND_ATTR)
		records->has_off_cpu_event |= str_starts(record_str(r, ATTR_EVENT), OFF_CPU_EVENT);
	if (kind != KIND_SAMPLE) {
		records->saved.sampled = NULL;
		threads_note(&records->saved.threads, r);
	} else if (record_has(r, SAMPLE_RAW) && !record_has(r, SAMPLE_CHAIN) &&
		   str_starts(record_str(r, SAMPLE_EVENT), OFF_CPU_EVENT)) {
		unpacked = *r;
		r = perf_sample_unpack_off_cpu(&records->saved, &unpacked) ? &unpacked : r;
	}
	watch_record(records, r);
}

static void take_line(void *context, const struct record *r)
{
	struct record_source *records = context;

	if (UNLIKELY(records->has_off_cpu_event || r->kind == &perf_kinds[KIND_ATTR] ||
		     r->kind == &perf_kinds[KIND_HEADER]))
		migrate_line(records, r);
	else
		watch_record(records, r);
}

void record_source_open(struct record_source *records, struct source *source, const struct perf_options *options,
			const struct sink *sink)
{
	bool is_perf = source_format(source) == FORMAT_PERF;

	*records =
		(struct record_source){ .tool = source->tool,
					.sink = *sink,
					.watched = { .take = is_perf ? watch_record : take_line, .context = records },
					.options = options ? *options : (struct perf_options){ 0 } };
	records->options.directory = source->directory;
	if (is_perf)
		records->perf = perf_open(&source->in, &records->options, &records->watched, sink);
	else
		records->lines = lines_open(&source->in, &source->tool->spec->kinds, &records->watched);
}

bool record_source_step(struct record_source *records)
{
	return records->perf ? perf_step(records->perf) : lines_step(records->lines);
}

void record_source_close(struct record_source *records)
{
	struct tool *tool = records->tool;

	if (records->perf)
		perf_close(records->perf);
	else
		lines_close(records->lines);
	perf_recording_free(&records->saved);
	/* Newer versions of perf repeat the LOST records' total as LOST_SAMPLES, so the two must not be added. */
	if (records->lost_records || records->lost_samples)
		diag_warn(&tool->diag, "the kernel lost %" PRIu64 " records while recording",
			  u64_max(records->lost_records, records->lost_samples));
	if (records->truncations)
		diag_warn(&tool->diag, "the kernel lost hardware trace while recording: buffers truncated: %" PRIu64,
			  records->truncations);
}

void source_read_records(struct source *source, const struct perf_options *options, const struct sink *sink)
{
	struct record_source records;

	record_source_open(&records, source, options, sink);
	while (record_source_step(&records))
		continue;
	record_source_close(&records);
}
