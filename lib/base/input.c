#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupt.h"

/* Large enough that system calls cost little, small enough that the bytes are still cached when decoded. */
#define INPUT_SIZE (128 * KIB)
#define MAPPED_STEP (2 * MIB) /* the most that one fault maps */
#define PAUSE_MS 250
#define EMPTY_READS_MAX 64
#define JUMP_READ_SIZE (4 * KIB)
#define SKIPPED_LINE_LIMIT (512 * MIB) /* past this, the input is taken to have no lines at all */

static void set_capacity(struct input *in, size_t capacity)
{
	size_t buffered = in->buffer ? input_buffered(in) : 0;

	in->buffer = in->pos = mem_resize(in->buffer, capacity + INPUT_SLACK, 1);
	in->end = in->pos + buffered;
	in->capacity = capacity;
}

void input_from_fd(struct input *in, int fd, const char *name, struct diag *diag)
{
	struct stat status;
	off_t start = lseek(fd, 0, SEEK_CUR);

	*in = (struct input){ .fd = fd, .name = name, .diag = diag, .stop_offset = UINT64_MAX };
	/* Files in /proc and tracefs claim to be regular and empty, and behave like pipes. */
	if (start >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size > start) {
		in->seekable = true;
		in->file_start = (uint64_t)start;
		in->size = (uint64_t)(status.st_size - start);
	}
	set_capacity(in, INPUT_SIZE);
}

bool input_open(struct input *in, const char *path, struct diag *diag)
{
	int fd = open(path, O_RDONLY | O_NOCTTY);

	if (fd < 0)
		return false;
	input_from_fd(in, fd, path, diag);
	in->owns_fd = true;
	return true;
}

void input_from_filter(struct input *in, struct input_filter *filter, const char *name, struct diag *diag)
{
	*in = (struct input){ .fd = -1, .filter = filter, .name = name, .diag = diag, .stop_offset = UINT64_MAX };
	in->hides_progress = true;
	set_capacity(in, INPUT_SIZE);
}

void input_from_temporary(struct input *in, int fd, size_t capacity, struct diag *diag)
{
	*in = (struct input){ .fd = fd, .name = TEMPORARY_NAME, .diag = diag, .stop_offset = UINT64_MAX };
	in->owns_fd = in->seekable = in->hides_progress = true;
	set_capacity(in, capacity);
}

void input_from_memory(struct input *in, struct str bytes, uint64_t offset, struct diag *diag)
{
	*in = (struct input){ .pos = (uint8_t *)bytes.data, .fd = -1, .ended = true, .diag = diag };
	in->end = in->pos + bytes.len;
	in->end_offset = in->stop_offset = offset + bytes.len;
}

void input_window(struct input *window, const struct input *in, uint64_t offset, uint64_t size, size_t capacity)
{
	*window = *in;
	window->buffer = NULL;
	window->mapping = NULL;
	window->owns_fd = false;
	set_capacity(window, size_min(size, capacity) + !size);
	input_seek(window, offset, size < UINT64_MAX - offset ? offset + size : UINT64_MAX);
}

void input_drop_buffer(struct input *in)
{
	input_seek(in, input_offset(in), in->stop_offset);
	set_capacity(in, JUMP_READ_SIZE);
}

static void close_source(struct input *in)
{
	if (in->owns_fd)
		close(in->fd);
	if (in->filter)
		in->filter->close(in->filter);
	in->filter = NULL;
}

void input_close(struct input *in)
{
	close_source(in);
	mapping_close(in->mapping);
	free(in->buffer);
	*in = (struct input){ .fd = -1 };
}

/* At most the size that it had. Files in /sys claim one that they do not have, so a short read alone proves nothing. */
static uint64_t size_now(const struct input *in)
{
	struct stat status;

	if (fstat(in->fd, &status) || (uint64_t)status.st_size >= in->file_start + in->size)
		return in->size;
	return (uint64_t)status.st_size > in->file_start ? (uint64_t)status.st_size - in->file_start : 0;
}

static void report_shrinking(const struct input *in, uint64_t offset)
{
	diag_damage(in->diag, offset, "%s was cut short while it was being read; it had %" PRIu64 " bytes", in->name,
		    in->size);
}

