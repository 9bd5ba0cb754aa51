#include "ftrace/input/tracefs.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/parse.h"
#include "codec/unpack_input.h"
#include "ftrace/input/merge.h"
#include "tracefmt/metadata.h"

struct tracefs {
	struct input *first;
	struct ftrace_recording *recording;
	const char *directory;
	struct buffer text;
};

/* Empty, with errno set, if it cannot be read. */
static struct str load(struct buffer *text, const char *directory, const char *name, size_t limit)
{
	char *path = mem_printf("%s/%s", directory, name);
	int error;

	text->len = 0;
	error = file_load(path, limit, text) ? 0 : errno;
	text->len = error ? 0 : text->len;
	free(path);
	errno = error;
	return buffer_str(text);
}

/* A copy of tracefs may lack the file, but one that is there must be read. */
static struct str load_optional(struct tracefs *t, const char *name, size_t limit)
{
	struct str text = load(&t->text, t->directory, name, limit);

	if (errno && errno != ENOENT)
		diag_system(t->first->diag, "cannot read %s/%s", t->directory, name);
	return text;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* The directory holds the events of that system; or the systems, if that is NULL. */
static bool read_directory(const char *directory, const char *system, struct buffer *text, const struct sink *sink)
{
	struct dirent **entries = NULL;
	int count = scandir(directory, &entries, is_visible, alphasort);

	for (int i = 0; i < count; i++) {
		char *path = mem_printf("%s/%s", directory, entries[i]->d_name);

		/* Files such as `enable` have no format. An event that lacks its own is reported when it occurs. */
		if (!system)
			read_directory(path, entries[i]->d_name, text, sink);
		else if (load(text, path, "format", TRACING_FORMAT_LIMIT).len)
			tracing_emit_format(str_of(system), buffer_str(text), sink);
		free(path);
		free(entries[i]);
	}
	free(entries);
	return count >= 0;
}

bool tracefs_read_formats(const char *directory, const struct sink *sink)
{
	char *events = mem_printf("%s/events", directory);
	struct buffer text = { 0 };
	bool is_listed = read_directory(events, NULL, &text, sink);

	free(text.data);
	free(events);
	return is_listed;
}

static void read_tasks(void *context)
{
	struct tracefs *t = context;
	const struct sink *metadata = &t->recording->metadata;
	struct str groups;
	struct record r;

	tracing_emit_table(PART_TASKS, load_optional(t, "saved_cmdlines", TRACING_TABLE_LIMIT), metadata);
	for (groups = load_optional(t, "saved_tgids", TRACING_TABLE_LIMIT); groups.len;) {
		struct str line = str_split(&groups, '\n');

		record_start(&r, &perf_kinds[KIND_TASK]);
		if (parse_signed(str_word(&line), &r.tid) && parse_signed(str_word(&line), &r.pid))
			sink_put(metadata, &r);
	}
}

/* Nothing in tracefs tells the byte order, but the first page's length makes sense in only one. */
static bool is_big(struct input *in, const struct ring_buffer *buffer)
{
	size_t room = buffer->page_size - PAGE_TIME_SIZE - buffer->long_size;

	return input_need(in, PAGE_TIME_SIZE + sizeof(uint64_t)) &&
	       ring_page_used(in->pos, buffer->long_size, false) - 1 >= room &&
	       ring_page_used(in->pos, buffer->long_size, true) - 1 < room;
}

static bool read_metadata(struct tracefs *t, struct ring_buffer *buffer)
{
	struct diag *diag = t->first->diag;
	struct str header = load(&t->text, t->directory, "events/header_page", TRACING_FORMAT_LIMIT);
	struct event_field commit, data;
	struct record r;

	if (errno) {
		diag_system(diag, "cannot read %s/events/header_page", t->directory);
		return false;
	}
	if (!format_find_field_line(header, "commit", &commit) || !format_find_field_line(header, "data", &data)) {
		diag_damage(diag, NO_OFFSET, "%s/events/header_page does not describe a page", t->directory);
		return false;
	}
	*buffer = (struct ring_buffer){ .instance = str_of(""),
					.page_size = data.offset + data.size,
					.long_size = commit.size == 4 ? 4 : 8 };
	if (!ring_buffer_is_valid(buffer, diag))
		return false;
	buffer->big = is_big(t->first, buffer);
	record_start(&r, &perf_kinds[KIND_TRACING]);
	record_set(&r, TRACING_ENDIAN, buffer->big ? ENDIAN_BIG : ENDIAN_LITTLE);
	record_set(&r, TRACING_LONG_SIZE, buffer->long_size);
	record_set(&r, TRACING_PAGE_SIZE, buffer->page_size);
	record_set_str(&r, TRACING_HEADER_PAGE, header);
	sink_put(&t->recording->metadata, &r);
	tracefs_read_formats(t->directory, &t->recording->metadata);
	tracing_emit_table(PART_PRINTK, load_optional(t, "printk_formats", TRACING_TABLE_LIMIT),
			   &t->recording->metadata);
	buffer->clock = ring_clock(load_optional(t, "trace_clock", KIB));
	read_tasks(t);
	return true;
}

size_t tracefs_first_file(char *const *paths, size_t count)
{
	struct stat status;
	off_t most = 0;
	size_t largest = 0;

	for (size_t i = 0; i < count; i++) {
		if (stat(paths[i], &status))
			continue;
		if (!S_ISREG(status.st_mode))
			return i;
		largest = status.st_size > most ? i : largest;
		most = status.st_size > most ? status.st_size : most;
	}
	return largest;
}

/* From the last "cpuN" of a path such as per_cpu/cpu3/trace_pipe_raw or cpu3.raw. */
static int64_t cpu_of_path(const char *path, int64_t otherwise)
{
	uint64_t cpu;

	while ((path = strstr(path, "cpu"))) {
		path += strlen("cpu");
		if (parse_unsigned((struct str){ path, strspn(path, "0123456789") }, &cpu) && cpu <= INT32_MAX)
			otherwise = (int64_t)cpu;
	}
	return otherwise;
}

static int compare_cpus(const void *left, const void *right)
{
	const struct ring *a = left, *b = right;

	return a->cpu != b->cpu ? (a->cpu > b->cpu) - (a->cpu < b->cpu) : (a->time > b->time) - (a->time < b->time);
}

static size_t open_rings(struct input *opened, const struct raw_pages *pages, struct input *inputs, struct ring *rings)
{
	size_t first = tracefs_first_file(pages->paths, pages->count), count = 0;

	for (size_t i = 0; i < pages->count + !pages->count; i++) {
		const char *path = pages->count ? pages->paths[i] : "";

		if (i != first && !input_open(&inputs[i], path, opened->diag)) {
			diag_system(opened->diag, "cannot open %s", path);
			continue;
		}
		inputs[i].flush_first = opened->flush_first;
		inputs[i].ends_on_interrupt = opened->ends_on_interrupt;
		if (i != first)
			input_unpack(&inputs[i]);
		/* Until the first page is read, the time keeps files of one CPU in their order. */
		rings[count++] = (struct ring){ .in = i == first ? opened : &inputs[i],
						.cpu = cpu_of_path(path, pages->first_cpu + (int64_t)i),
						.time = i };
	}
	qsort(rings, count, sizeof *rings, compare_cpus);
	return count;
}

/* A buffer that was kept from an earlier boot gets no more events. */
static bool is_of_last_boot(struct tracefs *t)
{
	struct str info = load(&t->text, t->directory, "last_boot_info", TRACING_TABLE_LIMIT);

	return info.len && !str_starts(info, "#");
}

void tracefs_read_pages(struct input *first, struct ftrace_recording *recording, const struct raw_pages *pages)
{
	struct tracefs t = { .first = first, .recording = recording, .directory = pages->directory };
	struct merge_options options = { .find_tasks = first->seekable ? NULL : read_tasks, .context = &t };
	struct input *inputs = mem_zeroed(pages->count + 1, sizeof *inputs);
	struct ring *rings = mem_zeroed(pages->count + 1, sizeof *rings);
	struct ring_merge merge;
	struct ring_buffer buffer;
	struct utsname here;
	bool is_finite;
	size_t count = read_metadata(&t, &buffer) ? open_rings(first, pages, inputs, rings) : 0;

	if (count && file_is_in_tracefs(first->fd) && !uname(&here))
		recording->arch = arena_copy(&recording->catalog.arena, str_of(here.machine));
	is_finite = count && is_of_last_boot(&t);
	for (size_t i = 0; i < count; i++) {
		rings[i].buffer = &buffer;
		rings[i].in->ends_at_once = is_finite;
	}
	options.cpu_count = count ? (uint64_t)rings[count - 1].cpu + 1 : 0;
	ring_merge_init(&merge, recording, rings, count, &options);
	ring_merge_advance(&merge, &(uint64_t){ UINT64_MAX });
	ring_merge_free(&merge);
	for (size_t i = 0; i < pages->count; i++)
		input_close(&inputs[i]);
	free(inputs);
	free(rings);
	free(t.text.data);
}
