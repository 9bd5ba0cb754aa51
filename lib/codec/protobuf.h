/* The protobuf wire format, read through a cursor. */
#ifndef CODEC_PROTOBUF_H
#define CODEC_PROTOBUF_H

#include "base/cursor.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

struct proto_field {
	uint64_t number;
	enum wire_type type;
	uint64_t value;	  /* 0 for WIRE_BYTES */
	struct str bytes; /* empty for the other types */
};

/* Padded varints are accepted, up to the format's ten bytes. */
ALWAYS_INLINE uint64_t proto_varint(struct cursor *c)
{
	uint64_t value = 0;

	if (c->left && *c->pos < 0x80) {
		c->left--;
		return *c->pos++;
	}
	for (unsigned shift = 0; shift < 70 && c->left; shift += 7) {
		uint8_t byte = *c->pos++;

		c->left--;
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor_fail(c);
	return 0;
}

/* The next field of a message. False at its end, and on damage, which leaves the cursor failed. */
ALWAYS_INLINE bool proto_next(struct cursor *c, struct proto_field *field)
{
	uint64_t tag;

	if (!c->left)
		return false;
	tag = proto_varint(c);
	*field = (struct proto_field){ tag >> 3, (enum wire_type)(tag & 7), 0, { "", 0 } };
	if (field->type == WIRE_VARINT)
		field->value = proto_varint(c);
	else if (field->type == WIRE_BYTES)
		field->bytes = cursor_bytes(c, proto_varint(c));
	else if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32)
		field->value = cursor_uint(c, field->type == WIRE_FIXED64 ? 8 : 4);
	else
		cursor_fail(c);
	if (!field->number)
		cursor_fail(c);
	return !c->failed;
}

static inline struct cursor proto_message(struct str bytes)
{
	return cursor_over(bytes.data, bytes.len, false);
}

#endif
