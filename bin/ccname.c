/* ccname: names the frames of callchains, and folds, reports, compares or dumps them. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parse.h"
#include "profile/view.h"
#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/layout/script.h"
#include "stack/source.h"

/* clang-format off */
enum {
	FOLD, REPORT, CALLERS, CALLEES, SCRIPT, DUMP, BASE, WEIGHT, SORT, NO_CHILDREN, PERCENT_LIMIT, SAMPLES, ROOT,
	REVERSE, ANNOTATE, SOURCE, INLINE, SRCLINE, RAW_NAMES, DEMANGLE, FIND_FUNCTIONS, EVENT, COMM, SYMFS, KALLSYMS,
	VMLINUX
};
/* clang-format on */

static const struct option_spec options[] = {
	[FOLD] = { "fold", 0, NULL, "a line per distinct stack, for flame graphs" },
	[REPORT] = { "report", 0, NULL, "children and self percentages, a table per event" },
	[CALLERS] = { "callers", 0, "SYM", "who calls this function, by share of its weight" },
	[CALLEES] = { "callees", 0, "SYM", "what it calls" },
	[SCRIPT] = { "script", 0, NULL, "the layout of perf script" },
	[DUMP] = { "dump", 0, NULL, "chains as recorded; also names the markers in perf report -D text" },
	[BASE] = { "base", 0, "FILE", "compare with an earlier run, in --report or --fold" },
	[WEIGHT] = { "weight", 0, "KEY", "what to add up: period, count, off-cpu, or a key such as total_lat" },
	[SORT] = { "sort", 0, "KEY,...", "comm pid tid cpu dso level sym srcline cacheline, or a key of the sample" },
	[NO_CHILDREN] = { "no-children", 0, NULL, "rows by self alone" },
	[PERCENT_LIMIT] = { "percent-limit", 0, "N", "no rows under N percent" },
	[SAMPLES] = { "show-nr-samples", 'n', NULL, "a column of self samples" },
	[ROOT] = { "root", 0, "comm|pid|tid|none", "the first frame of a folded stack" },
	[REVERSE] = { "reverse", 0, NULL, "fold leaf first" },
	[ANNOTATE] = { "annotate", 0, NULL, "mark folded kernel, JIT and inlined frames with _[k], _[j] and _[i]" },
	[SOURCE] = { "source", 'S', NULL, "name frames as the source does, with inlined functions" },
	[INLINE] = { "inline", 0, NULL, "the same" },
	[SRCLINE] = { "srcline", 0, NULL, "source files and lines" },
	[RAW_NAMES] = { "raw-names", 0, NULL, "symbols as they are: turns off the next two" },
	[DEMANGLE] = { "demangle", 'C', "[short|full|name]", "the form of C++ and Rust names" },
	[FIND_FUNCTIONS] = { "find-functions", 0, NULL, "group stripped code by its unwind table's functions" },
	[EVENT] = { "event", 'e', "NAME,...", "keep samples of these events (shell patterns)" },
	[COMM] = { "comm", 0, "NAME,...", "keep samples of threads with these names" },
	[SYMFS] = { "symfs", 0, "DIR", "look for binaries under this directory" },
	[KALLSYMS] = { "kallsyms", 0, "FILE", "the kernel's symbols" },
	[VMLINUX] = { "vmlinux", 0, "FILE", "the kernel's symbols and debug information" },
};

static const struct tool_spec spec = {
	.name = "ccname",
	.summary = "Print a FRAME line, with mode and symbol, for each address in the callchains of a recording.",
	.examples = "  perfsplit <perf.data | ccname -F depth,context,level,sym\n"
		    "  perf record -g -o - -- ./app | ccname -S --fold >app.folded\n"
		    "  ccname -S --report --no-children --percent-limit 1 <perf.data\n",
	.options = options,
	.option_count = COUNT_OF(options),
	.formats = "perf|lines|text|folded",
	.kinds = { { stack_kinds, STACK_KIND_COUNT }, { PERF_KINDS, SPE_KINDS, { &ftrace_kinds[KIND_EVENT], 1 } } },
};

