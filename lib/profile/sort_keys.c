#include "profile/sort_keys.h"

#include <strings.h>

#include "line/hint.h"
#include "stack/kinds.h"

static const struct {
	const char *name, *heading;
} own_keys[BY_SAMPLE_KEY] = {
	[BY_COMM] = { "comm", "Command" },     [BY_PID] = { "pid", "Pid" },
	[BY_TID] = { "tid", "Tid" },	       [BY_CPU] = { "cpu", "CPU" },
	[BY_DSO] = { "dso", "Shared Object" }, [BY_LEVEL] = { "level", "Level" },
	[BY_SYM] = { "sym", "Symbol" },	       [BY_SRCLINE] = { "srcline", "Source:Line" },
};

static bool spells(struct str name, const char *word)
{
	return name.len == strlen(word) && !strncasecmp(name.data, word, name.len);
}

static void offer_sample_keys(struct hint *hint)
{
	for (const struct kind *const *kind = sample_key_kinds; *kind; kind++)
		for (size_t i = 0; i < (*kind)->field_count; i++)
			hint_offer(hint, field_key(&(*kind)->fields[i]));
}

static unsigned key_named(struct sort_keys *keys, struct str name)
{
	struct hint hint = { .wrong = name };

	for (unsigned key = 0; key < BY_SAMPLE_KEY; key++) {
		if (spells(name, own_keys[key].name) || (key == BY_SYM && spells(name, "symbol")))
			return key;
		hint_offer(&hint, str_of(own_keys[key].name));
	}
	if (is_sample_key(name))
		return BY_SAMPLE_KEY + (unsigned)sample_keys_add(keys->of_sample, name);
	offer_sample_keys(&hint);
	diag_usage(
		"--sort has no key '%.*s'%s; the keys are: comm pid tid cpu dso level sym srcline cacheline, and those "
		"of SAMPLE, SPE and EVENT lines",
		STR_ARGS(name), hint_text(&hint, ""));
}

void weight_choose(struct sample_request *request, const char *name)
{
	static const char *const names[] = {
		[WEIGHT_PERIOD] = "period", [WEIGHT_COUNT] = "count", [WEIGHT_OFF_CPU] = "off-cpu"
	};
	struct hint hint = { .wrong = str_of(name) };

	for (request->weight = 0; request->weight < COUNT_OF(names); request->weight++) {
		if (!names[request->weight])
			continue;
		if (!strcmp(name, names[request->weight]))
			return;
		hint_offer(&hint, str_of(names[request->weight]));
	}
	request->weight = WEIGHT_KEY;
	request->weight_key.name = hint.wrong;
	if (is_numeric_sample_key(hint.wrong))
		return;
	if (!is_sample_key(hint.wrong))
		offer_sample_keys(&hint);
	diag_usage("--weight takes period, count, off-cpu or a numeric key of the sample, not '%s'%s", name,
		   hint_text(&hint, ""));
}

void sort_keys_add(struct sort_keys *keys, const char *list)
{
	struct str rest = str_of(list);

	do {
		unsigned key = key_named(keys, str_trim(str_split(&rest, ',')));

		if (!keys->uses[key])
			keys->order[keys->count++] = key;
		keys->sample_key_count += key >= BY_SAMPLE_KEY && !keys->uses[key];
		keys->uses[key] = true;
	} while (rest.len);
}

struct str sort_key_heading(const struct sort_keys *keys, unsigned key)
{
	return key < BY_SAMPLE_KEY ? str_of(own_keys[key].heading) : keys->of_sample->list[key - BY_SAMPLE_KEY].name;
}
