#include "ftrace/definition.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "tracefmt/fields.h"
#include "tracefmt/lexer.h"

void text_append(struct buffer *text, const char *format, ...)
{
	va_list arguments, again;
	size_t len;

	va_start(arguments, format);
	va_copy(again, arguments);
	len = (size_t)vsnprintf(NULL, 0, format, arguments);
	vsnprintf(buffer_room(text, len + 1), len + 1, format, again);
	text->len += len;
	va_end(again);
	va_end(arguments);
}

void text_append_name(struct buffer *text, struct str name)
{
	for (size_t i = 0; i < name.len; i++)
		buffer_add(text, is_name_byte(name.data[i]) ? &name.data[i] : "_", 1);
	buffer_add(text, "_", !name.len);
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
	size_t offset = PAYLOAD_HEADER_SIZE;

	text_append(to, "name: ");
	text_append_name(to, definition->name);
	text_append(to, "\nID: %" PRIu64, id);
	if (definition->label.len) {
		text_append(to, "\nlabel: ");
		text_append_name(to, definition->label);
	}
	text_append(to, "\nformat:\n");
	for (size_t i = 0; i < definition->field_count; i++) {
		enum field_form form = definition->fields[i].form;

		text_append(to, "%s", forms[form].start);
		text_append_name(to, definition->fields[i].name);
		text_append(to, ";\toffset:%zu;\tsize:%d;\tsigned:%d;\n", offset, forms[form].size,
			    forms[form].is_signed);
		offset += forms[form].size;
	}
	text_append(to, "\nprint fmt: ");
	buffer_add(to, definition->print.data, definition->print.len);
	text_append(to, "\n");
}