#define LAYOUTS (BIT(FOLD) | BIT(REPORT) | BIT(CALLERS) | BIT(CALLEES) | BIT(SCRIPT) | BIT(DUMP))
#define CALLS (BIT(CALLERS) | BIT(CALLEES))
#define FRAME_LINES BIT(63) /* the layout that needs no option */

/* The options that only some layouts take. */
static const struct {
	uint64_t options, layouts;
	const char *names;
} partners[] = {
	{ BIT(BASE), BIT(FOLD) | BIT(REPORT), "--report or --fold" },
	{ BIT(WEIGHT), ~(BIT(SCRIPT) | BIT(DUMP)), "--fold, --report, --callers or --callees" },
	{ BIT(SORT), BIT(REPORT) | FRAME_LINES, "--report" },
	{ BIT(NO_CHILDREN) | BIT(SAMPLES), BIT(REPORT), "--report" },
	{ BIT(PERCENT_LIMIT), BIT(REPORT) | CALLS, "--report, --callers or --callees" },
	{ BIT(ROOT) | BIT(REVERSE) | BIT(ANNOTATE), BIT(FOLD), "--fold" },
};

struct ccname {
	struct tool tool;
	uint64_t layout;
	struct stack_options stacks;
	struct view_options view;
	struct frame_lines frame_lines;
	struct script script;
	struct stack_source sources[RUN_COUNT];
	size_t source_count;
};

static bool has(const struct ccname *c, size_t option)
{
	return tool_option(&c->tool, option);
}

/* Whether -F or --where asks for any of these fields. */
static bool wants(struct ccname *c, size_t kind, uint64_t fields)
{
	struct tool *tool = &c->tool;

	return (tool->selection.subject == &stack_kinds[kind] ? tool_wants(tool, &stack_kinds[kind])
							      : where_fields(&tool->filter.where, &stack_kinds[kind])) &
	       fields;
}

static void request_key(struct ccname *c, struct str key)
{
	if (kind_find_field(&stack_kinds[KIND_FRAME], key) < 0 && is_sample_key(key))
		sample_keys_add(&c->stacks.request.keys, key);
}

static void choose_layout(struct ccname *c)
{
	struct tool *tool = &c->tool;
	size_t layout = 0;

	options_exclusive(&tool->options, LAYOUTS);
	while (layout <= DUMP && !has(c, layout))
		layout++;
	c->layout = layout <= DUMP ? BIT(layout) : FRAME_LINES;
	for (size_t i = 0; i < COUNT_OF(partners); i++)
		for (size_t option = 0; option < COUNT_OF(options); option++)
			if (partners[i].options & BIT(option) && has(c, option) && !(partners[i].layouts & c->layout))
				diag_usage("--%s goes with %s", options[option].name, partners[i].names);
	if (c->layout == FRAME_LINES)
		tool_print_records(tool, &stack_kinds[KIND_FRAME]);
	else if (!(c->layout & (BIT(REPORT) | CALLS)))
		tool_print_text(tool, has(c, FOLD) ? "--fold" : has(c, SCRIPT) ? "--script" : "--dump");
	else if (tool_asks_for_records(tool))
		tool_print_records(tool, &stack_kinds[has(c, REPORT) ? KIND_REPORT : KIND_CALL]);
}

/* FRAME lines have the keys that -F names, and those that a later --sort or --weight will need. */
static void choose_frame_keys(struct ccname *c)
{
	struct sample_request *request = &c->stacks.request;
	const struct selection *selection = &c->tool.selection;

	if (has(c, SORT) && !c->view.keys.sample_key_count && !c->view.keys.uses[BY_SRCLINE])
		diag_usage("--sort goes with --report");
	if (has(c, WEIGHT) && request->weight <= WEIGHT_COUNT)
		diag_usage("--weight goes with --fold, --report, --callers or --callees");
	if (request->weight == WEIGHT_KEY)
		sample_keys_add(&request->keys, request->weight_key.name);
	for (size_t i = 0; i < selection->chosen.count; i++)
		request_key(c, selection->chosen.items[i]);
	c->stacks.naming.skips_symbols = !c->stacks.naming.inlines && !wants(c, KIND_FRAME, FRAME_SYMBOL_FIELDS);
	c->frame_lines = (struct frame_lines){ &c->tool.writer, &c->stacks.locations, &request->keys,
					       .shows_vaddr = wants(c, KIND_FRAME, BIT(FRAME_VADDR)) };
}

