#include "tracefmt/helpers.h"

#include "base/cursor.h"
#include "tracefmt/ctype.h"

enum { DUMP_PREFIX_NONE };

char *put_symbolic(char *to, const struct print_env *env, const struct name_table *table, uint64_t number)
{
	for (size_t i = 0; i < table->count; i++) {
		if (table->entries[i].value != number)
			continue;
		/* The kernel cannot tell an empty name from none. */
		if (table->entries[i].name.len)
			return put_clipped(to, env, table->entries[i].name);
		break;
	}
	return table->hides_unnamed ? to : put_hex(to, number);
}

char *put_flag_names(char *to, const struct print_env *env, const struct name_table *table, uint64_t flags)
{
	bool follows = false;

	for (const struct named_value *entry = table->entries; flags && entry < table->entries + table->count;
	     entry++) {
		if ((flags & entry->value) != entry->value)
			continue;
		to = put_clipped(follows ? put_clipped(to, env, table->separator) : to, env, entry->name);
		flags &= ~entry->value;
		follows = true;
	}
	return flags ? put_hex(follows ? put_clipped(to, env, table->separator) : to, flags) : to;
}

static char *print_hex(char *to, const struct print_env *env, const struct value *arguments)
{
	return put_hex_list(to, env, first_bytes(arguments[0], arguments[1]), ' ');
}

static char *print_hex_str(char *to, const struct print_env *env, const struct value *arguments)
{
	return put_hex_list(to, env, first_bytes(arguments[0], arguments[1]), 0);
}

static char *print_array(char *to, const struct print_env *env, const struct value *arguments)
{
	struct cursor items = cursor_over(arguments[0].data, (size_t)arguments[0].number, env->kernel->big);
	uint64_t size = arguments[2].number;

	if (!is_integer_size(size))
		return PUT_LITERAL(to, UNKNOWN_TEXT);
	*to++ = '{';
	for (uint64_t i = 0; i < arguments[1].number && items.left >= size && to <= env->end; i++)
		to = put_hex(i ? PUT_LITERAL(to, ",") : to, cursor_uint(&items, (size_t)size));
	return PUT_LITERAL(to, "}");
}

static char *print_dynamic_array(char *to, const struct print_env *env, const struct value *arguments)
{
	return print_array(to, env, (struct value[]){ arguments[0], value_of_number(UINT64_MAX), arguments[1] });
}

static char *get_bitmask(char *to, const struct print_env *env, const struct value *arguments)
{
	return put_bitmap(to, env, value_str(arguments), SIZE_MAX);
}

static char *put_dump_row(char *to, struct cursor row, size_t row_size, uint64_t group, bool with_text)
{
	size_t size = is_integer_size(group) && row.left % group == 0 ? (size_t)group : 1;
	struct str bytes = bytes_of(row);
	const char *text_column = to + row_size * 2 + row_size / size + 1;

	while (row.left)
		to = PUT_LITERAL(put_hex_digits(to, cursor_uint(&row, size), 2 * (unsigned)size), " ");
	if (!with_text)
		return to - 1;
	while (to < text_column)
		*to++ = ' ';
	for (size_t i = 0; i < bytes.len; i++)
		*to++ = (char)(bytes.data[i] >= ' ' && bytes.data[i] <= '~' ? bytes.data[i] : '.');
	return to;
}

/* The arguments: a prefix, what else goes before a row, bytes a row and a group, the data, whether to show text. */
static char *print_hex_dump(char *to, const struct print_env *env, const struct value *arguments)
{
	struct str bytes = first_bytes(arguments[4], arguments[5]);
	size_t row_size = arguments[2].number == 32 ? 32 : 16;

	*to++ = '\n';
	for (size_t at = 0; at < bytes.len && to <= env->end; at += row_size) {
		struct cursor row = cursor_over(bytes.data + at, size_min(bytes.len - at, row_size), env->kernel->big);

		to = put_string(to, env, arguments[0]);
		if (arguments[1].number != DUMP_PREFIX_NONE)
			to = PUT_LITERAL(put_hex_digits(to, at, 8), ": ");
		to = PUT_LITERAL(put_dump_row(to, row, row_size, arguments[3].number, arguments[6].number), "\n");
	}
	return to;
}

static const struct helper kernel_helpers[] = {
	{ "__print_hex", "bn", .put = print_hex },
	{ "__print_hex_str", "bn", .put = print_hex_str },
	{ "__print_hex_dump", "snnnbnn", .put = print_hex_dump },
	{ "__print_array", "bnn", .put = print_array },
	{ "__print_dynamic_array", "bn", .put = print_dynamic_array },
	{ "__get_bitmask", "b", .put = get_bitmask },
	{ "__get_cpumask", "b", .put = get_bitmask },
	{ "__get_rel_bitmask", "b", .put = get_bitmask },
	{ "__get_rel_cpumask", "b", .put = get_bitmask },
	{ 0 },
};

const struct helper *helper_find(struct str name)
{
	static const struct helper *const tables[] = { kernel_helpers, tracer_helpers, kvmmmu_helpers, landlock_helpers,
						       libata_helpers, nvme_helpers,   scsi_helpers,   usb_helpers };

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		for (const struct helper *helper = tables[i]; helper->name; helper++)
			if (str_is(name, helper->name))
				return helper;
	return NULL;
}
