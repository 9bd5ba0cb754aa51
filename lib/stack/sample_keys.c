#include "stack/sample_keys.h"

#include "line/value_parse.h"
#include "stack/kinds.h"
#include "stack/resolver.h"

/* So that one recipe serves SPE and perf mem. */
static const struct {
	const char *name, *stand_ins[2];
} aliases[] = { { "op", { "mem_op", "" } }, { "cacheline", { "addr/64", "va/64" } } };

static const unsigned address_parts[] = { FRAME_SYM, FRAME_OFF, FRAME_DSO, FRAME_VADDR };

static void find_address_part(struct sample_key *key)
{
	FOR_EACH (part, address_parts, COUNT_OF(address_parts)) {
		const struct field *field = &stack_kinds[KIND_FRAME].fields[*part];
		struct str name = key->wanted->key.name, suffix = field_key(field);
		size_t len = name.len - size_min(name.len, suffix.len + 1);

		if (!len || name.data[len] != '_' || !str_equal(str_from(name, len + 1), suffix))
			continue;
		key->address = key_of((struct str){ name.data, len });
		/* No map tells what lies at a physical address. */
		key->part = str_is(key->address.name, "pa") || str_is(key->address.name, "phys_addr") ? 0 : *part;
		key->declared = key->part ? field : NULL;
	}
}

struct sample_key sample_key_of(struct wanted_key *wanted)
{
	struct sample_key key = { .wanted = wanted };

	FOR_EACH (alias, aliases, COUNT_OF(aliases))
		for (size_t i = 0; str_is(wanted->key.name, alias->name) && i < COUNT_OF(key.stand_ins); i++)
			key_parse_bucket(&key.stand_ins[i], str_of(alias->stand_ins[i]));
	for (const struct kind *const *kind = sample_key_kinds; *kind && !key.declared; kind++)
		key.declared = key_field_in(&wanted->key, *kind);
	if (!key.declared)
		find_address_part(&key);
	return key;
}

static bool read_argument(struct tracepoints *tracepoints, const struct record *r, struct key *key, struct cell *cell)
{
	struct extra argument;

	if (key->source != SOURCE_EXTRA || r->kind != &perf_kinds[KIND_SAMPLE] ||
	    !tracepoints_read(tracepoints, r, key, &argument))
		return false;
	key->is_argument = argument.key.len > key->name.len;
	*cell = (struct cell){ extra_field(&argument), argument.value };
	if (key->bucket)
		key_apply_bucket(key, cell);
	return true;
}

/* A tracepoint has most of its addresses as plain numbers. */
static bool read_address_part(struct sample_key *key, struct key_context *context, const struct record *r,
			      struct cell *cell)
{
	const struct interned *text;
	struct named_address named;

	if (!key_read(&key->address, r, cell) && !read_argument(&context->tracepoints, r, &key->address, cell))
		return false;
	if (cell->field->type == TYPE_FOREIGN)
		cell_infer_number(cell);
	if (key->address.source == SOURCE_EXTRA ? cell->field->type > TYPE_ADDRESS
						: cell->field->type != TYPE_ADDRESS) {
		cell->field = NULL;
		return false;
	}
	named = resolver_name(context->resolver, context->sample, cell->value.number);
	text = key->part == FRAME_DSO ? named.location->dso : named.location->sym;
	cell->field = (key->part == FRAME_VADDR ? named.vaddr != NO_FILE_OFFSET : text != NULL) ? key->declared : NULL;
	if (cell->field)
		cell->value = cell->field->type == TYPE_TEXT
				      ? (struct value){ text->text.len, text->text.data }
				      : (struct value){ key->part == FRAME_OFF ? named.off : named.vaddr, NULL };
	return cell->field;
}

static bool read_text(struct tracepoints *tracepoints, const struct record *r, struct cell *cell)
{
	struct str text = tracepoints_text(tracepoints, r);

	*cell = (struct cell){ text.data ? &plain_fields[TYPE_TEXT] : NULL, { text.len, text.data } };
	return text.data;
}

