/*
 * A record line as a struct. Decoders fill one, the line reader fills one, and the writer prints one, so a
 * consumer cannot tell where it came from. A kind's table of fields drives all three.
 */
#ifndef LINE_RECORD_H
#define LINE_RECORD_H

#include "base/put.h"

#define LINE_FORMAT_VERSION 1
#define FIELDS_MAX 64
#define NO_TIME UINT64_MAX
#define NO_ID (-1) /* any negative cpu, pid or tid is unknown */

enum type {
	/* These hold a number. */
	TYPE_UNSIGNED,
	TYPE_SIGNED,
	TYPE_HEX,	 /* 0x and as few digits as it takes */
	TYPE_ADDRESS,	 /* 0x and 16 digits */
	TYPE_TIME,	 /* nanoseconds, shown as seconds */
	TYPE_HUNDREDTHS, /* signed, and shown with two decimals */
	TYPE_NAME,	 /* shown as the field's word for that number, or in decimal if it has none */
	TYPE_PCI_ID,	 /* 16 bits, shown as bus:device.function */
	TYPE_FLAGS,	 /* shown as a list: the field's word for each set bit, or the bit's value in hex */
	/* These hold data and a length in bytes. */
	TYPE_TEXT,
	TYPE_BYTES,	/* shown as bare hex */
	TYPE_WORDS,	/* a list already joined by commas */
	TYPE_TEXT_LIST, /* each item is followed by a NUL */
	TYPE_FOREIGN,	/* the value of a key we do not know, still escaped as it was read */
	/* These hold 64-bit numbers, in the host's byte order and at any alignment, and their count. */
	TYPE_UNSIGNED_LIST,
	TYPE_SIGNED_LIST,
	TYPE_HEX_LIST,
	TYPE_ADDRESS_LIST,
	TYPE_COUNT
};

struct field {
	struct word label; /* " key=" */
	enum type type;
	const struct word *words; /* for TYPE_NAME and TYPE_FLAGS */
	size_t word_count;
	enum meaning {
		MEANS_NOTHING_MORE,
		MEANS_PATH,	 /* which filters also take by its last part */
		MEANS_DURATION,	 /* nanoseconds, or ticks in a record that has the key clock */
		MEANS_TASK_NAME, /* which filters take for UNKNOWN_TASK_NAME where it is absent, as ftrace prints it */
	} meaning;
};

#define UNKNOWN_TASK_NAME "<...>"

/* clang-format off */
#define FIELD(key, type) { WORD(" " key "="), TYPE_##type, NULL, 0, MEANS_NOTHING_MORE }
#define FIELD_OF(key, type, words) { WORD(" " key "="), TYPE_##type, words, COUNT_OF(words), MEANS_NOTHING_MORE }
#define FIELD_FOR(key, type, meaning) { WORD(" " key "="), TYPE_##type, NULL, 0, MEANS_##meaning }
/* clang-format on */

enum kind_role {
	ROLE_SIDEBAND,
	ROLE_DATA,   /* subject to --cpu, --pid, --tid and --time */
	ROLE_STREAM, /* data that covers many times and tasks: neither its time nor a column it lacks excludes it */
};

struct record;

struct kind {
	struct word name;
	const struct field *fields; /* in the order of the line */
	size_t field_count;
	enum kind_role role;
	uint64_t on_request;	    /* fields that are wanted only if something names them */
	const char *extra_prefixes; /* of keys that depend on the input, such as "arg_"; separated by commas */
	const struct kind *const *extra_kinds; /* kinds whose keys it may have as extras, on request; up to a NULL */
	const char *default_value;	       /* the key that --by sums up unless --value names one; or NULL */
	bool is_foreign;		       /* not one this tool knows; all its keys are extras */
	/* Optional, for kinds with millions of lines: put_fields() of value_text.h, compiled for this table. */
	char *(*put_fields)(char *to, const struct record *record);
};

/* Begins the initializer of a struct kind: { KIND("SPE", fields), .role = ROLE_DATA }. */
#define KIND(text, table) .name = WORD(text), .fields = (table), .field_count = COUNT_OF(table)

