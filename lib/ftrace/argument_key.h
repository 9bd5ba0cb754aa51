/* An event's field as the value of its arg_ key, alike in every tool. */
#ifndef FTRACE_ARGUMENT_KEY_H
#define FTRACE_ARGUMENT_KEY_H

#include "ftrace/type.h"

/* The room that argument_of() needs in its store. */
static inline size_t argument_room(const struct event_type *type, size_t field, struct value value)
{
	return type->keys[field].type >= TYPE_UNSIGNED_LIST && value.data ? 4 * (size_t)value.number : 0;
}

static inline struct value widen_list(struct value list, struct ctype item, bool big, char **store)
{
	struct value wide = { (size_t)list.number / item.size, *store };

	for (size_t i = 0; i < wide.number; i++, *store += 8) {
		uint64_t number = load_uint((const char *)list.data + i * item.size, item.size, big);

		store64(*store, fit(number, item.size, item.is_signed), HOST_IS_BIG);
	}
	return wide;
}

/* The value is not absent. A list is put at *store, which moves on. */
static inline void argument_of(const struct event_type *type, size_t index, struct value value, char **store,
			       struct extra *extra)
{
	const struct event_field *field = &type->format.fields[index];
	const struct str *string = !value.data && field_may_hold_string(field)
					   ? traced_kernel_find_string(type->kernel, value.number)
					   : NULL;

	*extra = type->keys[index];
	if (string)
		value = value_of_bytes(*string);
	if (!value.data && extra->type >= TYPE_TEXT) {
		extra->type = TYPE_UNSIGNED;
	} else if (value.data && extra->type <= TYPE_TEXT) {
		extra->type = TYPE_TEXT;
		value = value_of_bytes(str_to_nul(value.data, (size_t)value.number));
	} else if (extra->type >= TYPE_UNSIGNED_LIST) {
		value = widen_list(value, ctype_target(field->type), type->kernel->big, store);
	}
	extra->value = value;
}

#endif
