#include "line/preformatted.h"

#include "line/value_text.h"

bool preformat(struct preformatted *run, const struct record *r, unsigned first, unsigned end)
{
	char text[4 * KIB], *to = text;

	for (unsigned i = first; i < end; i++) {
		const struct field *field = &r->kind->fields[i];

		if (!record_has(r, i))
			continue;
		if (PUT_MAX + value_max(field->type, &r->values[i]) > (size_t)(text + sizeof text - to))
			return false;
		to = put_value(put_word(to, &field->label), field, &r->values[i]);
	}
	run->len = (size_t)(to - text);
	memcpy(run->text, text, size_min(run->len, sizeof run->text));
	return run->len <= sizeof run->text;
}
