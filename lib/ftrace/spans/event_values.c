#include "ftrace/spans/event_values.h"

static const char *const prefixes[SIDE_COUNT] = { BEGIN_PREFIX, END_PREFIX };

static void add_keys(struct key_set *own, const char *prefix, const struct key_set *keys)
{
	struct key_scope *scope = key_set_new_scope(own, prefix, KEY_GROUPED);

	key_scope_add(scope, &ftrace_kinds[KIND_EVENT], true);
	/* The tool's own set warns of a key that no span had. */
	FOR_EACH (wanted, keys->keys.items, keys->keys.count)
		if (str_starts((*wanted)->key.name, prefix))
			key_set_try(own, scope, str_from((*wanted)->key.name, strlen(prefix)))->standing = KEY_IS_KNOWN;
}

void event_values_init(struct event_values *values, const struct key_set *keys, struct text_printer *text)
{
	*values = (struct event_values){ .extras = mem_resize(NULL, keys->keys.count + 1, sizeof *values->extras) };
	for (size_t i = 0; i < SIDE_COUNT; i++) {
		struct side *side = &values->sides[i];
		uint64_t fields;

		add_keys(&side->keys, prefixes[i], keys);
		fields = key_set_fields(&side->keys, &ftrace_kinds[KIND_EVENT], KEY_ANY_USE);
		side->maker = (struct record_maker){
			.text = text, .keys = &side->keys, .uses = KEY_ANY_USE, .wanted = fields
		};
		values->wants_stack |= fields & (BIT(EVENT_STACK) | BIT(EVENT_CHAIN));
	}
}

void event_values_read(struct event_values *values, enum span_side which, const struct ftrace_event *event,
		       struct buffer *tuple)
{
	struct side *side = &values->sides[which];
	struct record r;

	record_of_event(&side->maker, event, &r);
	FOR_EACH (wanted, side->keys.keys.items, side->keys.keys.count) {
		struct cell cell;

		key_read(&(*wanted)->key, &r, &cell);
		tuple_add(tuple, &cell);
	}
}

void event_values_attach(const struct event_values *values, const struct str tuples[SIDE_COUNT], struct record *span)
{
	span->extras = values->extras;
	for (size_t i = 0; i < SIDE_COUNT; i++) {
		const struct key_set *keys = &values->sides[i].keys;
		struct str tuple = tuples[i];

		FOR_EACH (wanted, keys->keys.items, keys->keys.count) {
			struct str name = (*wanted)->key.name,
				   prefixed = str_between(name.data - strlen(prefixes[i]), name.data + name.len);
			struct cell cell = tuple_take(&tuple);

			if (cell.field)
				values->extras[span->extra_count++] =
					(struct extra){ prefixed, cell.field->type, cell.value, cell.field };
		}
	}
}

void event_values_free(struct event_values *values, struct diag *diag)
{
	FOR_EACH (side, values->sides, SIDE_COUNT) {
		record_maker_free(&side->maker);
		key_set_finish(&side->keys, diag);
	}
	free(values->extras);
}
