#include "cli/record_source.h"

#include "line/reader.h"
#include "perf/migration.h"

struct watch {
	const struct sink *sink;
	const struct event_keys *event_keys;
	uint64_t lost_records, lost_samples, truncations;
	struct migration migration;
};

static inline void watch_record(void *context, const struct record *r)
{
	struct watch *watch = context;

	if (UNLIKELY(r->kind == &perf_kinds[KIND_LOST]))
		watch->lost_records += record_number(r, LOST_LOST, 0);
	else if (UNLIKELY(r->kind == &perf_kinds[KIND_LOST_SAMPLES]) && !record_has(r, LOST_SAMPLES_FILTERED))
		watch->lost_samples += record_number(r, LOST_SAMPLES_LOST, 0);
	else if (UNLIKELY(r->kind == &perf_kinds[KIND_AUX]))
		watch->truncations += record_number(r, AUX_FLAGS, 0) & AUX_TRUNCATED;
	else if (UNLIKELY(r->kind == &perf_kinds[KIND_FORMAT]))
		event_keys_note_format(watch->event_keys, r);
	sink_put(watch->sink, r);
}

static void take_line(void *context, const struct record *r)
{
	struct watch *watch = context;

	watch_record(watch, UNLIKELY(migration_wants(&watch->migration, r)) ? migration_take(&watch->migration, r) : r);
}

void source_read_records(struct source *source, const struct perf_options *options, const struct sink *sink)
{
	struct tool *tool = source->tool;
	bool is_perf = source_format(source) == FORMAT_PERF;
	struct watch watch = { .sink = sink, .event_keys = &tool->event_keys };
	struct sink watched = { .take = is_perf ? watch_record : take_line, .context = &watch };
	struct perf_options settings = options ? *options : (struct perf_options){ 0 };

	settings.directory = source->directory;
	if (is_perf)
		perf_read(&source->in, &settings, &watched);
	else
		lines_read(&source->in, &tool->spec->kinds, &watched);
	migration_free(&watch.migration);
	/* Newer versions of perf repeat the LOST records' total as LOST_SAMPLES, so the two must not be added. */
	if (watch.lost_records || watch.lost_samples)
		diag_warn(&tool->diag, "the kernel lost %" PRIu64 " records while recording",
			  watch.lost_records > watch.lost_samples ? watch.lost_records : watch.lost_samples);
	if (watch.truncations)
		diag_warn(&tool->diag, "the kernel lost hardware trace while recording: buffers truncated: %" PRIu64,
			  watch.truncations);
}
