/* ccname: names the frames of callchains, and folds, reports, compares or dumps them. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parse.h"
#include "profile/view.h"
#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/layout/script.h"
#include "stack/transform/lasting_names.h"
#include "stack/transform/shape.h"

/* clang-format off */
enum {
	FOLD, REPORT, TREE, CALLERS, CALLEES, SCRIPT, DUMP,
	EVENT, COMM, BRANCHES, FOCUS, HIDE, PRUNE, NO_RECURSION,
	BASE, WEIGHT, SORT, NO_CHILDREN, SAMPLES, PERCENT_LIMIT, ROOT, REVERSE, ANNOTATE,
	SOURCE, INLINE, SRCLINE, RAW_NAMES, DEMANGLE, FIND_FUNCTIONS, SYMFS, KALLSYMS, GUEST_KALLSYMS, VMLINUX
};
/* clang-format on */

static const struct option_spec options[] = {
	[FOLD] = { "fold", 0, NULL, "a line per distinct stack, for flame graphs" },
	[REPORT] = { "report", 0, NULL, "children and self percentages, a table per event" },
	[TREE] = { "tree", 0, NULL, "the call tree, heaviest branch first" },
	[CALLERS] = { "callers", 0, "FRAMES", "who calls this function; --callees FRAMES, what it calls" },
	[CALLEES] = { "callees", 0, "FRAMES", NULL },
	[SCRIPT] = { "script", 0, NULL, "the layout of perf script" },
	[DUMP] = { "dump", 0, NULL, "chains as recorded; also names the markers in perf report -D text" },
	[EVENT] = { "event", 'e', "NAME,...", "keep samples of these events; --comm NAME,... of these threads" },
	[COMM] = { "comm", 0, "NAME,...", NULL },
	[BRANCHES] = { "branches", 0, NULL, "a sample for each taken branch of a branch stack or of Arm SPE" },
	[FOCUS] = { "focus", 0, "FRAMES", "stacks from this function down; FRAMES is a name, pattern or test" },
	[HIDE] = { "hide", 0, "FRAMES", "drop these frames; --prune FRAMES drops what they call" },
	[PRUNE] = { "prune", 0, "FRAMES", NULL },
	[NO_RECURSION] = { "no-recursion", 0, NULL, "drop each frame that repeats its caller" },
	[BASE] = { "base", 0, "FILE", "compare with an earlier run, in --report or --fold; may be repeated" },
	[WEIGHT] = { "weight", 0, "KEY", "what to add up: period, count, off-cpu, or a key such as total_lat" },
	[SORT] = { "sort", 0, "KEY,...", "the rows of --report: comm pid tid cpu dso level sym srcline, or any key" },
	[NO_CHILDREN] = { "no-children", 0, NULL, "rows by self alone; -n, --show-nr-samples counts their samples" },
	[SAMPLES] = { "show-nr-samples", 'n', NULL, NULL },
	[PERCENT_LIMIT] = { "percent-limit", 0, "N", "no rows or branches under N percent" },
	[ROOT] = { "root", 0, "comm|pid|tid|none", "the first frame of a stack; --reverse begins at the leaf" },
	[REVERSE] = { "reverse", 0, NULL, NULL },
	[ANNOTATE] = { "annotate", 0, NULL, "mark folded kernel, JIT and inlined frames with _[k], _[j] and _[i]" },
	[SOURCE] = { "source", 'S', NULL, "add inlined functions, as in the source; --inline is the same" },
	[INLINE] = { "inline", 0, NULL, NULL },
	[SRCLINE] = { "srcline", 0, NULL, "source files and lines" },
	[RAW_NAMES] = { "raw-names", 0, NULL, "symbols as they are: turns off the next two" },
	[DEMANGLE] = { "demangle", 'C', "[short|full|name]", "the form of C++ and Rust names" },
	[FIND_FUNCTIONS] = { "find-functions", 0, NULL, "group stripped code by its unwind table's functions" },
	[SYMFS] = { "symfs", 0, "DIR", "look for binaries under this directory" },
	[KALLSYMS] = { "kallsyms", 0, "FILE", "the kernel's symbols; --guest-kallsyms FILE, a guest's" },
	[GUEST_KALLSYMS] = { "guest-kallsyms", 0, "FILE", NULL },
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
	.sections = { { FOLD, "Layouts" },
		      { EVENT, "Samples and stacks" },
		      { BASE, "Weights and rows" },
		      { SOURCE, "Names" } },
	.formats = stack_formats,
	.kinds = { { stack_kinds, STACK_KIND_COUNT },
		   { PERF_KINDS, SPE_KINDS, { &ftrace_kinds[KIND_EVENT], KIND_SPAN + 1 } } },
	.takes_many_files = true,
};