size_t input_read_at(const struct input *in, uint64_t offset, void *to, size_t len)
{
	size_t got = offset < INT64_MAX ? file_read_at(in->fd, in->file_start + offset, to, len) : 0;

	if (got < len && offset < INT64_MAX && errno)
		diag_system(in->diag, "cannot read %s", in->name);
	else if (!got && offset < in->size && size_now(in) < in->size)
		report_shrinking(in, offset);
	return got;
}

static uint64_t start_of_step(const struct input *in, uint64_t offset)
{
	return offset - u64_min((in->file_start + offset) % MAPPED_STEP, offset);
}

/* Under a limit on the address space, a mapping would take what the heap needs. */
void input_map(struct input *in)
{
	struct rlimit limit;

	if (in->seekable && !in->has_tried_mapping && sizeof(size_t) > 4 && !getrlimit(RLIMIT_AS, &limit) &&
	    limit.rlim_cur == RLIM_INFINITY) {
		in->mapping = mapping_open(in->fd, in->file_start + in->size);
		in->kept_from = in->passed_to = start_of_step(in, input_offset(in));
	}
	in->has_tried_mapping = true;
}

static struct str mapped_part(const struct input *in, uint64_t from, uint64_t to)
{
	return (struct str){ in->mapping->bytes.data + in->file_start + from, (size_t)(to - from) };
}

bool input_has_lost_pages(struct input *in)
{
	if (in->has_lost_pages || !in->mapping || (!in->mapping->has_shrunk && size_now(in) >= in->mapped_to))
		return in->has_lost_pages;
	if (in->flush_first)
		in->flush_first->buffer.len = 0;
	report_shrinking(in, size_now(in));
	in->mapping->has_shrunk = in->has_lost_pages = in->ended = true;
	in->end = in->pos;
	return true;
}

static void give_back(const struct input *in, uint64_t from, uint64_t to)
{
	if (from < to)
		mapping_release(in->mapping, mapped_part(in, from, to));
}

/* Gives back the pages before the needed ones, and those that have been passed and lie beyond the limit. */
static void pass_pages(struct input *in, uint64_t passed_to)
{
	uint64_t needed_from = start_of_step(in, u64_min(in->needed_from, passed_to));

	give_back(in, in->kept_from, needed_from);
	in->kept_from = needed_from;
	give_back(in, u64_max(needed_from + RESIDENT_LIMIT, in->passed_to), passed_to);
	in->passed_to = passed_to;
}

/* Pages that were given back are mapped again once they come within the limit, which costs less than a copy. */
struct str input_resident(struct input *in, uint64_t offset)
{
	uint64_t end;

	if (!in->mapping)
		return str_of("");
	pass_pages(in, in->passed_to);
	end = in->kept_from + RESIDENT_LIMIT;
	if (offset >= in->passed_to || end >= in->passed_to)
		end = in->mapped_to;
	return offset >= in->kept_from && offset < end ? mapped_part(in, offset, end) : str_of("");
}

/* False for the last bytes of the file, which lack their slack, and for those that it has gained. */
static bool refill_from_mapping(struct input *in, size_t n)
{
	uint64_t offset = input_offset(in), last = size_now(in);
	struct str bytes;

	last = u64_min(last - u64_min(last, INPUT_SLACK), in->stop_offset);
	if (offset > last || n > last - offset) {
		input_seek(in, offset, in->stop_offset);
		return false;
	}
	pass_pages(in, start_of_step(in, offset));
	in->mapped_to = u64_min(last, offset + n + MAPPED_STEP - (offset + n) % MAPPED_STEP);
	diag_progress(in->diag, (size_t)(in->mapped_to - in->end_offset), in->size);
	bytes = mapped_part(in, offset, in->mapped_to);
	mapping_populate(bytes);
	in->pos = (uint8_t *)bytes.data;
	in->end = in->pos + bytes.len;
	in->end_offset = in->mapped_to;
	return true;
}

static struct {
	void (*call)(void *context);
	void *context;
	uint64_t waited_ms;
} pause_watcher;

