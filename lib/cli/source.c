#include "cli/source.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "codec/unpack_input.h"

void source_reject(struct tool *tool)
{
	diag_damage(&tool->diag, 0,
		    "the input is in no format that %s knows (--from %s forces one); raw SPE is for spedec, "
		    "raw PTT for pttdec, raw ftrace pages for ftfmt --tracefs",
		    tool->spec->name, tool->format_names);
}

static const struct input_format *choose_format(struct source *source, const char *forced, void *context)
{
	struct tool *tool = source->tool;
	enum format looks = forced && input_need(&source->in, 1) ? FORMAT_COUNT : sniff(&source->in);

	for (const struct input_format *format = tool->spec->formats; format->read; format++)
		if (looks == FORMAT_COUNT
			    ? forced && !strcmp(forced, format_names[format->name])
			    : format->looks >> looks & 1 && (!format->probe || format->probe(context, &source->in)))
			return format;
	if (looks == FORMAT_RAW)
		source_reject(tool);
	else if (looks != FORMAT_NONE)
		diag_damage(&tool->diag, NO_OFFSET, "the input is a %s; read it with ftfmt",
			    looks == FORMAT_PERFETTO ? "Perfetto trace" : "trace.dat file");
	return NULL;
}

static bool is_standard_input(const char *path)
{
	return !path || !strcmp(path, "-");
}

static bool is_directory(const char *path)
{
	struct stat status;

	return !is_standard_input(path) && !stat(path, &status) && S_ISDIR(status.st_mode);
}

struct stat input_status(const char *path)
{
	char *file = is_standard_input(path) ? NULL : mem_printf(is_directory(path) ? "%s/data" : "%s", path);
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

struct source source_open(struct tool *tool, const char *path, const char *forced, void *context)
{
	struct source source = { .tool = tool, .directory = is_directory(path) ? path : NULL };

	if (source.directory)
		path = arena_printf(&tool->options.arena, "%s/data", path);
	if (is_standard_input(path))
		input_from_fd(&source.in, STDIN_FILENO, "standard input", &tool->diag);
	else if (!input_open(&source.in, path, &tool->diag))
		diag_fatal("cannot open %s: %s", path, strerror(errno));
	refuse_output_to_input(&source.in);
	source.in.flush_first = &tool->out;
	source.in.ends_on_interrupt = !source.in.seekable;
	if (source.in.ends_on_interrupt)
		interrupt_defer(source.in.fd);
	tool_begin(tool);
	input_unpack(&source.in);
	source.format = choose_format(&source, forced, context);
	return source;
}

void source_read(struct source *source, void *context)
{
	if (source->format)
		source->format->read(context, source);
	input_close(&source->in);
}

void source_read_path(struct tool *tool, const char *path, void *context)
{
	struct source source = source_open(tool, path, tool->forced_format, context);

	source_read(&source, context);
}
