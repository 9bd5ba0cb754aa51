/* The keys of a TLP that follow from its other keys, so that lines which are read back have them too. */
#include "hwtrace/ptt/tlp.h"

#define PAGE_WORDS 1024
#define STANDARD_HEADER_SIZE 64
#define AT_TRANSLATION_REQUEST 1

static uint64_t broken_by_memory_request(const struct record *r, uint64_t group, uint64_t length)
{
	uint64_t name = record_number(r, TLP_NAME, NAME_UNKNOWN), address = r->values[TLP_ADDRESS].number, broken = 0;
	/* The payload of a CAS is two operands, for one place in memory. */
	uint64_t words = name == NAME_CAS ? length / 2 : length;

	/* The length of a translation request is that of its answer, and no range of memory. */
	if (words > PAGE_WORDS - address / 4 % PAGE_WORDS && record_number(r, TLP_AT, 0) != AT_TRANSLATION_REQUEST)
		broken |= BIT(CROSSES_4K);
	/* UIO has no header for a 32-bit address. */
	if (address <= UINT32_MAX && record_number(r, TLP_FMT, 0) & FMT_LONG_HEADER && name < NAME_UIO_MRD)
		broken |= BIT(SHORT_ADDRESS);
	if (group == GROUP_ATOM) {
		if (name == NAME_CAS ? length != 2 && length != 4 && length != 8 : length != 1 && length != 2)
			return broken | BIT(ATOMIC_SIZE);
		return broken | (address % (4 * words) ? BIT(ATOMIC_SIZE) : 0);
	}
	/* Lines of release 0.1 show a read's steering tag as byte enables. */
	if (record_has(r, TLP_FIRST_BE) && (group == GROUP_MWR || !record_number(r, TLP_TH, 0)) &&
	    (length == 1 ? record_number(r, TLP_LAST_BE, 0)
			 : !r->values[TLP_FIRST_BE].number || !record_number(r, TLP_LAST_BE, 1)))
		broken |= BIT(BYTE_ENABLES);
	return broken;
}

void tlp_check_rules(struct record *r)
{
	uint64_t group = record_number(r, TLP_GROUP, GROUP_UNKNOWN), length = record_number(r, TLP_LENGTH, 1);
	uint64_t broken = 0;

	if (group == GROUP_CFG || group == GROUP_IO) {
		/* The third attribute is reserved here, and receivers ignore it. */
		if (length != 1 || record_number(r, TLP_TC, 0) || record_number(r, TLP_ATTR, 0) & 3 ||
		    record_number(r, TLP_LAST_BE, 0))
			broken = BIT(CONFIG_FIELDS);
	} else if (record_has(r, TLP_ADDRESS) && record_has(r, TLP_LENGTH)) {
		broken = broken_by_memory_request(r, group, length);
	}
	if (broken)
		record_set(r, TLP_VIOLATIONS, broken);
}

/* Names the registers that the enabled bytes touch; with none enabled, all of the word. */
static void name_registers(struct record *r)
{
	uint64_t enabled = record_number(r, TLP_FIRST_BE, 0) & 15, names = 0;
	uint64_t touched = (enabled ? enabled : 15) << r->values[TLP_REGISTER].number;

	for (size_t i = 0; tlp_register_bytes[i]; i++)
		names |= tlp_register_bytes[i] & touched ? BIT(i) : 0;
	if (names)
		record_set(r, TLP_REGISTER_NAME, names);
}

void tlp_derive(struct record *r, uint64_t wanted)
{
	uint64_t length = record_number(r, TLP_LENGTH, 0), index = record_number(r, TLP_INDEX, 0);

	if (wanted & BIT(TLP_VIOLATIONS))
		tlp_check_rules(r);
	if (wanted & BIT(TLP_BYTES) && record_number(r, TLP_NAME, NAME_UNKNOWN) != NAME_UNKNOWN &&
	    length <= UINT64_MAX / 4)
		record_set(r, TLP_BYTES, record_number(r, TLP_FMT, 0) & FMT_PAYLOAD ? 4 * length : 0);
	if (wanted & BIT(TLP_REGISTER_NAME) &&
	    record_number(r, TLP_REGISTER, STANDARD_HEADER_SIZE) < STANDARD_HEADER_SIZE)
		name_registers(r);
	if (wanted & BIT(TLP_DISTANCE) && record_number(r, TLP_REQUEST, index) < index)
		record_set(r, TLP_DISTANCE, index - r->values[TLP_REQUEST].number);
}
