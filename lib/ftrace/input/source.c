#include "ftrace/input/source.h"

#include "base/file.h"
#include "ftrace/input/timeline.h"
#include "ftrace/text/unwrap.h"

#define RECORDINGS_MAX 1024
/* An open reader weighs as much as a small file, so most of many such files are read at once. */
#define SMALL_FILE MIB
#define SMALL_STREAMS_MAX 16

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
	if (source->opened.count > 1)
		descriptions_expect(&opened->recording.catalog.descriptions,
				    &source->opened.items[source->opened.count - 2]->recording.catalog.descriptions);
	opened->recording.loads_symbols_at_once = source->options.loads_symbols_at_once || source->closes_input_early;
	opened->recording.keeps_chains = source->options.keeps_chains;
	define_constants(&opened->recording.catalog.kernel, source->options.constants);
	side_files_offer(&source->side_files, opened);
	return &opened->recording;
}

static bool has_tracefs(void *context, struct input *in)
{
	(void)in;
	return ((struct ftrace_source *)context)->pages.directory;
}

static void open_reader(void *context, struct source *input)
{
	struct ftrace_source *source = context;
	enum format format = source_format(input);

	if (format == FORMAT_TRACE_DAT)
		source->stream = dat_open(&input->in, source->recording);
	else if (format == FORMAT_PERFETTO)
		source->stream = perfetto_open(&input->in, source->recording);
	else if (format == FORMAT_TEXT)
		source->stream = text_trace_open(&input->in, source->recording);
	else if (format != FORMAT_RAW)
		source->stream = records_open(input, source->recording, add_recording, source);
	else if (source->pages.directory)
		tracefs_read_pages(&input->in, source->recording, &source->pages);
	else
		source_reject(source->tool);
}

/* A raw page can begin as a Perfetto trace does. */
const struct input_format ftrace_formats[] = {
	{ FORMAT_TRACE_DAT, 1U << FORMAT_TRACE_DAT, NULL, open_reader },
	{ FORMAT_RAW, 1U << FORMAT_RAW | 1U << FORMAT_PERFETTO, has_tracefs, open_reader },
	{ FORMAT_PERFETTO, 1U << FORMAT_PERFETTO, NULL, open_reader },
	{ FORMAT_TEXT, 1U << FORMAT_TEXT | 1U << FORMAT_RAW, atrace_is_packed, open_reader },
	{ FORMAT_TEXT, 1U << FORMAT_TEXT, text_trace_is_ahead, open_reader },
	RECORD_FORMATS(open_reader),
	{ 0 },
};

static struct source open_file(struct ftrace_source *source, const char *path)
{
	struct source input = source_open(source->tool, path, source->tool->forced_format, source);

	/* Lines may have been merged from several recordings. */
	source->side_files.has_several_readers |=
		source_format(&input) == FORMAT_LINES || source->tool->options.operand_count > 1;
	if (input.format && source->pages.directory && source_format(&input) != FORMAT_RAW) {
		diag_damage(&source->tool->diag, NO_OFFSET, "--tracefs is for raw pages, and this input is not such");
		input.format = NULL;
	}
	return input;
}

static struct event_stream open_stream(struct ftrace_source *source, struct source *input,
				       const struct event_sink *sink)
{
	source->stream = (struct event_stream){ .reader = NULL };
	source->recording = add_recording(source, sink);
	if (source->recording && input->format)
		input->format->read(source, input);
	return source->stream;
}

static void read_file(struct ftrace_source *source, const char *path, const struct event_sink *sink)
{
	struct source input = open_file(source, path);
	struct event_stream stream = open_stream(source, &input, sink);

	event_stream_drain(&stream);
	input_close(&input.in);
}

struct merged_file {
	struct source input;
	struct timeline_file place;
	const struct ftrace_recording *recording; /* NULL unless it has exactly one */
};

static void add_file(struct ftrace_source *source, struct timeline *timeline, struct merged_file *file,
		     const char *path, bool at_once)
{
	size_t first = source->opened.count;

	source->tool->diag.file = path;
	source->tool->diag.bytes_read = 0;
	file->input = open_file(source, path);
	at_once |= timeline->file_count >= SMALL_STREAMS_MAX && file->input.in.seekable &&
		   file->input.in.size < SMALL_FILE;
	source->closes_input_early = at_once;
	timeline_begin_file(timeline, &file->place, path);
	timeline_add_stream(&file->place, open_stream(source, &file->input, &file->place.sink), at_once);
	file->recording = source->opened.count == first + 1 ? source->recording : NULL;
	if (at_once)
		input_close(&file->input.in);
}

/* One writer may fill several in turn. The shell's <(...) has a writer for each. */
static bool is_named_pipe(const char *path)
{
	return S_ISFIFO(input_status(path).st_mode) && !str_starts(str_of(path), "/dev/") && strcmp(path, "-");
}

static void read_files(struct ftrace_source *source, char *const *paths, size_t count, const struct event_sink *sink)
{
	struct merged_file *files = mem_zeroed(count, sizeof *files);
	size_t streams_max = source->options.writes_metadata ? 0 : file_open_inputs_max();
	struct timeline timeline;

	timeline_init(&timeline, sink, &source->tool->diag);
	for (size_t i = 0; i < count; i++)
		add_file(source, &timeline, &files[i], paths[i],
			 i >= streams_max || (i + 1 < count && is_named_pipe(paths[i])));
	timeline_finish(&timeline);
	for (size_t i = 0; i < count; i++) {
		if (files[i].recording && !files[i].recording->has_events)
			diag_warn(&source->tool->diag, "%s holds no ftrace events", paths[i]);
		input_close(&files[i].input.in);
	}
	free(files);
}

void ftrace_source_init(struct ftrace_source *source, struct tool *tool, struct ftrace_source_options options)
{
	struct traced_kernel trial = { 0 };

	*source = (struct ftrace_source){ .tool = tool,
					  .options = options,
					  .pages = { .directory = options.tracefs,
						     .paths = tool->options.operands,
						     .count = tool->options.operand_count,
						     .first_cpu = options.first_cpu } };
	/* A usage error comes before any output. */
	define_constants(&trial, options.constants);
	intern_free(&trial.constants);
	side_files_open(&source->side_files, options.kallsyms, &tool->options, options.btf_option, &tool->diag);
}

void ftrace_source_read(struct ftrace_source *source, const struct event_sink *sink)
{
	char *const *paths = source->tool->options.operands;
	size_t count = source->tool->options.operand_count;
	bool has_events = false;

	if (count > 1 && !source->pages.directory) {
		read_files(source, paths, count, sink);
		return;
	}
	read_file(source, count ? paths[count > 1 ? tracefs_first_file(paths, count) : 0] : NULL, sink);
	for (size_t i = 0; i < source->opened.count; i++)
		has_events |= source->opened.items[i]->recording.has_events;
	if (!has_events && source->tool->diag.status == STATUS_CLEAN)
		diag_warn(&source->tool->diag, "the input holds no ftrace events");
}

void ftrace_source_close(struct ftrace_source *source)
{
	for (size_t i = 0; i < source->opened.count; i++) {
		catalog_free(&source->opened.items[i]->recording.catalog);
		free(source->opened.items[i]);
	}
	free(source->opened.items);
	side_files_close(&source->side_files);
}
