/* Where symbols may be sought, and whether this machine's files are those that the recording means. */
#ifndef SYMBOL_SEARCH_H
#define SYMBOL_SEARCH_H

#include "base/input.h"
#include "elf/build_id.h"

struct symbol_search {
	struct diag *diag;
	const char *symfs;	/* NULL if not given */
	struct input *kallsyms; /* of --kallsyms, not yet read; NULL if not given */
	/* What the recording says of its machine. Empty if it does not. */
	struct span hostname, release;
	struct build_id kernel_id;
};

/* Whether the recording names a host that is not this one. */
bool search_is_other_host(const struct symbol_search *search);
/* Whether the recording's kernel is the running one: by build id or, without one, by host and release. */
bool search_is_running_kernel(const struct symbol_search *search);
/* The path of a file in perf's build-id cache, to be freed; "" if there can be none. */
char *cache_path(const struct build_id *id, const char *file);

static inline const char *search_root(const struct symbol_search *search)
{
	return search->symfs ? search->symfs : "";
}

#endif
