#include "ftrace/input/dat/file.h"

#define SECTION_IS_COMPRESSED 1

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
	input_from_memory(&section->in, buffer_span(&section->plain), offset, file->in->diag);
	return is_sound;
}

void dat_section_close(struct dat_section *section)
{
	input_close(&section->in);
	free(section->plain.data);
}
