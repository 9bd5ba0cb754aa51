#include "symbol/jit_map.h"

#include <dirent.h>
#include <unistd.h>

#include "base/file.h"
#include "base/intern.h"
#include "base/parse.h"
#include "base/put.h"
#include "symbol/text_file.h"

#define FINGERPRINT_SIZE 256
#define PROC_FILE_LIMIT (64 * MIB)

/* Frees the path. The text, to be freed, is empty if it cannot be read. */
static struct buffer load(char *path)
{
	struct buffer text = { 0 };

	if (!path || !file_load(path, PROC_FILE_LIMIT, &text))
		text.len = 0;
	free(path);
	return text;
}

/* The pid may be another process's by now, which will not have code at the same place. */
static bool is_alive(const struct symbol_search *search, const struct path_parts *parts, uint64_t address)
{
	struct buffer maps = load(search_is_other_host(search) ? NULL : search_path(search, "/proc/{pid}/maps", parts));
	bool has_code = false;

	for (struct str rest = buffer_str(&maps); rest.len && !has_code;) {
		struct str line = str_split(&rest, '\n'), range = str_word(&line), modes = str_word(&line);
		struct extent mapped;

		has_code = parse_hex(str_split(&range, '-'), &mapped.start) && parse_hex(range, &mapped.end) &&
			   extent_holds(mapped, address) && memchr(modes.data, 'x', modes.len);
	}
	free(maps.data);
	return has_code;
}

/* The pid by which a process knows itself, which is the last of NSpid; 0 if the file does not tell. */
static int64_t own_pid(char *status_path)
{
	struct buffer status = load(status_path);
	int64_t pid = 0;

	for (struct str rest = buffer_str(&status); rest.len;) {
		struct str line = str_split(&rest, '\n');

		if (str_is(str_word(&line), "NSpid:"))
			while (line.len && parse_signed(str_word(&line), &pid))
				continue;
	}
	free(status.data);
	return pid;
}

void jit_map_locate(struct jit_map *map, const struct symbol_search *search, int64_t pid, uint64_t address)
{
	struct path_parts parts = { .pid = pid };
	int64_t own = own_pid(search_path(search, "{symfs}/proc/{pid}/status", &parts));
	char name[sizeof "perf-.map" + PUT_MAX];

	if (!own && is_alive(search, &parts, address))
		own = own_pid(search_path(search, "/proc/{pid}/status", &parts));
	if (own > 0) {
		parts.link = str_between(name, PUT_LITERAL(put_signed(PUT_LITERAL(name, "perf-"), own), ".map"));
		watched_file_add_path(&map->file, search_path(search, "{root}" PROCESS_ROOT "/tmp/{link}", &parts));
	}
	watched_file_add_path(&map->file, search_path(search, "{symfs}" PROCESS_ROOT "/tmp/perf-{pid}.map", &parts));
	if (search->symfs || !search_is_other_host(search))
		watched_file_add_path(&map->file, search_path(search, "{root}/tmp/perf-{pid}.map", &parts));
	watched_file_add_path(&map->file, search_path(search, "{symfs}/tmp/{link}", &parts));
	watched_file_add_path(&map->file, search_path(search, "{symfs}/perf-{pid}.map", &parts));
}

/* A line is START SIZE NAME, the numbers in hex. Code that is compiled later takes the place of what was there. */
static void take_line(struct jit_map *map, struct str line, bool was_cut)
{
	struct str start_text = str_word(&line), size_text = str_word(&line);
	uint64_t start, size;

	if (!parse_hex(start_text, &start) || !parse_hex(size_text, &size)) {
		if (start_text.len && !was_cut)
			map->problem = "has lines that are not START SIZE NAME, which are left out";
	} else if (line.len || !was_cut) {
		symtab_add(&map->symbols, extent_of(start, size), str_trim(line))->tag = was_cut;
	}
}

static void read_lines(struct jit_map *map, struct input *in)
{
	struct text_file file = { .in = in };
	struct str line;

	while (text_file_line(&file, &line)) {
		if (map->symbols.names.len > SYMBOL_FILE_LIMIT) {
			map->problem = "has more names than the limit of 1 GiB";
			return;
		}
		take_line(map, line, in->line_was_cut && !file.rest.len);
		/* The rest of a line may still come. It is read again then, and hides its beginning. */
		if (!in->line_was_cut && in->seekable)
			map->read_to = input_offset(in);
	}
}

static uint64_t fingerprint_of(int fd, uint64_t end)
{
	char bytes[2 * FINGERPRINT_SIZE];
	size_t size = size_min(end, FINGERPRINT_SIZE), len = file_read_at(fd, 0, bytes, size);

	len += file_read_at(fd, end - size, bytes + len, size);
	return hash_bytes((struct str){ bytes, len });
}

bool jit_map_update(struct jit_map *map, const struct symbol_search *search)
{
	int fd = watched_file_open_changed(&map->file, search->diag);
	struct input in;

	if (fd < 0)
		return false;
	if (!map->read_to || fingerprint_of(fd, map->read_to) != map->fingerprint) {
		symtab_free(&map->symbols);
		map->read_to = 0;
	}
	input_from_fd(&in, fd, map->file.path, search->diag);
	in.owns_fd = in.hides_progress = true;
	if (map->read_to)
		input_seek(&in, map->read_to, UINT64_MAX);
	if (map->read_to || text_file_start(&in))
		read_lines(map, &in);
	else
		map->problem = UTF16_ADVICE;
	map->fingerprint = fingerprint_of(fd, map->read_to);
	input_close(&in);
	return true;
}

void jit_map_free(struct jit_map *map)
{
	watched_file_free(&map->file);
	symtab_free(&map->symbols);
	*map = (struct jit_map){ 0 };
}

size_t jit_map_list(const struct symbol_search *search, int64_t *pids, size_t most)
{
	char *path = search_path(search, "{symfs}/tmp", &(struct path_parts){ 0 });
	DIR *directory = path ? opendir(path) : NULL;
	size_t count = 0;

	for (const struct dirent *entry; directory && count <= most && (entry = readdir(directory));) {
		struct str name = str_of(entry->d_name);
		int64_t pid;

		if (str_is(str_split(&name, '-'), "perf") && parse_signed(str_split(&name, '.'), &pid) &&
		    str_is(name, "map") && count++ < most)
			pids[count - 1] = pid;
	}
	if (directory)
		closedir(directory);
	free(path);
	return count > most ? 0 : count;
}
