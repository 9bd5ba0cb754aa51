/* The program of a line table. */
#include "dwarf/lines.h"

#define STRETCH_MAX 256 /* bytes of the program */

enum {
	LNS_EXTENDED,
	LNS_COPY,
	LNS_ADVANCE_PC,
	LNS_ADVANCE_LINE,
	LNS_SET_FILE,
	LNS_CONST_ADD_PC = 8,
	LNS_FIXED_ADVANCE_PC
};
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS, LNE_DEFINE_FILE };

struct line_row {
	uint64_t address;
	struct source_line source;
};

/* A row, and the opcodes that give those after it. */
struct line_stretch {
	struct line_row first;
	uint32_t offset, len;
};

struct line_machine {
	const struct line_program *program;
	struct line_program *indexed; /* the same while it is first run; else NULL */
	struct cursor opcodes;
	struct line_row row;
	bool is_placed;
	uint64_t placed_at; /* the first address that the sequence sets */
	bool ends_sequence;
};

static void advance_by_special(struct line_machine *machine, unsigned opcode)
{
	const struct line_program *program = machine->program;

	machine->row.address += (opcode - program->opcode_base) / program->line_range * program->instruction_size;
}

static void run_extended(struct line_machine *machine)
{
	struct cursor operands = cursor_part(&machine->opcodes, cursor_uleb(&machine->opcodes));
	unsigned opcode = cursor_u8(&operands);

	machine->ends_sequence = opcode == LNE_END_SEQUENCE;
	if (opcode == LNE_DEFINE_FILE && machine->indexed)
		*ARRAY_ADD(&machine->indexed->defined_files) = (uint32_t)(operands.pos - machine->program->opcodes.pos);
	if (opcode != LNE_SET_ADDRESS)
		return;
	if (operands.left != 4 && operands.left != 8) {
		cursor_fail(&machine->opcodes);
		return;
	}
	machine->row.address = cursor_uint(&operands, operands.left);
	if (!machine->is_placed)
		machine->placed_at = machine->row.address;
	machine->is_placed = true;
}

/* Runs until the machine holds the next row. False at the end of its opcodes. */
static bool next_row(struct line_machine *machine)
{
	const struct line_program *program = machine->program;
	struct cursor *c = &machine->opcodes;
	struct line_row *row = &machine->row;

	while (c->left) {
		unsigned opcode = cursor_u8(c);

		if (opcode >= program->opcode_base) {
			advance_by_special(machine, opcode);
			row->source.line +=
				(uint32_t)program->line_base + (opcode - program->opcode_base) % program->line_range;
			return true;
		}
		switch (opcode) {
		case LNS_EXTENDED:
			run_extended(machine);
			if (machine->ends_sequence)
				return true;
			break;
		case LNS_COPY:
			return true;
		case LNS_ADVANCE_PC:
			row->address += cursor_uleb(c) * program->instruction_size;
			break;
		case LNS_ADVANCE_LINE:
			row->source.line += (uint32_t)cursor_sleb(c);
			break;
		case LNS_SET_FILE:
			row->source.file = (uint32_t)cursor_uleb(c);
			break;
		case LNS_CONST_ADD_PC:
			advance_by_special(machine, UINT8_MAX);
			break;
		case LNS_FIXED_ADVANCE_PC:
			row->address += cursor_u16(c);
			break;
		default:
			for (unsigned n = (uint8_t)program->operand_counts.data[opcode - 1]; n; n--)
				cursor_uleb(c);
		}
	}
	return false;
}

struct stretch_builder {
	struct dwarf_reader *reader;
	ARRAY(struct line_stretch) stretches;
	struct range_list list; /* one range for each */
	bool is_open;		/* the last can take the next row */
};

/* Adds a row that holds up to `end`, and whose opcodes end at `offset`. */
static void add_row(struct stretch_builder *builder, struct line_row row, uint32_t offset, uint64_t end)
{
	size_t count = builder->stretches.count;

	if (builder->is_open && offset - builder->stretches.items[count - 1].offset <= STRETCH_MAX) {
		builder->stretches.items[count - 1].len = offset - builder->stretches.items[count - 1].offset;
		builder->list.ranges.items[count - 1].extent.end = end;
		return;
	}
	range_list_add(builder->reader, &builder->list, (struct extent){ row.address, end }, count);
	builder->is_open = builder->list.ranges.count > count;
	if (builder->is_open)
		*ARRAY_ADD(&builder->stretches) = (struct line_stretch){ row, offset, 0 };
}

/* False if the opcodes end inside it. */
static bool add_sequence(struct stretch_builder *builder, struct line_program *program, struct cursor *opcodes)
{
	struct line_machine machine = {
		.program = program, .indexed = program, .opcodes = *opcodes, .row.source = { 1, 1 }
	};
	bool has_rows = next_row(&machine);

	builder->is_open = false;
	while (has_rows && !machine.ends_sequence) {
		struct line_row row = machine.row;
		uint32_t offset = (uint32_t)(machine.opcodes.pos - program->opcodes.pos);

		if (!next_row(&machine))
			break;
		if (machine.row.address < row.address)
			builder->is_open = false;
		else if (machine.row.address > row.address && !is_discarded(builder->reader, machine.placed_at))
			add_row(builder, row, offset, machine.row.address);
	}
	*opcodes = machine.opcodes;
	return !opcodes->failed && (machine.ends_sequence || !has_rows);
}

bool line_program_index(struct line_program *program, struct dwarf_reader *reader)
{
	struct stretch_builder builder = { .reader = reader };
	struct cursor opcodes = program->opcodes;
	bool is_sound = opcodes.left == (uint32_t)opcodes.left;

	while (is_sound && opcodes.left)
		is_sound = add_sequence(&builder, program, &opcodes);
	program->by_address = range_map_build(reader, &builder.list, FIRST_WINS);
	program->stretches = DWARF_KEEP(reader, &builder.stretches);
	return is_sound;
}

bool line_program_find(const struct line_program *program, uint64_t address, struct source_line *found)
{
	struct line_machine machine = { .program = program, .opcodes = program->opcodes };
	const struct line_stretch *stretch;
	uint64_t index;

	if (!range_map_find(&program->by_address, address, &index))
		return false;
	stretch = &program->stretches[index];
	cursor_skip(&machine.opcodes, stretch->offset);
	machine.opcodes.left = stretch->len;
	machine.row = stretch->first;
	do
		*found = machine.row.source;
	while (next_row(&machine) && machine.row.address <= address);
	return true;
}

bool line_program_next_start(const struct line_program *program, struct cursor *opcodes, uint64_t *address,
			     struct source_line *source)
{
	struct line_machine machine = { .program = program, .opcodes = *opcodes, .row.source = { 1, 1 } };

	if (!next_row(&machine))
		return false;
	*address = machine.row.address;
	*source = machine.row.source;
	while (!machine.ends_sequence && next_row(&machine))
		continue;
	*opcodes = machine.opcodes;
	return true;
}
