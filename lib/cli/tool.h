/*
 * What the five tools share, from the command line to the exit status. A main goes:
 *
 *	tool_start(&tool, &spec, argc, argv);
 *	tool_print_records(&tool, &kind);   or   tool_print_text(&tool, "--fold");
 *	switch (tool_open(&tool)) { ...decode, and hand each record to tool_emit()... }
 *	return tool_finish(&tool);
 */
#ifndef CLI_TOOL_H
#define CLI_TOOL_H

#include <sys/stat.h>

#include "cli/options.h"
#include "cli/sniff.h"
#include "line/filter.h"
#include "line/writer.h"

#define TRACELINE_VERSION "0.1.0"

struct tool_spec {
	const char *name;
	const char *summary;
	const char *examples; /* whole lines, indented by two spaces */
	const struct option_spec *options;
	size_t option_count;
	/* The values of --from, as "perf|lines|raw". Without "text", all text is read as lines. */
	const char *formats;
	struct kind_set kinds;
	bool passes_all;       /* perfsplit: every line is its own */
	bool takes_many_files; /* the tool checks the count itself */
};

struct tool {
	const struct tool_spec *spec;
	struct options options; /* the tool's own come first, so their indices are those of its table */
	size_t common_options;
	struct diag diag;
	struct input in;
	struct output out;
	struct filter filter;
	struct selection selection;
	struct writer writer;
	const char *directory; /* whose file `data` is the input, if the user named one */
	bool prints_records, is_framed, has_opened;
};

/* Parses the options. --help, --version, --keys and usage errors end the run here. */
void tool_start(struct tool *tool, const struct tool_spec *spec, int argc, char **argv);

/* The value of one of the tool's own options: NULL if not given, "" for a switch that was. */
static inline const char *tool_option(const struct tool *tool, size_t index)
{
	return tool->options.values[index];
}

/* The first file name, or NULL for standard input. */
const char *tool_file(const struct tool *tool);
/* Of a file, of a --threads directory's `data`, or for NULL of standard input. All zeros if there is none. */
struct stat input_status(const char *path);
/* Whether -F, --json, -k or --all was given, which turns a report or ftfmt's text into records. */
bool tool_asks_for_records(const struct tool *tool);

/* The output is records. `subject` is the kind that a bare -F is about. */
void tool_print_records(struct tool *tool, const struct kind *subject);
/* The output is a layout that the tool writes to tool->out itself. Options that need records are a usage error. */
void tool_print_text(struct tool *tool, const char *layout);

/* The fields of this kind that will be written or tested. A decoder can spare itself the others. */
uint64_t tool_wants(struct tool *tool, const struct kind *kind);
/* Whether -F or --where names this extra. */
bool tool_names_extra(const struct tool *tool, const struct kind *kind, struct str key);

/* Opens tool->in, writes BEGIN or the heading, and returns one of the tool's formats or FORMAT_NONE. */
enum format tool_open(struct tool *tool);
/* The same for any file, in place of the one that is open. --from applies to it only if it is an operand. */
enum format tool_open_path(struct tool *tool, const char *path);
/* Whether --from was given, so that the tool should not doubt the format. */
bool tool_format_is_forced(const struct tool *tool);
/* Reports binary input that is not the tool's raw format after all. */
void tool_reject_input(struct tool *tool);

/* Applies the column filters and writes the record, if its kind is selected. Under a text layout it does nothing. */
static inline void tool_emit(struct tool *tool, const struct record *record)
{
	if (tool->prints_records && filter_keeps(&tool->filter, record))
		writer_put(&tool->writer, record);
}

/* Writes END early, for a tool that must see it go by. */
void tool_end_records(struct tool *tool);
/* Writes END, flushes, frees, and returns the exit status. */
int tool_finish(struct tool *tool);

#endif
