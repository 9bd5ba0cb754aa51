#include "perf/migration.h"

#include "perf/sample.h"

static bool is_packed_off_cpu_sample(const struct record *line)
{
	return record_has(line, SAMPLE_RAW) && !record_has(line, SAMPLE_CHAIN) &&
	       str_starts(record_str(line, SAMPLE_EVENT), OFF_CPU_EVENT);
}

const struct record *migration_take(struct migration *migration, const struct record *line)
{
	enum perf_kind kind = perf_kind_of(line);
	struct perf_recording *rec = &migration->recording;

	if (kind == KIND_SAMPLE) {
		if (!is_packed_off_cpu_sample(line))
			return line;
		migration->migrated = *line;
		return perf_sample_unpack_off_cpu(rec, &migration->migrated) ? &migration->migrated : line;
	}
	if (kind == KIND_HEADER)
		rec->big = record_number(line, HEADER_ENDIAN, ENDIAN_LITTLE) == ENDIAN_BIG;
	if (kind == KIND_ATTR)
		migration->has_off_cpu_event |= str_starts(record_str(line, ATTR_EVENT), OFF_CPU_EVENT);
	rec->sampled = NULL;
	threads_note(&rec->threads, line);
	return line;
}

void migration_free(struct migration *migration)
{
	perf_recording_free(&migration->recording);
}
