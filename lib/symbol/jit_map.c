#include "symbol/jit_map.h"

#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"

/* A line is START SIZE NAME, the numbers in hex. Code that is compiled later takes the place of what was there. */
static void read_lines(struct input *in, struct symtab *table)
{
	struct span line;

	while (input_line(in, &line) && table->names.len < SYMBOL_FILE_LIMIT) {
		struct span start_text = span_word(&line), size_text = span_word(&line);
		uint64_t start, size;

		if (parse_hex(start_text, &start) && parse_hex(size_text, &size))
			symtab_add(table, extent_of(start, size), span_trim(line));
	}
}

bool jit_map_read(struct jit_map *map, const struct symbol_search *search, const char *path)
{
	char *whole_path = mem_printf("%s%s", search_root(search), path);
	uint64_t size = map->size;
	int fd = search->symfs || !search_is_other_host(search) ? file_open_regular(whole_path, &size) : -1;
	struct input in;

	if (fd >= 0 && size != map->size) {
		symtab_free(&map->symbols);
		input_from_fd(&in, fd, whole_path, search->diag);
		in.hides_progress = true;
		read_lines(&in, &map->symbols);
		input_close(&in);
		map->size = size;
	}
	if (fd >= 0)
		close(fd);
	free(whole_path);
	return fd >= 0;
}
