#include "cli/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "codec/unpack_input.h"

enum { FIELDS, HEADING, JSON, KINDS, ALL, WHERE, CPU, PID, TID, TIME, INPUT, FROM, QUIET, KEYS, VERSION, HELP };

static const struct option_spec common_options[] = {
	[FIELDS] = { "fields", 'F', "KEY,...", NULL },
	[HEADING] = { "heading", 'H', NULL, NULL },
	[JSON] = { "json", 0, NULL, NULL },
	[KINDS] = { "kinds", 'k', "KIND,...", NULL },
	[ALL] = { "all", 'a', NULL, NULL },
	[WHERE] = { "where", 'w', EXPRESSION_ARGUMENT, NULL },
	[CPU] = { "cpu", 0, "N,...", NULL },
	[PID] = { "pid", 0, "N,...", NULL },
	[TID] = { "tid", 0, "N,...", NULL },
	[TIME] = { "time", 0, "FROM,TO", NULL },
	[INPUT] = { "input", 'i', "FILE", NULL },
	[FROM] = { "from", 0, NULL, NULL }, /* its argument is each tool's own */
	[QUIET] = { "quiet", 'q', NULL, NULL },
	[KEYS] = { "keys", 0, NULL, NULL },
	[VERSION] = { "version", 0, NULL, NULL },
	[HELP] = { "help", 'h', NULL, NULL },
};

/* Several to a line, so that the help fits a screen. */
static const char common_help[] =
	"  -F, --fields KEY,...     only these fields (or all), tab-separated; -H, --heading names them\n"
	"  -k, --kinds KIND,...     only these kinds; -a, --all passes other lines on too\n"
	"  --json, --keys           write JSON Lines; list the kinds and their keys\n"
	"  -w, --where EXPR         keep data lines for which it holds: 'cpu == 2 && comm ~ kworker*'\n"
	"  --cpu, --pid, --tid N,N-M; --time FROM,TO or +FROM,+TO   shorthands for it\n"
	"  -i, --input FILE; --from %s; -q, --quiet; -h, --help; --version\n";

static const char *common(const struct tool *tool, size_t index)
{
	return tool->options.values[tool->common_options + index];
}

static void print_help(struct tool *tool)
{
	const struct tool_spec *spec = tool->spec;

	output_printf(&tool->out, "Usage: %s [OPTION]... [FILE]%s\n%s\n\n", spec->name,
		      spec->takes_many_files ? "..." : "", spec->summary);
	options_explain(&tool->options, 0, spec->option_count, &tool->out);
	output_printf(&tool->out, common_help, spec->formats);
	output_printf(&tool->out, "\nExamples:\n%s", spec->examples);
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

static bool reads_format(const struct tool *tool, enum format format)
{
	struct str names = str_of(tool->spec->formats);

	while (names.len)
		if (str_is(str_split(&names, '|'), format_names[format]))
			return true;
	return false;
}

/* On a terminal, what perf and trace-cmd would read. False if that is not there. */
static bool take_default_file(struct tool *tool)
{
	static char trace[] = "trace.dat", perf[] = "perf.data";
	char *name = reads_format(tool, FORMAT_TRACE_DAT) && !access(trace, F_OK) ? trace : perf;

	if (access(name, F_OK))
		return false;
	tool->options.operands[tool->options.operand_count++] = name;
	return true;
}

static void answer_questions(struct tool *tool)
{
	enum status status = STATUS_CLEAN;

	if (common(tool, HELP)) {
		print_help(tool);
	} else if (common(tool, VERSION)) {
		output_printf(&tool->out, "%s (traceline) %s\n", tool->spec->name, TRACELINE_VERSION);
	} else if (common(tool, KEYS)) {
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

/* Or the next file that we open would take the place of a closed one. Reading and writing still fail, as they should.
 */
static void reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH) < 0)
			diag_fatal("cannot reserve descriptor %d: %s", fd, strerror(errno));
}

