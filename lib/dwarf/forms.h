/* The forms in which a value can be stored (DWARF 5, section 7.5.6). */
#ifndef DWARF_FORMS_H
#define DWARF_FORMS_H

#include "dwarf/encoding.h"

#define FORM_IMPLICIT_CONST 0x21
#define FORM_VARIES SIZE_MAX

/* What the sizes of forms depend on. */
struct dwarf_format {
	uint8_t version, address_size, offset_size;
};

enum value_kind {
	VALUE_ABSENT,
	VALUE_OTHER,
	VALUE_NUMBER, /* a constant, or an offset into the section that the attribute implies */
	VALUE_ADDRESS,
	VALUE_ADDRESS_INDEX,
	VALUE_RANGES_INDEX,
	VALUE_STRING, /* `number` is its length */
	VALUE_STRING_INDEX,
	VALUE_STRING_OFFSET,
	VALUE_LINE_STRING_OFFSET,
	VALUE_SUPPLEMENT_STRING_OFFSET,
	VALUE_UNIT_REFERENCE,
	VALUE_FILE_REFERENCE,
	VALUE_SUPPLEMENT_REFERENCE
};

struct dwarf_value {
	enum value_kind kind;
	uint64_t number;
	const char *text;
};

/* FORM_VARIES unless all values of the form have one size. */
size_t form_size(uint64_t form, struct dwarf_format format);
/* An unknown form fails the cursor, since nothing after it can be found. */
struct dwarf_value form_read(struct cursor *c, uint64_t form, struct dwarf_format format);

#endif
