/* An event's message: its values by a schema, and fields added to it. */
#ifndef FTRACE_INPUT_PERFETTO_MESSAGE_H
#define FTRACE_INPUT_PERFETTO_MESSAGE_H

#include "ftrace/input/perfetto/schema.h"
#include "tracefmt/value.h"

struct decoded {
	struct value values[SCHEMA_FIELDS_MAX];
	uint64_t present;   /* bit i: values[i] is not absent; for the first 64 */
	struct buffer list; /* the items of the one field that repeats */
};

/* The values point into `message`. False if it is damaged; they then have what came before the damage. */
bool message_decode(struct decoded *to, const struct schema *schema, struct str message);

void message_add_varint(struct buffer *message, uint64_t value);
void message_add_number(struct buffer *message, uint64_t number, uint64_t value);
void message_add_bytes(struct buffer *message, uint64_t number, struct str bytes);

#endif
