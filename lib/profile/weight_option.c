#include "profile/weight_option.h"

#include "base/put.h"
#include "stack/kinds.h"

void weight_choose(struct sample_request *request, const char *name, struct key_set *keys)
{
	static const struct str words[] = { [WEIGHT_PERIOD] = WORD("period"),
					    [WEIGHT_COUNT] = WORD("count"),
					    [WEIGHT_KEY] = WORD("period"),
					    [WEIGHT_OFF_CPU] = WORD("off-cpu") };
	struct key_scope *scope = key_set_new_scope(keys, "--weight", KEY_WEIGHED);
	struct wanted_key *wanted;

	for (request->weight = 0; request->weight < COUNT_OF(words); request->weight++)
		if (str_is(words[request->weight], name))
			return;
	scope->names = words;
	scope->name_count = COUNT_OF(words);
	for (const struct kind *const *kind = sample_key_kinds; *kind; kind++)
		key_scope_add(scope, *kind, true);
	wanted = key_set_add_numeric(keys, scope, str_of(name));
	/* The samples that lack it get a warning of their own. */
	wanted->standing = wanted->standing == KEY_IS_GUESSED ? KEY_IS_GUESSED : KEY_IS_KNOWN;
	request->weight = WEIGHT_KEY;
	request->weight_key = sample_key_of(wanted);
}
