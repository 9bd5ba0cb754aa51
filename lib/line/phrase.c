#include "line/phrase.h"

#include "line/value_text.h"

bool phrase_make(struct phrase *phrase, const struct record *r, unsigned first, unsigned end)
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
	phrase->len = (size_t)(to - text);
	memcpy(phrase->text, text, size_min(phrase->len, sizeof phrase->text));
	return phrase->len <= sizeof phrase->text;
}
