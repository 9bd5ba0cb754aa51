#include "ftrace/input/perfetto/message.h"

#include "ftrace/input/perfetto/bundle.h"

/* The recorder turns the kernel's 12 and 20 bits into glibc's dev_t. */
static uint64_t kernel_device(uint64_t d)
{
	uint64_t major = (d >> 8 & 0xfff) | (d >> 32 & 0xfffff000), minor = (d & 0xff) | (d >> 12 & 0xffffff00);

	return (uint32_t)(major << 20 | (minor & 0xfffff));
}

static void add_item(struct buffer *list, uint64_t item)
{
	store64(buffer_room(list, 8), item, false);
	list->len += 8;
}

static struct value extend_list(struct buffer *list, struct proto_field field)
{
	if (field.type != WIRE_BYTES)
		add_item(list, field.value);
	for (struct cursor packed = proto_message(field.bytes); packed.left;)
		add_item(list, proto_varint(&packed));
	return value_of_bytes(buffer_span(list));
}

ALWAYS_INLINE struct value value_of_varint(enum coding coding, uint64_t number)
{
	if (coding <= CODING_S32)
		return value_of_number(coding == CODING_S32 ? (uint64_t)(int32_t)number : (uint32_t)number);
	return value_of_number(coding == CODING_DEVICE ? kernel_device(number) : number);
}

/* A field of another wire type than the schema's is skipped, as protobuf has it. Bytes for a function are its name. */
static void take_field(struct decoded *to, size_t i, enum coding coding, const struct proto_field *field)
{
	if (coding == CODING_LIST)
		to->values[i] = extend_list(&to->list, *field);
	else if (field->type == WIRE_BYTES && coding >= CODING_FUNCTION)
		to->values[i] = value_of_bytes(field->bytes);
	else if (field->type != WIRE_BYTES && coding <= CODING_FUNCTION)
		to->values[i] = value_of_varint(coding, field->value);
	else
		return;
	to->present |= BIT(i % 64);
}

NEVER_INLINE bool decode_in_any_order(struct decoded *to, const struct schema *schema, struct cursor c)
{
	to->list.len = 0;
	for (struct proto_field field; proto_next(&c, &field);)
		for (size_t i = 0; i < schema->field_count; i++)
			if (schema->fields[i].number == field.number) {
				take_field(to, i, schema->fields[i].coding, &field);
				break;
			}
	return !c.failed;
}

/* Each field's tag is expected in turn. Returns where that stops working; a damaged field is left to the slow way. */
ALWAYS_INLINE const uint8_t *decode_in_order(struct decoded *to, const struct schema *schema, const uint8_t *at,
					     const uint8_t *end)
{
	const struct schema_field *field = schema->fields, *last = field + schema->field_count;
	struct value *value = to->values;
	uint64_t present = 0, bit = 1;

	for (; field < last; field++, value++, bit = bit << 1 | bit >> 63) {
		struct cursor c = { at + 1, (size_t)(end - at) - 1, false, false };
		uint64_t number;

		if (at == end || *at != field->tag) {
			*value = value_absent();
			continue;
		}
		number = proto_varint(&c);
		*value = field->coding > CODING_FUNCTION ? value_of_bytes(cursor_bytes(&c, number))
							 : value_of_varint(field->coding, number);
		if (UNLIKELY(c.failed)) {
			*value = value_absent();
			continue;
		}
		present |= bit;
		at = c.pos;
	}
	to->present = present;
	return at;
}

/* Recorders write the fields in order. */
bool message_decode(struct decoded *to, const struct schema *schema, struct span message)
{
	const uint8_t *start = proto_message(message).pos, *end = start + message.len,
		      *at = decode_in_order(to, schema, start, end);

	return at == end || decode_in_any_order(to, schema, cursor_over(at, (size_t)(end - at), false));
}

void message_add_varint(struct buffer *message, uint64_t value)
{
	char *to = buffer_room(message, 10);

	for (; value >= 0x80; value >>= 7)
		*to++ = (char)(value | 0x80);
	*to++ = (char)value;
	buffer_commit(message, to);
}

void message_add_number(struct buffer *message, uint64_t number, uint64_t value)
{
	message_add_varint(message, number << 3 | WIRE_VARINT);
	message_add_varint(message, value);
}

void message_add_bytes(struct buffer *message, uint64_t number, struct span bytes)
{
	message_add_varint(message, number << 3 | WIRE_BYTES);
	message_add_varint(message, bytes.len);
	buffer_add(message, bytes.data, bytes.len);
}
