/*
 * Buffered input from a file or a pipe, in flat memory. A file that shrinks, like a failing read, is reported and then
 * looks like the end of the input.
 */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include "base/diag.h"
#include "base/mapping.h"
#include "base/output.h"

/* This many bytes past the buffered ones may be loaded by vector code. They are zeros, unless it is mapped. */
#define INPUT_SLACK 64
#define RESIDENT_LIMIT (32 * MIB)
#define LINE_LIMIT (16 * MIB)
#define JOINED_ADVICE "if recordings were joined, as by cat, read each by itself"
#define BYTES_AFTER_END "more bytes follow the end of the recording, and are not read; " JOINED_ADVICE
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Stands in for the descriptor, as a decompressor does. `read` gives 0 only at the end. */
struct input_filter {
	size_t (*read)(struct input_filter *filter, void *to, size_t len);
	void (*close)(struct input_filter *filter);
};

struct input {
	uint8_t *pos, *end; /* the buffered bytes that have not been consumed */
	uint8_t *buffer;
	size_t capacity;
	uint64_t end_offset;  /* of `end` in the input */
	uint64_t stop_offset; /* nothing is read past this */
	uint64_t file_start;  /* where offset 0 lies in the descriptor's file */
	uint64_t size;	      /* of a seekable input, when it was opened */
	uint64_t line_number; /* of the last line taken */
	int fd;
	struct input_filter *filter; /* or NULL */
	bool owns_fd, seekable, ended;
	bool has_jumped;	/* so the next read is short, as another jump may follow */
	bool hides_progress;	/* it is not the main input */
	bool ends_on_interrupt; /* as base/interrupt.h tells */
	bool ends_at_once;	/* at the first read that gives nothing, even in tracefs */
	bool line_was_cut;	/* the last line taken had no newline */
	const char *name;
	struct diag *diag;
	struct output *flush_first; /* flushed before a read would block */

	/* For input_map(). */
	struct mapping *mapping;       /* or NULL */
	uint64_t kept_from;	       /* RESIDENT_LIMIT bytes from here on may be resident too */
	uint64_t passed_to, mapped_to; /* the stretch that is being read */
	uint64_t needed_from;	       /* the reader's: the first offset that it will come back to */
	bool has_tried_mapping;
	bool has_lost_pages; /* so nothing more is read */
};

void input_from_fd(struct input *in, int fd, const char *name, struct diag *diag);
/* False, with errno set, if the file cannot be opened. */
bool input_open(struct input *in, const char *path, struct diag *diag);
void input_from_filter(struct input *in, struct input_filter *filter, const char *name, struct diag *diag);
/* Takes over a temporary file that we have written, and reads it from its start. */
void input_from_temporary(struct input *in, int fd, size_t capacity, struct diag *diag);
/* Reads bytes that are already in memory, as if they lay at `offset`. They are not copied and have no slack. */
void input_from_memory(struct input *in, struct str bytes, uint64_t offset, struct diag *diag);
/* A second reader of a seekable input, for `size` bytes from `offset`, with a buffer of about `capacity`. */
void input_window(struct input *window, const struct input *in, uint64_t offset, uint64_t size, size_t capacity);
/* Runs whenever the main inputs have kept the tool waiting for a quarter of a second in all. `call` may be NULL. */
void input_on_pause(void (*call)(void *context), void *context);
/* For a seekable input that waits among many: keeps only a small buffer, which grows again as it is needed. */
void input_drop_buffer(struct input *in);
void input_close(struct input *in);

static inline size_t input_buffered(const struct input *in)
{
	return (size_t)(in->end - in->pos);
}

/* Of in->pos. */
static inline uint64_t input_offset(const struct input *in)
{
	return in->end_offset - input_buffered(in);
}

bool input_refill(struct input *in, size_t n);

/*
 * Makes n bytes available at in->pos; false if the input ends first, with the rest buffered. Earlier pointers
 * into the buffer die. The buffer grows only as bytes arrive, but the caller must still put a limit on n.
 */
