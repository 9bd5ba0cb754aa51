#include "ftrace/definition.h"

#include "base/put.h"
#include "tracefmt/lexer.h"

static void add_text(struct buffer *to, const char *text)
{
	buffer_add(to, text, strlen(text));
}

static void add_number(struct buffer *to, const char *before, uint64_t number)
{
	add_text(to, before);
	buffer_commit(to, put_unsigned(buffer_room(to, PUT_MAX), number));
}

static void add_name(struct buffer *to, const char *before, struct span name)
{
	add_text(to, before);
	for (size_t i = 0; i < name.len; i++)
		buffer_add(to, is_name_byte(name.data[i]) ? &name.data[i] : "_", 1);
	add_text(to, name.len ? "" : "_");
}

void definition_describe(const struct event_definition *definition, uint64_t id, struct buffer *to)
{
	static const struct {
		const char *start;
		uint8_t size;
		bool is_signed;
	} forms[] = {
		[FORM_U32] = { "\tfield:u32 ", 4, false },
		[FORM_S32] = { "\tfield:s32 ", 4, true },
		[FORM_U64] = { "\tfield:u64 ", 8, false },
		[FORM_S64] = { "\tfield:s64 ", 8, true },
		[FORM_POINTER] = { "\tfield:void * ", 8, false },
		[FORM_TEXT] = { "\tfield:__data_loc char[] ", 4, false },
		[FORM_BYTES] = { "\tfield:__data_loc u8[] ", 4, false },
		[FORM_U64_ARRAY] = { "\tfield:__data_loc u64[] ", 4, false },
	};
	size_t offset = 8;

	add_name(to, "name: ", definition->name);
	add_number(to, "\nID: ", id);
	if (definition->label.len)
		add_name(to, "\nlabel: ", definition->label);
	add_text(to, "\nformat:\n");
	for (size_t i = 0; i < definition->field_count; i++) {
		enum field_form form = definition->fields[i].form;

		add_name(to, forms[form].start, definition->fields[i].name);
		add_number(to, ";\toffset:", offset);
		add_number(to, ";\tsize:", forms[form].size);
		add_number(to, ";\tsigned:", forms[form].is_signed);
		add_text(to, ";\n");
		offset += forms[form].size;
	}
	add_text(to, "\nprint fmt: ");
	buffer_add(to, definition->print.data, definition->print.len);
	add_text(to, "\n");
}
