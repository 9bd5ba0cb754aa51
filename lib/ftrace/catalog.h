/* What a recording says besides its events: their types, and the kernel's symbols, strings and tasks. */
#ifndef FTRACE_CATALOG_H
#define FTRACE_CATALOG_H

#include "base/input.h"
#include "btf/set.h"
#include "ftrace/descriptions.h"
#include "ftrace/type.h"

#define CATALOG_LIMIT (256 * MIB) /* of descriptions, strings and task names together */
#define SMALL_IDS 4096

/* If set, `load` may run once when BTF is first needed, and calls btf_set_read(). */
struct btf_offer {
	void (*load)(void *context);
	void *context;
};

struct catalog {
	struct traced_kernel kernel;
	struct str arch; /* as uname has it; empty if unknown */
	bool has_headers;
	bool keeps_symbols; /* they are the user's, and outlast a recording */
	bool tells_skipped; /* its reader sets follows_skipped in events */
	struct threads tasks;
	struct descriptions descriptions;
	ARRAY(struct event_type *) types; /* by their descriptions' numbers; NULL until they are asked for */
	struct table by_prototype;
	struct intern text_types;
	struct table relocations; /* by the hash of an instance's name */
	struct btf_set btf;
	struct btf_offer users_btf, own_btf; /* the second is taken unless the first has vmlinux's */
	bool has_loaded_btf;
	struct arena arena;
	size_t bytes;
	bool is_full;
	struct diag *diag;
	ARRAY(struct event_type *) by_small_id; /* of those that were asked for so */
};

void catalog_init(struct catalog *catalog, struct diag *diag);
/* Takes any record, and keeps what the sideband ones say. A second TRACING begins a new recording. */
void catalog_note(struct catalog *catalog, const struct record *record);
/* A type that no look-up finds. */
struct event_type *catalog_new_type(struct catalog *catalog, uint64_t id, struct str system, struct str name,
				    struct str text);
struct event_type *catalog_add(struct catalog *catalog, uint64_t id, struct str system, struct str name,
			       struct str text);
/* The first of that name; `system` may be empty. NULL if there is none. */
struct event_type *catalog_find(struct catalog *catalog, struct str system, struct str name);
struct event_type *catalog_seek_type(struct catalog *catalog, uint64_t id);
/* Parses and compiles its format, unless that has been done. */
void catalog_prepare(struct catalog *catalog, struct event_type *type);
/* Counts bytes against the limit, and reports going past it. */
bool catalog_has_room(struct catalog *catalog, size_t len);
/* Loads it at the first call. */
struct btf_set *catalog_btf(struct catalog *catalog);
/* Reports a name that is past the limit. */
bool catalog_allows_name(struct catalog *catalog, const char *of_what, struct str name);
/* Takes the value of --define, or NULL. A mistake is a usage error. */
void define_constants(struct traced_kernel *kernel, const char *list);
void catalog_free(struct catalog *catalog);

static inline struct event_type *catalog_type(struct catalog *catalog, uint64_t id)
{
	struct event_type *type = id < catalog->by_small_id.count ? catalog->by_small_id.items[id] : NULL;

	return UNLIKELY(!type) ? catalog_seek_type(catalog, id) : type;
}

#endif
