#include "split/shard.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/output.h"

#define PENDING_MAX (4 * MIB)
#define VALUE_MAX 200 /* of a file's name */

void shards_init(struct shards *shards, const char *directory, const char *prefix)
{
	*shards = (struct shards){ .directory = directory, .prefix = prefix };
	if ((mkdir(directory, 0777) && errno != EEXIST) ||
	    (shards->directory_fd = open(directory, O_RDONLY | O_DIRECTORY)) < 0)
		diag_fatal("cannot use the directory %s: %s", directory, strerror(errno));
}

struct shard *shards_find(const struct shards *shards, struct span value)
{
	const struct interned *entry = intern_find(&shards->by_value, value);

	return entry ? entry->value : NULL;
}

/* Only characters that mean nothing to a path, a shell or make. Values that then clash get a number. */
static const char *file_name_for(struct shards *shards, struct span value)
{
	char safe[VALUE_MAX + 1] = "", name[VALUE_MAX + 64];

	for (size_t i = 0; i < size_min(value.len, VALUE_MAX); i++) {
		char c = value.data[i];

		safe[i] = (char)(isalnum((unsigned char)c) || c == '-' || c == '.' ? c : '_');
	}
	snprintf(name, sizeof name, "%s-%s.lines", shards->prefix, safe);
	if (intern_find(&shards->file_names, span_of(name)))
		snprintf(name, sizeof name, "%s-%s+%zu.lines", shards->prefix, safe, shards->all.count);
	return intern_add(&shards->file_names, span_of(name))->text.data;
}

struct shard *shards_add(struct shards *shards, struct span value)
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

static void write_pending(const struct shards *shards, struct shard *shard)
{
	char *path = mem_printf("%s/%s", shards->directory, shard->file_name);
	int fd;

	/* What bears the name already is replaced, not written through: it may be a link to somewhere else. */
	if (!shard->exists)
		unlinkat(shards->directory_fd, shard->file_name, 0);
	fd = openat(shards->directory_fd, shard->file_name,
		    O_WRONLY | O_NOFOLLOW | (shard->exists ? O_APPEND : O_CREAT | O_EXCL), 0666);
	if (fd >= 0)
		write_fully(fd, path, shard->pending.data, shard->pending.len);
	if (fd < 0 || close(fd))
		diag_fatal("cannot write %s: %s", path, strerror(errno));
	shard->exists = true;
	free(shard->pending.data);
	shard->pending = (struct buffer){ 0 };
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

void shards_finish(struct shards *shards)
{
	write_all_pending(shards);
	close(shards->directory_fd);
	free(shards->all.items);
	intern_free(&shards->by_value);
	intern_free(&shards->file_names);
}
