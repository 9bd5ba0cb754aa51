#include "dwarf/forms.h"

#define FORM_INDIRECT 0x16

/* Below these, a layout is a number of bytes. */
enum layout { ADDRESS = 17, OFFSET, REF_ADDR, ULEB, SLEB, STRING, BLOCK, BLOCK1, BLOCK2, BLOCK4, UNKNOWN };

static const struct form {
	uint8_t kind, layout;
} forms[] = {
	[0x01] = { VALUE_ADDRESS, ADDRESS },		       /* addr */
	[0x03] = { VALUE_OTHER, BLOCK2 },		       /* block2 */
	[0x04] = { VALUE_OTHER, BLOCK4 },		       /* block4 */
	[0x05] = { VALUE_NUMBER, 2 },			       /* data2 */
	[0x06] = { VALUE_NUMBER, 4 },			       /* data4 */
	[0x07] = { VALUE_NUMBER, 8 },			       /* data8 */
	[0x08] = { VALUE_STRING, STRING },		       /* string */
	[0x09] = { VALUE_OTHER, BLOCK },		       /* block */
	[0x0a] = { VALUE_OTHER, BLOCK1 },		       /* block1 */
	[0x0b] = { VALUE_NUMBER, 1 },			       /* data1 */
	[0x0c] = { VALUE_OTHER, 1 },			       /* flag */
	[0x0d] = { VALUE_NUMBER, SLEB },		       /* sdata */
	[0x0e] = { VALUE_STRING_OFFSET, OFFSET },	       /* strp */
	[0x0f] = { VALUE_NUMBER, ULEB },		       /* udata */
	[0x10] = { VALUE_FILE_REFERENCE, REF_ADDR },	       /* ref_addr */
	[0x11] = { VALUE_UNIT_REFERENCE, 1 },		       /* ref1 */
	[0x12] = { VALUE_UNIT_REFERENCE, 2 },		       /* ref2 */
	[0x13] = { VALUE_UNIT_REFERENCE, 4 },		       /* ref4 */
	[0x14] = { VALUE_UNIT_REFERENCE, 8 },		       /* ref8 */
	[0x15] = { VALUE_UNIT_REFERENCE, ULEB },	       /* ref_udata */
	[0x17] = { VALUE_NUMBER, OFFSET },		       /* sec_offset */
	[0x18] = { VALUE_OTHER, BLOCK },		       /* exprloc */
	[0x19] = { VALUE_OTHER, 0 },			       /* flag_present */
	[0x1a] = { VALUE_STRING_INDEX, ULEB },		       /* strx */
	[0x1b] = { VALUE_ADDRESS_INDEX, ULEB },		       /* addrx */
	[0x1c] = { VALUE_SUPPLEMENT_REFERENCE, 4 },	       /* ref_sup4 */
	[0x1d] = { VALUE_SUPPLEMENT_STRING_OFFSET, OFFSET },   /* strp_sup */
	[0x1e] = { VALUE_OTHER, 16 },			       /* data16 */
	[0x1f] = { VALUE_LINE_STRING_OFFSET, OFFSET },	       /* line_strp */
	[0x20] = { VALUE_OTHER, 8 },			       /* ref_sig8 */
	[0x21] = { VALUE_NUMBER, 0 },			       /* implicit_const */
	[0x22] = { VALUE_OTHER, ULEB },			       /* loclistx */
	[0x23] = { VALUE_RANGES_INDEX, ULEB },		       /* rnglistx */
	[0x24] = { VALUE_SUPPLEMENT_REFERENCE, 8 },	       /* ref_sup8 */
	[0x25] = { VALUE_STRING_INDEX, 1 },		       /* strx1 */
	[0x26] = { VALUE_STRING_INDEX, 2 },		       /* strx2 */
	[0x27] = { VALUE_STRING_INDEX, 3 },		       /* strx3 */
	[0x28] = { VALUE_STRING_INDEX, 4 },		       /* strx4 */
	[0x29] = { VALUE_ADDRESS_INDEX, 1 },		       /* addrx1 */
	[0x2a] = { VALUE_ADDRESS_INDEX, 2 },		       /* addrx2 */
	[0x2b] = { VALUE_ADDRESS_INDEX, 3 },		       /* addrx3 */
	[0x2c] = { VALUE_ADDRESS_INDEX, 4 },		       /* addrx4 */
	[0x1f01] = { VALUE_ADDRESS_INDEX, ULEB },	       /* GNU_addr_index */
	[0x1f02] = { VALUE_STRING_INDEX, ULEB },	       /* GNU_str_index */
	[0x1f20] = { VALUE_SUPPLEMENT_REFERENCE, OFFSET },     /* GNU_ref_alt */
	[0x1f21] = { VALUE_SUPPLEMENT_STRING_OFFSET, OFFSET }, /* GNU_strp_alt */
};

static struct form form_of(uint64_t code)
{
	return code < COUNT_OF(forms) && forms[code].kind ? forms[code] : (struct form){ VALUE_ABSENT, UNKNOWN };
}

static size_t size_of(unsigned layout, struct dwarf_format format)
{
	if (layout < ADDRESS)
		return layout;
	if (layout > REF_ADDR)
		return FORM_VARIES;
	return layout == ADDRESS || (layout == REF_ADDR && format.version == 2) ? format.address_size
										: format.offset_size;
}

size_t form_size(uint64_t form, struct dwarf_format format)
{
	return size_of(form_of(form).layout, format);
}

static uint64_t read_fixed(struct cursor *c, size_t size)
{
	uint64_t first, rest;

	if (size == 0 || size > 8) {
		cursor_skip(c, size);
		return 0;
	}
	if (size != 3)
		return cursor_uint(c, size);
	first = cursor_u8(c);
	rest = cursor_u16(c);
	return c->big ? first << 16 | rest : rest << 8 | first;
}

struct dwarf_value form_read(struct cursor *c, uint64_t form, struct dwarf_format format)
{
	struct form found = form_of(form == FORM_INDIRECT ? cursor_uleb(c) : form);
	struct dwarf_value value = { .kind = found.kind };

	switch (found.layout) {
	case ULEB:
		value.number = cursor_uleb(c);
		break;
	case SLEB:
		value.number = (uint64_t)cursor_sleb(c);
		break;
	case STRING:
		value.text = (const char *)c->pos;
		value.number = cursor_string(c).len;
		break;
	case BLOCK:
		cursor_skip(c, cursor_uleb(c));
		break;
	case BLOCK1:
	case BLOCK2:
	case BLOCK4:
		cursor_skip(c, cursor_uint(c, (size_t)1 << (found.layout - BLOCK1)));
		break;
	case UNKNOWN:
		cursor_fail(c);
		break;
	default:
		value.number = read_fixed(c, size_of(found.layout, format));
	}
	return value;
}
