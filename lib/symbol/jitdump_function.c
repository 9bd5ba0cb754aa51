#include "symbol/jitdump_function.h"

#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"

#define RECORD_LIMIT (16 * MIB)
#define SAME_FILE "\xff"
/* V8 signs the header's padding, and adds to each line's address the size of the ELF header that old perfs wrote. */
#define PADDING_OFFSET 16
#define V8_PADDING 0xdeadbeef
#define V8_LINE_BIAS 64

/* The record's body; a failed cursor if there is none. */
static struct cursor read_record(const struct jitdump *dump, int fd, uint64_t offset, struct buffer *to)
{
	uint8_t header[JITDUMP_RECORD_HEADER_SIZE];
	struct cursor body = cursor_over(NULL, 0, dump->big);
	size_t size;

	cursor_fail(&body);
	if (!offset || file_read_at(fd, offset, header, sizeof header) < sizeof header)
		return body;
	size = load32(header + 4, dump->big) - sizeof header;
	if (size > RECORD_LIMIT || file_read_at(fd, offset + sizeof header, buffer_room(to, size), size) < size)
		return body;
	return cursor_over(to->data, size, dump->big);
}

/* Returns the body of the record at `other`, and the address at which the code was loaded. */
static struct cursor read_records(const struct jitdump *dump, const char *path, uint64_t load_offset, uint64_t other,
				  struct jitdump_function *function, uint64_t *address)
{
	int fd = file_open_regular(path, NULL);
	struct cursor load = read_record(dump, fd, load_offset, &function->load);
	struct cursor body = read_record(dump, fd, other, &function->other);
	uint64_t size;

	if (fd >= 0)
		close(fd);
	cursor_skip(&load, JITDUMP_UNUSED_FIELDS_SIZE);
	*address = cursor_u64(&load);
	size = cursor_u64(&load);
	cursor_u64(&load); /* a serial number */
	cursor_string(&load);
	function->code = cursor_bytes(&load, size);
	return body;
}

bool jitdump_read_code(const struct jitdump *dump, const char *path, struct jitdump_records records,
		       struct jitdump_function *function)
{
	uint64_t address, size, header_size;
	struct cursor unwinding = read_records(dump, path, records.load, records.unwinding, function, &address);

	size = cursor_u64(&unwinding);
	header_size = cursor_u64(&unwinding);
	cursor_u64(&unwinding); /* how much of it is mapped */
	/* The specification has .eh_frame_hdr first, but every writer puts it last. */
	function->eh_frame = cursor_bytes(&unwinding, size - header_size);
	return function->code.len;
}

bool jitdump_read_line(const struct jitdump *dump, const char *path, struct jitdump_records records, uint64_t offset,
		       struct jitdump_function *function)
{
	uint64_t start, best = 0,
			bias = load32(dump->header + PADDING_OFFSET, dump->big) == V8_PADDING ? V8_LINE_BIAS : 0;
	struct str file = str_of("");
	struct cursor lines;

	function->line = 0;
	if (!records.lines)
		return false;
	lines = read_records(dump, path, records.load, records.lines, function, &start);
	if (cursor_u64(&lines) != start)
		return false;
	for (uint64_t count = cursor_u64(&lines); count && !lines.failed; count--) {
		uint64_t from = cursor_u64(&lines) - bias - start;
		uint32_t line = cursor_u32(&lines);
		struct str name;

		cursor_u32(&lines); /* the discriminator */
		name = cursor_string(&lines);
		/* Some versions of V8 write names that are garbage, after which nothing is in its place. */
		if (lines.failed || from > function->code.len)
			return false;
		file = str_is(name, SAME_FILE) ? file : name;
		if (from <= offset && from >= best) {
			best = from;
			function->file = file;
			function->line = line;
		}
	}
	return function->line && function->file.len;
}

void jitdump_function_free(struct jitdump_function *function)
{
	free(function->load.data);
	free(function->other.data);
}
