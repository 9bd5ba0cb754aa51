#include "dwarf/frames/cfi.h"

#include "dwarf/encoding.h"

/* A pointer's encoding is a format plus a base (Linux Standard Base, "DWARF Exception Header Encoding"). */
enum {
	POINTER_WORD = 0x00,
	POINTER_ULEB = 0x01,
	POINTER_2_BYTES = 0x02,
	POINTER_4_BYTES = 0x03,
	POINTER_8_BYTES = 0x04,
	POINTER_SIZE_MASK = 0x07,
	POINTER_SIGNED = 0x08,
	POINTER_FORMAT_MASK = 0x0f,
	POINTER_FROM_ITSELF = 0x10,
	POINTER_FROM_HEADER = 0x30,
	POINTER_OMITTED = 0xff,
};

#define PAIR_ENCODING (POINTER_FROM_HEADER | POINTER_SIGNED | POINTER_4_BYTES)
#define PAIR_SIZE 8
#define CIE_HEADER_LIMIT 256 /* it is read again for each FDE */

/* An entry of either kind. */
struct entry {
	struct cursor body;
	bool is_padding, is_cie;
	uint64_t cie_offset;
};

/* `place` is the address of the pointer itself. */
static uint64_t read_pointer(struct cursor *c, unsigned encoding, size_t word, uint64_t place)
{
	unsigned format = encoding & POINTER_SIZE_MASK, base = encoding & ~(unsigned)POINTER_FORMAT_MASK;
	uint64_t value;

	if (format > POINTER_8_BYTES || (base && base != POINTER_FROM_ITSELF)) {
		cursor_fail(c);
		return 0;
	}
	if (format == POINTER_ULEB) {
		value = cursor_leb(c, encoding & POINTER_SIGNED);
	} else {
		size_t size = format == POINTER_WORD ? word : (size_t)2 << (format - POINTER_2_BYTES);

		value = cursor_uint(c, size);
		if (encoding & POINTER_SIGNED)
			value = (uint64_t)sign_extend(value, 8 * size);
	}
	return bits_of(base ? place + value : value, 8 * (unsigned)word - 1, 0);
}

static uint64_t offset_of(const struct cfi_table *table, const struct cursor *c)
{
	return (uint64_t)((const char *)c->pos - table->bytes.data);
}

uint64_t fde_read_address(const struct fde *fde, struct cursor *c)
{
	return read_pointer(c, fde->cie.encoding, fde->cie.address_size,
			    fde->table->address + offset_of(fde->table, c));
}

static struct cursor cursor_at(const struct cfi_table *table, uint64_t offset)
{
	struct cursor c = cursor_over(table->bytes.data, table->bytes.len, table->big);

	cursor_skip(&c, offset);
	return c;
}

static struct entry next_entry(const struct cfi_table *table, struct cursor *c)
{
	size_t offset_size;
	struct entry entry = { .body = cursor_dwarf_unit(c, &offset_size) };
	uint64_t id_offset = offset_of(table, &entry.body), id;

	entry.is_padding = !entry.body.left;
	if (entry.body.left > CFI_ENTRY_LIMIT)
		cursor_fail(&entry.body);
	id = cursor_uint(&entry.body, table->is_debug_frame ? offset_size : 4);
	entry.is_cie = table->is_debug_frame ? sign_extend(id, 8 * offset_size) == -1 : !id;
	entry.cie_offset = table->is_debug_frame ? id : id_offset - id;
	return entry;
}

/* After a z the data has a length, so that letters can be unknown. Without it, only letters with no data can occur. */
static void read_augmentation(struct cie *cie, struct str letters, struct cursor *c)
{
	struct cursor data;

	cie->has_augmentation_data = str_starts(letters, "z");
	data = cursor_part(c, cie->has_augmentation_data ? cursor_uleb(c) : 0);
	for (size_t i = cie->has_augmentation_data; i < letters.len; i++) {
		char letter = letters.data[i];

		if (letter == 'R') {
			cie->encoding = cursor_u8(&data);
		} else if (letter == 'P') {
			read_pointer(&data, cursor_u8(&data) & POINTER_FORMAT_MASK, cie->address_size, 0);
		} else if (letter == 'L') {
			cursor_u8(&data);
		} else if (letter == 'S') {
			cie->is_signal_frame = true;
		} else if (letter != 'B' && letter != 'G') {
			data.failed |= !cie->has_augmentation_data;
			break;
		}
	}
	if (data.failed)
		cursor_fail(c);
}

