#include "hwtrace/ptt/tlp.h"

#define PREFIX_PASID 0x91

enum { CODE_LTR = 0x10, CODE_PTM_RESPONSE = 0x53, CODE_VENDOR_0 = 0x7e, CODE_VENDOR_1 = 0x7f };

static const char *const message_names[128] = {
	[0x00] = "Unlock",
	[0x01] = "Invalidate_Request",
	[0x02] = "Invalidate_Completion",
	[0x04] = "Page_Request",
	[0x05] = "PRG_Response",
	[CODE_LTR] = "LTR",
	[0x12] = "OBFF",
	[0x14] = "PM_Active_State_Nak",
	[0x18] = "PM_PME",
	[0x19] = "PME_Turn_Off",
	[0x1b] = "PME_TO_Ack",
	[0x20] = "Assert_INTA",
	[0x21] = "Assert_INTB",
	[0x22] = "Assert_INTC",
	[0x23] = "Assert_INTD",
	[0x24] = "Deassert_INTA",
	[0x25] = "Deassert_INTB",
	[0x26] = "Deassert_INTC",
	[0x27] = "Deassert_INTD",
	[0x30] = "ERR_COR",
	[0x31] = "ERR_NONFATAL",
	[0x33] = "ERR_FATAL",
	[0x40] = "Attention_Indicator_Off",
	[0x41] = "Attention_Indicator_On",
	[0x43] = "Attention_Indicator_Blink",
	[0x44] = "Power_Indicator_Off",
	[0x45] = "Power_Indicator_On",
	[0x47] = "Power_Indicator_Blink",
	[0x48] = "Attention_Button_Pressed",
	[0x50] = "Set_Slot_Power_Limit",
	[0x52] = "PTM_Request",
	[CODE_PTM_RESPONSE] = "PTM_Response",
	[0x54] = "IDE_Sync",
	[0x55] = "IDE_Fail",
	[CODE_VENDOR_0] = "Vendor_Defined_0",
	[CODE_VENDOR_1] = "Vendor_Defined_1",
};

/* Returns the tag's bits 9 and 8, in place. */
static uint64_t describe_dw0(uint32_t word, bool is_packed, struct record *r)
{
	if (is_packed) {
		set_bits(r, TLP_TH, word, 22, 22);
		set_bits(r, TLP_SO, word, 21, 21);
		set_bits(r, TLP_TICKS, word, 10, 0);
		return bits_of(word, 24, 23) << 8;
	}
	set_bits(r, TLP_TC, word, 22, 20);
	record_set(r, TLP_ATTR, bits_of(word, 18, 18) << 2 | bits_of(word, 13, 12));
	set_bits(r, TLP_LN, word, 17, 17);
	set_bits(r, TLP_TH, word, 16, 16);
	set_bits(r, TLP_TD, word, 15, 15);
	set_bits(r, TLP_EP, word, 14, 14);
	set_bits(r, TLP_AT, word, 11, 10);
	return bits_of(word, 23, 23) << 9 | bits_of(word, 19, 19) << 8;
}

/* A posted write needs no tag, and gives that byte to the steering tag. Other requests give their byte enables. */
static void describe_steering_tag(uint32_t dw1, struct record *r)
{
	bool is_posted = r->values[TLP_CLASS].number == CLASS_POSTED;

	record_set(r, TLP_ST, (is_posted ? dw1 >> 8 : dw1) & 0xff);
	r->present &= is_posted ? ~BIT(TLP_TAG) : ~(BIT(TLP_FIRST_BE) | BIT(TLP_LAST_BE));
}

static void describe_request(const struct tlp_header *header, enum shape shape, struct record *r)
{
	const uint32_t *dw = header->words;
	bool is_long = shape == SHAPE_MEMORY64;
	/* Pattern 1 takes the top 16 bits of the address for fields of its own. */
	uint64_t high = !is_long ? 0 : header->is_pattern1 ? dw[2] & 0xffff : dw[2];

	set_bits(r, TLP_FIRST_BE, dw[1], 3, 0);
	set_bits(r, TLP_LAST_BE, dw[1], 7, 4);
	if (shape == SHAPE_CONFIG) {
		set_bits(r, TLP_TARGET, dw[2], 31, 16);
		record_set(r, TLP_REGISTER, dw[2] & 0xffc);
		return;
	}
	record_set(r, TLP_ADDRESS, high << 32 | (dw[2 + is_long] & ~3U));
	if (shape == SHAPE_IO)
		return;
	set_bits(r, TLP_PH, dw[2 + is_long], 1, 0);
	if (UNLIKELY(r->values[TLP_TH].number))
		describe_steering_tag(dw[1], r);
}

static void describe_completion(const uint32_t *dw, struct record *r)
{
	set_bits(r, TLP_COMPLETER, dw[1], 31, 16);
	set_bits(r, TLP_STATUS, dw[1], 15, 13);
	set_bits(r, TLP_BCM, dw[1], 12, 12);
	record_set(r, TLP_BYTE_COUNT, ((dw[1] - 1) & 0xfff) + 1);
	set_bits(r, TLP_LOWER_ADDRESS, dw[2], 6, 0);
}