#define LAYOUTS (BIT(FOLD) | BIT(REPORT) | BIT(TREE) | BIT(CALLERS) | BIT(CALLEES) | BIT(SCRIPT) | BIT(DUMP))
#define CALLS (BIT(CALLERS) | BIT(CALLEES))
#define SUMS (BIT(FOLD) | BIT(REPORT) | BIT(TREE) | CALLS)
#define SUM_NAMES "--fold, --report, --tree, --callers or --callees"
#define SHAPES (BIT(FOCUS) | BIT(HIDE) | BIT(PRUNE) | BIT(NO_RECURSION))
#define FRAME_LINES BIT(63) /* the layout that needs no option */

/* The options that only some layouts take. */
static const struct {
	uint64_t options, layouts;
	const char *names;
} partners[] = {
	{ BIT(BASE), BIT(FOLD) | BIT(REPORT), "--report or --fold" },
	{ BIT(WEIGHT), ~(BIT(SCRIPT) | BIT(DUMP)), SUM_NAMES },
	{ SHAPES | BIT(BRANCHES), ~BIT(DUMP), "any layout but --dump" },
	{ BIT(SORT), BIT(REPORT) | FRAME_LINES, "--report" },
	{ BIT(NO_CHILDREN) | BIT(SAMPLES), BIT(REPORT), "--report" },
	{ BIT(PERCENT_LIMIT), SUMS, SUM_NAMES },
	{ BIT(ROOT) | BIT(REVERSE), BIT(FOLD) | BIT(TREE), "--fold or --tree" },
	{ BIT(ANNOTATE), BIT(FOLD), "--fold" },
};

struct ccname {
	struct tool tool;
	uint64_t layout;
	struct stack_options stacks;
	struct view_options view;
	struct frame_lines frame_lines;
	struct script script;
	struct frame_test function;
	struct stack_shape shape;
	struct lasting_names lasting_names;
	struct kallsyms_table guest;
	struct stack_inputs inputs;
};

static bool has(const struct ccname *c, size_t option)
{
	return tool_option(&c->tool, option);
}

/* Whether any of these fields is written or named. */
static bool wants(const struct ccname *c, size_t kind, uint64_t fields)
{
	return tool_wants(&c->tool, &stack_kinds[kind]) & fields;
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
	else if (!(c->layout & (BIT(REPORT) | BIT(TREE) | CALLS)))
		tool_print_text(tool, has(c, FOLD) ? "--fold" : has(c, SCRIPT) ? "--script" : "--dump");
	else if (tool_asks_for_records(tool))
		tool_print_records(tool, &stack_kinds[has(c, REPORT) ? KIND_REPORT
						      : has(c, TREE) ? KIND_TREE
								     : KIND_CALL]);
}

/* FRAME lines have the keys that a later --sort or --weight will need. */
static void check_frame_options(const struct ccname *c)
{
	const struct selection *grouped = &c->tool.summed;

	if (grouped->named.count > 1 || (grouped->named.count && !selection_has(grouped, &stack_kinds[KIND_FRAME])))
		diag_usage("--by counts samples here; perfsplit groups lines of other kinds");
	if (has(c, SORT) && (c->tool.grouping || (!c->view.keys.value_count && !c->view.keys.uses[BY_SRCLINE])))
		diag_usage("--sort goes with --report");
	if (has(c, WEIGHT) &&
	    (c->stacks.request.weight <= WEIGHT_COUNT || (c->tool.grouping && c->stacks.request.weight == WEIGHT_KEY)))
		diag_usage("--weight goes with " SUM_NAMES "%s",
			   c->tool.grouping ? "; --by adds up a key with --value" : "");
}