static inline bool input_need(struct input *in, size_t n)
{
	return input_buffered(in) >= n || input_refill(in, n);
}

/* The next n bytes, or all there are. Nothing is consumed. */
static inline struct str input_peek(struct input *in, size_t n)
{
	input_need(in, n);
	return (struct str){ (const char *)in->pos, size_min(input_buffered(in), n) };
}

/* Whether what follows is ASCII in 16-bit units of either byte order, as Windows saves text. Nothing is consumed. */
bool input_is_utf16(struct input *in);

/* Consumes n bytes that are buffered. */
static inline void input_consume(struct input *in, size_t n)
{
	in->pos += n;
}

/* Consumes and returns whatever has arrived, at most `most` bytes. Empty only at the end. */
struct str input_some(struct input *in, uint64_t most);
/* False if the input ends first. */
bool input_skip(struct input *in, uint64_t n);

/* The size of the LF or CRLF at that place in the buffer; 0 if there is none. */
static inline size_t line_break_at(const char *at)
{
	return *at == '\n' ? 1 : at[0] == '\r' && at[1] == '\n' ? 2 : 0;
}

/* Consumes the next line, given the place in the buffer after its line break. */
static inline void input_pass_line(struct input *in, const char *end)
{
	in->line_number++;
	in->line_was_cut = false;
	input_consume(in, (size_t)(end - (const char *)in->pos));
}

/*
 * For probes: the line that begins `*at` bytes ahead, as input_line() would give it, and `*at` moves past it. False at
 * the end of the input, and from `limit` bytes on, where a line is cut. Nothing is consumed.
 */
bool input_peek_line(struct input *in, size_t *at, size_t limit, struct str *line);
bool input_line_slowly(struct input *in, struct str *line);

/*
 * The next line without its LF or CRLF, or a byte-order mark; false at the end. The caller may change its bytes.
 * A line over LINE_LIMIT is reported and passed over.
 */
static inline bool input_line(struct input *in, struct str *line)
{
	size_t most = size_min(input_buffered(in), LINE_LIMIT);
	const uint8_t *start = in->pos, *newline = most ? memchr(start, '\n', most) : NULL;
	struct str found = { "", 0 }; /* so that the caller's stays in registers */

	if (UNLIKELY(!newline || *start == (uint8_t)BYTE_ORDER_MARK[0])) {
		bool is_found = input_line_slowly(in, &found);

		*line = found;
		return is_found;
	}
	*line = str_between((const char *)start, (const char *)newline - (newline > start && newline[-1] == '\r'));
	input_pass_line(in, (const char *)newline + 1);
	return true;
}

/* Goes to the first byte from `offset` on that is not 0; false if there is none. A pipe must not be past `offset`. */
bool input_goes_on(struct input *in, uint64_t offset);

/*
 * From here on, a file's bytes are seen in place, if it can be mapped. They cannot be changed, and reading must go
 * forward. The first RESIDENT_LIMIT bytes from needed_from on can be seen again.
 */
void input_map(struct input *in);
/* The mapped bytes from an earlier offset on; empty if the offset lies beyond that limit. */
struct str input_resident(struct input *in, uint64_t offset);
/* Reads a seekable input beside its buffer. Fewer bytes come back at its end, or after a report. */
size_t input_read_at(const struct input *in, uint64_t offset, void *to, size_t len);
/*
 * For a reader of mapped bytes that finds zeros: whether the file has shrunk under them. That is reported, and the
 * output that is not yet written is dropped, as it may have been made of such zeros.
 */
bool input_has_lost_pages(struct input *in);

/* The quick test for the same, after each record. */
static inline bool input_is_intact(struct input *in)
{
	return !in->mapping || !UNLIKELY(in->mapping->has_shrunk) || !input_has_lost_pages(in);
}

/* Makes a pipe seekable by copying it to a temporary file. What was already consumed cannot be read again. */
void input_spool(struct input *in);
/* For seekable input. Reading goes on from `offset`, and ends at `stop` (UINT64_MAX: at the end of the file). */
void input_seek(struct input *in, uint64_t offset, uint64_t stop);

#endif
