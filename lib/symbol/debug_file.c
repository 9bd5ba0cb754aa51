#include "symbol/debug_file.h"

#include "codec/checksums.h"

#define DEBUG_ROOT "{root}/usr/lib/debug"
#define BY_ID DEBUG_ROOT "/.build-id/{id}.debug", "{debuginfod}/debuginfo", "{archive}/debug"

/* Each list ends in NULL. The cache may hold a stripped copy of a file that is whole in its place. */
static const char *const debug_files[] = { "{cache}/debug",
					   BY_ID,
					   "{root}{path}",
					   "{root}{path:dir}/{link}",
					   "{root}{path:dir}/.debug/{link}",
					   DEBUG_ROOT "{path:dir}/{link}",
					   DEBUG_ROOT "{path}.debug",
					   "{symfs}/{link}",
					   "{symfs}/{path:base}.debug",
					   "{symfs}/{path:base}",
					   NULL };
static const char *const kernels[] = { "{symfs}/vmlinux",
				       "{cache}/debug",
				       BY_ID,
				       DEBUG_ROOT "/boot/vmlinux-{release}",
				       DEBUG_ROOT "/lib/modules/{release}/vmlinux",
				       "{root}/lib/modules/{release}/build/vmlinux",
				       "{root}/boot/vmlinux-{release}",
				       "{cache}/elf",
				       "{archive}/elf",
				       NULL };
/* {link} is the path less any .xz, .zst or .gz. */
static const char *const modules[] = { "{cache}/debug",
				       BY_ID,
				       DEBUG_ROOT "{link}",
				       DEBUG_ROOT "{link}.debug",
				       "{cache}/elf",
				       "{archive}/elf",
				       "{root}{link}",
				       "{symfs}/{link:base}",
				       NULL };

static const char *const supplements[] = { "{root}{link}", "{found:dir}/{link}", BY_ID, "{symfs}/{link:base}", NULL };
static const char *const dwo_files[] = { "{root}{comp_dir}/{link}",
					 "{root}{link}",
					 "{root}{path:dir}/{link}",
					 "{root}{path:dir}/{link:base}",
					 "{found:dir}/{link:base}",
					 "{symfs}/{link:base}",
					 NULL };
static const char *const dwp_files[] = { "{root}{path}.dwp", "{found}.dwp", DEBUG_ROOT "{path}.dwp",
					 "{symfs}/{path:base}.dwp", NULL };

/* Goes through the paths that a list of patterns gives. `next` and `is_in_process` begin as zeros. */
struct path_walk {
	const struct symbol_search *search;
	const char *const *patterns;
	struct path_parts parts;
	size_t next;
	bool is_in_process;
};

/* NULL past the last. What lies under the root is also sought as the process sees it, if it still runs. */
static char *next_path(struct path_walk *walk)
{
	char *path = NULL, *process_root;
	struct path_parts parts = walk->parts;

	while (!path && !walk->is_in_process && walk->patterns[walk->next])
		path = search_path(walk->search, walk->patterns[walk->next++], &parts);
	if (path)
		return path;
	walk->next = walk->is_in_process ? walk->next : 0;
	walk->is_in_process = true;
	parts.root = process_root = search_process_root(walk->search, &parts);
	for (; process_root && !path && walk->patterns[walk->next]; walk->next++)
		if (strstr(walk->patterns[walk->next], "{root}"))
			path = search_path(walk->search, walk->patterns[walk->next], &parts);
	free(process_root);
	return path;
}

static uint32_t crc32_of(const struct elf *elf)
{
	uint32_t crc = crc32_add(0, elf->image.data, elf->image.len);

	mapping_release(elf->mapping, elf->image);
	return crc;
}

static bool has_names(const struct elf *elf)
{
	return elf_has_symtab(elf) || dwarf_is_in(elf);
}

static bool adds_to(const struct elf *binary, const struct elf *debug)
{
	return (elf_has_symtab(debug) && !elf_has_symtab(binary)) || (dwarf_is_in(debug) && !dwarf_is_in(binary)) ||
	       (elf_section_named(debug, ".debug_frame") && !elf_section_named(binary, ".debug_frame"));
}

bool debug_file_find(const struct symbol_search *search, struct path_parts parts, struct elf *binary,
		     struct found_file *found)
{
	struct cursor link = elf_named_bytes(binary, ".gnu_debuglink");
	uint32_t crc;
	char *path;

	parts.id = &binary->id;
	parts.link = cursor_string(&link);
	cursor_skip(&link, -(parts.link.len + 1) & 3);
	crc = cursor_u32(&link);
	for (struct path_walk walk = { .search = search, .patterns = debug_files, .parts = parts };
	     (binary->id.len || !link.failed) && (path = next_path(&walk));)
		if (found_file_open(found, path) &&
		    found_file_keep_if(found, adds_to(binary, &found->elf) &&
						      (binary->id.len ? build_id_equal(&binary->id, &found->elf.id)
								      : crc32_of(&found->elf) == crc)))
			return true;
	return false;
}

static bool find_by_id(const struct symbol_search *search, const char *const *patterns, struct path_parts parts,
		       bool (*has_enough)(const struct elf *), struct found_file *found)
{
	char *path;

	for (struct path_walk walk = { .search = search, .patterns = patterns, .parts = parts };
	     parts.id->len && (path = next_path(&walk));)
		if (found_file_open(found, path) &&
		    found_file_keep_if(found, build_id_equal(parts.id, &found->elf.id) && has_enough(&found->elf)))
			return true;
	return false;
}

bool debug_file_find_kernel(const struct symbol_search *search, const struct build_id *id, struct found_file *found)
{
	struct path_parts parts = { .id = id };
	struct found_file with_dwarf;

	if (!find_by_id(search, kernels, parts, has_names, found))
		return false;
	if (!dwarf_is_in(&found->elf) && find_by_id(search, kernels, parts, dwarf_is_in, &with_dwarf)) {
		found_file_keep_if(found, false);
		*found = with_dwarf;
	}
	return true;
}

bool debug_file_find_module(const struct symbol_search *search, const char *path, const struct build_id *id,
			    struct found_file *found)
{
	struct path_parts parts = { .link = str_of(path), .id = id };
	const char *suffix = strrchr(path, '.');

	if (suffix && strcmp(suffix, ".ko"))
		parts.link.len -= strlen(suffix);
	return find_by_id(search, modules, parts, dwarf_is_in, found);
}

char *debug_file_link_path(const struct symbol_search *search, struct path_parts parts, const struct dwarf_link *link,
			   size_t n)
{
	static const char *const *const lists[] = {
		[DWARF_SUPPLEMENT] = supplements, [DWARF_DWO] = dwo_files, [DWARF_DWP] = dwp_files
	};
	struct path_walk walk = { .search = search, .patterns = lists[link->kind], .parts = parts };
	char *path;

	walk.parts.id = &link->id;
	walk.parts.link = str_of(link->name);
	walk.parts.comp_dir = link->directory;
	while ((path = next_path(&walk)) && n--)
		free(path);
	return path;
}
