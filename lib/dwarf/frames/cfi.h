/* Call frame information: the entry of .eh_frame or .debug_frame that covers an address. */
#ifndef DWARF_FRAMES_CFI_H
#define DWARF_FRAMES_CFI_H

#include "base/cursor.h"
#include "base/mem.h"
#include "base/sort/sort.h"

#define CFI_ENTRY_LIMIT (4 * MIB) /* an entry is run from its start for each new address */

enum cfi_result { CFI_NOT_COVERED, CFI_FOUND, CFI_DAMAGED };

/* The caller sets `bytes`, `address`, `word`, `big` and `is_debug_frame`, and zeroes the rest. */
struct cfi_table {
	struct str bytes;
	uint64_t address; /* of the bytes, for pointers that are relative to their own place */
	size_t word;
	bool big, is_debug_frame;

	/* The FDEs by their first address: the pairs of .eh_frame_hdr, or else an index made at the first search. */
	struct str pairs;
	uint64_t header_address;
	ARRAY(struct keyed) index;
	bool is_indexed, is_damaged;
};

/* What a CIE says for its FDEs. */
struct cie {
	uint64_t code_factor, return_column;
	int64_t data_factor;
	size_t address_size;
	uint8_t encoding; /* of addresses */
	bool has_augmentation_data, is_signal_frame;
	struct cursor instructions;
};

struct fde {
	const struct cfi_table *table;
	struct cie cie;
	uint64_t start, length;
	struct cursor instructions;
};

/* Reads .eh_frame_hdr, and sets table->address to where it says that .eh_frame is. False if it is not sound. */
bool cfi_read_header(struct cfi_table *table, struct str header, uint64_t header_address);
enum cfi_result cfi_find(struct cfi_table *table, uint64_t address, struct fde *fde);
/* Reads an address from the FDE's instructions. */
uint64_t fde_read_address(const struct fde *fde, struct cursor *c);
void cfi_free(struct cfi_table *table);

#endif
