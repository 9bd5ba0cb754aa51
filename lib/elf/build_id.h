/* The note by which a binary is told from every other. All zeros is none. */
#ifndef ELF_BUILD_ID_H
#define ELF_BUILD_ID_H

#include "base/cursor.h"

/* A recording holds no more of it. */
#define BUILD_ID_MAX 20

struct build_id {
	uint8_t bytes[BUILD_ID_MAX]; /* zeros follow a short one, as they do in old recordings */
	uint8_t len;
};

struct build_id_text {
	char hex[2 * BUILD_ID_MAX + 1];
};

struct build_id build_id_of(struct str bytes);
/* From a run of ELF notes. */
struct build_id build_id_in_notes(struct cursor notes);
/* From a file of this machine's /sys that holds such notes. */
struct build_id build_id_in_sysfs(const char *path);
struct build_id_text build_id_text(const struct build_id *id);

static inline bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return !memcmp(a->bytes, b->bytes, BUILD_ID_MAX);
}

#endif
