#include "perf/reader.h"

#include <dirent.h>
#include <fnmatch.h>

#include "base/file.h"
#include "codec/unpack_input.h"
#include "perf/file_header.h"
#include "perf/prescan.h"
#include "perf/stream.h"

#define PIPE_HEADER_SIZE 16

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

static void read_pipe_mode(struct perf_recording *rec, struct input *in)
{
	struct dispatcher d;

	dispatcher_init(&d, rec);
	input_consume(in, PIPE_HEADER_SIZE);
	prescan_first_records(rec, in, UINT64_MAX);
	emit_header(rec, LAYOUT_PIPE);
	stream_read(&d, in, UINT64_MAX);
	dispatcher_finish(&d);
}

static int is_thread_file(const struct dirent *entry)
{
	return !fnmatch("data.[0-9]*", entry->d_name, 0);
}

static void read_thread_file(struct dispatcher *d, const char *directory, const char *name)
{
	struct diag *diag = d->rec->diag;
	char *path = mem_printf("%s/%s", directory, name);
	int fd = file_open_regular(path, NULL);
	struct input in;

	if (fd < 0) {
		diag_system(diag, "cannot open %s", path);
	} else {
		input_from_fd(&in, fd, path, diag);
		in.owns_fd = true;
		diag->file = name;
		input_unpack(&in);
		stream_read(d, &in, UINT64_MAX);
		diag->file = NULL;
		input_close(&in);
	}
	free(path);
}

static void read_thread_files(struct dispatcher *d, const char *directory)
{
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, is_thread_file, versionsort);

	if (count < 0)
		diag_system(d->rec->diag, "cannot list %s", directory);
	else if (!count)
		diag_damage(d->rec->diag, NO_OFFSET, "%s has no data.N files, which hold the samples", directory);
	for (int i = 0; i < count; i++) {
		read_thread_file(d, directory, entries[i]->d_name);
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

static void emit_attrs(struct perf_recording *rec, size_t count)
{
	struct record r;

	for (size_t i = 0; i < count; i++) {
		attr_announce(&rec->attrs, rec->attrs.list.items[i], &r);
		threads_note(&rec->threads, &r);
		sink_put(rec->sink, &r);
	}
}

/* Returns whether the data was all there. */
static bool read_data(struct dispatcher *d, struct input *in, const struct file_header *header)
{
	struct perf_recording *rec = d->rec;
	const char *directory = rec->options->directory;
	bool whole = go_to_data(in, header);

	d->is_one_of_many = directory && header_has_feature(header, FEAT_DIR_FORMAT);
	if (!whole)
		diag_damage(rec->diag, header->data.offset, "the input is cut short: it ends before its data begins");
	else
		whole = stream_read(d, in, header->is_unfinished ? UINT64_MAX : header->data.size);
	if (directory && d->is_one_of_many)
		read_thread_files(d, directory);
	return whole;
}

static void read_sections(struct perf_recording *rec, struct input *in, struct file_header *header)
{
	bool is_directory = header_has_feature(header, FEAT_DIR_FORMAT), whole = true, has_features = false;
	size_t attr_count = rec->attrs.list.count;
	struct dispatcher d;

	dispatcher_init(&d, rec);
	if (in->seekable && !header->is_unfinished && (has_features = header_locate_features(rec, in, header)))
		header_prescan_features(rec, in, header);
	/* simpleperf keeps its tracing data among the first records. */
	if (in->seekable && has_unnamed_tracepoint(&rec->attrs) && go_to_data(in, header))
		prescan_first_records(rec, in, header->data.size);
	emit_header(rec, is_directory ? LAYOUT_DIRECTORY : LAYOUT_FILE);
	emit_attrs(rec, attr_count);
	if (has_features)
		header_emit_features(rec, in, header);
	if (!rec->options->header_only)
		whole = read_data(&d, in, header);
	else if (!in->seekable)
		input_skip(in, header->data.offset + header->data.size);
	dispatcher_finish(&d);

	if (!in->seekable && whole && !header->is_unfinished &&
	    (has_features = header_locate_features(rec, in, header))) {
		header_prescan_features(rec, in, header);
		header_emit_features(rec, in, header);
	}
	if (header->is_unfinished)
		diag_damage(rec->diag, 48, "the recording was never finished: perf was killed, or is still running");
	else if (whole && !has_features)
		diag_damage(rec->diag, header->data.offset + header->data.size,
			    "the input is cut short: the header features that follow the data are missing");
	else if (whole)
		header_expect_end(in, header);
	if (is_directory && !rec->options->directory && !rec->options->header_only)
		diag_damage(rec->diag, NO_OFFSET,
			    "this is only the first file of a --threads recording; give the name of its directory");
}

static void read_file_mode(struct perf_recording *rec, struct input *in)
{
	struct file_header header;

	if (!header_read(rec, in, &header))
		return;
	if (!rec->options->never_spool)
		input_spool(in);
	if (!in->seekable && header.attrs.offset > header.data.offset)
		diag_damage(rec->diag, 24,
			    "the events are described after the data, so --stream cannot read this file");
	else if (header_read_attrs(rec, in, &header))
		read_sections(rec, in, &header);
}

void perf_read(struct input *in, const struct perf_options *options, const struct sink *sink)
{
	struct perf_recording rec = { .diag = in->diag, .options = options, .sink = sink };

	if (!input_need(in, PIPE_HEADER_SIZE)) {
		diag_damage(in->diag, 0, "the perf.data header is cut short");
		return;
	}
	if (memcmp(in->pos, "PERF", 4) && memcmp(in->pos + 4, "FREP", 4)) {
		diag_damage(in->diag, 0, "the input is not perf.data: it lacks the magic number");
		return;
	}
	/* The old magic reads the same in both byte orders; the header's size, a small number, does not. */
	rec.big = rec.attrs.big = load64(in->pos + 8, true) < load64(in->pos + 8, false);
	if (load64(in->pos + 8, rec.big) == PIPE_HEADER_SIZE)
		read_pipe_mode(&rec, in);
	else
		read_file_mode(&rec, in);
	perf_recording_free(&rec);
}
