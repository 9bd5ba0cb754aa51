#include "line/chosen_fields.h"

#include "line/value_text.h"

/* Keeps a bare value apart from the marks for absent and empty, and from a CSV reader's opening quote. */
static char *disambiguate(char *start, char *end)
{
	if (start == end)
		return PUT_LITERAL(start, "\"\"");
	if (*start != '"' && (*start != '-' || end != start + 1))
		return end;
	memmove(start + 3, start, (size_t)(end - start));
	put_hex_bytes(PUT_LITERAL(start, "\\x"), start + 3, 1);
	return end + 3;
}

void write_fields(struct writer *writer, const struct record *r)
{
	size_t count = writer->selection->chosen.count;
	struct cell cell = { 0 };

	for (size_t i = 0; i < count; i++) {
		char *start, *to;

		if (key_read(writer->selection->chosen.items[i], r, &cell)) {
			start = output_room(writer->out, value_max(cell.field->type, &cell.value) + 4);
			to = disambiguate(start, put_value(start, cell.field, &cell.value));
		} else {
			to = PUT_LITERAL(output_room(writer->out, 2), "-");
		}
		*to = i + 1 < count ? '\t' : '\n';
		output_commit(writer->out, to + 1);
	}
}

/* `opener` is what goes before the member: a brace before the first, then commas. */
static void write_member(struct output *out, char *opener, struct str key, const struct cell *cell)
{
	char *to = output_room(out, ESCAPED_MAX(key.len) + 4 + value_max(cell->field->type, &cell->value));

	*to = *opener;
	*opener = ',';
	to = PUT_LITERAL(escape(PUT_LITERAL(to + 1, "\""), key, ESCAPE_QUOTED), "\":");
	output_commit(out, put_json_value(to, cell->field, &cell->value));
}

void write_chosen_json(struct writer *writer, const struct record *r)
{
	struct selection *selection = writer->selection;
	struct cell cell = { 0 };
	char opener = '{', *to;

	for (size_t i = 0; i < selection->chosen.count; i++)
		if (key_read(selection->chosen.items[i], r, &cell))
			write_member(writer->out, &opener, selection->chosen.items[i]->name, &cell);
	to = output_room(writer->out, 3);
	*to = opener;
	output_commit(writer->out, PUT_LITERAL(to + (opener == '{'), "}\n"));
}

void writer_heading(struct writer *writer)
{
	size_t count = writer->selection->chosen.count;

	for (size_t i = 0; i < count; i++) {
		output_escaped(writer->out, writer->selection->chosen.items[i]->name, ESCAPE_VALUE);
		output_bytes(writer->out, i + 1 < count ? "\t" : "\n", 1);
	}
}
