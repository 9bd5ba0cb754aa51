#include "stack/tracepoint.h"

#include "tracefmt/fields.h"

void tracepoints_note(struct tracepoints *t, const struct record *r)
{
	if (r->kind == &perf_kinds[KIND_TRACING]) {
		t->big = record_number(r, TRACING_ENDIAN, ENDIAN_LITTLE) == ENDIAN_BIG;
		t->long_size = record_number(r, TRACING_LONG_SIZE, 8) == 4 ? 4 : 8;
	} else if (r->kind == &perf_kinds[KIND_FORMAT]) {
		struct event_format *format = arena_alloc(&t->arena, sizeof *format);

		format_parse(format, arena_copy(&t->arena, record_str(r, FORMAT_DESCRIPTION)),
			     t->long_size ? t->long_size : 8, &t->arena);
		table_put(&t->formats, record_number(r, FORMAT_ID, 0), format);
	}
}

static bool lies_in(struct str raw, uint64_t offset, uint64_t size)
{
	return offset + size <= raw.len;
}

bool tracepoint_field(const struct tracepoints *t, uint64_t id, struct str raw, struct str name, struct extra *found)
{
	const struct event_format *format = table_get(&t->formats, id);
	int index = format ? format_find_field(format, name) : -1;
	const struct event_field *field = index < 0 ? NULL : &format->fields[index];
	uint64_t offset, size;

	if (!field || !lies_in(raw, offset = field->offset, size = field->size))
		return false;
	if (field->placement == PLACE_NUMBER) {
		found->type = field->type.is_pointer  ? TYPE_ADDRESS
			      : field->type.is_signed ? TYPE_SIGNED
						      : TYPE_UNSIGNED;
		found->value.number =
			fit(load_uint(raw.data + offset, field->size, t->big), field->size, field->type.is_signed);
		return true;
	}
	if (field->placement == PLACE_REST) {
		size = raw.len - offset;
	} else if (field->placement != PLACE_ARRAY && size == sizeof(uint32_t)) {
		uint32_t word = load32(raw.data + offset, t->big);

		offset = (field->placement == PLACE_REL_LOC ? offset + size : 0) + bits_of(word, 15, 0);
		size = bits_of(word, 31, 16);
	}
	if (!field_is_text(field) || !lies_in(raw, offset, size))
		return false;
	found->type = TYPE_TEXT;
	found->value = (struct value){ strnlen(raw.data + offset, (size_t)size), raw.data + offset };
	return true;
}

void tracepoints_free(struct tracepoints *t)
{
	table_free(&t->formats);
	arena_free(&t->arena);
}