static bool read_cie(const struct cfi_table *table, uint64_t offset, struct cie *cie)
{
	struct cursor section = cursor_at(table, offset);
	struct entry entry = next_entry(table, &section);
	struct cursor c = cursor_over(entry.body.pos, size_min(entry.body.left, CIE_HEADER_LIMIT), table->big);
	unsigned version = cursor_u8(&c);
	struct str letters = cursor_string(&c);

	*cie = (struct cie){ .address_size = table->word };
	if (version == 4) {
		cie->address_size = cursor_u8(&c);
		if (cursor_u8(&c) || (cie->address_size != 4 && cie->address_size != 8))
			return false;
	}
	cie->code_factor = cursor_uleb(&c);
	cie->data_factor = cursor_sleb(&c);
	cie->return_column = version == 1 ? cursor_u8(&c) : cursor_uleb(&c);
	read_augmentation(cie, letters, &c);
	cie->instructions = entry.body;
	cursor_skip(&cie->instructions, (uint64_t)(c.pos - entry.body.pos));
	return entry.is_cie && !c.failed && version >= 1 && version <= 4;
}

/* fde->table and fde->cie are set already. */
static bool read_fde(struct fde *fde, struct cursor body)
{
	fde->start = fde_read_address(fde, &body);
	fde->length = read_pointer(&body, fde->cie.encoding & POINTER_FORMAT_MASK, fde->cie.address_size, 0);
	if (fde->cie.has_augmentation_data)
		cursor_skip(&body, cursor_uleb(&body));
	fde->instructions = body;
	return !body.failed;
}

static void build_index(struct cfi_table *table)
{
	struct cursor c = cursor_over(table->bytes.data, size_min(UINT32_MAX, table->bytes.len), table->big);
	struct fde fde = { .table = table };
	uint64_t cie_offset = 0;
	bool has_cie = false;

	while (c.left) {
		uint32_t offset = (uint32_t)offset_of(table, &c);
		struct entry entry = next_entry(table, &c);

		/* A length of 0 ends .eh_frame, whose size is not known in a file without section headers. */
		if (entry.is_padding && !table->is_debug_frame)
			break;
		if (entry.is_padding || (entry.is_cie && !entry.body.failed))
			continue;
		if (!has_cie || cie_offset != entry.cie_offset)
			has_cie = read_cie(table, cie_offset = entry.cie_offset, &fde.cie);
		if (!has_cie || !read_fde(&fde, entry.body))
			table->is_damaged = true;
		else if (fde.start && fde.length) /* linkers leave the FDEs of discarded code at 0 */
			*ARRAY_ADD(&table->index) = (struct keyed){ .key = fde.start, .item = offset };
	}
	sort_keyed(table->index.items, table->index.count);
	table->is_damaged |= c.failed;
	table->is_indexed = true;
}

bool cfi_read_header(struct cfi_table *table, struct str header, uint64_t header_address)
{
	struct cursor c = cursor_over(header.data, header.len, table->big);
	unsigned version = cursor_u8(&c), pointer_encoding = cursor_u8(&c), count_encoding = cursor_u8(&c);
	bool has_pairs = cursor_u8(&c) == PAIR_ENCODING && count_encoding != POINTER_OMITTED;
	uint64_t address = read_pointer(&c, pointer_encoding, table->word, header_address + 4);
	size_t count = has_pairs ? cursor_count(&c, read_pointer(&c, count_encoding, table->word, 0), PAIR_SIZE) : 0;

	if (c.failed || version != 1)
		return false;
	table->address = address;
	table->header_address = header_address;
	table->pairs = cursor_bytes(&c, count * PAIR_SIZE);
	return true;
}

/* The i-th FDE in order of address: its start, and its offset in the table. */
static struct keyed sorted_fde(const struct cfi_table *table, size_t i)
{
	const char *pair;

	if (!table->pairs.len)
		return table->index.items[i];
	pair = table->pairs.data + i * PAIR_SIZE;
	return (struct keyed){ .key = table->header_address + (uint64_t)(int32_t)load32(pair, table->big),
			       .item = (uint32_t)(table->header_address + load32(pair + 4, table->big) -
						  table->address) };
}

static enum cfi_result try_fde(const struct cfi_table *table, uint64_t offset, uint64_t address, struct fde *fde)
{
	struct cursor c = cursor_at(table, offset);
	struct entry entry = next_entry(table, &c);

	fde->table = table;
	if (entry.is_cie || !read_cie(table, entry.cie_offset, &fde->cie) || !read_fde(fde, entry.body))
		return CFI_DAMAGED;
	return address - fde->start < fde->length ? CFI_FOUND : CFI_NOT_COVERED;
}

enum cfi_result cfi_find(struct cfi_table *table, uint64_t address, struct fde *fde)
{
	enum cfi_result result = CFI_NOT_COVERED;
	size_t low = 0, high;

	if (!table->pairs.len && !table->is_indexed)
		build_index(table);
	high = table->pairs.len ? table->pairs.len / PAIR_SIZE : table->index.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (sorted_fde(table, middle).key <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low)
		result = try_fde(table, sorted_fde(table, low - 1).item, address, fde);
	/* The header also lists the FDE of an empty function, which shares its start with the next one. */
	if (result == CFI_NOT_COVERED && low > 1 && !fde->length)
		result = try_fde(table, sorted_fde(table, low - 2).item, address, fde);
	return result == CFI_NOT_COVERED && table->is_damaged ? CFI_DAMAGED : result;
}

void cfi_free(struct cfi_table *table)
{
	free(table->index.items);
}
