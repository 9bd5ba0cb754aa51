#include "hwtrace/choice.h"

#include <ctype.h>

static int folded(char c)
{
	return c == '_' ? '-' : tolower((unsigned char)c);
}

static bool is_spelling(struct span name, const struct word *word)
{
	if (name.len != word->len)
		return false;
	for (size_t i = 0; i < name.len; i++)
		if (folded(name.data[i]) != folded(word->text[i]))
			return false;
	return name.len;
}

size_t choice_find(struct span name, const struct word *words, size_t count)
{
	size_t i = 0;

	while (i < count && !is_spelling(name, &words[i]))
		i++;
	return i;
}

static _Noreturn void reject(const char *option, struct span name, const struct word *words, size_t count)
{
	struct buffer list = { 0 };

	for (size_t i = 0; i < count; i++) {
		buffer_add(&list, " ", words[i].len > 0);
		buffer_add(&list, words[i].text, words[i].len);
	}
	diag_usage("--%s has no '%.*s'; the names are:%.*s", option, SPAN_ARGS(name), (int)list.len, list.data);
}

struct choice choice_parse(const struct options *options, size_t index, const struct word *words, size_t count,
			   unsigned alias)
{
	struct choice choice = { options->specs[index].name, options->values[index], 0, false };
	struct span list;

	if (!choice.text)
		return choice;
	list = span_of(choice.text);
	do {
		struct span name = span_trim(span_split(&list, ','));
		size_t found = choice_find(name, words, count);

		if (found == count)
			reject(choice.option, name, words, count);
		choice.mask |= BIT(found < 64 ? found : alias);
	} while (list.len);
	return choice;
}

void choice_finish(const struct choice *choice, struct diag *diag)
{
	if (choice->text && !choice->matched)
		diag_warn(diag, "--%s %s matched nothing", choice->option, choice->text);
}
