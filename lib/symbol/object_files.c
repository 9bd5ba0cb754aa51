#include "symbol/object_files.h"

#include "symbol/mapped_file.h"

#define SMALLEST_LARGE (256 * KIB)
#define SMALL_OPEN_MAX 2048
#define RECENT_USES 64

/* Copies in a thousand containers are one file. The size tells a stripped copy from a whole one. */
static struct interned *entry_for(struct object_files *files, const struct found_file *found)
{
	const struct stat *status = &found->status;
	uint64_t key[] = { found->elf.image.len, status->st_dev, status->st_ino, (uint64_t)status->st_mtim.tv_sec,
			   (uint64_t)status->st_mtim.tv_nsec };

	if (found->elf.id.len) {
		memset(key + 1, 0, sizeof key - sizeof *key);
		memcpy(key + 1, found->elf.id.bytes, BUILD_ID_MAX);
	}
	return intern_add(&files->by_contents, (struct str){ (const char *)key, sizeof key });
}

static void close_file(struct object_file *file)
{
	file->entry->value = NULL;
	object_file_free(file);
}

/* Those that wait for this recording, if their sizes are in that range. */
static void close_waiting(struct object_files *files, size_t least, size_t most)
{
	size_t kept = 0;

	FOR_EACH (file, files->large.items, files->large.count) {
		size_t size = (*file)->binary.file.image.len;

		if (!(*file)->search && size >= least && size <= most)
			close_file(*file);
		else
			files->large.items[kept++] = *file;
	}
	files->large.count = kept;
}

static struct object_file **place_for_small(struct object_files *files)
{
	struct object_file **place;

	if (files->small.count < SMALL_OPEN_MAX)
		return ARRAY_ADD(&files->small);
	do
		place = &files->small.items[files->next_to_close++ % SMALL_OPEN_MAX];
	while (files->uses - (*place)->last_use < RECENT_USES);
	close_file(*place);
	return place;
}

/* Debug files are sought by the path, and in the process's own root. */
static bool may_have_other_debug_file(const struct object_file *file, const struct symbol_search *search,
				      const char *recorded_path, int64_t pid)
{
	return file->recorded_path && recorded_path &&
	       (strcmp(file->recorded_path, recorded_path) ||
		(!file->debug_path && mapped_file_has_own_root(search, pid)));
}

const struct interned *object_files_add(const struct symbol_search *search, const char *recorded_path, int64_t pid,
					struct found_file *found)
{
	struct object_files *files = search->files;
	struct interned *entry = entry_for(files, found);
	struct object_file *file = entry->value;
	size_t size = found->elf.image.len;

	if (file && !file->search && may_have_other_debug_file(file, search, recorded_path, pid))
		close_waiting(files, size, size);
	if (found_file_keep_if(found, !entry->value)) {
		/* The other side of a comparison has another build of the program, and one at a time will do. */
		if (size >= SMALLEST_LARGE)
			close_waiting(files, size - size / 4, size + size / 4);
		entry->value = object_file_new(found, recorded_path);
		/* The kernel is never sought twice. */
		*(size >= SMALLEST_LARGE || !recorded_path ? ARRAY_ADD(&files->large) : place_for_small(files)) =
			entry->value;
	}
	file = object_files_use(files, entry);
	if (!file->search) {
		file->entry = entry;
		file->search = search;
		file->pid = pid;
	}
	return entry;
}

void object_files_end_recording(struct object_files *files)
{
	close_waiting(files, 0, SIZE_MAX);
	FOR_EACH (file, files->large.items, files->large.count)
		(*file)->search = NULL;
	FOR_EACH (file, files->small.items, files->small.count)
		close_file(*file);
	files->small.count = 0;
}

void object_files_free(struct object_files *files)
{
	close_waiting(files, 0, SIZE_MAX);
	free(files->large.items);
	free(files->small.items);
	intern_free(&files->by_contents);
}
