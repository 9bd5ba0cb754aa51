#include "hwtrace/ptt/request_keys.h"

#include "hwtrace/ptt/tlp.h"

void request_keys_init(struct request_keys *keys, const struct key_set *named)
{
	struct key_scope *scope;

	*keys = (struct request_keys){ 0 };
	scope = key_set_new_scope(&keys->keys, REQUEST_PREFIX "KEY", KEY_GROUPED);
	key_scope_add(scope, &ptt_kinds[KIND_TLP], true);
	FOR_EACH (wanted, named->keys.items, named->keys.count) {
		if (!str_starts((*wanted)->key.name, REQUEST_PREFIX))
			continue;
		key_set_add(&keys->keys, scope, str_from((*wanted)->key.name, strlen(REQUEST_PREFIX)));
		*ARRAY_ADD(&keys->extras) = (struct extra){ 0 };
	}
	keys->fields = key_set_fields(&keys->keys, &ptt_kinds[KIND_TLP], KEY_ANY_USE);
}

void request_keys_attach(struct request_keys *keys, struct record *request, struct record *completion)
{
	tlp_derive(request, keys->fields);
	completion->extras = keys->extras.items;
	completion->extra_count = 0;
	FOR_EACH (wanted, keys->keys.keys.items, keys->keys.keys.count) {
		struct key *key = &(*wanted)->key;
		struct str whole = str_between(key->name.data - strlen(REQUEST_PREFIX), key->name.data + key->name.len);
		struct cell cell;

		if (key_read(key, request, &cell))
			keys->extras.items[completion->extra_count++] =
				(struct extra){ whole, cell.field->type, cell.value, cell.field };
	}
}

void request_keys_free(struct request_keys *keys, struct diag *diag)
{
	key_set_finish(&keys->keys, diag);
	free(keys->extras.items);
}
