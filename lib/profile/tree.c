#include "line/table_printer.h"
#include "profile/names.h"
#include "profile/stack_sums.h"
#include "profile/weight.h"

#define INDENTED_MAX 200 /* levels */
#define OBJECT_WIDTH_MAX 40

/* As stack_sums_branches() takes them. */
static uint32_t *rank_locations(const struct view_options *options)
{
	size_t count = options->locations->list.count;
	struct str *texts = mem_resize(NULL, count, 2 * sizeof *texts);
	struct buffer text = { 0 };
	struct arena arena = { 0 };
	uint32_t *ranks;

	for (size_t i = 0; i < count; i++, text.len = 0) {
		struct str object = object_name(options->locations->list.items[i]);

		add_frame_name(&text, options->locations, options->locations->list.items[i],
			       options->shows_source_lines);
		buffer_add(&text, "", 1);
		buffer_add(&text, object.data, object.len);
		texts[2 * i] = texts[2 * i + 1] = arena_copy(&arena, buffer_str(&text));
	}
	ranks = rank_texts(texts, 2 * count);
	arena_free(&arena);
	free(text.data);
	free(texts);
	return ranks;
}

static void write_record(const struct view_options *options, const struct branch *branch, struct str label,
			 uint64_t total)
{
	struct str object = object_name(options->locations->list.items[branch->location]);
	struct record r;

	record_start(&r, &stack_kinds[KIND_TREE]);
	record_set(&r, TREE_DEPTH, branch->depth);
	record_set_str(&r, TREE_SYM, label);
	if (object.len)
		record_set_str(&r, TREE_DSO, object);
	record_set(&r, TREE_CHILDREN, hundredths_of(percent_of(branch->weights[RUN_NOW], total)));
	record_set(&r, TREE_SELF, hundredths_of(percent_of(branch->self, total)));
	record_set(&r, TREE_CHILDREN_PERIOD, whole_weight(branch->weights[RUN_NOW], options));
	record_set(&r, TREE_SELF_PERIOD, whole_weight(branch->self, options));
	writer_put(options->writer, &r);
}

static void write_rows(const struct view_options *options, branch_list branches, uint64_t total)
{
	struct table_column columns[] = {
		{ "Children", 8, false }, { "Self", 8, false }, { "Shared Object", 13, true }, { "Symbol", 0, true }
	};
	struct table_printer table = {
		.out = options->out, .columns = columns, .count = COUNT_OF(columns), .indent = 2, .gap = 2
	};
	struct buffer text = { 0 };

	FOR_EACH (branch, branches.items, branches.count) {
		size_t width = object_name(options->locations->list.items[branch->location]).len;

		columns[2].width = width > columns[2].width && width <= OBJECT_WIDTH_MAX ? width : columns[2].width;
	}
	if (!options->writer && branches.count)
		table_print_heading(&table, "# ");
	FOR_EACH (branch, branches.items, branches.count) {
		const struct location *location = options->locations->list.items[branch->location];

		/* Self belongs to the function that was sampled, at whichever end of the tree that is. */
		if (options->is_leaf_first)
			branch->self = branch->depth ? 0 : branch->weights[RUN_NOW];
		if (percent_of(branch->weights[RUN_NOW], total) < options->percent_limit)
			continue;
		text.len = 0;
		for (size_t i = 0; !options->writer && i < size_min(branch->depth, INDENTED_MAX); i++)
			buffer_add(&text, "  ", 2);
		add_frame_name(&text, options->locations, location, options->shows_source_lines);
		if (options->writer) {
			write_record(options, branch, buffer_str(&text), total);
			continue;
		}
		table_print_percent(&table, hundredths_of(percent_of(branch->weights[RUN_NOW], total)));
		table_print_percent(&table, hundredths_of(percent_of(branch->self, total)));
		table_print_text(&table, object_name(location).len ? object_name(location) : str_of("-"));
		table_print_text(&table, buffer_str(&text));
	}
	free(text.data);
}

static void tree_finish(void *context)
{
	struct stack_sums *sums = context;
	uint32_t *ranks = rank_locations(sums->options);
	uint64_t totals[RUN_COUNT];
	size_t count;
	struct keyed *stacks = stack_sums_list(sums, "counted", &count);
	branch_list branches = stack_sums_branches(sums, stacks, count, ranks, totals);

	write_rows(sums->options, branches, totals[RUN_NOW]);
	free(branches.items);
	free(stacks);
	free(ranks);
	stack_sums_free(sums);
}

struct stack_sink tree_start(const struct view_options *options)
{
	return stack_sums_start(options, tree_finish);
}
