#include "perf/reader.h"

#include <dirent.h>
#include <fnmatch.h>

#include "base/file.h"
#include "codec/unpack_input.h"
#include "perf/file_header.h"
#include "perf/prescan.h"
#include "perf/stream.h"

#define PIPE_HEADER_SIZE 16

struct perf_reader {
	struct perf_recording rec;
	struct input *in;
	struct dispatcher dispatcher;
	struct record_stream stream;	    /* `in` is NULL unless it is open */
	ARRAY(struct input *) thread_files; /* those that stay open while their records wait */
	/* Of a recording in file mode. */
	struct file_header header;
	bool has_sections, has_features, has_data;
};

static void emit_header(struct perf_recording *rec, unsigned layout)
{
	struct record r;

	record_start(&r, &perf_kinds[KIND_HEADER]);
	record_set(&r, HEADER_LAYOUT, layout);
	record_set(&r, HEADER_ENDIAN, rec->big);
	if (rec->word_size)
		record_set(&r, HEADER_WORD_SIZE, rec->word_size);
	sink_put(rec->sink, &r);
}

static void open_pipe_mode(struct perf_reader *reader)
{
	input_consume(reader->in, PIPE_HEADER_SIZE);
	prescan_first_records(&reader->rec, reader->in, UINT64_MAX);
	emit_header(&reader->rec, LAYOUT_PIPE);
	stream_open(&reader->stream, &reader->dispatcher, reader->in, UINT64_MAX);
}

static int is_thread_file(const struct dirent *entry)
{
	return !fnmatch("data.[0-9]*", entry->d_name, 0);
}

static void read_thread_file(struct perf_reader *reader, const char *name, size_t open_max)
{
	struct diag *diag = reader->rec.diag;
	struct arena *arena = &reader->rec.attrs.names.arena;
	const char *path = arena_printf(arena, "%s/%s", reader->rec.options->directory, name), *outer_name = diag->file;
	struct input *in = arena_alloc(arena, sizeof *in);
	struct record_stream stream;
	int fd = file_open_regular(path, NULL);

	if (fd < 0) {
		diag_system(diag, "cannot open %s", path);
		return;
	}
	input_from_fd(in, fd, path, diag);
	in->owns_fd = true;
	diag->file = name;
	input_unpack(in);
	stream_open(&stream, &reader->dispatcher, in, UINT64_MAX);
	stream.file = reader->thread_files.count < open_max ? stream.file : NULL;
	while (stream_step(&stream))
		continue;
	stream_close(&stream);
	diag->file = outer_name;
	if (stream.file)
		input_drop_buffer(*ARRAY_ADD(&reader->thread_files) = in);
	else
		input_close(in);
}

static void read_thread_files(struct perf_reader *reader)
{
	const char *directory = reader->rec.options->directory;
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, is_thread_file, versionsort);
	size_t open_max = file_open_inputs_max();

	if (count < 0)
		diag_system(reader->rec.diag, "cannot list %s", directory);
	else if (!count)
		diag_damage(reader->rec.diag, NO_OFFSET, "%s has no data.N files, which hold the samples", directory);
	for (int i = 0; i < count; i++) {
		read_thread_file(reader, entries[i]->d_name, open_max);
		free(entries[i]);
	}
	free(entries);
}

static bool go_to_data(struct input *in, const struct file_header *header)
{
	if (!in->seekable)
		return input_skip(in, header->data.offset - input_offset(in));
	input_seek(in, header->data.offset, UINT64_MAX);
	return header->data.offset <= in->size;
}

static bool has_unnamed_tracepoint(const struct attrs *attrs)
{
	for (size_t i = 0; i < attrs->list.count; i++)
		if (!attrs->list.items[i]->name.data &&
		    attr_value(attrs, attrs->list.items[i], ATTR_TYPE) == EVENT_TRACEPOINT)
			return true;
	return false;
}

