/* PTT entries to the lines of `perf report -D`. */
#include "hwtrace/dump.h"
#include "hwtrace/ptt/entries.h"

/* No word has more fields than DW0's thirteen. */
#define LINE_MAX_SIZE (DUMP_COLUMNS_MAX + 14 * PUT_MAX)

/* A word's line shows its fields if it has a list of them, and otherwise its name. */
static void dump_word(struct output *out, const struct ptt_entry *entry, size_t word, const struct word *name,
		      const struct bit_field *fields)
{
	uint32_t value = entry_word(entry->bytes, word);
	char *to = put_dump_columns(output_room(out, LINE_MAX_SIZE), entry->offset + 4 * word, entry->bytes + 4 * word,
				    4, 0, 45);

	if (!fields)
		to = put_word(to, name) + 1;
	for (; fields && fields->label.len; fields++)
		to = PUT_LITERAL(put_bare_hex(put_word(to, &fields->label), bits_of(value, fields->hi, fields->lo)),
				 " ");
	to[-1] = '\n';
	output_commit(out, to);
}

void ptt_dump_entry(struct output *out, const struct ptt_entry *entry)
{
	static const struct word prefix = WORD("Prefix"), time = WORD("Time");
	static const struct word names[HEADER_WORDS] = { WORD("Header DW0"), WORD("Header DW1"), WORD("Header DW2"),
							 WORD("Header DW3") };
	const struct tlp_header *header = &entry->header;
	enum shape shape = header->is_pattern1 ? tlp_forms[tlp_first_byte(header)].shape : SHAPE_UNKNOWN;
	size_t first = header->is_packed ? 0 : WORD_DW0;

	if (!header->is_packed)
		dump_word(out, entry, WORD_PREFIX, &prefix, NULL);
	dump_word(out, entry, first, &names[0],
		  header->is_packed	? packed_dw0_fields
		  : header->is_pattern1 ? dw0_fields
					: NULL);
	for (size_t i = 1; i < HEADER_WORDS; i++)
		dump_word(out, entry, first + i, &names[i], pattern1_fields[shape][i]);
	if (!header->is_packed)
		dump_word(out, entry, WORD_TIME, &time, NULL);
}
