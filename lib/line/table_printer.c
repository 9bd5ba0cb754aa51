#include "line/table_printer.h"

#include "base/put.h"

static size_t print_cell(struct table_printer *table, struct str text, size_t indent)
{
	const struct table_column *column = &table->columns[table->next];
	size_t blanks = table->next ? table->gap : indent, characters = 0, padding;
	char *start = put_blanks(output_room(table->out, blanks + ESCAPED_MAX(text.len) + column->width + 1), blanks);
	char *to = escape(start, text, ESCAPE_PROSE);

	for (const char *c = start; c < to; c++)
		characters += (*c & 0xc0) != 0x80;
	if (table->measured && characters > column->width && characters <= table->width_max)
		table->measured[table->next].width = characters;
	padding = column->width - size_min(characters, column->width);
	if (!column->is_left_aligned)
		memmove(start + padding, start, (size_t)(to - start));
	put_blanks(column->is_left_aligned ? to : start, padding);
	to += padding;
	table->next = table->next + 1 < table->count ? table->next + 1 : 0;
	output_commit(table->out, table->next ? to : PUT_LITERAL(to, "\n"));
	return characters;
}

void table_measure(struct table_printer *table, struct table_column *columns, size_t width_max)
{
	table->measured = columns;
	table->width_max = width_max;
	table_print_heading(table, "");
}

void table_print_heading(struct table_printer *table, const char *mark)
{
	output_printf(table->out, "%s", mark);
	for (size_t i = 0; i < table->count; i++)
		print_cell(table, str_of(table->columns[i].heading), 0);
}

size_t table_print_text(struct table_printer *table, struct str text)
{
	return print_cell(table, text, table->indent);
}

void table_print_number(struct table_printer *table, uint64_t number)
{
	char digits[PUT_MAX];

	table_print_text(table, str_between(digits, put_unsigned(digits, number)));
}

void table_print_microseconds(struct table_printer *table, uint64_t nanoseconds)
{
	char digits[2 * PUT_MAX], *point = PUT_LITERAL(put_unsigned(digits, nanoseconds / 1000), ".");

	table_print_text(table, str_between(digits, put_digits(point, (uint32_t)(nanoseconds % 1000), 3)));
}

void table_print_percent(struct table_printer *table, uint64_t hundredths)
{
	char digits[2 * PUT_MAX];

	table_print_text(table, str_between(digits, PUT_LITERAL(put_hundredths(digits, hundredths), "%")));
}

void table_print_share(struct table_printer *table, uint64_t part, uint64_t whole)
{
	if (whole)
		table_print_percent(table, (part * 10000 + whole / 2) / whole);
	else
		table_print_text(table, str_of("-"));
}
