/*
 * The files of --split: safe names, and buffering that needs neither a descriptor nor much memory for each.
 * A directory only ever shows the shards of one run.
 */
#ifndef SPLIT_SHARD_H
#define SPLIT_SHARD_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/intern.h"

#define SHARDS_LIMIT 131072

struct shard {
	const char *file_name;
	struct buffer pending;
	size_t number; /* in `all` */
	bool exists;
	/* The splitter's: its pid or cpu, and how far into the journals it has got. */
	int64_t id;
	uint64_t common_copied, linked_copied;
};

struct shards {
	const char *directory, *prefix;
	int directory_fd;
	struct stat input;
	ARRAY(struct shard *) all;
	struct intern by_value, file_names;
	ARRAY(char *) earlier; /* the names of another run's shards; ours stay hidden until they can replace them all */
	size_t pending_bytes;
};

/*
 * Makes the directory if need be. `input` describes the file that is split, whose permissions the shards get.
 * Here and below, a failing system call ends the run, as does a refusal to replace a file.
 */
void shards_init(struct shards *shards, const char *directory, const char *prefix, const struct stat *input);
struct shard *shards_find(const struct shards *shards, struct str value);
/* NULL past the limit. */
struct shard *shards_add(struct shards *shards, struct str value);
/* Space for len more bytes of the shard, which the caller fills at once. */
char *shard_extend(struct shards *shards, struct shard *shard, size_t len);
void shards_finish(struct shards *shards);

#endif
