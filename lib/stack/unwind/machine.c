#include "stack/unwind/machine.h"

#include <stdio.h>

#include "perf/wire.h"

#define POWERPC_KERNEL_START 0xc000000000000000

static void note_map(struct machine *machine, const struct record *r)
{
	uint64_t start = record_number(r, MMAP_ADDR, 0), last = start + record_number(r, MMAP_LEN, 0) - 1;
	uint64_t mode = record_number(r, MMAP_MODE, MODE_USER);

	if (mode == MODE_USER && last >> 63 == 0)
		machine->user_address_bits |= UINT64_MAX >> __builtin_clzll(last | 1);
	/* A recording that was killed does not name its machine. */
	machine->is_powerpc |= mode == MODE_KERNEL && start == POWERPC_KERNEL_START && !*machine->kernel;
}

void machine_note(struct machine *machine, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_HEADER) {
		machine->big = record_number(r, HEADER_ENDIAN, ENDIAN_LITTLE) == ENDIAN_BIG;
	} else if (kind == KIND_FEATURE && record_number(r, FEATURE_NAME, 0) == FEAT_ARCH) {
		snprintf(machine->kernel, sizeof machine->kernel, "%.*s", STR_ARGS(record_str(r, FEATURE_VALUE)));
		memset(machine->arches, 0, sizeof machine->arches);
		machine->is_aarch64 = arch_next(NULL, machine->kernel, 8) == aarch64_arch;
		machine->is_powerpc = str_starts(str_of(machine->kernel), "ppc64");
	} else if (kind == KIND_MMAP || kind == KIND_MMAP2) {
		note_map(machine, r);
	}
}
