#include "stack/sample_keys.h"

#include "base/parse.h"
#include "line/value_text.h"
#include "records/event_kinds.h"
#include "records/spe_kinds.h"
#include "stack/kinds.h"

#define CACHE_LINE_SIZE 64

/* A value, and the field that says how it is spelt. */
struct found {
	const struct field *field;
	struct field own_field;
	struct value value;
};

/* NULL if no kind's table has it. */
static const struct field *field_named(struct str name)
{
	for (size_t i = 0; sample_key_kinds[i]; i++) {
		int index = kind_find_field(sample_key_kinds[i], name);

		if (index >= 0)
			return &sample_key_kinds[i]->fields[index];
	}
	return NULL;
}

bool is_sample_key(struct str name)
{
	for (size_t i = 0; sample_key_kinds[i]; i++)
		if (kind_allows_key(sample_key_kinds[i], name))
			return true;
	return false;
}

bool is_numeric_sample_key(struct str name)
{
	const struct field *field = field_named(name);

	return field ? field->type <= TYPE_TIME : is_sample_key(name);
}

static bool find_extra(const struct key_source *source, struct str name, struct found *found)
{
	const struct record *r = source->record;
	const struct extra *extra = NULL;
	struct extra argument = { 0 };

	for (size_t i = 0; !extra && i < r->extra_count; i++)
		if (str_equal(r->extras[i].key, name))
			extra = &r->extras[i];
	if (!extra) {
		if (r->kind != &perf_kinds[KIND_SAMPLE] || !source->event->is_tracepoint ||
		    !str_starts(name, ARGUMENT_PREFIX) ||
		    !tracepoint_field(source->tracepoints, source->event->config, record_str(r, SAMPLE_RAW),
				      str_from(name, strlen(ARGUMENT_PREFIX)), &argument))
			return false;
		extra = &argument;
	}
	found->own_field = (struct field){ .type = extra->type };
	found->field = &found->own_field;
	found->value = extra->value;
	return true;
}

static bool number_of(const struct found *found, uint64_t *number)
{
	enum type type = found->field->type;

	*number = found->value.number;
	if (type == TYPE_FOREIGN)
		return parse_unsigned(value_str(&found->value), number);
	return type <= TYPE_TIME && (type != TYPE_SIGNED || (int64_t)*number >= 0);
}

static bool find_cacheline(const struct key_source *source, struct found *found)
{
	const struct record *r = source->record;
	unsigned field = r->kind == &spe_kinds[KIND_SPE] ? SPE_VA : SAMPLE_ADDR;
	uint64_t address;

	if (r->kind == &spe_kinds[KIND_SPE] || r->kind == &perf_kinds[KIND_SAMPLE]) {
		if (!record_has(r, field))
			return false;
		address = r->values[field].number;
	} else if (!(find_extra(source, str_of("addr"), found) || find_extra(source, str_of("va"), found)) ||
		   !number_of(found, &address)) {
		return false;
	}
	found->field = sample_key_kinds[0]->fields;
	found->value = (struct value){ address - address % CACHE_LINE_SIZE, NULL };
	return true;
}

static bool find(struct sample_key *key, const struct key_source *source, struct found *found)
{
	const struct record *r = source->record;

	if (key->kind != r->kind) {
		key->kind = r->kind;
		/* So that one recipe serves SPE and perf mem. */
		key->field = r->kind == &perf_kinds[KIND_SAMPLE] && str_is(key->name, "op")
				     ? SAMPLE_MEM_OP
				     : kind_find_field(r->kind, key->name);
	}
	if (key->field >= 0) {
		if (!record_has(r, (unsigned)key->field))
			return false;
		found->field = &r->kind->fields[key->field];
		found->value = r->values[key->field];
	} else if (!find_extra(source, key->name, found) &&
		   !(str_is(key->name, "cacheline") && find_cacheline(source, found))) {
		return false;
	}
	return key->was_found = true;
}

bool sample_key_number(struct sample_key *key, const struct key_source *source, uint64_t *number)
{
	struct found found;

	return find(key, source, &found) && number_of(&found, number);
}

bool sample_key_text(struct sample_key *key, const struct key_source *source, struct buffer *text)
{
	struct found found;

	if (!find(key, source, &found))
		return false;
	buffer_commit(text, put_value(buffer_room(text, value_max(found.field->type, &found.value)), found.field,
				      &found.value));
	return true;
}

size_t sample_keys_add(struct sample_keys *keys, struct str name)
{
	const struct field *field = field_named(name);

	for (size_t i = 0; i < keys->count; i++)
		if (str_equal(keys->list[i].name, name))
			return i;
	if (keys->count == SAMPLE_KEYS_MAX)
		diag_usage("at most %d keys of the sample can be asked for", SAMPLE_KEYS_MAX);
	keys->list[keys->count] = (struct sample_key){ name, .is_list = field && (field->type == TYPE_FLAGS ||
										  field->type == TYPE_WORDS) };
	return keys->count++;
}

/* Each value ends in a newline, with '=' before it if it is present. */
struct str sample_keys_read(struct sample_keys *keys, const struct key_source *source, struct buffer *text)
{
	text->len = 0;
	for (size_t i = 0; i < keys->count; i++) {
		bool is_present = sample_key_text(&keys->list[i], source, text);

		buffer_add(text, is_present ? "=\n" : "\n", 1U + is_present);
	}
	return buffer_str(text);
}

struct str sample_value(struct str values, size_t index)
{
	struct str value;

	do
		value = str_split(&values, '\n');
	while (index--);
	return value.len ? (struct str){ value.data, value.len - 1 } : (struct str){ 0 };
}

struct str sample_values_first(struct str values, size_t count)
{
	struct str rest = values;

	while (count--)
		str_split(&rest, '\n');
	return (struct str){ values.data, values.len - rest.len };
}

void sample_keys_attach(const struct sample_keys *keys, struct str values, struct record *r, struct extra *extras)
{
	r->extras = extras;
	r->extra_count = 0;
	for (size_t i = 0; i < keys->count; i++) {
		const struct sample_key *key = &keys->list[i];
		struct str value = sample_value(values, i);

		if (value.data && kind_find_field(r->kind, key->name) < 0)
			extras[r->extra_count++] = (struct extra){ key->name,
								   key->is_list ? TYPE_WORDS : TYPE_FOREIGN,
								   { value.len, value.data } };
	}
}

void sample_key_finish(const struct sample_key *key, struct diag *diag)
{
	if (key->kind && !key->was_found)
		diag_warn(diag, "no sample had the key %.*s", STR_ARGS(key->name));
}