void tool_start(struct tool *tool, const struct tool_spec *spec, int argc, char **argv)
{
	*tool = (struct tool){ .spec = spec, .in.fd = -1 };
	/* Past `ulimit -f`, a write should fail with a message like any other. */
	signal(SIGXFSZ, SIG_IGN);
	diag_init(&tool->diag, spec->name);
	reserve_standard_descriptors();
	output_init(&tool->out, STDOUT_FILENO, "the output");
	options_add(&tool->options, spec->options, spec->option_count);
	tool->common_options = options_add(&tool->options, common_options, COUNT_OF(common_options));
	tool->options.specs[tool->common_options + FROM].argument = spec->formats;
	options_parse(&tool->options, argc, argv);
	answer_questions(tool);

	if (tool->options.operand_count > 1 && !spec->takes_many_files)
		diag_usage("one file at a time, but '%s' is a second", tool->options.operands[1]);
	if (common(tool, HEADING) && (!common(tool, FIELDS) || common(tool, JSON)))
		diag_usage("-H goes with -F, and not with --json");
	tool->diag.quiet = common(tool, QUIET);
	filter_set_where(&tool->filter, common(tool, WHERE), &spec->kinds);
	filter_set(&tool->filter, COLUMN_TIME, common(tool, TIME));
	filter_set(&tool->filter, COLUMN_CPU, common(tool, CPU));
	filter_set(&tool->filter, COLUMN_PID, common(tool, PID));
	filter_set(&tool->filter, COLUMN_TID, common(tool, TID));
}

const char *tool_file(const struct tool *tool)
{
	const struct options *options = &tool->options;

	return options->operand_count && strcmp(options->operands[0], "-") ? options->operands[0] : NULL;
}

bool tool_asks_for_records(const struct tool *tool)
{
	return common(tool, FIELDS) || common(tool, JSON) || common(tool, KINDS) || common(tool, ALL);
}

static void write_damage(void *context, uint64_t offset, struct str message)
{
	struct tool *tool = context;
	struct record damage;

	record_start(&damage, &common_kinds[KIND_DAMAGE]);
	if (offset != NO_OFFSET)
		record_set(&damage, DAMAGE_OFFSET, offset);
	record_set_str(&damage, DAMAGE_MESSAGE, message);
	if (tool->prints_records)
		writer_put(&tool->writer, &damage);
	/* The message then follows the lines it comes after, and nothing is lost if the run ends here. */
	output_flush(&tool->out);
}

void tool_print_records(struct tool *tool, const struct kind *subject)
{
	const char *fields = common(tool, FIELDS), *kinds = common(tool, KINDS);

	selection_init(&tool->selection, &tool->spec->kinds, subject, kinds, fields, common(tool, ALL));
	tool->selection.all |= tool->spec->passes_all;
	writer_init(&tool->writer, &tool->out, &tool->selection, common(tool, JSON));
	tool->prints_records = true;
	tool->is_framed = tool->selection.all && !fields && !kinds;
}

uint64_t tool_wants(struct tool *tool, const struct kind *kind)
{
	return (tool->prints_records ? writer_wants(&tool->writer, kind) : 0) | where_fields(&tool->filter.where, kind);
}

bool tool_names_extra(const struct tool *tool, const struct kind *kind, struct str key)
{
	return selection_names_key(&tool->selection, key) || where_tests_extra(&tool->filter.where, kind, key);
}

void tool_print_text(struct tool *tool, const char *layout)
{
	if (tool_asks_for_records(tool))
		diag_usage("%s has a layout of its own: -F, --json, -k and --all do not apply", layout);
}

static void write_frame(struct tool *tool, const struct kind *kind)
{
	struct record record;

	record_start(&record, kind);
	if (kind == &common_kinds[KIND_BEGIN])
		record_set(&record, BEGIN_VERSION, LINE_FORMAT_VERSION);
	if (tool->is_framed)
		writer_put(&tool->writer, &record);
}

bool tool_format_is_forced(const struct tool *tool)
{
	return common(tool, FROM);
}

void tool_reject_input(struct tool *tool)
{
	diag_damage(&tool->diag, 0,
		    "the input is in no format that %s knows (--from %s forces one); raw SPE is for spedec, "
		    "raw PTT for pttdec, raw ftrace pages for ftfmt --tracefs",
		    tool->spec->name, tool->spec->formats);
}

