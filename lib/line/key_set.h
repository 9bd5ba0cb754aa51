/* All the keys that the options name: whether they exist, and so what a producer must work out. */
#ifndef LINE_KEY_SET_H
#define LINE_KEY_SET_H

#include "base/arena.h"
#include "base/diag.h"
#include "base/mem.h"
#include "line/key.h"

/* What a key is wanted for, as flags. */
enum {
	KEY_WRITTEN = 1,       /* -F */
	KEY_GROUPED = 2,       /* --by, --value, --distinct and --sort */
	KEY_COUNTED = 4,       /* --rate */
	KEY_TESTED = 8,	       /* --where */
	KEY_OF_SHORTHAND = 16, /* --cpu and the like */
	KEY_WEIGHED = 32,      /* --weight */
	KEY_IN_OUTPUT = KEY_WRITTEN | KEY_GROUPED | KEY_COUNTED,
	KEY_ANY_USE = 63,
};

#define SCOPE_KINDS_MAX 96

/* The kinds in which an option seeks its keys. */
struct key_scope {
	const char *option; /* with its dashes */
	unsigned use;
	bool takes_buckets;
	bool has_foreign_kinds; /* whose keys cannot be checked */
	bool has_arguments;	/* so that any name may be that of an event's field */
	struct scope_kind {
		const struct kind *kind;
		bool is_own;   /* the tool's */
		bool is_extra; /* its keys come only as extras of another kind */
	} kinds[SCOPE_KINDS_MAX];
	size_t kind_count;
	const struct str *names; /* of further keys */
	size_t name_count;
};

struct wanted_key {
	struct key key;
	const struct key_scope *scope;
	struct str as_argument; /* the name with the prefix that it may have left out */
	enum {
		KEY_IS_UNKNOWN,
		KEY_IS_GUESSED, /* only the input can show that some event has such a field */
		KEY_IS_EXTRA,	/* it has a prefix of the kind's extras, or an event's format has it */
		KEY_IS_KNOWN,
	} standing;
};

/* As the records that it was found in have it. */
static inline struct str wanted_key_name(const struct wanted_key *wanted)
{
	return wanted->key.is_argument ? wanted->as_argument : wanted->key.name;
}

/* All zeros is an empty set. */
struct key_set {
	ARRAY(struct wanted_key *) keys;
	struct arena arena;
	bool forgives_guesses; /* the formats need not list every field, so an unknown key only gets a warning */
};

/* An empty scope, which lasts as long as the set. */
struct key_scope *key_set_new_scope(struct key_set *set, const char *option, unsigned use);
/* Adds the kind, and those whose keys it may have. A bare name may be an argument only in the tool's own kinds. */
void key_scope_add(struct key_scope *scope, const struct kind *kind, bool is_own);

/* Adds the key, even if it is unknown. The spelling must last. */
struct wanted_key *key_set_try(struct key_set *set, const struct key_scope *scope, struct str spelling);
/* An unknown key, or a bucket that does not fit it, is a usage error. */
struct wanted_key *key_set_add(struct key_set *set, const struct key_scope *scope, struct str spelling);
/* Likewise for one that cannot be a number. */
struct wanted_key *key_set_add_numeric(struct key_set *set, const struct key_scope *scope, struct str spelling);
_Noreturn void key_refuse(const struct wanted_key *wanted);

/* The fields of the kind that keys with any of these uses name, as a mask. */
uint64_t key_set_fields(const struct key_set *set, const struct kind *kind, unsigned uses);
/* Whether such a key names the event's field. `kind` is that of the lines which have it as an argument. */
bool key_set_names_argument(const struct key_set *set, const struct kind *kind, unsigned uses, struct str field);
/* Refuses each guessed key that the input has not confirmed by now. */
void key_set_check_guesses(const struct key_set *set);
/* Warns of the extras that no line had, and frees. */
void key_set_finish(struct key_set *set, struct diag *diag);

#endif