static void choose_view_options(struct ccname *c)
{
	struct tool *tool = &c->tool;
	struct str limit = str_of(has(c, PERCENT_LIMIT) ? tool_option(tool, PERCENT_LIMIT) : "0");
	uint64_t millionths;

	if (!parse_fixed(str_split(&limit, '%'), 6, &millionths) || limit.len || millionths > 100000000)
		diag_usage("--percent-limit takes a number from 0 to 100, not '%s'", tool_option(tool, PERCENT_LIMIT));
	if (has(c, WEIGHT))
		weight_choose(&c->stacks.request, tool_option(tool, WEIGHT));
	c->view = (struct view_options){
		.locations = &c->stacks.locations,
		.diag = &tool->diag,
		.out = &tool->out,
		.writer = tool->prints_records ? &tool->writer : NULL,
		.weight_name = c->stacks.request.weight == WEIGHT_PERIOD ? NULL : tool_option(tool, WEIGHT),
		.shows_source_lines = has(c, SRCLINE),
		.root = (enum root)option_choice(&tool->options, ROOT, ROOT_COMM),
		.is_leaf_first = has(c, REVERSE),
		.annotates = has(c, ANNOTATE),
		.keys.of_sample = &c->stacks.request.keys,
		.percent_limit = (double)millionths / 1e6,
		.hides_children = has(c, NO_CHILDREN),
		.shows_samples = has(c, SAMPLES) || wants(c, KIND_REPORT, BIT(REPORT_SAMPLES)),
		.function = str_of(c->layout & CALLS ? tool_option(tool, has(c, CALLEES) ? CALLEES : CALLERS) : ""),
		.wants_callees = has(c, CALLEES),
	};
	if (has(c, SORT))
		sort_keys_add(&c->view.keys, tool_option(tool, SORT));
}

static void choose_stack_options(struct ccname *c)
{
	struct stack_options *stacks = &c->stacks;
	const struct where_tree *where = &c->tool.filter.where.tree;

	for (size_t i = 0; i < where->tests.count; i++)
		request_key(c, where->tests.items[i]->key);
	name_filter_init_events(&stacks->event_filter, tool_option(&c->tool, EVENT));
	name_filter_init(&stacks->comm_filter, "comm", tool_option(&c->tool, COMM));
	stacks->locations.demangles = has(c, DEMANGLE) || !has(c, RAW_NAMES);
	stacks->locations.form = (enum demangle_form)option_choice(&c->tool.options, DEMANGLE, DEMANGLE_SHORT);
	stacks->naming = (struct naming_options){
		.inlines = has(c, INLINE) || has(c, SOURCE),
		.finds_functions = has(c, FIND_FUNCTIONS) || !has(c, RAW_NAMES),
		.tells_namesakes_apart = c->layout & (BIT(REPORT) | CALLS) ||
					 wants(c, KIND_FRAME, BIT(FRAME_DEFINED_AT) | BIT(FRAME_SELF_DEFINED_AT)),
		.source_lines =
			has(c, SRCLINE) || c->view.keys.uses[BY_SRCLINE] || wants(c, KIND_FRAME, FRAME_SOURCE_FIELDS),
		.build_ids = wants(c, KIND_FRAME, BIT(FRAME_BUILD_ID)),
	};
}

