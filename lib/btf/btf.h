/* The BPF Type Format, as in /sys/kernel/btf/vmlinux: enumerations and the prototypes of functions, by name. */
#ifndef BTF_BTF_H
#define BTF_BTF_H

#include "base/arena.h"
#include "base/cursor.h"
#include "base/mem.h"
#include "base/table.h"

#define BTF_LIMIT (128 * MIB)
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
	struct str types, strings;
	ARRAY(uint32_t) offsets; /* in `types`, of each id from 1 */
	size_t function_count;
	struct table enumerators, functions; /* by the hash of the name; each is filled at its first look-up */
	struct arena arena;
	bool has_enumerators, has_functions;
};

/* The bytes must outlast it. Returns what is wrong, or NULL. The types that precede a fault can be used. */
const char *btf_open(struct btf *btf, struct str bytes);
void btf_close(struct btf *btf);

/* False if there is none of that name, or if several differ in value. */
bool btf_find_enumerator(struct btf *btf, struct str name, uint64_t *value);
/* The id of the function's BTF_FUNC_PROTO, or 0. */
uint32_t btf_find_prototype(struct btf *btf, struct str name);
/* Without typedefs and qualifiers. BTF_VOID if there is no such id. */
struct btf_type btf_resolve(const struct btf *btf, uint32_t id);
/* Takes the next item of an enumeration or a prototype. False at the end. */
bool btf_next_item(const struct btf *btf, struct btf_type *type, struct btf_item *item);

#endif
