#include "split/stats.h"

#include "line/table_printer.h"

bool is_header_kind(enum perf_kind kind)
{
	return kind < KIND_AUXDATA || kind == KIND_EVENT_TYPE || kind == KIND_TRACING_DATA;
}

void stats_note(struct stats *stats, const struct record *record)
{
	enum perf_kind kind = perf_kind_of(record);

	if (kind == KIND_HEADER)
		stats->is_file_mode = record_number(record, HEADER_LAYOUT, LAYOUT_PIPE) != LAYOUT_PIPE;
	if (kind == KIND_HEADER || kind == KIND_FEATURE)
		stats->is_in_header = stats->is_file_mode;
	else if (kind > KIND_AUXDATA)
		stats->is_in_header = false;
	if ((kind > KIND_AUXDATA && kind < KIND_STATS) ||
	    (!stats->is_in_header && (kind == KIND_ATTR || kind == KIND_FEATURE || kind == KIND_BUILD_ID)))
		stats->counts[kind]++;
}

void stats_emit(const struct stats *stats, const struct sink *sink)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_STATS]);
	for (size_t kind = 0; kind < PERF_KIND_COUNT; kind++) {
		record_set_str(&r, STATS_NAME, word_str(&perf_kinds[kind].name));
		record_set(&r, STATS_COUNT, stats->counts[kind]);
		if (stats->counts[kind])
			sink_put(sink, &r);
	}
}

void stats_print(const struct stats *stats, struct output *out)
{
	static const struct table_column columns[] = { { "name", 24, true }, { "count", 10, false } };
	struct table_printer table = { out, columns, COUNT_OF(columns), .gap = 1 };

	for (size_t kind = 0; kind < PERF_KIND_COUNT; kind++) {
		if (!stats->counts[kind])
			continue;
		table_print_text(&table, word_str(&perf_kinds[kind].name));
		table_print_number(&table, stats->counts[kind]);
	}
}