static void open_sources(struct ccname *c)
{
	struct tool *tool = &c->tool;
	struct symbol_search search = { .diag = &tool->diag,
					.symfs = tool_option(tool, SYMFS),
					.vmlinux = tool_option(tool, VMLINUX) };
	struct stat status;

	if (search.symfs && (stat(search.symfs, &status) || !S_ISDIR(status.st_mode)))
		diag_usage("--symfs takes a directory, which '%s' is not", search.symfs);
	if (search.vmlinux && access(search.vmlinux, R_OK))
		diag_fatal("cannot open %s: %s", search.vmlinux, strerror(errno));
	c->source_count = has(c, BASE) ? RUN_COUNT : 1;
	for (size_t run = 0; run < c->source_count; run++) {
		struct stack_source *source = &c->sources[run];

		*source = (struct stack_source){ tool, c->layout == FRAME_LINES ? &c->frame_lines : NULL, has(c, DUMP),
						 .is_base = run == RUN_BASE };
		stack_source_open(source, run == RUN_BASE ? tool_option(tool, BASE) : tool_file(tool), &c->stacks,
				  search, tool_option(tool, KALLSYMS));
		c->view.events[run] = &source->builder.samples.events;
		c->view.keys.has_only_names |= source->format == FORMAT_FOLDED;
	}
}

/* Returns the view that sums the stacks, if the layout is one. */
static const struct profile_view *start_layout(struct ccname *c)
{
	const struct profile_view *view = has(c, FOLD)	      ? &fold_view
					  : has(c, REPORT)    ? &report_view
					  : c->layout & CALLS ? &calls_view
							      : NULL;
	struct sort_keys *keys = &c->view.keys;

	/* A comparison leaves out the thread's name, as perf diff does. */
	if (!keys->count)
		sort_keys_add(keys, keys->has_only_names	      ? "sym"
				    : has(c, REPORT) && !has(c, BASE) ? "comm,dso,sym"
								      : "dso,sym");
	if (has(c, SRCLINE))
		sort_keys_add(keys, "srcline");
	keys->namesakes = keys->has_only_names ? NAMESAKES_TOGETHER
			  : has(c, BASE)       ? NAMESAKES_APART_BY_FILE
					       : NAMESAKES_APART;
	keys->has_only_names |= view == &calls_view;
	c->script = (struct script){ &c->tool.out, c->view.events[RUN_NOW], has(c, SRCLINE) };
	if (view)
		c->stacks.sink = (struct stack_sink){ view->add, view->start(&c->view) };
	else if (has(c, SCRIPT))
		c->stacks.sink = (struct stack_sink){ script_write, &c->script };
	else
		c->stacks.sink = (struct stack_sink){ frame_lines_write, &c->frame_lines };
	return view;
}

/* Whether the options ask for more than the names that were read can give. */
static bool lacks_addresses(const struct ccname *c)
{
	const struct locations *locations = &c->stacks.locations;
	bool lacks_inlines = has(c, INLINE), lacks_lines = has(c, SRCLINE) || c->view.keys.uses[BY_SRCLINE];

	for (size_t i = 0; i < locations->list.count; i++) {
		lacks_inlines &= !locations->list.items[i]->inline_depth;
		lacks_lines &= !locations->list.items[i]->file;
	}
	return c->sources[RUN_NOW].builder.has_read_frames && (lacks_inlines || lacks_lines || has(c, FIND_FUNCTIONS));
}

static void finish(struct ccname *c)
{
	struct diag *diag = &c->tool.diag;
	struct stack_options *stacks = &c->stacks;

	if (lacks_addresses(c))
		diag_warn(diag, "these frames were named already; give --inline, --srcline or --find-functions to the "
				"ccname that reads the recording");
	for (size_t i = 0; i < c->view.keys.sample_key_count; i++)
		sample_key_finish(&stacks->request.keys.list[i], diag);
	name_filter_finish(&stacks->event_filter, diag);
	name_filter_finish(&stacks->comm_filter, diag);
	for (size_t run = 0; run < c->source_count; run++)
		stack_source_close(&c->sources[run]);
	free(c->frame_lines.recent);
	locations_free(&stacks->locations);
}

int main(int argc, char **argv)
{
	struct ccname c = { 0 };
	const struct profile_view *view;

	tool_start(&c.tool, &spec, argc, argv);
	choose_layout(&c);
	choose_view_options(&c);
	choose_stack_options(&c);
	if (c.layout == FRAME_LINES)
		choose_frame_keys(&c);
	open_sources(&c);
	view = start_layout(&c);
	for (; c.view.run < c.source_count; c.view.run++)
		stack_source_read(&c.sources[c.view.run]);
	if (view)
		view->finish(c.stacks.sink.context);
	finish(&c);
	return tool_finish(&c.tool);
}
