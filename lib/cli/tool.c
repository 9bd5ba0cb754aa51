/* From the command line to a tool that is ready to read. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <strings.h>
#include <unistd.h>

#include "cli/common_options.h"

static const struct option_spec common_options[] = {
	[OPTION_FIELDS] = { "fields", 'F', "KEY,...", NULL },
	[OPTION_HEADING] = { "heading", 'H', NULL, NULL },
	[OPTION_JSON] = { "json", 0, NULL, NULL },
	[OPTION_KINDS] = { "kinds", 'k', "KIND,...", NULL },
	[OPTION_ALL] = { "all", 'a', NULL, NULL },
	[OPTION_WHERE] = { "where", 'w', EXPRESSION_ARGUMENT, NULL },
	[OPTION_CPU] = { "cpu", 0, "N,...", NULL },
	[OPTION_PID] = { "pid", 0, "N,...", NULL },
	[OPTION_TID] = { "tid", 0, "N,...", NULL },
	[OPTION_TIME] = { "time", 0, "FROM,TO", NULL },
	[OPTION_BY] = { "by", 0, "KEY,...", NULL },
	[OPTION_VALUE] = { "value", 0, "KEY", NULL },
	[OPTION_RATE] = { "rate", 0, EXPRESSION_ARGUMENT, NULL },
	[OPTION_DISTINCT] = { "distinct", 0, "KEY", NULL },
	[OPTION_INPUT] = { "input", 'i', "FILE", NULL },
	[OPTION_FROM] = { "from", 0, NULL, NULL }, /* its argument is each tool's own */
	[OPTION_QUIET] = { "quiet", 'q', NULL, NULL },
	[OPTION_KEYS] = { "keys", 0, NULL, NULL },
	[OPTION_VERSION] = { "version", 0, NULL, NULL },
	[OPTION_HELP] = { "help", 'h', NULL, NULL },
};

/* Several to a line, so that the help fits a screen. */
static const char common_help[] =
	"In every tool (see traceline(7)):\n"
	"  -F, --fields KEY,...     only these fields (or all), tab-separated; -H, --heading names them\n"
	"  -k, --kinds KIND,...; -a, --all (pass other lines on); --json; --keys (list kinds and keys)\n"
	"  -w, --where EXPR         keep data lines for which it holds: 'cpu == 2 && comm ~ kworker*'\n"
	"  --cpu, --pid, --tid N,N-M; --time FROM,TO or +FROM,+TO   shorthands for it\n"
	"  --by KEY,...             count data lines by these keys, or by buckets: time/0.1 KEY/log2 va%%64\n"
	"  --value KEY; --rate EXPR; --distinct KEY   add percentiles; a percentage; a count of values\n"
	"  -i, --input FILE; --from %s; -q, --quiet; -h, --help; --version\n";

static void print_help(struct tool *tool)
{
	const struct tool_spec *spec = tool->spec;

	output_printf(&tool->out, "Usage: %s [OPTION]... [FILE]%s\n%s\n\n", spec->name,
		      spec->takes_many_files ? "..." : "", spec->summary);
	for (size_t i = 0; i < spec->option_count; i++) {
		FOR_EACH (section, spec->sections, COUNT_OF(spec->sections))
			if (section->title && section->first == i)
				output_printf(&tool->out, "%s:\n", section->title);
		option_explain(&spec->options[i], &tool->out);
	}
	output_printf(&tool->out, common_help, tool->format_names);
	output_printf(&tool->out, "\nExamples (more in %s(1) and traceline-tutorial(7)):\n%s", spec->name,
		      spec->examples);
}

static void print_keys(struct tool *tool)
{
	const struct kind_list *own = &tool->spec->kinds.own;

	for (const struct kind *kind = own->kinds; kind < own->kinds + own->count; kind++) {
		struct str prefixes = str_of(kind->extra_prefixes ? kind->extra_prefixes : "");

		output_printf(&tool->out, "%s", kind->name.text);
		for (size_t i = 0; i < kind->field_count; i++)
			output_printf(&tool->out, " %.*s", STR_ARGS(field_key(&kind->fields[i])));
		while (prefixes.len) {
			struct str prefix = str_split(&prefixes, ',');

			output_printf(&tool->out, " %.*s*", STR_ARGS(prefix));
		}
		output_printf(&tool->out, "\n");
	}
}

