#include "symbol/watched_file.h"

#include <errno.h>

#include "base/file.h"

void watched_file_add_path(struct watched_file *file, char *path)
{
	if (path)
		*ARRAY_ADD(&file->paths) = path;
}

int watched_file_open_changed(struct watched_file *file, const struct diag *diag)
{
	const struct stat *old = &file->status;
	struct stat now;

	file->seen_at = diag->bytes_read + 1;
	file->error = ENOENT;
	for (size_t i = 0; i < file->paths.count; i++) {
		const char *path = file->paths.items[i];
		bool is_seen_file;
		int fd;

		if (stat(path, &now)) {
			file->error = errno == ENOENT ? file->error : errno;
			continue;
		}
		if (file->inode && (uint32_t)now.st_ino != (uint32_t)file->inode) {
			file->error = ESTALE;
			continue;
		}
		is_seen_file = file->path && is_same_file(&now, old);
		/* When a container's file goes, one of the host's must not take its place. */
		if (file->path && path != file->path && !is_seen_file)
			continue;
		if (is_seen_file && now.st_size == old->st_size &&
		    !memcmp(&now.st_mtim, &old->st_mtim, sizeof now.st_mtim))
			return -1;
		fd = file_open_regular(path, NULL);
		if (fd >= 0) {
			file->path = path;
			file->status = now;
			return fd;
		}
		file->error = errno;
	}
	return -1;
}

void watched_file_free(struct watched_file *file)
{
	for (size_t i = 0; i < file->paths.count; i++)
		free(file->paths.items[i]);
	free(file->paths.items);
	*file = (struct watched_file){ 0 };
}
