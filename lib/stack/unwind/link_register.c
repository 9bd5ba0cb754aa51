#include "stack/unwind/link_register.h"

#include "stack/unwind/draft.h"

#define UNDECIDED (~0U)
#define VDSO_ENTRY_SIZE UINT64_C(64)

/* The first change of x29 decides: a function sets it in its prologue, and loads it, with x30, in its epilogue. */
static unsigned read_aarch64_ahead(const struct site *site, bool likes_branches)
{
	const struct arch *arch = site->arch;
	struct emulator e = arch_emulator(arch, likes_branches);
	enum flow flow;

	e.watched = arch->fp;
	flow = emulator_run(&e, arch->decoder, site->elf, site->address);
	if (flow == FLOW_WATCHED && e.registers[arch->fp].kind == SYMBOLIC_LOADED) {
		if (!is_first_value_of(e.registers[arch->link], arch->link))
			return 0;
		/* A leaf may save x29 alone, without making a record. */
		e = arch_emulator(arch, likes_branches);
		flow = emulator_run(&e, arch->decoder, site->elf, site->address);
	}
	if (emulator_has_saved(&e, arch->link) || (flow == FLOW_WATCHED && e.registers[arch->fp].kind == SYMBOLIC_SUM))
		return LINK_IS_CALLER;
	if (flow == FLOW_RETURN)
		return is_first_value_of(e.registers[arch->link], arch->link) ? LINK_IS_CALLER : 0;
	return flow == FLOW_CALL ? 0 : UNDECIDED;
}

/* The return shows whether there is a frame to pop, and where the return address is now. */
static unsigned read_powerpc_ahead(const struct site *site, bool likes_branches)
{
	const struct arch *arch = site->arch;
	struct emulator e = arch_emulator(arch, likes_branches);
	struct symbolic sp, address;
	bool has_frame, is_yet_to_call;

	e.passes_calls = true;
	if (emulator_run(&e, arch->decoder, site->elf, site->address) != FLOW_RETURN)
		return UNDECIDED;
	sp = e.registers[arch->sp];
	address = e.registers[arch->link];
	if (sp.kind == SYMBOLIC_UNKNOWN || address.kind == SYMBOLIC_UNKNOWN)
		return UNDECIDED;
	has_frame = !is_first_value_of(sp, arch->sp);
	if (address.kind == SYMBOLIC_SUM && (address.base == arch->link || emulator_has_saved(&e, address.base)))
		return LINK_IS_CALLER | (has_frame ? FIRST_RECORD_IS_UNSET : 0);
	/* The return address has been copied, to the stack or to a register. An epilogue loads it into r0. */
	if (has_frame && (address.kind == SYMBOLIC_LOADED || !address.base))
		return 0;
	is_yet_to_call = e.has_lost_link || emulator_has_saved(&e, arch->sp);
	return (is_yet_to_call ? LINK_IS_CALLER : 0) | (has_frame ? FIRST_RECORD_IS_UNSET : 0);
}

/* For code that has no path to an end. The table is wrong in prologues and epilogues, but those have one. */
static unsigned read_table(const struct site *site)
{
	const struct arch *arch = site->arch;
	struct cfi_row row;
	bool is_exact;

	if (unwind_tables_row(site->tables, site->address, &row, &is_exact) != CFI_FOUND)
		return CODE_IS_MISSING;
	if (row.rules[arch->link].kind != RULE_SAME && row.rules[arch->link].kind != RULE_IS_REGISTER)
		return 0;
	return LINK_IS_CALLER |
	       (arch == &powerpc_arch && (row.cfa.base != arch->sp || row.cfa.offset) ? FIRST_RECORD_IS_UNSET : 0);
}

static unsigned state_at(const struct site *site)
{
	unsigned state = UNDECIDED;

	for (int likes_branches = 0; likes_branches <= 1 && state == UNDECIDED; likes_branches++)
		state = (site->arch == &powerpc_arch ? read_powerpc_ahead : read_aarch64_ahead)(site, likes_branches);
	return state == UNDECIDED ? read_table(site) : state;
}

unsigned link_state_work_out(struct link_states *states, struct objects *objects, const struct arch *arch,
			     struct view view, uint64_t pc)
{
	const struct map *map = view_find(view, pc);
	struct site site;
	struct interned *known;

	if (map && map->object->kind == OBJECT_JIT)
		map = replaced_file_map(objects, view, map, pc);
	if (!site_in_map(&site, objects, map, pc) || site.arch != arch)
		return CODE_IS_MISSING;
	known = intern_add(&states->by_file_address,
			   (struct str){ (const char *)(const uint64_t[]){ site.file->entry->number, site.address },
					 2 * sizeof(uint64_t) });
	if (!known->value) {
		known->value = arena_alloc(&states->by_file_address.arena, sizeof(unsigned));
		*(unsigned *)known->value = state_at(&site);
	}
	return *(const unsigned *)known->value;
}

static bool is_code(const struct map *map)
{
	return map && map->is_executable;
}

/* A stale link register points into the function itself, so one that points into another object is not stale. */
unsigned link_state_by_addresses(const struct arch *arch, struct view view, uint64_t pc, uint64_t link, uint64_t first)
{
	const struct map *own = view_find(view, pc), *linked = view_find(view, link);

	if (!is_code(own))
		return arch == &powerpc_arch && link != pc && link != first ? LINK_IS_CALLER : 0;
	/* An entry of PowerPC's vdso is a few instructions that call a leaf. */
	if (arch == &powerpc_arch && linked == own && str_is(own->object->name->text, VDSO_NAME))
		return link - pc + VDSO_ENTRY_SIZE > 2 * VDSO_ENTRY_SIZE ? LINK_IS_CALLER : 0;
	if (!is_code(linked) || linked->object == own->object || link == first)
		return 0;
	return LINK_IS_CALLER |
	       (arch == &powerpc_arch && first && !is_code(view_find(view, first)) ? FIRST_RECORD_IS_UNSET : 0);
}

void link_states_free(struct link_states *states)
{
	free(states->cache);
	intern_free(&states->by_file_address);
}
