#include "split/stats.h"

#include "line/table_printer.h"

bool is_header_kind(enum perf_kind kind)
{
	return kind < KIND_AUXDATA || kind == KIND_EVENT_TYPE || kind == KIND_TRACING_DATA;
}

static void count_record(void *context, const struct record *record)
{
	struct stats *stats = context;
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

static void finish(void *context)
{
	static const struct table_column columns[] = { { "name", 24, true }, { "count", 10, false } };
	const struct stats *stats = context;
	struct table_printer table = { .out = stats->out, .columns = columns, .count = COUNT_OF(columns), .gap = 1 };
	struct record r;

	record_start(&r, &perf_kinds[KIND_STATS]);
	for (size_t kind = 0; kind < PERF_KIND_COUNT; kind++) {
		record_set_str(&r, STATS_NAME, word_str(&perf_kinds[kind].name));
		record_set(&r, STATS_COUNT, stats->counts[kind]);
		if (stats->counts[kind] && stats->records) {
			sink_put(stats->records, &r);
		} else if (stats->counts[kind]) {
			table_print_text(&table, record_str(&r, STATS_NAME));
			table_print_number(&table, stats->counts[kind]);
		}
	}
}

struct sink stats_start(struct stats *stats, const struct sink *records, struct output *out)
{
	*stats = (struct stats){ .records = records, .out = out };
	return (struct sink){ .take = count_record, .context = stats, .finish = finish };
}