void input_on_pause(void (*call)(void *context), void *context)
{
	pause_watcher.call = call;
	pause_watcher.context = context;
}

/* Flushes the output before a read would block. */
static void prepare_to_wait(const struct input *in)
{
	struct pollfd readable = { .fd = in->fd, .events = POLLIN };

	if (!in->flush_first || (!in->flush_first->buffer.len && !pause_watcher.call) || poll(&readable, 1, 0) > 0)
		return;
	output_flush(in->flush_first);
	for (int ready = 0; pause_watcher.call && !ready && !(in->ends_on_interrupt && interrupt_wait_is_over());) {
		uint64_t start = monotonic_ms();

		ready = poll(&readable, 1, (int)(PAUSE_MS - pause_watcher.waited_ms));
		if ((pause_watcher.waited_ms += monotonic_ms() - start) < PAUSE_MS)
			continue;
		pause_watcher.waited_ms = 0;
		pause_watcher.call(pause_watcher.context);
		output_flush(in->flush_first);
	}
}

static size_t read_stream(const struct input *in, void *to, size_t len)
{
	if (in->filter)
		return in->filter->read(in->filter, to, len);
	prepare_to_wait(in);
	for (unsigned empty_reads = 0; !in->ends_on_interrupt || !interrupt_wait_is_over();) {
		ssize_t got = read(in->fd, to, len);

		/* trace_pipe_raw gives nothing if an event comes just as it finds none. A true end is told again. */
		if (!got && !in->ends_at_once && ++empty_reads < EMPTY_READS_MAX && file_is_in_tracefs(in->fd))
			continue;
		if (got >= 0)
			return (size_t)got;
		if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = in->fd, .events = POLLIN }, 1, -1);
		} else if (errno != EINTR) {
			diag_system(in->diag, "cannot read %s", in->name);
			break;
		}
	}
	return 0;
}

bool input_refill(struct input *in, size_t n)
{
	size_t buffered;

	if (in->ended || in->has_lost_pages)
		return false;
	if (in->mapping && refill_from_mapping(in, n))
		return true;
	buffered = input_buffered(in);
	if (in->pos != in->buffer) {
		in->pos = memmove(in->buffer, in->pos, buffered);
		in->end = in->pos + buffered;
	}
	while (buffered < n && !in->ended) {
		size_t room, got = 0;

		if (buffered == in->capacity)
			set_capacity(in, in->capacity * 2);
		room = size_min(in->stop_offset - in->end_offset, size_min(in->capacity - buffered, INPUT_SIZE));
		if (in->has_jumped)
			room = size_min(room, n - buffered + JUMP_READ_SIZE);
		in->has_jumped = false;
		if (room)
			got = in->seekable ? input_read_at(in, in->end_offset, in->end, room)
					   : read_stream(in, in->end, room);
		in->ended = !got;
		in->end += got;
		in->end_offset += got;
		buffered += got;
		if (!in->hides_progress)
			diag_progress(in->diag, got, in->size);
	}
	memset(in->end, 0, INPUT_SLACK);
	return buffered >= n;
}

struct str input_some(struct input *in, uint64_t most)
{
	struct str some = { "", 0 };

	if (most && input_need(in, 1)) {
		some = (struct str){ (const char *)in->pos, size_min(most, input_buffered(in)) };
		input_consume(in, some.len);
	}
	return some;
}

bool input_skip(struct input *in, uint64_t n)
{
	uint64_t offset = input_offset(in), last = u64_min(in->size, in->stop_offset);
	size_t got = 1;

	if (in->seekable && n > input_buffered(in) && offset <= last && n <= last - offset) {
		input_seek(in, offset + n, in->stop_offset);
		in->has_jumped = true;
		return true;
	}
	for (; n && got; n -= got)
		got = input_some(in, n).len;
	return !n;
}