/* What the lines of branches have without -F. bolt.awk needs the addresses in the files. */
static void add_branch_keys(struct key_set *keys)
{
	const struct key_scope *scope = key_set_new_scope(keys, "--branches", KEY_WRITTEN);

	for (struct str names = str_of("vaddr target target_sym target_dso target_vaddr mispred cycles prev_target "
				       "prev_target_dso prev_target_vaddr");
	     names.len;)
		key_set_try(keys, scope, str_word(&names))->key.was_found = true; /* so none is missed */
}

static void choose_shape(struct ccname *c)
{
	static const char *const names[] = { "--focus", "--hide", "--prune" };
	struct stack_options *stacks = &c->stacks;
	struct tool *tool = &c->tool;

	c->shape.diag = &tool->diag;
	FOR_EACH (given, tool->options.occurrences, tool->options.occurrence_count) {
		struct shape_step *step = SHAPES >> given->option & 1 ? ARRAY_ADD(&c->shape.steps) : NULL;

		if (step)
			step->action = (enum shape_action)(given->option - FOCUS);
		if (step && step->action != SHAPE_NO_RECURSION)
			frame_test_init(&step->test, names[step->action], given->value, &stacks->locations,
					&stacks->request.keys, &tool->keys);
	}
	if (c->layout & CALLS)
		frame_test_init(&c->function, has(c, CALLEES) ? "--callees" : "--callers",
				tool_option(tool, has(c, CALLEES) ? CALLEES : CALLERS), &stacks->locations,
				&stacks->request.keys, &tool->keys);
}

static void choose_keys(struct ccname *c)
{
	struct tool *tool = &c->tool;
	unsigned uses = KEY_TESTED | KEY_COUNTED | KEY_GROUPED;

	if (c->layout == FRAME_LINES)
		check_frame_options(c);
	if (c->layout == FRAME_LINES && !tool->grouping)
		uses |= KEY_WRITTEN | KEY_WEIGHED;
	if (!has(c, DUMP) &&
	    key_set_fields(&tool->keys, &stack_kinds[KIND_FRAME], KEY_TESTED | KEY_COUNTED) & BIT(FRAME_DEPTH))
		diag_usage("depth cannot be tested, as a stack has every depth; "
			   "for the frame that was sampled, test self_sym, self_dso and the like");
	if (has(c, BRANCHES) && c->stacks.request.weight == WEIGHT_OFF_CPU)
		diag_usage("--branches have no time off the CPU");
	if (has(c, BRANCHES) && uses & KEY_WRITTEN && !tool->selection.chosen.count)
		add_branch_keys(&tool->keys);
	if (has(c, SCRIPT))
		key_set_try(&tool->keys, key_set_new_scope(&tool->keys, "--script", KEY_GROUPED), str_of(TEXT_KEY))
			->key.was_found = true;
	sample_keys_collect(&c->stacks.request.keys, &tool->keys, uses);
	filter_add_comms(&tool->filter, tool_option(tool, COMM));
	tool->event_keys.named_events = tool_option(tool, EVENT);
	tool->event_keys.kinds[0] = &stack_kinds[KIND_FRAME];
	tool->event_keys.kinds[1] = &perf_kinds[KIND_SAMPLE];
}

