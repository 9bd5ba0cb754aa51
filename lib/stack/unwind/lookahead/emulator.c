#include "stack/unwind/lookahead/emulator.h"

#include "base/table.h"

#define STRAIGHT_STEPS 128 /* after which the run is taken to be in a loop */

static struct symbolic plus(struct symbolic value, int64_t offset)
{
	if (value.kind != SYMBOLIC_SUM && offset)
		return (struct symbolic){ .kind = SYMBOLIC_UNKNOWN };
	value.offset += (uint32_t)offset;
	return value;
}

void emulate_add(struct emulator *e, unsigned to, unsigned from, int64_t offset)
{
	e->registers[to] = plus(e->registers[from], offset);
}

void emulate_forget(struct emulator *e, unsigned number)
{
	e->registers[number].kind = SYMBOLIC_UNKNOWN;
}

void emulate_lost_link(struct emulator *e)
{
	e->has_lost_link = true;
	if (e->link != NO_REGISTER)
		emulate_forget(e, e->link);
}

static struct symbolic load(const struct emulator *e, struct symbolic address)
{
	if (address.kind != SYMBOLIC_SUM)
		return (struct symbolic){ .kind = SYMBOLIC_UNKNOWN };
	for (size_t i = e->store_count; i--;)
		if (e->stores[i].address.base == address.base && e->stores[i].address.offset == address.offset)
			return e->stores[i].value;
	return (struct symbolic){ SYMBOLIC_LOADED, address.base, address.offset };
}

/* Registers are saved before a function does much else, so the first stores are those that matter. */
void emulate_transfer_at(struct emulator *e, bool is_load, unsigned number, unsigned base, int64_t offset)
{
	struct symbolic address = plus(e->registers[base], offset);

	if (is_load)
		e->registers[number] = load(e, address);
	else if (address.kind == SYMBOLIC_SUM && e->store_count < COUNT_OF(e->stores))
		e->stores[e->store_count++] = (struct store){ address, e->registers[number] };
}

void emulate_list(struct emulator *e, bool is_pop, uint64_t mask)
{
	int64_t word = (int64_t)e->word, size = word * __builtin_popcountll(mask);

	for (int64_t offset = is_pop ? 0 : -size; mask; offset += word)
		emulate_transfer(e, is_pop, take_lowest_bit(&mask), offset);
	emulate_add(e, e->sp, e->sp, is_pop ? size : -size);
}

/* A switch stays inside its function's frame, so a jump that comes after the frame is given up leaves it. */
static bool has_left_frame(const struct emulator *e)
{
	struct symbolic sp = e->registers[e->sp];

	return sp.kind == SYMBOLIC_SUM && (sp.base != e->sp || (int32_t)sp.offset > 0);
}

/* The resolver that a lazy PLT entry jumps to takes off again what the entry pushed. */
static void drop_pushes(struct emulator *e)
{
	struct symbolic *sp = &e->registers[e->sp];

	if (sp->base == e->sp && (int32_t)sp->offset < 0)
		sp->offset = 0;
}

/* Every path gives the same answer, so any choice will do that gets out of a loop. */
static bool takes_branch(const struct emulator *e, unsigned step)
{
	return step < STRAIGHT_STEPS ? e->likes_branches && e->distance > 0 : hash_u64(step) & 1;
}

enum flow emulator_run(struct emulator *e, instruction_decoder *decoder, const struct elf *elf, uint64_t address)
{
	struct cursor code = elf_bytes_at(elf, address);

	for (unsigned i = 0; i < DWARF_REGISTERS; i++)
		e->registers[i] = (struct symbolic){ SYMBOLIC_SUM, i, 0 };
	e->address = address;
	e->elf = elf;
	for (unsigned step = 0; step < LOOKAHEAD_LIMIT; step++) {
		size_t left = code.left;
		enum flow flow;

		/* Only PowerPC's instructions have the byte order of its data. */
		code.big = elf->big && elf->machine == ELF_PPC64;
		flow = decoder(e, &code);
		if (!code.failed && !is_first_value_of(e->registers[e->watched], e->watched))
			return FLOW_WATCHED;
		if (flow == FLOW_CALL && e->passes_calls) {
			emulate_lost_link(e);
			flow = FLOW_NEXT;
		}
		if (code.failed || flow == FLOW_UNKNOWN || (flow == FLOW_INDIRECT && !has_left_frame(e)))
			break;
		if (flow == FLOW_TAIL_CALL)
			drop_pushes(e);
		if (flow >= FLOW_CALL)
			return flow == FLOW_CALL ? FLOW_CALL : FLOW_RETURN;
		if (flow == FLOW_JUMP || (flow == FLOW_BRANCH && takes_branch(e, step)))
			code = elf_bytes_at(elf, e->address += (uint64_t)e->distance);
		else
			e->address += left - code.left;
	}
	return FLOW_UNKNOWN;
}

bool emulator_has_saved(const struct emulator *e, unsigned number)
{
	for (size_t i = 0; i < e->store_count; i++)
		if (is_first_value_of(e->stores[i].value, number))
			return true;
	return false;
}

static struct cfi_rule rule_for(struct symbolic value, unsigned number, struct symbolic cfa)
{
	if (is_first_value_of(value, number))
		return (struct cfi_rule){ .kind = RULE_SAME };
	if (value.kind == SYMBOLIC_LOADED && value.base == cfa.base)
		return rule_at_cfa((int32_t)(value.offset - cfa.offset));
	return (struct cfi_rule){ .kind = RULE_UNDEFINED };
}

bool emulator_rewind(struct emulator *e, struct cfi_row *row)
{
	struct symbolic cfa;

	if (row->cfa.kind != RULE_IS_REGISTER || row->cfa.base >= DWARF_REGISTERS)
		return false;
	cfa = plus(e->registers[row->cfa.base], row->cfa.offset);
	row->cfa = rule_is_register(cfa.base, (int32_t)cfa.offset);
	for (unsigned i = 0; i < DWARF_REGISTERS; i++) {
		struct cfi_rule *rule = &row->rules[i];

		if (rule->kind == RULE_AT_CFA)
			*rule = rule_for(load(e, plus(cfa, rule->offset)), i, cfa);
		else if (rule->kind != RULE_SAME)
			return false;
		else if (i != e->sp)
			*rule = rule_for(e->registers[i], i, cfa);
	}
	return cfa.kind == SYMBOLIC_SUM && row->rules[row->return_column].kind != RULE_UNDEFINED;
}
