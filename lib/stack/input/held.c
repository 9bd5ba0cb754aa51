#include "stack/input/held.h"

static const void *append(char **to, const void *data, size_t size)
{
	*to = put_bytes(*to, data, size);
	return *to - size;
}

void held_add(struct held_list *list, const struct record *r)
{
	size_t size = sizeof(struct held) + r->extra_count * sizeof(struct extra);
	struct held *held;
	char *to;

	for (uint64_t left = r->present; left;) {
		unsigned i = take_lowest_bit(&left);

		size += value_size(r->kind->fields[i].type, &r->values[i]);
	}
	for (size_t i = 0; i < r->extra_count; i++)
		size += r->extras[i].key.len + value_size(r->extras[i].type, &r->extras[i].value);
	if (list->count == list->rooms.count)
		*ARRAY_ADD(&list->rooms) = NULL;
	held = list->rooms.items[list->count];
	if (!held || held->size < size) {
		held = mem_resize(held, size, 1);
		held->size = size;
	}
	list->rooms.items[list->count++] = held;
	memcpy(&held->record, r, offsetof(struct record, values));
	held->record.extras = held->extras;
	to = (char *)(held->extras + r->extra_count);
	for (uint64_t left = r->present; left;) {
		unsigned i = take_lowest_bit(&left);

		held->record.values[i].number = r->values[i].number;
		held->record.values[i].data =
			append(&to, r->values[i].data, value_size(r->kind->fields[i].type, &r->values[i]));
	}
	for (size_t i = 0; i < r->extra_count; i++) {
		struct extra *extra = &held->extras[i];

		*extra = r->extras[i];
		extra->key.data = append(&to, extra->key.data, extra->key.len);
		extra->value.data = append(&to, extra->value.data, value_size(extra->type, &extra->value));
	}
}

void held_free(struct held_list *list)
{
	FOR_EACH (held, list->rooms.items, list->rooms.count)
		free(*held);
	free(list->rooms.items);
}
