#include "cli/event_keys.h"

#include "records/perf_kinds.h"
#include "tracefmt/fields.h"

bool event_is_named_outright(const struct event_keys *keys, struct str system, struct str name)
{
	for (struct str list = str_of(keys->named_events ? keys->named_events : ""); list.len;) {
		struct str given = str_split(&list, ',');

		if (given.len == system.len + 1 + name.len && strchr(":/", given.data[system.len]) &&
		    (str_equal((struct str){ given.data, system.len }, system)))
			given = str_from(given, system.len + 1);
		if (str_equal(given, name))
			return true;
	}
	return false;
}

void event_keys_refuse_clash(const struct event_keys *keys, struct str event, struct str field)
{
	for (size_t i = 0; i < keys->keys->keys.count; i++) {
		const struct wanted_key *wanted = keys->keys->keys.items[i];

		if (!(wanted->scope->use & (KEY_TESTED | KEY_COUNTED)) || !str_equal(wanted->key.name, field) ||
		    str_starts(field, OWN_KEY_PREFIX))
			continue;
		FOR_EACH (kind, keys->kinds, COUNT_OF(keys->kinds))
			if (*kind && key_field_in(&wanted->key, *kind))
				diag_usage(
					"%s: %.*s could be a field of %.*s or a key of every line; write " ARGUMENT_PREFIX
					"%.*s for the first, or " OWN_KEY_PREFIX "%.*s for the second",
					wanted->scope->option, STR_ARGS(field), STR_ARGS(event), STR_ARGS(field),
					STR_ARGS(field));
	}
}

void event_keys_note_format(const struct event_keys *keys, const struct record *r)
{
	struct str name = record_str(r, FORMAT_EVENT), text = record_str(r, FORMAT_DESCRIPTION);
	bool is_named = event_is_named_outright(keys, record_str(r, FORMAT_SYSTEM), name), is_parsed = false;
	struct event_format format = { 0 };
	struct arena arena = { 0 };

	for (size_t i = 0; i < keys->keys->keys.count; i++) {
		struct wanted_key *wanted = keys->keys->keys.items[i];

		/* A trace.dat has thousands of formats, so most are not parsed. */
		if ((!is_named && wanted->standing != KEY_IS_GUESSED) ||
		    !memmem(text.data, text.len, wanted->key.name.data, wanted->key.name.len))
			continue;
		if (!is_parsed)
			format_parse(&format, text, sizeof(uint64_t), &arena);
		is_parsed = true;
		if (wanted->standing == KEY_IS_GUESSED && format_find_field(&format, wanted->key.name) >= 0)
			wanted->standing = KEY_IS_EXTRA;
	}
	for (size_t i = 0; is_named && i < format.field_count; i++)
		event_keys_refuse_clash(keys, name, format.fields[i].name);
	arena_free(&arena);
}
