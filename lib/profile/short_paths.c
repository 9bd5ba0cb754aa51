#include "profile/short_paths.h"

#define ENDING_MAX 512

/* The ending with one more of the path's parts. */
static struct str longer_ending(struct str path, struct str ending)
{
	size_t start = path.len - ending.len;

	for (start -= start != 0; start && path.data[start - 1] != '/';)
		start--;
	return str_from(path, start);
}

void short_paths_add(struct short_paths *paths, const struct interned *path)
{
	if (!path || table_get(&paths->added, path->number))
		return;
	table_put(&paths->added, path->number, paths);
	for (struct str ending = { 0 }; ending.len < size_min(path->text.len, ENDING_MAX);) {
		struct interned *entry = intern_add(&paths->endings, ending = longer_ending(path->text, ending));

		entry->value = entry->value ? (void *)paths : (void *)path;
	}
}

struct str short_path_of(const struct short_paths *paths, const struct interned *path)
{
	struct str ending = { 0 };

	do
		ending = longer_ending(path->text, ending);
	while (ending.len < size_min(path->text.len, ENDING_MAX) &&
	       intern_find(&paths->endings, ending)->value != path);
	return ending;
}

void short_paths_free(struct short_paths *paths)
{
	intern_free(&paths->endings);
	table_free(&paths->added);
}
