#include "base/interval_index.h"
#include "ftrace/input/dat/file.h"

#define SECTION_IS_COMPRESSED 1
#define SECTION_ID_MAX 255 /* far past those in use, and below what the magic number of a trace.dat reads as */

struct cursor dat_take(const struct dat_file *file, struct input *in, size_t n, const char *what)
{
	bool is_whole = input_need(in, n);
	struct cursor c = cursor_over(in->pos, n, file->tracing.big);

	if (is_whole) {
		input_consume(in, n);
	} else {
		diag_damage(in->diag, input_offset(in), "%s needs %zu bytes, %zu left", what, n, input_buffered(in));
		cursor_fail(&c);
	}
	return c;
}

struct cursor dat_peek(const struct dat_file *file, size_t n)
{
	struct str ahead = input_peek(file->in, n);

	return cursor_over(ahead.data, ahead.len, file->tracing.big);
}

bool dat_section_header(struct dat_file *file, uint64_t offset, unsigned id, bool *is_compressed, uint64_t *size)
{
	struct cursor c;
	unsigned found;

	input_seek(file->in, offset, offset + DAT_SECTION_HEADER_SIZE);
	c = dat_take(file, file->in, DAT_SECTION_HEADER_SIZE, "a section's header");
	found = cursor_u16(&c);
	*is_compressed = cursor_u16(&c) & SECTION_IS_COMPRESSED;
	cursor_u32(&c); /* where its description is */
	*size = cursor_u64(&c);
	if (!c.failed && found != id)
		diag_damage(file->in->diag, offset, "section %u is where section %u should be", found, id);
	dat_note_part(file, offset + DAT_SECTION_HEADER_SIZE, *size);
	return !c.failed && found == id;
}

bool dat_section_open(struct dat_file *file, uint64_t offset, unsigned id, struct dat_section *section)
{
	bool is_compressed, is_sound;
	uint64_t size;

	*section = (struct dat_section){ .in.fd = -1 };
	if (!dat_section_header(file, offset, id, &is_compressed, &size))
		return false;
	input_window(&section->in, file->in, offset + DAT_SECTION_HEADER_SIZE, size, DAT_WINDOW_SIZE);
	if (!is_compressed)
		return true;
	is_sound = chunk_read(&file->coding, &section->in, TRACING_TABLE_LIMIT, &section->plain);
	input_close(&section->in);
	input_from_memory(&section->in, buffer_str(&section->plain), offset, file->in->diag);
	return is_sound;
}

void dat_section_close(struct dat_section *section)
{
	input_close(&section->in);
	free(section->plain.data);
}

void dat_note_part(struct dat_file *file, uint64_t offset, uint64_t size)
{
	uint64_t end = extent_of(offset, size).end;

	if (end > file->end)
		file->end = end;
}

/* Version 7 ends in sections that are not needed, such as the descriptions of the others. */
static bool skip_last_section(struct dat_file *file)
{
	struct cursor c;
	unsigned id, flags;
	uint64_t size;

	input_seek(file->in, file->end, UINT64_MAX);
	c = dat_peek(file, DAT_SECTION_HEADER_SIZE);
	id = cursor_u16(&c);
	flags = cursor_u16(&c);
	cursor_u32(&c);
	size = cursor_u64(&c);
	if (c.failed || id > SECTION_ID_MAX || flags > SECTION_IS_COMPRESSED || !size || size > file->in->size)
		return false;
	file->end += DAT_SECTION_HEADER_SIZE + size;
	return true;
}

void dat_expect_end(struct dat_file *file)
{
	while (file->has_sections && file->end < file->in->size && skip_last_section(file))
		continue;
	if (input_goes_on(file->in, file->end))
		diag_damage(file->in->diag, input_offset(file->in), BYTES_AFTER_END);
}
