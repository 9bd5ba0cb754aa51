/* The BPF Type Format, as in /sys/kernel/btf: enumerations and the prototypes of functions, by name. */
#ifndef BTF_BTF_H
#define BTF_BTF_H

#include "base/arena.h"
#include "base/cursor.h"
#include "base/mem.h"
#include "base/table.h"

#define BTF_NAME_MAX 512 /* a longer name counts as empty */

enum btf_kind {
	BTF_VOID,
	BTF_INT,
	BTF_PTR,
	BTF_ARRAY,
	BTF_STRUCT,
	BTF_UNION,
	BTF_ENUM,
	BTF_FWD,
	BTF_TYPEDEF,
	BTF_VOLATILE,
	BTF_CONST,
	BTF_RESTRICT,
	BTF_FUNC,
	BTF_FUNC_PROTO,
	BTF_VAR,
	BTF_DATASEC,
	BTF_FLOAT,
	BTF_DECL_TAG,
	BTF_TYPE_TAG,
	BTF_ENUM64,
	BTF_KIND_COUNT
};

struct btf_type {
	enum btf_kind kind;
	uint32_t name;
	union {
		uint32_t size;
		uint32_t target; /* of a pointer, a modifier or a function */
	};
	bool is_signed; /* of an integer or an enumeration */
	struct cursor items;
};

/* A member of an enumeration, or a parameter. */
struct btf_item {
	struct str name;
	uint64_t value; /* extended to 64 bits by the enumeration's sign; for a parameter, the id of its type */
};

/* All zeros has no types. */
struct btf {
	bool big;
	bool is_of_module;	/* so its ids, and the offsets of its strings, go on from those of `base` */
	const struct btf *base; /* vmlinux's, or NULL */
	struct str types, strings;
	ARRAY(uint32_t) offsets; /* in `types`, of each of its own ids */
	size_t function_count;
	struct table enumerators, functions; /* by the hash of the name; each is filled at its first look-up */
	struct arena arena;
	bool has_enumerators, has_functions;
};

/* The bytes must outlast it, and be under 4 GiB. Returns what is wrong, or NULL. The types before a fault serve. */
const char *btf_open(struct btf *btf, struct str bytes);
/* The same for the types of a module, which has none before this. `base` must outlast it. */
const char *btf_link(struct btf *btf, const struct btf *base);
void btf_close(struct btf *btf);

struct btf_enumerator {
	struct btf_item item;
	bool is_ambiguous; /* several of that name differ in value */
};

/* These two do not look in `base`. NULL if there is none of that name. */
const struct btf_enumerator *btf_find_enumerator(struct btf *btf, struct str name);
/* The id of the function's BTF_FUNC_PROTO, or 0. */
uint32_t btf_find_prototype(struct btf *btf, struct str name);
/* Without typedefs and qualifiers. BTF_VOID if there is no such id. */
struct btf_type btf_resolve(const struct btf *btf, uint32_t id);
/* Takes the next item of an enumeration or a prototype. False at the end. */
bool btf_next_item(const struct btf *btf, struct btf_type *type, struct btf_item *item);

#endif
