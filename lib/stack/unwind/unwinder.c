#include "stack/unwind/unwinder.h"

#include "perf/wire.h"

#define POWERPC_KERNEL_START 0xc000000000000000

static void note_map(struct machine *machine, const struct record *r)
{
	uint64_t start = record_number(r, MMAP_ADDR, 0), last = start + record_number(r, MMAP_LEN, 0) - 1;
	uint64_t mode = record_number(r, MMAP_MODE, MODE_USER);

	if (mode == MODE_USER && last >> 63 == 0)
		machine->user_address_bits |= UINT64_MAX >> __builtin_clzll(last | 1);
	/* A recording that was killed does not name its machine. */
	machine->is_powerpc |= mode == MODE_KERNEL && start == POWERPC_KERNEL_START && !machine->is_named;
}

void machine_note(struct machine *machine, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_HEADER) {
		machine->big = record_number(r, HEADER_ENDIAN, ENDIAN_LITTLE) == ENDIAN_BIG;
	} else if (kind == KIND_FEATURE && record_number(r, FEATURE_NAME, 0) == FEAT_ARCH) {
		char *kernel = mem_printf("%.*s", STR_ARGS(record_str(r, FEATURE_VALUE)));

		machine->is_named = *kernel;
		machine->arches[0] = arch_next(NULL, kernel, 4);
		machine->arches[1] = arch_next(NULL, kernel, 8);
		machine->is_aarch64 = machine->arches[1] == aarch64_arch;
		machine->is_powerpc = str_starts(str_of(kernel), "ppc64");
		free(kernel);
	} else if (kind == KIND_MMAP || kind == KIND_MMAP2) {
		note_map(machine, r);
	}
}

bool sample_has_dump(const struct sampled_event *event, const struct record *r)
{
	return record_count(r, SAMPLE_USER_REGS) &&
	       (event->user_stack_size || record_has(r, SAMPLE_USER_STACK) || !event->is_declared);
}

static size_t count_bits(uint64_t mask)
{
	return (size_t)__builtin_popcountll(mask);
}

/* False if the pc or the stack pointer is missing. */
static bool load_registers(struct frame_state *frame, const struct arch *arch, uint64_t mask, const struct record *r)
{
	struct value values = r->values[SAMPLE_USER_REGS];
	struct str numbers = arch->registers;
	uint64_t known = 0;

	if (count_bits(mask) != record_count(r, SAMPLE_USER_REGS))
		return false;
	for (size_t i = 0; mask; i++) {
		unsigned bit = take_lowest_bit(&mask);
		unsigned number = bit < numbers.len ? (uint8_t)numbers.data[bit] : NO_REGISTER;

		frame->registers[number] = value_item(&values, i);
		known |= BIT(number);
	}
	frame->known = known & ~BIT(NO_REGISTER);
	return frame->known & BIT(arch->pc) && frame->known & BIT(arch->sp);
}

/* Lines without their ATTR line do not say which registers they hold, but their number does. 0 if it does not fit. */
static uint64_t usual_mask(const struct arch *arch, const struct sampled_event *event, const struct record *r)
{
	for (size_t i = 0; i < COUNT_OF(arch->usual_masks); i++) {
		uint64_t mask = arch->usual_masks[i];

		if (event->user_regs_mask ? event->user_regs_mask == mask
					  : count_bits(mask) == record_count(r, SAMPLE_USER_REGS))
			return mask;
	}
	return 0;
}

/* Old pipe-mode recordings do not name their machine. Only i386 and Arm share a mask, and there the pc decides. */
static const struct arch *guess_arch(size_t word, const struct sampled_event *event, const struct record *r,
				     struct view view)
{
	const struct arch *best = NULL;
	struct frame_state frame;

	for (const struct arch *arch = NULL; (arch = arch_next(arch, "", word));)
		if (load_registers(&frame, arch, usual_mask(arch, event, r), r) &&
		    (!best || view_find(view, frame.registers[arch->pc])))
			best = arch;
	return best;
}

static enum stack_end count_end(struct unwinder *u, const struct sampled_event *event, const struct walk *walk,
				enum stack_end end)
{
	size_t len = walk->frame.dump.len;
	const struct map *map;

	/* The kernel copies less than was asked for at a page that is not in memory, and nothing during an exec. */
	if ((end != END_WHOLE && !len) ||
	    (end == END_DUMP_FULL && len < size_min(event->user_stack_size, NEARLY_LARGEST_DUMP)))
		end = END_DUMP_PARTIAL;
	if (end == END_DUMP_FULL && len > u->ends.dump_size)
		u->ends.dump_size = len;
	map = end >= END_NO_FILE ? view_find(walk->scope.view, walk->pc) : NULL;
	stack_ends_count(&u->ends, end, map ? map->object->name : NULL);
	return end;
}

enum stack_end unwinder_add_frames(struct unwinder *u, const struct sampled_event *event, const struct record *r,
				   struct view view, chain_entries *chain)
{
	bool is_64_bit = record_number(r, SAMPLE_USER_ABI, REGS_ABI_64) != REGS_ABI_32;
	const struct arch *arch =
		u->machine.is_named ? u->machine.arches[is_64_bit] : guess_arch(is_64_bit ? 8 : 4, event, r, view);
	struct walk walk;

	if (!arch || !load_registers(&walk.frame, arch,
				     event->user_regs_mask ? event->user_regs_mask : usual_mask(arch, event, r), r)) {
		stack_ends_count(&u->ends, END_UNKNOWN_MACHINE, NULL);
		return END_UNKNOWN_MACHINE;
	}
	walk.rules = &u->rules;
	walk.scope = rules_scope(&u->rules, arch, view, r->time);
	walk.frame.dump = record_str(r, SAMPLE_USER_STACK);
	walk.frame.dump_address = walk.frame.registers[arch->sp];
	walk.frame.word = arch->word;
	walk.frame.big = u->machine.big;
	walk.frame.has_read_past_dump = walk.frame.has_read_red_zone = false;
	walk.address_mask = arch->signs_addresses ? u->machine.user_address_bits : UINT64_MAX << arch->has_thumb_bit;
	return count_end(u, event, &walk, walk_stack(&walk, chain));
}

void unwinder_finish(struct unwinder *u, struct diag *diag)
{
	stack_ends_finish(&u->ends, "user stacks", diag);
	rules_free(&u->rules);
}
