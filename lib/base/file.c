#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/diag.h"

#define TRACEFS_MAGIC 0x74726163

#define OTHER_DESCRIPTORS 128

int file_open_temporary(void)
{
	const char *given = getenv("TMPDIR"), *directory = given && *given ? given : "/tmp";
	char *path = mem_printf("%s/traceline.XXXXXX", directory);
	int fd = mkstemp(path);

	if (fd < 0 || unlink(path))
		diag_fatal("cannot make a temporary file in %s: %s; set TMPDIR to a writable directory", directory,
			   strerror(errno));
	free(path);
	return fd;
}

static bool is_regular(const struct stat *status)
{
	if (!S_ISREG(status->st_mode))
		errno = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
	return S_ISREG(status->st_mode);
}

int file_open_regular(const char *path, uint64_t *size)
{
	struct stat status;
	int fd;

	/* Opening a device can act on it, so look first; and look again, as the name may have moved. */
	if (stat(path, &status) || !is_regular(&status))
		return -1;
	fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
	if (fd >= 0 && (fstat(fd, &status) || !is_regular(&status))) {
		close(fd);
		return -1;
	}
	if (size)
		*size = (uint64_t)status.st_size;
	return fd;
}

/* Half, as each may need a temporary file too. */
size_t file_open_inputs_max(void)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	if (!setrlimit(RLIMIT_NOFILE, &(struct rlimit){ .rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max }))
		limit.rlim_cur = limit.rlim_max;
	return size_min(limit.rlim_cur - u64_min(limit.rlim_cur, OTHER_DESCRIPTORS), SIZE_MAX) / 2;
}

size_t file_read_at(int fd, uint64_t offset, void *to, size_t len)
{
	size_t done = 0;

	errno = 0;
	while (done < len && offset < (uint64_t)INT64_MAX - len) {
		ssize_t got = pread(fd, (char *)to + done, len - done, (off_t)(offset + done));

		if (got > 0)
			done += (size_t)got;
		else if (!got || errno != EINTR)
			break;
		errno = 0;
	}
	return done;
}

static bool read_all(int fd, size_t limit, struct buffer *to)
{
	size_t start = to->len;
	ssize_t got;

	/* Files in /proc and /sys do not know their size, so read until the end. */
	do {
		char *room = buffer_room(to, 4 * KIB);

		got = read(fd, room, size_min(to->capacity - to->len, MIB));
		if (got < 0 && errno != EINTR)
			return false;
		to->len += got > 0 ? (size_t)got : 0;
		if (to->len - start > limit) {
			errno = EFBIG;
			return false;
		}
	} while (got);
	*buffer_room(to, 1) = '\0';
	return true;
}

bool file_load(const char *path, size_t limit, struct buffer *to)
{
	int fd = file_open_regular(path, NULL), cause;
	bool loaded;

	if (fd < 0)
		return false;
	loaded = read_all(fd, limit, to);
	cause = errno;
	close(fd);
	errno = cause;
	return loaded;
}

bool file_is_in_tracefs(int fd)
{
	struct statfs status;

	return !fstatfs(fd, &status) && status.f_type == TRACEFS_MAGIC;
}
