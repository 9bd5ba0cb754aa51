#include "dwarf/links.h"

#include <unistd.h>

#include "base/file.h"
#include "dwarf/encoding.h"

static bool open_elf(struct elf *elf, const char *path)
{
	uint64_t size;
	int fd = file_open_regular(path, &size);
	bool is_open = fd >= 0 && elf_open(elf, fd, size);

	if (fd >= 0)
		close(fd);
	return is_open;
}

static struct dwarf_file *open_file(struct dwarf_reader *reader, const char *path)
{
	struct elf elf, *kept;
	struct dwarf_file *file;

	if (!open_elf(&elf, path))
		return NULL;
	kept = *ARRAY_ADD(&reader->linked) = arena_alloc(&reader->arena, sizeof *kept);
	*kept = elf;
	file = dwarf_file_new(reader, kept);
	file->path = arena_copy(&reader->arena, str_of(path)).data;
	return file;
}

bool link_next(struct link_search *search)
{
	const struct dwarf_options *options = &search->reader->options;

	for (char *path; (path = options->candidate(options->context, &search->link, search->next++));) {
		struct dwarf_file *file = open_file(search->reader, path);

		free(path);
		if (file) {
			file->is_split = search->link.kind != DWARF_SUPPLEMENT;
			search->found = file;
			return true;
		}
	}
	return false;
}

void link_complain(const struct link_search *search)
{
	if (search->found)
		dwarf_complain(search->reader, "%s is from another build", search->found->path);
	else
		dwarf_complain(search->reader, "%s, which holds part of it, was not found", search->link.name);
}

/* DWARF 5, section 7.3.6. The two files hold the same checksum. */
static struct build_id read_debug_sup(struct elf *elf, struct str *name)
{
	struct cursor c = elf_section_bytes(elf, elf_section_named(elf, ".debug_sup"));

	cursor_skip(&c, 3); /* version, is_supplementary */
	*name = cursor_string(&c);
	return build_id_of(cursor_bytes(&c, cursor_uleb(&c)));
}

static struct dwarf_file *open_supplement(struct dwarf_file *file)
{
	const struct elf_section *gnu_link = elf_section_named(file->elf, ".gnu_debugaltlink");
	struct link_search search = { .reader = file->reader, .link = { .kind = DWARF_SUPPLEMENT, .directory = "" } };
	struct cursor c = elf_section_bytes(file->elf, gnu_link);
	struct str name = cursor_string(&c);

	search.link.id = gnu_link ? build_id_of(cursor_bytes(&c, c.left)) : read_debug_sup(file->elf, &name);
	/* A supplement has none of its own. */
	if (!name.len || file->path) {
		dwarf_complain(file->reader, "it refers to a supplementary file, but names none");
		return NULL;
	}
	search.link.name = arena_copy(&file->reader->arena, name).data;
	while (link_next(&search)) {
		struct build_id id = gnu_link ? search.found->elf->id : read_debug_sup(search.found->elf, &name);

		if (build_id_equal(&id, &search.link.id))
			return search.found;
	}
	link_complain(&search);
	return NULL;
}

struct dwarf_file *link_supplement(struct dwarf_file *file)
{
	if (!file->supplement.is_sought)
		file->supplement = (struct linked_file){ true, open_supplement(file) };
	return file->supplement.file;
}