/* A latency counts only if its top bit is set. It is a value times 32 to the power of a scale of at most 5. */
static void describe_latency(struct record *r, unsigned field, uint32_t latency)
{
	if (bits_of(latency, 15, 15) && bits_of(latency, 12, 10) <= 5)
		record_set(r, field, bits_of(latency, 9, 0) << 5 * bits_of(latency, 12, 10));
}

void tlp_describe_message(const uint32_t *dw, unsigned first_byte, struct record *r)
{
	unsigned code = dw[1] & 0xff;
	const char *name = code < COUNT_OF(message_names) && message_names[code] ? message_names[code] : "unknown";

	if (code == CODE_PTM_RESPONSE && tlp_forms[first_byte].name == NAME_MSG_D)
		name = "PTM_ResponseD";
	record_set(r, TLP_ROUTING, first_byte & 7);
	record_set(r, TLP_CODE, code);
	record_set_str(r, TLP_MESSAGE, str_of(name));
	if ((first_byte & 7) == ROUTING_BY_ID)
		set_bits(r, TLP_TARGET, dw[2], 31, 16);
	if (code == CODE_VENDOR_0 || code == CODE_VENDOR_1)
		set_bits(r, TLP_VENDOR, dw[2], 15, 0);
	if (code == CODE_LTR) {
		describe_latency(r, TLP_SNOOP_NS, dw[3]);
		describe_latency(r, TLP_NO_SNOOP_NS, dw[3] >> 16);
	}
}

static void describe_extra(const struct tlp_header *header, enum shape shape, struct tlp_store *store, struct record *r)
{
	size_t word = shape == SHAPE_MEMORY64 ? 2 : 3;
	char *to = store->extra;

	for (const struct bit_field *field = pattern1_fields[shape][word]; field && field->label.len; field++)
		if (field->key.len)
			to = PUT_LITERAL(
				put_hex(put_word(to, &field->key), bits_of(header->words[word], field->hi, field->lo)),
				",");
	if (to != store->extra)
		record_set_data(r, TLP_EXTRA, store->extra, (size_t)(to - store->extra) - 1);
}

void tlp_describe(const struct tlp_header *restrict header, struct tlp_store *restrict store, struct record *restrict r)
{
	unsigned first_byte = tlp_first_byte(header);
	struct tlp_form form = tlp_forms[first_byte];
	uint32_t requester_word = header->words[form.shape == SHAPE_COMPLETION ? 2 : 1];
	uint64_t tag;

	if (store->wanted & BIT(TLP_WORDS)) {
		/* A constant count unrolls the loop. */
		tlp_describe_words(header->words, HEADER_WORDS, store, r);
		r->values[TLP_WORDS].number = 9 * size_min(header->word_count, HEADER_WORDS) - 1;
	}
	record_set(r, TLP_NAME, form.name);
	record_set(r, TLP_GROUP, form.group);
	record_set(r, TLP_FMT, first_byte >> 5);
	record_set(r, TLP_TYPE, first_byte & 31);
	tag = describe_dw0(header->words[0], header->is_packed, r) | bits_of(requester_word, 15, 8);
	if (form.shape == SHAPE_UNKNOWN) {
		/* Only what the trace itself adds is sure to mean anything. */
		r->present &= ~(BIT(TLP_SO) - BIT(TLP_TC));
		return;
	}
	record_set(r, TLP_CLASS, form.class);
	set_bits(r, TLP_REQUESTER, requester_word, 31, 16);
	record_set(r, TLP_TAG, tag);
	if (tlp_has_length(first_byte))
		record_set(r, TLP_LENGTH, ((tlp_raw_length(header) - 1) & 0x3ff) + 1);
	if (form.shape == SHAPE_COMPLETION)
		describe_completion(header->words, r);
	else if (form.shape == SHAPE_MESSAGE)
		tlp_describe_message(header->words, first_byte, r);
	else
		describe_request(header, form.shape, r);
	if (header->is_pattern1 && store->wanted & BIT(TLP_EXTRA))
		describe_extra(header, form.shape, store, r);
}

void tlp_describe_prefix(uint32_t prefix, struct record *r)
{
	record_set(r, TLP_PREFIX, prefix);
	/* No real entry has shown whether PTT keeps a prefix's first byte. */
	if (prefix && (prefix >> 24 == PREFIX_PASID || !(prefix >> 24)))
		set_bits(r, TLP_PASID, prefix, 19, 0);
}

bool tlp_is_plausible(const struct tlp_header *header)
{
	unsigned first_byte = tlp_first_byte(header), length = tlp_raw_length(header);
	struct tlp_form form = tlp_forms[first_byte];
	uint32_t first_be = header->words[1] & 15, last_be = header->words[1] >> 4 & 15;
	uint32_t first_dw = header->words[form.shape == SHAPE_MEMORY64 ? 3 : 2] >> 2 & 0x3ff;

	if (form.shape == SHAPE_IO || form.shape == SHAPE_CONFIG)
		return length == 1;
	if (form.shape == SHAPE_COMPLETION || form.shape == SHAPE_MESSAGE)
		return tlp_has_length(first_byte) || !length;
	if (form.shape == SHAPE_UNKNOWN || first_dw + (length ? length : 1024) > 1024)
		return false;
	return form.group != GROUP_MRD || (length == 1 ? !last_be : first_be && last_be);
}
