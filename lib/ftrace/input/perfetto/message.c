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
	return value_of_bytes(buffer_str(list));
}

ALWAYS_INLINE struct value value_of_varint(enum coding coding, uint64_t number)
{
	if (coding <= CODING_S32)
		return value_of_number(coding == CODING_S32 ? (uint64_t)(int32_t)number : (uint32_t)number);
	return value_of_number(coding == CODING_DEVICE ? kernel_device(number) : number);
}

static inline uint64_t bit_of_field(size_t i)
{
	return i < 64 ? BIT(i) : 0;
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
	to->present |= bit_of_field(i);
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

/* The field at `at`, whose tag is right and has a byte after it. Returns its end, or NULL if it is damaged. */
ALWAYS_INLINE const uint8_t *take_expected(struct value *value, enum coding coding, const uint8_t *at,
					   const uint8_t *end)
{
	uint64_t number = at[1];

	at += 2;
	*value = value_of_number(number);
	if (number >= 0x80) {
		struct cursor c = { at - 1, (size_t)(end - at) + 1, false, false };

		number = proto_varint(&c);
		if (UNLIKELY(c.failed))
			return NULL;
		at = c.pos;
		*value = value_of_varint(coding, number);
	}
	if (coding <= CODING_FUNCTION)
		return at;
	*value = (struct value){ number, at };
	return number <= (size_t)(end - at) ? at + number : NULL;
}

/* Each field's tag is expected in turn. Returns where that stops working; a damaged field is left to the slow way. */
ALWAYS_INLINE const uint8_t *decode_in_order(struct decoded *to, const struct schema *schema, const uint8_t *at,
					     const uint8_t *end)
{
	const struct schema_field *field = schema->fields, *last = field + schema->field_count;

	to->present = schema->field_count < 64 ? BIT(schema->field_count) - 1 : UINT64_MAX;
	for (struct value *value = to->values; field < last; field++, value++) {
		const uint8_t *next =
			end - at < 2 || *at != field->tag ? NULL : take_expected(value, field->coding, at, end);

		if (UNLIKELY(!next)) {
			*value = value_absent();
			to->present &= ~bit_of_field((size_t)(value - to->values));
		} else {
			at = next;
		}
	}
	return at;
}

/* Recorders write the fields in order. */
bool message_decode(struct decoded *to, const struct schema *schema, struct str message)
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

void message_add_bytes(struct buffer *message, uint64_t number, struct str bytes)
{
	message_add_varint(message, number << 3 | WIRE_BYTES);
	message_add_varint(message, bytes.len);
	buffer_add(message, bytes.data, bytes.len);
}