static void open_sections(struct perf_reader *reader)
{
	struct perf_recording *rec = &reader->rec;
	struct file_header *header = &reader->header;
	struct input *in = reader->in;
	bool is_directory = header_has_feature(header, FEAT_DIR_FORMAT);
	size_t attr_count = rec->attrs.list.count;

	reader->has_sections = reader->has_data = true;
	if (in->seekable && !header->is_unfinished)
		reader->has_features = header_locate_features(rec, in, header);
	/* simpleperf keeps its tracing data among the first records. */
	if (in->seekable && has_unnamed_tracepoint(&rec->attrs) && go_to_data(in, header))
		prescan_first_records(rec, in, header->data.size);
	emit_header(rec, is_directory ? LAYOUT_DIRECTORY : LAYOUT_FILE);
	for (size_t i = 0; i < attr_count; i++)
		deliver_attr(rec, rec->attrs.list.items[i]);
	if (reader->has_features)
		header_emit_features(rec, in, header);
	if (rec->options->header_only) {
		if (!in->seekable)
			input_skip(in, header->data.offset + header->data.size);
		return;
	}
	reader->dispatcher.is_one_of_many = rec->options->directory && is_directory;
	if ((reader->has_data = go_to_data(in, header)))
		stream_open(&reader->stream, &reader->dispatcher, in,
			    header->is_unfinished ? UINT64_MAX : header->data.size);
	else
		diag_damage(rec->diag, header->data.offset, "the input is cut short: it ends before its data begins");
}

static void close_sections(struct perf_reader *reader)
{
	struct perf_recording *rec = &reader->rec;
	struct file_header *header = &reader->header;
	struct input *in = reader->in;
	bool is_whole = reader->has_data && !in->has_lost_pages;

	if (!in->seekable && is_whole && !header->is_unfinished &&
	    (reader->has_features = header_locate_features(rec, in, header)))
		header_emit_features(rec, in, header);
	if (header->is_unfinished)
		diag_damage(rec->diag, 48, "the recording was never finished: perf was killed, or is still running");
	else if (is_whole && !reader->has_features)
		diag_damage(rec->diag, header->data.offset + header->data.size,
			    "the input is cut short: the header features that follow the data are missing");
	else if (is_whole)
		header_expect_end(in, header);
	if (header_has_feature(header, FEAT_DIR_FORMAT) && !rec->options->directory && !rec->options->header_only)
		diag_damage(rec->diag, NO_OFFSET,
			    "this is only the first file of a --threads recording; give the name of its directory");
}

static void open_file_mode(struct perf_reader *reader)
{
	struct file_header *header = &reader->header;
	struct input *in = reader->in;

	if (!header_read(&reader->rec, in, header))
		return;
	if (!reader->rec.options->never_spool)
		input_spool(in);
	if (!in->seekable && header->attrs.offset > header->data.offset)
		diag_damage(in->diag, 24, "the events are described after the data, so --stream cannot read this file");
	else if (header_read_attrs(&reader->rec, in, header))
		open_sections(reader);
}

struct perf_reader *perf_open(struct input *in, const struct perf_options *options, const struct sink *sink,
			      const struct sink *samples)
{
	struct perf_reader *reader = mem_zeroed(1, sizeof *reader);
	struct perf_recording *rec = &reader->rec;

	*rec = (struct perf_recording){ .diag = in->diag, .options = options, .sink = sink, .samples = *samples };
	reader->in = in;
	dispatcher_init(&reader->dispatcher, rec);
	if (!input_need(in, PIPE_HEADER_SIZE)) {
		diag_damage(in->diag, 0, "the perf.data header is cut short");
	} else if (memcmp(in->pos, "PERF", 4) && memcmp(in->pos + 4, "FREP", 4)) {
		diag_damage(in->diag, 0, "the input is not perf.data: it lacks the magic number");
	} else {
		/* The old magic reads the same in both byte orders; the header's size, a small number, does not. */
		rec->big = rec->attrs.big = load64(in->pos + 8, true) < load64(in->pos + 8, false);
		(load64(in->pos + 8, rec->big) == PIPE_HEADER_SIZE ? open_pipe_mode : open_file_mode)(reader);
	}
	return reader;
}

bool perf_step(struct perf_reader *reader)
{
	return reader->stream.in && stream_step(&reader->stream);
}

void perf_close(struct perf_reader *reader)
{
	if (reader->stream.in)
		reader->has_data = stream_close(&reader->stream);
	if (reader->dispatcher.is_one_of_many)
		read_thread_files(reader);
	dispatcher_finish(&reader->dispatcher);
	if (reader->has_sections)
		close_sections(reader);
	for (size_t i = 0; i < reader->thread_files.count; i++)
		input_close(reader->thread_files.items[i]);
	free(reader->thread_files.items);
	perf_recording_free(&reader->rec);
	free(reader);
}
