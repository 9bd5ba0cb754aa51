#include "profile/names.h"

struct str object_name(const struct location *location)
{
	struct str path = location->dso ? location->dso->text : str_of("");

	return str_starts(path, "[") ? path : base_name(path);
}

void add_frame_name(struct buffer *text, struct locations *locations, const struct location *location, bool with_line)
{
	struct str name = function_name(locations, location)->text;

	buffer_add(text, name.data, name.len);
	if (with_line && location->file) {
		buffer_add(text, ":", 1);
		add_source_line(text, base_name(location->file->text), location->line);
	}
}

void add_source_line(struct buffer *text, struct str file, uint32_t line)
{
	char *to = put_bytes(buffer_room(text, file.len + 1 + PUT_MAX), file.data, file.len);

	buffer_commit(text, put_unsigned(PUT_LITERAL(to, ":"), line));
}

static int compare_texts(const void *first, const void *second)
{
	return str_compare(**(const struct str *const *)first, **(const struct str *const *)second);
}

uint32_t *rank_texts(const struct str *texts, size_t count)
{
	const struct str **sorted = mem_resize(NULL, count, sizeof(const struct str *));
	uint32_t *ranks = mem_resize(NULL, count, sizeof *ranks), rank = 0;

	for (size_t i = 0; i < count; i++)
		sorted[i] = &texts[i];
	qsort(sorted, count, sizeof(const struct str *), compare_texts);
	for (size_t i = 0; i < count; i++)
		ranks[sorted[i] - texts] = rank += !i || compare_texts(&sorted[i - 1], &sorted[i]);
	free(sorted);
	return ranks;
}