static void choose_view_options(struct ccname *c)
{
	struct tool *tool = &c->tool;
	struct str limit = str_of(has(c, PERCENT_LIMIT) ? tool_option(tool, PERCENT_LIMIT)
				  : has(c, TREE)	? "0.5"
							: "0");
	uint64_t millionths;

	if (!parse_fixed(str_split(&limit, '%'), 6, &millionths) || limit.len || millionths > 100000000)
		diag_usage("--percent-limit takes a number from 0 to 100, not '%s'", tool_option(tool, PERCENT_LIMIT));
	if (has(c, WEIGHT))
		weight_choose(&c->stacks.request, tool_option(tool, WEIGHT), &tool->keys);
	c->view = (struct view_options){
		.locations = &c->stacks.locations,
		.diag = &tool->diag,
		.out = &tool->out,
		.writer = tool->prints_records ? &tool->writer : NULL,
		.weight_name = c->stacks.request.weight == WEIGHT_PERIOD ? NULL : tool_option(tool, WEIGHT),
		.shows_source_lines = has(c, SRCLINE),
		.root = (enum root)option_choice(&tool->options, ROOT, has(c, TREE) ? ROOT_NONE : ROOT_COMM),
		.is_leaf_first = has(c, REVERSE),
		.annotates = has(c, ANNOTATE),
		.keys.of_sample = &c->stacks.request.keys,
		.percent_limit = (double)millionths / 1e6,
		.hides_children = has(c, NO_CHILDREN),
		.shows_samples = has(c, SAMPLES) || wants(c, KIND_REPORT, BIT(REPORT_SAMPLES)),
		.function = &c->function,
		.wants_callees = has(c, CALLEES),
	};
	if (has(c, SORT))
		sort_keys_add(&c->view.keys, tool_option(tool, SORT), &tool->keys);
}

/* Lines that are read back lack that key, so they are made anew. With -F all they are copied, as they are otherwise. */
static bool names_srcline(const struct ccname *c)
{
	const struct selection *selection = &c->tool.selection;

	return selection->chosen.count < stack_kinds[KIND_FRAME].field_count &&
	       key_set_fields(&c->tool.keys, &stack_kinds[KIND_FRAME], KEY_WRITTEN) & BIT(FRAME_SRCLINE);
}

static void choose_stack_options(struct ccname *c)
{
	struct stack_options *stacks = &c->stacks;
	struct sample_keys *keys = &stacks->request.keys;
	bool tests_stacks = c->tool.filter.expression.given || c->shape.steps.count || c->function.expression.text;

	name_filter_init_events(&stacks->event_filter, tool_option(&c->tool, EVENT));
	stacks->locations.demangles = has(c, DEMANGLE) || !has(c, RAW_NAMES);
	stacks->locations.form = (enum demangle_form)option_choice(&c->tool.options, DEMANGLE, DEMANGLE_SHORT);
	stacks->locations.joins_srclines =
		key_set_fields(&c->tool.keys, &stack_kinds[KIND_FRAME], KEY_ANY_USE) & BIT(FRAME_SRCLINE);
	stacks->naming = (struct naming_options){
		.inlines = has(c, INLINE) || has(c, SOURCE),
		.finds_functions = has(c, FIND_FUNCTIONS) || !has(c, RAW_NAMES),
		.tells_namesakes_apart = c->layout & (BIT(REPORT) | CALLS) ||
					 wants(c, KIND_FRAME, BIT(FRAME_DEFINED_AT) | BIT(FRAME_SELF_DEFINED_AT)),
		.source_lines =
			has(c, SRCLINE) || c->view.keys.uses[BY_SRCLINE] || wants(c, KIND_FRAME, FRAME_SOURCE_FIELDS),
		.build_ids = wants(c, KIND_FRAME, BIT(FRAME_BUILD_ID)),
	};
	stacks->naming.skips_symbols = c->layout == FRAME_LINES && !stacks->naming.inlines &&
				       !wants(c, KIND_FRAME, FRAME_SYMBOL_FIELDS) && !keys->names_addresses &&
				       !c->shape.steps.count;
	keys->are_simple = has(c, REPORT) && !tests_stacks && sort_keys_are_those_of_sample(&c->view.keys);
	/* The noise of a comparison depends on each sample's own weight. */
	stacks->only_adds_up = c->layout & SUMS && !tests_stacks && !c->view.keys.uses[BY_CPU] &&
			       (!c->view.keys.value_count || (keys->are_simple && !keys->has_numbers)) &&
			       !(has(c, BASE) && stacks->request.weight == WEIGHT_KEY);
	stacks->names_processes = c->view.keys.uses[BY_PID];
	stacks->changes_stacks = c->shape.steps.count;
	stacks->wants_branches = has(c, BRANCHES);
	stacks->needs_only_self = has(c, NO_CHILDREN) && !tests_stacks;
	stacks->keeps_frame_lines = c->layout == FRAME_LINES && !c->tool.grouping && !names_srcline(c);
}