struct value {
	uint64_t number; /* or the length */
	const void *data;
};

/* A key outside the kind's table. The key holds no '='. */
struct extra {
	struct str key;
	enum type type;
	struct value value;
	const struct field *words; /* gives TYPE_NAME and TYPE_FLAGS their words, and a text its meaning; or NULL */
};

/* A field of each type that has no key and no words. */
extern const struct field plain_fields[TYPE_COUNT];

static inline const struct field *extra_field(const struct extra *extra)
{
	return extra->type == TYPE_NAME || extra->type == TYPE_FLAGS || (extra->type == TYPE_TEXT && extra->words)
		       ? extra->words
		       : &plain_fields[extra->type];
}

struct record {
	const struct kind *kind;
	uint64_t time;
	int64_t cpu, pid, tid;
	uint64_t present; /* bit i: values[i] is set */
	const struct extra *extras;
	size_t extra_count;
	/*
	 * A hint for the kind's put_fields, or NULL: up to PREFORMATTED_MAX runs of text that spell all its texts and
	 * lists. The values are set too. Whatever changes a value must clear it.
	 */
	const void *preformatted;
	struct value values[FIELDS_MAX];
};

/* Takes each record in turn. The record and all it points to are valid during the call only. */
struct sink {
	void (*take)(void *context, const struct record *record);
	void *context;
	void (*finish)(void *context); /* hands on what the sink still holds, and frees it; may be NULL */
};

static inline void sink_finish(const struct sink *sink)
{
	if (sink->finish)
		sink->finish(sink->context);
}

static inline void sink_put(const struct sink *sink, const struct record *record)
{
	sink->take(sink->context, record);
}

static inline struct str field_key(const struct field *field)
{
	return (struct str){ field->label.text + 1, field->label.len - 2U };
}

/* Begins a record with nothing in it. The values are left alone, as clearing them would cost more than the rest. */
static inline void record_start(struct record *r, const struct kind *kind)
{
	r->kind = kind;
	r->time = NO_TIME;
	r->cpu = r->pid = r->tid = NO_ID;
	r->present = 0;
	r->extras = NULL;
	r->extra_count = 0;
	r->preformatted = NULL;
}

static inline void record_set(struct record *r, unsigned field, uint64_t number)
{
	r->values[field].number = number;
	r->present |= BIT(field);
}

/* `len` counts bytes, or the items of a list of numbers. */
static inline void record_set_data(struct record *r, unsigned field, const void *data, size_t len)
{
	r->values[field] = (struct value){ len, data };
	r->present |= BIT(field);
}

static inline void record_set_str(struct record *r, unsigned field, struct str text)
{
	record_set_data(r, field, text.data, text.len);
}

static inline bool record_has(const struct record *r, unsigned field)
{
	return r->present >> field & 1;
}

static inline uint64_t record_number(const struct record *r, unsigned field, uint64_t otherwise)
{
	return record_has(r, field) ? r->values[field].number : otherwise;
}

/* The bytes that its data takes. */
static inline size_t value_size(enum type type, const struct value *value)
{
	return type < TYPE_TEXT ? 0 : (size_t)value->number * (type >= TYPE_UNSIGNED_LIST ? sizeof(uint64_t) : 1);
}

static inline struct str value_str(const struct value *value)
{
	return (struct str){ value->data, (size_t)value->number };
}

/* Empty if absent. */
static inline struct str record_str(const struct record *r, unsigned field)
{
	return record_has(r, field) ? value_str(&r->values[field]) : (struct str){ "", 0 };
}

/* The length of a list of numbers; 0 if absent. */
static inline size_t record_count(const struct record *r, unsigned field)
{
	return (size_t)record_number(r, field, 0);
}

static inline uint64_t value_item(const struct value *list, size_t i)
{
	return load64((const char *)list->data + 8 * i, HOST_IS_BIG);
}

/* i is below record_count(). */
static inline uint64_t record_item(const struct record *r, unsigned field, size_t i)
{
	return value_item(&r->values[field], i);
}

#endif