bool input_is_utf16(struct input *in)
{
	enum { MARKED_PROOF = 8, UNMARKED_PROOF = 24 };
	struct str text = input_peek(in, 2);
	bool marked = str_starts(text, "\xff\xfe") || str_starts(text, "\xfe\xff"), big;

	/* A live pipe may send no more than a short line for a long time. */
	if (text.len < 2 || (!marked && text.data[0] && text.data[1]))
		return false;
	big = marked ? text.data[0] == '\xfe' : !text.data[0];
	text = input_peek(in, marked ? MARKED_PROOF : UNMARKED_PROOF);
	for (size_t i = marked ? 2 : 0; i + 2 <= text.len; i += 2) {
		uint16_t unit = load16(text.data + i, big);

		if (unit > 0x7f || !is_text_byte((uint8_t)unit))
			return false;
	}
	return text.len >= (marked ? 4 : UNMARKED_PROOF);
}

static void skip_long_line(struct input *in)
{
	uint64_t start = input_offset(in);
	uint8_t *newline = NULL;

	diag_damage(in->diag, input_offset(in), "line %" PRIu64 " is longer than the limit of %zu MiB%s",
		    in->line_number, LINE_LIMIT / MIB,
		    memchr(in->pos, '\r', LINE_LIMIT)
			    ? "; if lines end in a bare carriage return, pipe them through tr '\\r' '\\n' first"
			    : "");
	while (!newline && input_need(in, 1)) {
		newline = memchr(in->pos, '\n', input_buffered(in));
		in->pos = newline ? newline + 1 : in->end;
		if (!newline && input_offset(in) - start > SKIPPED_LINE_LIMIT) {
			diag_damage(in->diag, input_offset(in),
				    "that line goes on past %zu MiB, so the rest is not read",
				    SKIPPED_LINE_LIMIT / MIB);
			in->ended = true;
		}
	}
}

bool input_peek_line(struct input *in, size_t *at, size_t limit, struct str *line)
{
	const uint8_t *newline = NULL;
	size_t end = *at;

	while (!newline && end < limit && input_need(in, end + 1)) {
		size_t most = size_min(input_buffered(in), limit);

		newline = memchr(in->pos + end, '\n', most - end);
		end = newline ? (size_t)(newline - in->pos) : most;
	}
	if (!newline && end == *at)
		return false;
	*line = (struct str){ (const char *)in->pos + *at, end - *at };
	line->len -= str_ends(*line, "\r");
	/* On any line, as files get concatenated. */
	if (str_starts(*line, BYTE_ORDER_MARK))
		*line = str_from(*line, strlen(BYTE_ORDER_MARK));
	*at = end + !!newline;
	return true;
}

bool input_line_slowly(struct input *in, struct str *line)
{
	for (size_t end = 0; input_peek_line(in, &end, LINE_LIMIT + 1, line); end = 0) {
		bool has_newline = in->pos[end - 1] == '\n';

		in->line_number++;
		if (has_newline || end <= LINE_LIMIT) {
			in->line_was_cut = !has_newline;
			input_consume(in, end);
			return true;
		}
		skip_long_line(in);
	}
	return false;
}

bool input_goes_on(struct input *in, uint64_t offset)
{
	if (in->seekable && offset >= in->size)
		return false;
	if (in->seekable)
		input_seek(in, offset, UINT64_MAX);
	else
		input_skip(in, offset - input_offset(in));
	while (input_need(in, 1) && !*in->pos)
		input_consume(in, 1);
	return input_buffered(in);
}

void input_spool(struct input *in)
{
	uint64_t offset = input_offset(in);
	int fd;

	if (in->seekable)
		return;
	fd = file_open_temporary();
	lseek(fd, (off_t)offset, SEEK_SET);
	for (struct str some; (some = input_some(in, UINT64_MAX)).len;)
		write_fully(fd, TEMPORARY_NAME, some.data, some.len);
	close_source(in);
	in->fd = fd;
	in->owns_fd = in->seekable = true;
	in->size = in->end_offset;
	in->diag->bytes_read = 0;
	input_seek(in, offset, UINT64_MAX);
}

void input_seek(struct input *in, uint64_t offset, uint64_t stop)
{
	in->pos = in->end = in->buffer;
	in->end_offset = offset;
	in->stop_offset = u64_max(stop, offset);
	in->ended = false;
}
