#include "symbol/found_file.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"

#define GET_INODE_GENERATION _IOR('v', 1, long)
/* A process may have only 65,530 mappings, and `perf inject --jit` makes a small file for each function. */
#define SMALLEST_MAPPED (16 * KIB)

static uint32_t generation_of(int fd)
{
	union {
		long room;
		uint32_t number;
	} generation = { 0 };

	/* The libcs disagree on the type of ioctl()'s request. */
	return syscall(SYS_ioctl, fd, GET_INODE_GENERATION, &generation) ? 0 : generation.number;
}

static bool read_elf(struct elf *elf, int fd, uint64_t size)
{
	struct buffer image = { 0 };

	if (size >= SMALLEST_MAPPED)
		return elf_open(elf, fd, size);
	image.len = file_read_at(fd, 0, buffer_room(&image, (size_t)size), (size_t)size);
	return elf_open_image(elf, image);
}

bool found_file_open(struct found_file *file, char *path)
{
	uint64_t size = 0;
	int fd = file_open_regular(path ? path : "", &size), cause;
	bool is_open;

	*file = (struct found_file){ .path = path };
	is_open = fd >= 0 && !fstat(fd, &file->status) && read_elf(&file->elf, fd, size);
	cause = errno;
	if (fd >= 0) {
		file->generation = generation_of(fd);
		close(fd);
	}
	found_file_keep_if(file, is_open);
	errno = cause;
	return is_open;
}

bool found_file_keep_if(struct found_file *file, bool is_right)
{
	if (is_right)
		return true;
	elf_close(&file->elf);
	free(file->path);
	*file = (struct found_file){ 0 };
	return false;
}

const char *open_failure(int error)
{
	switch (error) {
	case ENOENT:
	case ENOTDIR:
		return "there is no such file";
	case EACCES:
		return "it may not be read";
	case EISDIR:
	case EINVAL:
		return "it is no regular file";
	case ENOEXEC:
		return "it is damaged or no ELF file";
	case ESTALE:
		return "the file here is not the one that was mapped";
	case EMFILE:
	case ENFILE:
		return "too many open files: no descriptor is left";
	default:
		return strerror(error);
	}
}