static uint64_t formats_of(const struct tool_spec *spec)
{
	uint64_t formats = 0;

	for (const struct input_format *format = spec->formats; format->read; format++)
		formats |= BIT(format->name);
	return formats;
}

/* As "perf|lines|raw". */
static const char *list_formats(struct tool *tool)
{
	char *list = arena_alloc(&tool->options.arena, FORMAT_COUNT * PUT_MAX), *end = list;

	for (uint64_t left = formats_of(tool->spec); left;)
		end = stpcpy(stpcpy(end, end > list ? "|" : ""), format_names[take_lowest_bit(&left)]);
	return list;
}

/* On a terminal, what perf and trace-cmd would read. False if that is not there. */
static bool take_default_file(struct tool *tool)
{
	static char trace[] = "trace.dat", perf[] = "perf.data";
	char *name = formats_of(tool->spec) & BIT(FORMAT_TRACE_DAT) && !access(trace, F_OK) ? trace : perf;

	if (access(name, F_OK))
		return false;
	tool->options.operands[tool->options.operand_count++] = name;
	return true;
}

static void answer_questions(struct tool *tool)
{
	enum status status = STATUS_CLEAN;

	if (common_option(tool, OPTION_HELP)) {
		print_help(tool);
	} else if (common_option(tool, OPTION_VERSION)) {
		output_printf(&tool->out, "%s (traceline) %s\n", tool->spec->name, TRACELINE_VERSION);
	} else if (common_option(tool, OPTION_KEYS)) {
		print_keys(tool);
	} else if (!tool->options.operand_count && isatty(STDIN_FILENO) && !take_default_file(tool)) {
		tool->out.fd = STDERR_FILENO;
		print_help(tool);
		status = STATUS_FAILED;
	} else {
		return;
	}
	output_flush(&tool->out);
	_exit((int)status);
}

/* Occupies closed descriptors 0 to 2, so that open() cannot return them. Reading and writing them still fail. */
static void reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH) < 0)
			diag_fatal("cannot reserve descriptor %d: %s", fd, strerror(errno));
}

static bool groups_named_kinds(const struct tool *tool)
{
	const char *kinds = common_option(tool, OPTION_KINDS);

	return asks_for_groups(tool) && kinds && strcasecmp(kinds, common_kinds[KIND_GROUP].name.text);
}

void tool_start(struct tool *tool, const struct tool_spec *spec, int argc, char **argv)
{
	*tool = (struct tool){ .spec = spec, .event_keys.keys = &tool->keys };
	/* Past `ulimit -f`, a write should fail with a message like any other. */
	signal(SIGXFSZ, SIG_IGN);
	diag_init(&tool->diag, spec->name);
	reserve_standard_descriptors();
	output_init(&tool->out, STDOUT_FILENO, "the output");
	options_add(&tool->options, spec->options, spec->option_count);
	tool->common_options = options_add(&tool->options, common_options, COUNT_OF(common_options));
	tool->options.specs[tool->common_options + OPTION_FROM].argument = tool->format_names = list_formats(tool);
	options_parse(&tool->options, argc, argv);
	answer_questions(tool);

	if (tool->options.operand_count > 1 && !spec->takes_many_files)
		diag_usage("one file at a time, but '%s' is a second", tool->options.operands[1]);
	if (common_option(tool, OPTION_HEADING) &&
	    (!common_option(tool, OPTION_FIELDS) || common_option(tool, OPTION_JSON)))
		diag_usage("-H goes with -F, and not with --json");
	tool->diag.quiet = common_option(tool, OPTION_QUIET);
	tool->forced_format = common_option(tool, OPTION_FROM);
	filter_init(&tool->filter, &tool->keys, &spec->kinds, groups_named_kinds(tool));
	filter_add_where(&tool->filter, common_option(tool, OPTION_WHERE));
	filter_add_time(&tool->filter, common_option(tool, OPTION_TIME));
	filter_add_ids(&tool->filter, COLUMN_CPU, common_option(tool, OPTION_CPU));
	filter_add_ids(&tool->filter, COLUMN_PID, common_option(tool, OPTION_PID));
	filter_add_ids(&tool->filter, COLUMN_TID, common_option(tool, OPTION_TID));
}

const char *tool_file(const struct tool *tool)
{
	const struct options *options = &tool->options;

	return options->operand_count && strcmp(options->operands[0], "-") ? options->operands[0] : NULL;
}