static enum format choose_format(struct tool *tool, const char *forced)
{
	enum format format = FORMAT_PERF;

	if (forced && input_need(&tool->in, 1)) {
		while (strcmp(forced, format_names[format]))
			format++;
		return format;
	}
	format = sniff(&tool->in);
	if (format == FORMAT_NONE || reads_format(tool, format))
		return format;
	if (format == FORMAT_TEXT)
		return FORMAT_LINES;
	if (format == FORMAT_RAW)
		tool_reject_input(tool);
	else
		diag_damage(&tool->diag, NO_OFFSET, "the input is a %s; read it with ftfmt",
			    format == FORMAT_PERFETTO ? "Perfetto trace" : "trace.dat file");
	return FORMAT_NONE;
}

static bool is_directory(const char *path)
{
	struct stat status;

	return path && !stat(path, &status) && S_ISDIR(status.st_mode);
}

struct stat input_status(const char *path)
{
	char *file = path ? mem_printf(is_directory(path) ? "%s/data" : "%s", path) : NULL;
	struct stat status;

	if (file ? stat(file, &status) : fstat(STDIN_FILENO, &status))
		status = (struct stat){ 0 };
	free(file);
	return status;
}

/* With >> the lines would be added to the recording, and with > the shell has emptied it already. */
static void refuse_output_to_input(const struct input *in)
{
	struct stat input, output;

	if (!fstat(in->fd, &input) && S_ISREG(input.st_mode) && !fstat(STDOUT_FILENO, &output) &&
	    is_same_file(&input, &output))
		diag_fatal("%s is both the input and the output", in->name);
}

static bool is_operand(const struct tool *tool, const char *path)
{
	for (size_t i = 0; i < tool->options.operand_count; i++)
		if (tool->options.operands[i] == path)
			return true;
	return false;
}

enum format tool_open_path(struct tool *tool, const char *path)
{
	const char *forced = !path || is_operand(tool, path) ? common(tool, FROM) : NULL;
	bool is_first = !tool->has_opened;

	input_close(&tool->in);
	tool->directory = is_directory(path) ? path : NULL;
	if (tool->directory) {
		char *data = arena_alloc(&tool->options.arena, strlen(path) + sizeof "/data");

		stpcpy(stpcpy(data, path), "/data");
		path = data;
	}
	if (!path)
		input_from_fd(&tool->in, STDIN_FILENO, "standard input", &tool->diag);
	else if (!input_open(&tool->in, path, &tool->diag))
		diag_fatal("cannot open %s: %s", path, strerror(errno));
	refuse_output_to_input(&tool->in);
	tool->in.flush_first = &tool->out;
	tool->has_opened = true;
	if (!tool->diag.on_damage) {
		tool->diag.on_damage = write_damage;
		tool->diag.context = tool;
	}
	if (is_first)
		write_frame(tool, &common_kinds[KIND_BEGIN]);
	if (is_first && common(tool, HEADING) && tool->prints_records)
		writer_heading(&tool->writer);
	input_unpack(&tool->in);
	return choose_format(tool, forced);
}

enum format tool_open(struct tool *tool)
{
	return tool_open_path(tool, tool_file(tool));
}

void tool_end_records(struct tool *tool)
{
	write_frame(tool, &common_kinds[KIND_END]);
	tool->is_framed = tool->prints_records = false;
}

int tool_finish(struct tool *tool)
{
	tool_end_records(tool);
	output_finish(&tool->out);
	tool->diag.on_damage = NULL;
	/* Some file systems report a failed write only on a close, and do so for a duplicate too. */
	if (close(dup(STDOUT_FILENO)) && errno != EBADF)
		diag_system(&tool->diag, "cannot write the output");
	filter_finish(&tool->filter, &tool->diag);
	selection_finish(&tool->selection, &tool->diag);
	writer_free(&tool->writer);
	input_close(&tool->in);
	options_free(&tool->options);
	return diag_finish(&tool->diag);
}