bool sample_key_read(struct sample_key *key, struct key_context *context, const struct record *r, struct cell *cell)
{
	struct key *own = &key->wanted->key;
	bool is_found = key_read(own, r, cell) || read_argument(&context->tracepoints, r, own, cell) ||
			(key->part && read_address_part(key, context, r, cell)) ||
			(str_is(own->name, TEXT_KEY) && read_text(&context->tracepoints, r, cell));

	for (size_t i = 0; !is_found && i < COUNT_OF(key->stand_ins) && key->stand_ins[i].name.len; i++)
		is_found = key_read(&key->stand_ins[i], r, cell);
	own->was_sought = true;
	own->was_found |= is_found;
	return is_found;
}

bool cell_as_count(struct cell cell, uint64_t *number)
{
	*number = cell.value.number;
	if (cell.field->type == TYPE_FOREIGN)
		return parse_unsigned(value_str(&cell.value), number);
	return cell.field->type <= TYPE_TIME && !cell_is_negative(&cell);
}

size_t sample_keys_find(const struct sample_keys *keys, struct str name)
{
	size_t index = 0;

	while (index < keys->count && !str_equal(keys->list[index].wanted->key.name, name))
		index++;
	return index;
}

void sample_keys_collect(struct sample_keys *keys, struct key_set *set, unsigned uses)
{
	for (size_t i = 0, count = set->keys.count; i < count; i++) {
		const struct wanted_key *wanted = set->keys.items[i];
		struct sample_key *key = &keys->list[keys->count];

		if (!(wanted->scope->use & uses) || key_field_in(&wanted->key, &stack_kinds[KIND_FRAME]) ||
		    sample_keys_find(keys, wanted->key.name) < keys->count)
			continue;
		if (keys->count == SAMPLE_KEYS_MAX)
			diag_usage("at most %d keys of the sample can be asked for", SAMPLE_KEYS_MAX);
		/* A key of its own, as it has no bucket and meets other kinds. */
		*key = sample_key_of(key_set_try(set, wanted->scope, wanted->key.name));
		keys->has_numbers |= !key->declared || type_is_numeric(key->declared->type);
		keys->names_addresses |= key->part;
		keys->count++;
	}
	/* A sample may have both, as `id` and `arg_id`, and then one must not stand in for the other. */
	for (size_t i = 0; i < set->keys.count; i++) {
		struct wanted_key *wanted = set->keys.items[i];
		size_t index = sample_keys_find(keys, wanted->key.name);

		if (index < keys->count && keys->list[index].part && wanted->standing == KEY_IS_GUESSED)
			wanted->standing = KEY_IS_EXTRA;
		wanted->key.is_exact |= key_field_in(&wanted->key, &perf_kinds[KIND_SAMPLE]) &&
					sample_keys_find(keys, wanted->as_argument) < keys->count;
	}
}

/* FRAME lines that are read back have these keys without their types. */
static void restore_type(const struct sample_key *key, struct cell *cell, struct buffer *store)
{
	char *room = buffer_room(store, PARSED_MAX(cell->value.number));
	struct value value;

	if (key->declared && !key->wanted->key.is_argument &&
	    parse_value(value_str(&cell->value), key->declared, &value, &room))
		*cell = (struct cell){ key->declared, value };
}

struct str sample_keys_read(struct sample_keys *keys, struct key_context *context, const struct record *r,
			    struct buffer *tuple)
{
	tuple->len = 0;
	FOR_EACH (key, keys->list, keys->count) {
		struct cell cell;

		if (sample_key_read(key, context, r, &cell) && cell.field->type == TYPE_FOREIGN)
			restore_type(key, &cell, &keys->parsed);
		if (keys->are_simple)
			cell_simplify(&cell, &keys->parsed);
		tuple_add(tuple, &cell);
	}
	if (r->kind == &perf_kinds[KIND_SAMPLE])
		tracepoints_release(&context->tracepoints);
	return buffer_str(tuple);
}

void sample_keys_attach(const struct sample_keys *keys, struct str values, struct record *r, struct extra *extras)
{
	r->extras = extras;
	r->extra_count = 0;
	FOR_EACH (key, keys->list, keys->count) {
		struct cell cell = tuple_take(&values);

		/* A tuple does not tell that a text is a path. */
		if (cell.field && cell.field->type == TYPE_TEXT && key->part == FRAME_DSO)
			cell.field = key->declared;
		if (cell.field)
			extras[r->extra_count++] = (struct extra){ .key = wanted_key_name(key->wanted),
								   .type = cell.field->type,
								   .value = cell.value,
								   .words = cell.field };
	}
}
