#include "group/grouping.h"

static struct key_scope *scope_for(struct key_set *keys, const struct key_scope *kinds, const char *option,
				   unsigned use)
{
	struct key_scope *scope = key_set_new_scope(keys, option, use);

	*scope = *kinds;
	scope->option = option;
	scope->use = use;
	scope->takes_buckets = use == KEY_GROUPED;
	return scope;
}

/* No name may come twice in a record: a key named like a figure keeps its prefix, and a repeated key its bucket. */
static void add_key(struct grouping *g, struct wanted_key *wanted)
{
	struct str name =
		kind_find_field(&g->kind, wanted->key.name) >= 0 ? wanted->as_argument : key_own_name(&wanted->key);

	if (g->key_count == GROUP_KEYS_MAX)
		diag_usage("--by takes at most %d keys", GROUP_KEYS_MAX);
	for (size_t i = 0; i < g->key_count; i++) {
		if (str_equal(g->keys[i]->spelling, wanted->key.spelling) ||
		    (str_equal(g->names[i], name) && !g->keys[i]->bucket && !wanted->key.bucket))
			return;
		if (str_equal(g->names[i], name) && wanted->key.bucket)
			name = wanted->key.spelling;
		else if (str_equal(g->names[i], name))
			g->names[i] = g->keys[i]->spelling;
	}
	g->keys[g->key_count] = &wanted->key;
	g->names[g->key_count++] = column_named(name) == COLUMN_KIND ? str_of(LINE_KIND_KEY) : name;
}

void grouping_init(struct grouping *g, const struct group_options *options, struct key_set *keys,
		   const struct key_scope *kinds, struct diag *diag)
{
	const struct key_scope *by = scope_for(keys, kinds, "--by", KEY_GROUPED);

	*g = (struct grouping){ .diag = diag, .kind = common_kinds[KIND_GROUP], .clock_key = key_of(str_of("clock")) };
	g->kind.fields = memcpy(g->fields, g->kind.fields, sizeof g->fields);
	for (struct str list = str_of(options->by ? options->by : ""); list.len || (options->by && !g->key_count);)
		add_key(g, key_set_add(keys, by, str_trim(str_split(&list, ','))));
	if (options->value)
		g->value_key = &key_set_add_numeric(keys, scope_for(keys, kinds, "--value", KEY_GROUPED),
						    str_of(options->value))
					->key;
	if (options->distinct)
		g->distinct_key =
			&key_set_add(keys, scope_for(keys, kinds, "--distinct", KEY_GROUPED), str_of(options->distinct))
				 ->key;
	if (options->rate)
		where_compile(&g->rate, options->rate, keys, scope_for(keys, kinds, "--rate", KEY_COUNTED));
	statistics_init(&g->statistics, diag);
}

static inline void note_clock(struct grouping *g, const struct record *r)
{
	struct cell clock;

	*(key_read(&g->clock_key, r, &clock) ? &g->has_ticks : &g->has_nanoseconds) = true;
}

static inline uint32_t find_row(struct grouping *g, const struct record *r)
{
	g->tuple.len = 0;
	for (size_t i = 0; i < g->key_count; i++) {
		struct cell cell;

		if (key_read(g->keys[i], r, &cell) && UNLIKELY(cell.field->meaning == MEANS_DURATION)) {
			g->is_duration[i] = true;
			note_clock(g, r);
		}
		cell_simplify(&cell, &g->store);
		tuple_add(&g->tuple, &cell);
	}
	return tuple_set_add(&g->rows, buffer_str(&g->tuple));
}

static void report_limit(struct grouping *g, const char *what)
{
	diag_damage(g->diag, NO_OFFSET,
		    "the %s are past the limit of %d, or of %d MiB; lines with further ones are left out", what,
		    TUPLES_MAX, TUPLE_BYTES_MAX_MIB);
}

NEVER_INLINE bool add_row(struct grouping *g, uint32_t row, const struct record *r)
{
	if (row == NO_TUPLE) {
		report_limit(g, "groups");
		return false;
	}
	if (!row && !g->value_key && r->kind->default_value) {
		g->default_key = key_of(str_of(r->kind->default_value));
		g->value_key = &g->default_key;
	}
	*ARRAY_ADD(&g->counts) = 0;
	if (g->rate.text)
		*ARRAY_ADD(&g->matches) = 0;
	if (g->distinct_key)
		*ARRAY_ADD(&g->distinct_counts) = 0;
	return true;
}

static inline void add_value(struct grouping *g, uint32_t row, const struct record *r)
{
	struct cell cell;
	bool is_negative;

	if (key_read(g->value_key, r, &cell) && UNLIKELY(cell.field->type == TYPE_FOREIGN))
		cell_simplify(&cell, &g->store);
	if (UNLIKELY(!cell.field || !type_is_numeric(cell.field->type))) {
		g->valueless_count++;
		return;
	}
	if (UNLIKELY(!g->value_field))
		g->value_field = cell.field;
	if (cell.field->meaning == MEANS_DURATION)
		note_clock(g, r);
	is_negative = cell_is_negative(&cell);
	g->has_negative_values |= is_negative;
	statistics_add(&g->statistics, row, cell.value.number, is_negative);
}

static void add_distinct(struct grouping *g, uint32_t row, const struct record *r)
{
	size_t known = g->distinct_values.ends.count;
	struct cell cell;

	if (!key_read(g->distinct_key, r, &cell))
		return;
	cell_simplify(&cell, &g->store);
	g->tuple.len = 0;
	buffer_add(&g->tuple, &(uint64_t){ row }, sizeof(uint64_t));
	tuple_add(&g->tuple, &cell);
	if (tuple_set_add(&g->distinct_values, buffer_str(&g->tuple)) == NO_TUPLE)
		report_limit(g, "distinct values");
	g->distinct_counts.items[row] += g->distinct_values.ends.count - known;
}

void grouping_add(struct grouping *g, const struct record *r, const struct where_lists *lists)
{
	uint32_t row = find_row(g, r);

	if (UNLIKELY(row >= g->counts.count) && !add_row(g, row, r))
		return;
	g->line_count++;
	g->counts.items[row]++;
	if (g->value_key)
		add_value(g, row, r);
	if (g->rate.text)
		g->matches.items[row] += where_holds(&g->rate, r, lists);
	if (g->distinct_key)
		add_distinct(g, row, r);
}

void grouping_finish(struct grouping *g, const struct sink *records, struct output *out)
{
	tuple_set_close(&g->rows);
	tuple_set_free(&g->distinct_values);
	if (g->value_key)
		statistics_rank(&g->statistics, g->counts.count);
	group_rows_write(g, records, out);
	if (g->valueless_count && g->value_key)
		diag_warn(g->diag,
			  "--value: %" PRIu64 " of %" PRIu64 " lines have no number as %.*s, and are only counted",
			  g->valueless_count, g->line_count, STR_ARGS(g->value_key->name));
	if (g->has_ticks && g->has_nanoseconds)
		diag_warn(g->diag,
			  "some durations are in ticks and others in nanoseconds; add clock to the keys of --by");
	where_finish(&g->rate, g->diag);
	statistics_free(&g->statistics);
	tuple_set_free(&g->rows);
	free(g->counts.items);
	free(g->matches.items);
	free(g->distinct_counts.items);
	free(g->tuple.data);
	free(g->store.data);
}
