#include "split/shard.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "base/output.h"

#define PENDING_MAX (4 * MIB)
#define VALUE_MAX 200 /* of a file's name */

static int is_shard(const struct dirent *entry)
{
	static const char *const patterns[] = { "cpu-*.lines", "pid-*.lines", "event-*.lines" };

	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (!fnmatch(patterns[i], entry->d_name, 0))
			return true;
	return false;
}

static void list_earlier(struct shards *shards)
{
	struct dirent **entries;
	int count = scandir(shards->directory, &entries, is_shard, alphasort);

	if (count < 0)
		diag_fatal("cannot list %s: %s", shards->directory, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *name = *ARRAY_ADD(&shards->earlier) =
			arena_printf(&shards->by_value.arena, "%s", entries[i]->d_name);
		struct stat status;

		free(entries[i]);
		if (!fstatat(shards->directory_fd, name, &status, 0) && is_same_file(&status, &shards->input))
			diag_fatal("the input is the shard %s/%s; give --out another directory", shards->directory,
				   name);
	}
	free(entries);
}

void shards_init(struct shards *shards, const char *directory, const char *prefix, const struct stat *input)
{
	*shards = (struct shards){ .directory = directory, .prefix = prefix, .input = *input };
	if ((mkdir(directory, 0777) && errno != EEXIST) ||
	    (shards->directory_fd = open(directory, O_RDONLY | O_DIRECTORY)) < 0)
		diag_fatal("cannot use the directory %s: %s", directory, strerror(errno));
	list_earlier(shards);
}

struct shard *shards_find(const struct shards *shards, struct str value)
{
	const struct interned *entry = intern_find(&shards->by_value, value);

	return entry ? entry->value : NULL;
}

/* Only characters that mean nothing to a path, a shell or make. Values that then clash get a number. */
static const char *file_name_for(struct shards *shards, struct str value)
{
	char safe[VALUE_MAX + 1] = "", name[VALUE_MAX + 64];

	for (size_t i = 0; i < size_min(value.len, VALUE_MAX); i++) {
		char c = value.data[i];

		safe[i] = (char)(isalnum((unsigned char)c) || c == '-' || c == '.' ? c : '_');
	}
	snprintf(name, sizeof name, "%s-%s.lines", shards->prefix, safe);
	if (intern_find(&shards->file_names, str_of(name)))
		snprintf(name, sizeof name, "%s-%s+%zu.lines", shards->prefix, safe, shards->all.count);
	return intern_add(&shards->file_names, str_of(name))->text.data;
}

struct shard *shards_add(struct shards *shards, struct str value)
{
	struct shard *shard;

	if (shards->all.count == SHARDS_LIMIT)
		return NULL;
	shard = arena_alloc(&shards->by_value.arena, sizeof *shard);
	shard->number = shards->all.count;
	shard->file_name = file_name_for(shards, value);
	intern_add(&shards->by_value, value)->value = *ARRAY_ADD(&shards->all) = shard;
	return shard;
}

/* To be freed. */
static char *working_name(const struct shards *shards, const struct shard *shard)
{
	return mem_printf(shards->earlier.count ? ".%s.part" : "%s", shard->file_name);
}

/* Who may read a file also depends on its group, which a new file takes from its directory or from us. */
static mode_t shard_mode(const struct shards *shards)
{
	const struct stat *input = &shards->input;
	mode_t shared = S_ISREG(input->st_mode) ? input->st_mode & 0066 : 0;
	struct stat directory;

	if (fstat(shards->directory_fd, &directory) || directory.st_gid != input->st_gid ||
	    (!(directory.st_mode & S_ISGID) && getegid() != input->st_gid))
		shared = (shared >> 3 & shared) * 011;
	return 0600 | shared;
}

static int create(const struct shards *shards, const char *name)
{
	/* What bears the name already is replaced, not written through: it may be a link to somewhere else. */
	unlinkat(shards->directory_fd, name, 0);
	return openat(shards->directory_fd, name, O_WRONLY | O_CREAT | O_EXCL, shard_mode(shards));
}

static void write_pending(const struct shards *shards, struct shard *shard)
{
	char *path = mem_printf("%s/%s", shards->directory, shard->file_name), *name = working_name(shards, shard);
	int fd = shard->exists ? openat(shards->directory_fd, name, O_WRONLY | O_NOFOLLOW | O_APPEND)
			       : create(shards, name);

	if (fd >= 0)
		write_fully(fd, path, shard->pending.data, shard->pending.len);
	if (fd < 0 || close(fd))
		diag_fatal("cannot write %s: %s", path, strerror(errno));
	shard->exists = true;
	free(shard->pending.data);
	shard->pending = (struct buffer){ 0 };
	free(name);
	free(path);
}

static void write_all_pending(struct shards *shards)
{
	for (size_t i = 0; i < shards->all.count; i++)
		if (shards->all.items[i]->pending.data)
			write_pending(shards, shards->all.items[i]);
	shards->pending_bytes = 0;
}

char *shard_extend(struct shards *shards, struct shard *shard, size_t len)
{
	char *to;

	if (shards->pending_bytes > PENDING_MAX)
		write_all_pending(shards);
	to = buffer_room(&shard->pending, len);
	shard->pending.len += len;
	shards->pending_bytes += len;
	return to;
}

/* Replaces all of the earlier run's shards, or none. */
static void replace_earlier(const struct shards *shards)
{
	const char *left_over = NULL;

	for (size_t i = 0; i < shards->earlier.count && !left_over; i++)
		if (!intern_find(&shards->file_names, str_of(shards->earlier.items[i])))
			left_over = shards->earlier.items[i];
	for (size_t i = 0; i < shards->all.count; i++) {
		const struct shard *shard = shards->all.items[i];
		char *name = working_name(shards, shard);

		if (left_over)
			unlinkat(shards->directory_fd, name, 0);
		else if (renameat(shards->directory_fd, name, shards->directory_fd, shard->file_name))
			diag_fatal("cannot write %s/%s: %s", shards->directory, shard->file_name, strerror(errno));
		free(name);
	}
	if (left_over)
		diag_fatal(
			"%s holds shards of another run, such as %s, so none was written; remove them, or give --out "
			"another directory",
			shards->directory, left_over);
}

void shards_finish(struct shards *shards)
{
	write_all_pending(shards);
	if (shards->earlier.count)
		replace_earlier(shards);
	close(shards->directory_fd);
	free(shards->earlier.items);
	free(shards->all.items);
	intern_free(&shards->by_value);
	intern_free(&shards->file_names);
}
