#include "ftrace/input/source.h"

#include "cli/source.h"
#include "ftrace/input/dat/reader.h"
#include "ftrace/input/perfetto/reader.h"
#include "ftrace/input/records.h"
#include "ftrace/input/timeline.h"
#include "ftrace/settings.h"
#include "ftrace/text/reader.h"

struct opened_recording {
	struct ftrace_recording recording;
	struct symbol_file symbols, btf;
};

static struct ftrace_recording *add_recording(void *context, const struct event_sink *sink)
{
	struct ftrace_source *source = context;
	struct opened_recording *opened;

	if (source->opened.count == RECORDINGS_MAX) {
		diag_damage(&source->tool->diag, NO_OFFSET, "the recordings are past the limit of %d", RECORDINGS_MAX);
		return NULL;
	}
	opened = *ARRAY_ADD(&source->opened) = mem_resize(NULL, 1, sizeof *opened);
	recording_init(&opened->recording, sink, &source->tool->diag);
	opened->recording.loads_symbols_at_once = source->loads_symbols_at_once;
	settings_constants(&opened->recording.catalog.kernel, source->constants);
	settings_symbols(&opened->recording, source->kallsyms, &opened->symbols);
	settings_btf(&opened->recording, source->btf, &opened->btf);
	return &opened->recording;
}

static void read_format(struct ftrace_source *source, struct ftrace_recording *recording, enum format format)
{
	struct record_reader records = { recording, add_recording, .context = source };
	struct tool *tool = source->tool;

	if (format == FORMAT_TEXT && !tool_format_is_forced(tool) && !text_trace_is_ahead(&tool->in))
		format = FORMAT_LINES;
	if (source->pages.directory && format != FORMAT_RAW && format != FORMAT_PERFETTO)
		diag_damage(&tool->diag, NO_OFFSET, "--tracefs is for raw pages, and this input is not such");
	else if (source->pages.directory)
		tracefs_read_pages(&tool->in, recording, &source->pages);
	else if (format == FORMAT_TRACE_DAT)
		dat_read(&tool->in, recording);
	else if (format == FORMAT_PERFETTO)
		perfetto_read(&tool->in, recording);
	else if (format == FORMAT_TEXT)
		text_trace_read(&tool->in, recording);
	else if (format == FORMAT_PERF || format == FORMAT_LINES)
		source_read(tool, format, NULL, &(struct sink){ record_reader_take, &records });
	else
		tool_reject_input(tool);
	record_reader_free(&records);
}

static enum format open_file(struct ftrace_source *source, const char *path)
{
	return tool_open_path(source->tool, path && strcmp(path, "-") ? path : NULL);
}

static void read_file(struct ftrace_source *source, enum format format, const struct event_sink *sink)
{
	struct ftrace_recording *recording = add_recording(source, sink);

	if (recording && format != FORMAT_NONE)
		read_format(source, recording, format);
}

static void read_files(struct ftrace_source *source, char *const *paths, size_t count, const struct event_sink *sink)
{
	struct diag *diag = &source->tool->diag;
	struct timeline timeline;

	source->loads_symbols_at_once = true;
	timeline_init(&timeline, sink, diag);
	for (size_t i = 0; i < count; i++) {
		size_t first = source->opened.count;
		enum format format;

		diag->file = paths[i];
		diag->bytes_read = 0;
		format = open_file(source, paths[i]);
		read_file(source, format, timeline_begin_file(&timeline, paths[i]));
		if (source->opened.count == first + 1 && !source->opened.items[first]->recording.has_events)
			diag_warn(diag, "%s holds no ftrace events", paths[i]);
	}
	diag->file = NULL;
	timeline_finish(&timeline);
}

void ftrace_source_read(struct ftrace_source *source, const struct event_sink *sink)
{
	char *const *paths = source->tool->options.operands;
	size_t count = source->tool->options.operand_count;
	struct traced_kernel trial = { 0 };
	bool has_events = false;

	/* A usage error comes before any output. */
	settings_constants(&trial, source->constants);
	intern_free(&trial.constants);
	if (count > 1 && !source->pages.directory) {
		read_files(source, paths, count, sink);
		return;
	}
	read_file(source, open_file(source, count ? paths[count > 1 ? tracefs_first_file(paths, count) : 0] : NULL),
		  sink);
	for (size_t i = 0; i < source->opened.count; i++)
		has_events |= source->opened.items[i]->recording.has_events;
	if (!has_events && source->tool->diag.status == STATUS_CLEAN)
		diag_warn(&source->tool->diag, "the input holds no ftrace events");
}

void ftrace_source_close(struct ftrace_source *source)
{
	for (size_t i = 0; i < source->opened.count; i++) {
		struct opened_recording *opened = source->opened.items[i];

		input_close(&opened->symbols.in);
		input_close(&opened->btf.in);
		catalog_free(&opened->recording.catalog);
		free(opened);
	}
	free(source->opened.items);
}