static struct kallsyms_table *read_guest_kallsyms(struct ccname *c, const char *path)
{
	struct side_file file;
	struct input in;

	side_file_open(&file, path, &c->tool.diag);
	side_file_lend(&file, &in);
	kallsyms_table_read(&c->guest, &in, path, false);
	input_close(&in);
	side_file_close(&file);
	if (!c->guest.core.symbols.count)
		diag_warn(&c->tool.diag,
			  "--guest-kallsyms %s has no symbol with an address; copy /proc/kallsyms as root", path);
	return &c->guest;
}

static void open_inputs(struct ccname *c)
{
	struct tool *tool = &c->tool;
	struct symbol_search search = { .diag = &tool->diag,
					.symfs = tool_option(tool, SYMFS),
					.vmlinux = tool_option(tool, VMLINUX),
					.names_data = c->stacks.request.keys.names_addresses };
	struct stat status;

	if (search.symfs && (stat(search.symfs, &status) || !S_ISDIR(status.st_mode)))
		diag_usage("--symfs takes a directory, which '%s' is not", search.symfs);
	if (search.vmlinux && access(search.vmlinux, R_OK))
		diag_fatal("cannot open %s: %s", search.vmlinux, strerror(errno));
	if (has(c, GUEST_KALLSYMS))
		search.guest = read_guest_kallsyms(c, tool_option(tool, GUEST_KALLSYMS));
	stack_inputs_init(&c->inputs, tool, &c->stacks, search, tool_option(tool, KALLSYMS));
	c->inputs.frame_lines = c->stacks.keeps_frame_lines ? &c->frame_lines : NULL;
	c->inputs.dumps = has(c, DUMP);
	for (size_t i = 0; i < tool->options.operand_count || !i; i++)
		stack_inputs_add(&c->inputs, tool->options.operand_count ? tool->options.operands[i] : NULL, RUN_NOW);
	FOR_EACH (given, tool->options.occurrences, tool->options.occurrence_count)
		if (given->option == BASE)
			stack_inputs_add(&c->inputs, given->value, RUN_BASE);
	stack_inputs_open(&c->inputs, c->layout & SUMS);
	c->view.has_fractions = c->stacks.counts_fractions;
	c->view.events[RUN_NOW] = &c->inputs.events[RUN_NOW];
	c->view.events[RUN_BASE] = has(c, BASE) ? &c->inputs.events[RUN_BASE] : NULL;
	c->view.keys.has_only_names = c->inputs.has_folded;
}

static void add_to_groups(void *context, const struct stack *stack)
{
	struct ccname *c = context;
	struct where_lists frames = frame_lists_of(stack);
	struct frame_record sample;

	frame_record_of_sample(&sample, stack, &c->stacks.request.keys);
	grouping_add(c->tool.grouping, &sample.record, &frames);
	c->tool.summed.named_seen = true;
}

static struct stack_sink start_layout(struct ccname *c)
{
	struct sort_keys *keys = &c->view.keys;

