#include "profile/sort_keys.h"

#include <strings.h>

#include "stack/frame_record.h"

static const struct {
	const char *name, *heading;
} own_keys[BY_VALUE_KEY] = {
	[BY_COMM] = { "comm", "Command" },     [BY_PID] = { "pid", "Pid" },
	[BY_TID] = { "tid", "Tid" },	       [BY_CPU] = { "cpu", "CPU" },
	[BY_DSO] = { "dso", "Shared Object" }, [BY_LEVEL] = { "level", "Level" },
	[BY_SYM] = { "sym", "Symbol" },	       [BY_SRCLINE] = { "srcline", "Source:Line" },
};

static bool spells(struct str name, const char *word)
{
	return name.len == strlen(word) && !strncasecmp(name.data, word, name.len);
}

static unsigned add_value_key(struct sort_keys *keys, struct str spelling, struct key_set *set)
{
	struct key_scope *scope = key_set_new_scope(set, "--sort", KEY_GROUPED);
	unsigned source;

	for (unsigned i = 0; i < keys->value_count; i++)
		if (str_equal(keys->values[i]->key.spelling, spelling))
			return BY_VALUE_KEY + i;
	if (keys->value_count == VALUE_KEYS_MAX)
		diag_usage("at most %d keys of the sample can be asked for", VALUE_KEYS_MAX);
	scope->takes_buckets = true;
	key_scope_add(scope, &stack_kinds[KIND_FRAME], true);
	keys->values[keys->value_count] = key_set_add(set, scope, spelling);
	source = key_source_in(&keys->values[keys->value_count]->key, &stack_kinds[KIND_FRAME]);
	keys->frame_fields |= source < SOURCE_COLUMN ? BIT(source) & FRAME_LIST_FIELDS : 0;
	return BY_VALUE_KEY + (unsigned)keys->value_count++;
}

/* perf takes its own keys in any letter case. */
static unsigned key_named(struct sort_keys *keys, struct str name, struct key_set *set)
{
	for (unsigned key = 0; key < BY_VALUE_KEY; key++)
		if (spells(name, own_keys[key].name) || (key == BY_SYM && spells(name, "symbol")))
			return key;
	return add_value_key(keys, name, set);
}

void sort_keys_add(struct sort_keys *keys, const char *list, struct key_set *set)
{
	struct str rest = str_of(list);

	do {
		unsigned key = key_named(keys, str_trim(str_split(&rest, ',')), set);

		if (!keys->uses[key])
			keys->order[keys->count++] = key;
		keys->uses[key] = true;
	} while (rest.len);
}

bool sort_keys_are_those_of_sample(const struct sort_keys *keys)
{
	for (size_t i = 0; i < keys->value_count; i++)
		if (keys->values[i]->key.bucket || sample_keys_find(keys->of_sample, keys->values[i]->key.name) != i)
			return false;
	return keys->value_count == keys->of_sample->count;
}

struct str sort_key_heading(const struct sort_keys *keys, unsigned key)
{
	return key < BY_VALUE_KEY ? str_of(own_keys[key].heading) : keys->values[key - BY_VALUE_KEY]->key.spelling;
}

struct str sort_key_name(const struct sort_keys *keys, size_t value)
{
	const struct wanted_key *wanted = keys->values[value];
	size_t index = sample_keys_find(keys->of_sample, wanted->key.name);

	for (size_t i = 0; i < value; i++)
		if (str_equal(keys->values[i]->key.name, wanted->key.name))
			return wanted->key.spelling;
	return wanted_key_name(index < keys->of_sample->count ? keys->of_sample->list[index].wanted : wanted);
}
