/* The symbol tables that Android's simpleperf embeds. */
#include "perf/feature.h"

#include "codec/protobuf.h"

#define SYMBOL_LIMIT MIB

/* The numbers of the protobuf form. */
enum { FILE_PATH = 1, FILE_TYPE, FILE_MIN_VADDR, FILE_SYMBOL, FILE_DEX, FILE_ELF, FILE_MODULE };
enum { ENTRY_ADDR = 1, ENTRY_LEN, ENTRY_NAME };

bool simpleperf_emit_symbol(const struct record *dso, uint64_t addr, uint64_t len, struct str name,
			    const struct sink *sink)
{
	struct record r;

	if (name.len > SYMBOL_LIMIT)
		return false;
	record_start(&r, &perf_kinds[KIND_SYMBOL]);
	record_set_str(&r, SYMBOL_PATH, record_str(dso, DSO_PATH));
	record_set(&r, SYMBOL_ADDR, addr);
	record_set(&r, SYMBOL_LEN, len);
	record_set_str(&r, SYMBOL_SYM, name);
	sink_put(sink, &r);
	return true;
}

static bool emit_packed_file(struct cursor c, struct record *dso, const struct sink *sink)
{
	struct cursor symbols;
	uint32_t type, count;

	record_set_str(dso, DSO_PATH, cursor_string(&c));
	record_set(dso, DSO_TYPE, type = cursor_u32(&c));
	record_set(dso, DSO_MIN_VADDR, cursor_u64(&c));
	count = cursor_u32(&c);
	symbols = c;
	/* The offset comes after the symbols, but their reader needs it first. */
	for (uint32_t i = 0; i < count && cursor_skip(&c, 12); i++)
		cursor_string(&c);
	if ((type == DSO_ELF || type == DSO_MODULE) && c.left >= 8)
		record_set(dso, DSO_MIN_VADDR_OFFSET, cursor_u64(&c));
	if (c.failed || record_str(dso, DSO_PATH).len > EMBEDDED_PATH_LIMIT)
		return false;
	sink_put(sink, dso);
	for (; count; count--) {
		uint64_t addr = cursor_u64(&symbols), len = cursor_u32(&symbols);

		if (!simpleperf_emit_symbol(dso, addr, len, cursor_string(&symbols), sink))
			return false;
	}
	return true;
}

/* Fields 1 to 3 of a small message. Those that are left out are 0. */
static bool read_entry(struct str message, struct proto_field fields[ENTRY_NAME + 1])
{
	struct cursor c = proto_message(message);
	struct proto_field field;

	for (size_t i = 0; i <= ENTRY_NAME; i++)
		fields[i] = (struct proto_field){ .bytes = { "", 0 } };
	while (proto_next(&c, &field))
		if (field.number <= ENTRY_NAME)
			fields[field.number] = field;
	return !c.failed;
}

static bool emit_proto_file(struct cursor c, struct record *dso, const struct sink *sink)
{
	struct proto_field field, entry[ENTRY_NAME + 1];
	struct cursor symbols = c;

	record_set(dso, DSO_TYPE, 0);
	record_set(dso, DSO_MIN_VADDR, 0);
	while (proto_next(&c, &field)) {
		if (field.number == FILE_PATH)
			record_set_str(dso, DSO_PATH, field.bytes);
		else if (field.number == FILE_TYPE || field.number == FILE_MIN_VADDR)
			record_set(dso, field.number == FILE_TYPE ? DSO_TYPE : DSO_MIN_VADDR, field.value);
		else if ((field.number == FILE_ELF || field.number == FILE_MODULE) && read_entry(field.bytes, entry))
			record_set(dso, DSO_MIN_VADDR_OFFSET, entry[1].value);
	}
	if (c.failed || record_str(dso, DSO_PATH).len > EMBEDDED_PATH_LIMIT)
		return false;
	sink_put(sink, dso);
	while (proto_next(&symbols, &field))
		if (field.number == FILE_SYMBOL &&
		    (!read_entry(field.bytes, entry) ||
		     !simpleperf_emit_symbol(dso, entry[ENTRY_ADDR].value, entry[ENTRY_LEN].value,
					     entry[ENTRY_NAME].bytes, sink)))
			return false;
	return true;
}

bool simpleperf_emit_files(uint64_t feature, struct cursor body, const struct sink *sink)
{
	while (body.left) {
		struct cursor file = cursor_part(&body, cursor_u32(&body));
		struct record dso;

		record_start(&dso, &perf_kinds[KIND_DSO]);
		if (!(feature == FEAT_SIMPLEPERF_FILE ? emit_packed_file : emit_proto_file)(file, &dso, sink))
			return false;
	}
	return true;
}
