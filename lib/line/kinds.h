/* The kinds that every tool knows, and look-ups in lists of kinds. */
#ifndef LINE_KINDS_H
#define LINE_KINDS_H

#include "line/record.h"

#define ARGUMENT_PREFIX "arg_" /* of the extras that are an event's own fields */

enum { KIND_BEGIN, KIND_END, KIND_DAMAGE, KIND_GROUP, COMMON_KIND_COUNT };
enum { BEGIN_VERSION };
enum { DAMAGE_OFFSET, DAMAGE_MESSAGE };
/* The fields of GROUP. Those from the total to the maximum are written with the type of the key that they sum up. */
enum {
	FIGURE_COUNT,
	FIGURE_SHARE,
	FIGURE_TOTAL,
	FIGURE_MIN,
	FIGURE_P50,
	FIGURE_P90,
	FIGURE_P99,
	FIGURE_MAX,
	FIGURE_MATCHES,
	FIGURE_RATE,
	FIGURE_DISTINCT,
	FIGURES
};

extern const struct kind common_kinds[COMMON_KIND_COUNT];

struct kind_list {
	const struct kind *kinds;
	size_t count;
};

/* The kind's place in the list, or the list's count if it is not there. */
static inline size_t kind_index(struct kind_list list, const struct kind *kind)
{
	return size_min(((uintptr_t)kind - (uintptr_t)list.kinds) / sizeof *kind, list.count);
}

static inline size_t common_kind_of(const struct kind *kind)
{
	return kind_index((struct kind_list){ common_kinds, COMMON_KIND_COUNT }, kind);
}

/* --by writes a copy of the kind, with the types of its own figures. */
static inline bool kind_is_group(const struct kind *kind)
{
	return str_is(word_str(&kind->name), "GROUP");
}

/* The five columns, by their names as fields. */
enum column { COLUMN_KIND, COLUMN_TIME, COLUMN_CPU, COLUMN_PID, COLUMN_TID, COLUMN_COUNT };
extern const char *const column_names[COLUMN_COUNT];

struct kind_set {
	struct kind_list own;	    /* what the tool prints by default */
	struct kind_list others[3]; /* what it also understands */
};

/* The kinds one by one from 0, the tool's own first; NULL past the last. */
const struct kind *kind_set_at(const struct kind_set *set, size_t index);
const struct kind *kind_set_find(const struct kind_set *set, struct str name);

/* Whether this is a data line of any of the tools. */
bool is_data_kind_name(struct str name);
/* The word's index in the table, in any letter case and with _ for -; `count` if it is not there. */
size_t word_find(struct str name, const struct word *words, size_t count);
/* COLUMN_COUNT if no column has this name. */
enum column column_named(struct str name);
/* The field's index, or -1. */
int kind_find_field(const struct kind *kind, struct str key);
/* Whether its extras include an event's own fields. */
bool kind_has_arguments(const struct kind *kind);
/* Whether the key has one of the prefixes of its extras. */
bool kind_has_prefix_of(const struct kind *kind, struct str key);

#endif
