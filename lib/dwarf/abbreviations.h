/* The tables that say which attributes an entry has, in which forms. Each is read only as far as it is needed. */
#ifndef DWARF_ABBREVIATIONS_H
#define DWARF_ABBREVIATIONS_H

#include "dwarf/file.h"
#include "dwarf/forms.h"

#define ENTRY_SIZE_VARIES UINT16_MAX

enum {
	TAG_CLASS = 0x02,
	TAG_STRUCTURE = 0x13,
	TAG_UNION = 0x17,
	TAG_INLINED_SUBROUTINE = 0x1d,
	TAG_SUBPROGRAM = 0x2e,
	TAG_NAMESPACE = 0x39
};
enum { AT_LOW_PC = 0x11, AT_RANGES = 0x55 };

struct abbreviation {
	const uint8_t *attributes; /* as the section has them; NULL for a code that is not defined */
	uint16_t attributes_len;
	uint16_t tag;
	uint16_t entry_size; /* of all the values, so that most entries are skipped in one step */
	bool has_children, has_code;
};

struct abbreviation_table {
	struct dwarf_reader *reader;
	struct dwarf_format format;
	struct cursor unread;
	ARRAY(struct abbreviation) by_code;
};

struct attribute_spec {
	uint64_t name, form;
	int64_t implicit_value;
};

/* False at the end of the list. */
static inline bool attribute_spec_next(struct cursor *list, struct attribute_spec *spec)
{
	spec->name = cursor_uleb(list);
	spec->form = cursor_uleb(list);
	spec->implicit_value = spec->form == FORM_IMPLICIT_CONST ? cursor_sleb(list) : 0;
	return spec->name || spec->form;
}

struct abbreviation_table *abbreviations_at(struct dwarf_file *file, uint64_t offset, struct dwarf_format format);
void abbreviations_free(struct dwarf_file *file);

/* Reads on until the code is defined. */
const struct abbreviation *abbreviations_seek(struct abbreviation_table *table, uint64_t code);

/* NULL if there is none. The next call may move it. */
static inline const struct abbreviation *abbreviations_find(struct abbreviation_table *table, uint64_t code)
{
	return code < table->by_code.count && table->by_code.items[code].attributes ? &table->by_code.items[code]
										    : abbreviations_seek(table, code);
}

#endif