	/* A comparison leaves out the thread's name, as perf diff does. */
	if (!keys->count)
		sort_keys_add(keys,
			      keys->has_only_names		? "sym"
			      : has(c, REPORT) && !has(c, BASE) ? "comm,dso,sym"
								: "dso,sym",
			      &c->tool.keys);
	if (has(c, SRCLINE))
		sort_keys_add(keys, "srcline", &c->tool.keys);
	/* An address in a file means nothing without that file. */
	if (keys->frame_fields & (BIT(FRAME_VADDR) | BIT(FRAME_FILE_OFF)))
		sort_keys_add(keys, "dso", &c->tool.keys);
	/* --focus takes the thread's name off a folded stack, so the stacks beside it must lack theirs. */
	if (has(c, FOCUS) && c->inputs.has_folded)
		c->view.root = ROOT_NONE;
	keys->namesakes = keys->has_only_names ? NAMESAKES_TOGETHER
			  : has(c, BASE)       ? NAMESAKES_APART_BY_FILE
					       : NAMESAKES_APART;
	keys->has_only_names |= (c->layout & CALLS) != 0;
	c->script = (struct script){ .out = &c->tool.out,
				     .events = c->view.events[RUN_NOW],
				     .keys = &c->stacks.request.keys,
				     .shows_source_lines = has(c, SRCLINE) };
	if (c->layout & SUMS)
		return (has(c, FOLD)	 ? fold_start
			: has(c, REPORT) ? report_start
			: has(c, TREE)	 ? tree_start
					 : calls_start)(&c->view);
	if (has(c, SCRIPT))
		return (struct stack_sink){ .take = script_write, .context = &c->script };
	if (c->tool.grouping)
		return (struct stack_sink){ .take = add_to_groups, .context = c };
	c->frame_lines = (struct frame_lines){ .writer = &c->tool.writer,
					       .locations = &c->stacks.locations,
					       .keys = &c->stacks.request.keys,
					       .shows_vaddr = wants(c, KIND_FRAME, BIT(FRAME_VADDR)) };
	return frame_lines_start(&c->frame_lines);
}

/* Stacks go through the renaming of --base and the transforms, and then to the layout. */
static struct stack_sink start_sinks(struct ccname *c)
{
	struct stack_sink sink = start_layout(c);

	c->lasting_names =
		(struct lasting_names){ .locations = &c->stacks.locations,
					.has_folded_lines = c->inputs.has_folded &&
							    (has(c, SRCLINE) || c->view.keys.uses[BY_SRCLINE]) };
	c->shape.names_by_address = has(c, REPORT) && !c->inputs.has_folded;
	sink = stack_shape_start(&c->shape, sink);
	return has(c, BASE) ? lasting_names_start(&c->lasting_names, sink) : sink;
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
	return c->inputs.has_named_frames && (lacks_inlines || lacks_lines || has(c, FIND_FUNCTIONS));
}

static void finish(struct ccname *c)
{
	struct diag *diag = &c->tool.diag;
	struct stack_options *stacks = &c->stacks;

	if (lacks_addresses(c))
		diag_warn(diag, "these frames were named already; give --inline, --srcline or --find-functions to the "
				"ccname that reads the recording");
	name_filter_finish(&stacks->event_filter, diag);
	stack_inputs_free(&c->inputs);
	free(stacks->request.keys.parsed.data);
	locations_free(&stacks->locations);
	kallsyms_table_free(&c->guest);
}

int main(int argc, char **argv)
{
	struct ccname c = { 0 };
	struct filter *filter = &c.tool.filter;

	tool_start(&c.tool, &spec, argc, argv);
	choose_layout(&c);
	choose_view_options(&c);
	choose_shape(&c);
	choose_keys(&c);
	choose_stack_options(&c);
	open_inputs(&c);
	filter->defers_expression = !has(&c, DUMP);
	if (!has(&c, DUMP))
		c.stacks.sink = start_sinks(&c);
	stack_inputs_read(&c.inputs, RUN_NOW);
	if (has(&c, BASE)) {
		filter_warn(filter, &c.tool.diag);
		stack_inputs_read(&c.inputs, c.view.run = RUN_BASE);
	}
	key_set_check_guesses(&c.tool.keys);
	stack_sink_finish(&c.stacks.sink);
	finish(&c);
	return tool_finish(&c.tool);
}
