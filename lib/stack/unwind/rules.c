#include "stack/unwind/rules.h"

#include "stack/unwind/tables.h"

#define ENTRY_CODE_SIZE 128 /* from a file's entry point, in which a call is taken to be the outermost */

/* An address in a file that was found. */
struct site {
	const struct arch *arch;
	struct binary *binary;
	struct unwind_tables *tables;
	uint64_t address; /* the ELF file's own */
};

/* A rule before it is packed. */
struct draft {
	enum method method;
	enum stack_end end;
	struct cfi_row row;
};

static void give_up(struct draft *draft, enum stack_end end)
{
	draft->method = METHOD_NONE;
	draft->end = end;
}

/* As at the first instruction of a function, and at its last. */
static void draft_frameless(const struct arch *arch, struct draft *draft)
{
	int32_t pushed = arch->link == NO_REGISTER ? (int32_t)arch->word : 0;

	*draft = (struct draft){ METHOD_GUESS, END_NO_TABLE, .row.cfa = rule_is_register(arch->sp, pushed) };
	draft->row.return_column = pushed ? arch->pc : arch->link;
	if (pushed)
		draft->row.rules[arch->pc] = rule_at_cfa(-pushed);
}

static void draft_frame_pointer(const struct arch *arch, struct draft *draft)
{
	int32_t word = (int32_t)arch->word;

	draft_frameless(arch, draft);
	draft->method = arch->fp == NO_REGISTER ? METHOD_NONE : METHOD_FRAME_POINTER;
	draft->row.cfa = rule_is_register(arch->fp, arch->frame_record + 2 * word);
	draft->row.rules[arch->fp] = rule_at_cfa(-2 * word);
	draft->row.rules[draft->row.return_column] = rule_at_cfa(-word);
}

/*
 * Nothing saves its link register in its caller's frame. The table of glibc's lazy binder on aarch64 says so because it
 * overlooks what the PLT has pushed.
 */
static void enclose_link_register(const struct arch *arch, struct cfi_row *row)
{
	struct cfi_rule link = row->rules[arch->link];
	uint32_t excess = (uint32_t)link.offset + (uint32_t)arch->word;

	if (link.kind != RULE_AT_CFA || link.offset < 0 || row->is_signal_frame)
		return;
	row->cfa.offset = (int32_t)((uint32_t)row->cfa.offset + excess);
	for (size_t i = 0; i < DWARF_REGISTERS; i++)
		if (row->rules[i].kind == RULE_AT_CFA)
			row->rules[i].offset = (int32_t)((uint32_t)row->rules[i].offset - excess);
}

static void draft_from_tables(const struct site *site, uint64_t address, struct draft *draft)
{
	bool is_exact;
	enum cfi_result result = unwind_tables_row(site->tables, site->binary, address, &draft->row, &is_exact);

	if (result == CFI_DAMAGED) {
		give_up(draft, END_DAMAGED_TABLE);
	} else if (result == CFI_NOT_COVERED) {
		draft_frame_pointer(site->arch, draft);
		if (site->binary->file.entry && address + 1 - site->binary->file.entry < ENTRY_CODE_SIZE)
			draft->end = END_WHOLE;
	} else if (draft->row.rules[draft->row.return_column].kind == RULE_UNDEFINED) {
		give_up(draft, END_WHOLE);
	} else {
		draft->method = is_exact ? METHOD_TABLE : METHOD_GUESS;
		draft->end = END_NO_CALLER;
		enclose_link_register(site->arch, &draft->row);
	}
}

static bool holds_code(const struct elf *elf, uint64_t address, struct span code)
{
	struct cursor c = elf_bytes_at(elf, address);

	return code.len && span_equal(cursor_bytes(&c, code.len), code);
}

/* A handler returns to the start of the stub, but a thread can be stopped anywhere up to its end. */
static bool draft_signal_stub(const struct site *site, enum arrival arrival, struct draft *draft)
{
	const struct arch *arch = site->arch;

	for (const struct signal_stub *stub = arch->stubs; stub->code.len; stub++) {
		for (size_t back = 0; back <= (arrival == ARRIVAL_EXACT ? stub->code.len : 0); back++) {
			if (!holds_code(&site->binary->file, site->address - back, stub->code))
				continue;
			*draft =
				(struct draft){ METHOD_TABLE, END_NO_CALLER, .row.cfa = rule_is_register(arch->sp, 0) };
			draft->row.return_column = arch->pc;
			draft->row.is_signal_frame = true;
			for (size_t i = 0; i < stub->registers.len; i++)
				draft->row.rules[(uint8_t)stub->registers.data[i]] =
					rule_at_cfa(stub->offset + (int32_t)(i * arch->word));
			return true;
		}
	}
	return false;
}

static bool follows_call(const struct site *site)
{
	for (const struct call_pattern *call = site->arch->calls; call->distance; call++) {
		struct cursor c = elf_bytes_at(&site->binary->file, site->address - call->distance);
		char bytes[4] = "";

		memcpy(bytes, c.pos, size_min(c.left, sizeof bytes));
		if ((load32(bytes, false) & call->mask) == call->value)
			return true;
	}
	return false;
}

static bool is_in_section(const struct site *site, const char *name)
{
	const struct elf_section *section = elf_section_named(&site->binary->file, name);

	return section && site->address - section->address < section->size;
}

/* The rule by one path through the code ahead, if that leads to a place where the frame is known. */
static void follow_path(const struct site *site, bool likes_branches, struct draft *draft)
{
	struct emulator emulator = { site->arch->word, site->arch->sp, .likes_branches = likes_branches };
	enum flow flow = emulator_run(&emulator, site->arch->decoder, &site->binary->file, site->address);

	draft->method = METHOD_NONE;
	if (flow == FLOW_RETURN)
		draft_frameless(site->arch, draft);
	else if (flow == FLOW_CALL)
		draft_from_tables(site, emulator.address, draft);
	if (draft->method != METHOD_NONE && !emulator_rewind(&emulator, &draft->row))
		draft->method = METHOD_NONE;
}

/* A path that ends at a return or in a table is better than one that ends with trust in the frame pointer. */
static void look_ahead(const struct site *site, struct draft *draft)
{
	bool has_exact_table = draft->method == METHOD_TABLE;

	for (int likes_branches = 0; likes_branches <= 1; likes_branches++) {
		struct draft ahead;

		follow_path(site, likes_branches, &ahead);
		if (ahead.method == METHOD_TABLE || ahead.method == METHOD_GUESS) {
			draft->row = ahead.row;
			draft->method = has_exact_table ? METHOD_TABLE : METHOD_GUESS;
			return;
		}
		if (ahead.method == METHOD_FRAME_POINTER && draft->method == METHOD_FRAME_POINTER)
			draft->row = ahead.row;
	}
}

static void draft_at(const struct site *site, enum arrival arrival, struct draft *draft)
{
	const struct arch *arch = site->arch;

	/* The stubs come first: the tables of some are missing, and those of others skip the interrupted function. */
	if (draft_signal_stub(site, arrival, draft))
		return;
	/* A call can be the last instruction of its function. */
	draft_from_tables(site, site->address - (arrival != ARRIVAL_EXACT), draft);
	if (draft->row.is_signal_frame)
		return;
	if (arrival != ARRIVAL_EXACT && holds_code(&site->binary->file, site->address, arch->thread_exit))
		give_up(draft, END_WHOLE);
	if (arrival == ARRIVAL_GUESSED && !follows_call(site))
		draft->method = METHOD_NOT_A_FRAME;
	if (arrival != ARRIVAL_EXACT || draft->end == END_DAMAGED_TABLE ||
	    (draft->end == END_WHOLE && draft->method == METHOD_NONE) ||
	    (draft->method == METHOD_TABLE && !arch->has_loose_tables))
		return;
	if (arch->link != NO_REGISTER && draft->method != METHOD_TABLE &&
	    (is_in_section(site, ".plt") || is_in_section(site, ".iplt")))
		draft_frameless(arch, draft);
	else if (arch->decoder)
		look_ahead(site, draft);
}

/*
 * Code that was made at run time may have frame pointers, and the vdso has, outside its signal stub. In any other file
 * that is missing, the register most likely still holds that of some distant caller.
 */
static void draft_without_file(const struct arch *arch, const struct object *object, enum arrival arrival,
			       struct draft *draft)
{
	draft_frame_pointer(arch, draft);
	if (object->kind != OBJECT_FILE)
		return;
	draft->end = END_NO_FILE;
	if (!span_is(object->name->text, VDSO_NAME) || arrival == ARRIVAL_RETURN)
		draft->method = METHOD_NONE;
}

static const struct frame_rule *pack(struct rules *rules, const struct draft *draft)
{
	union {
		struct frame_rule rule;
		char bytes[sizeof(struct frame_rule) + sizeof draft->row.rules];
	} room;
	struct frame_rule *rule = &room.rule;

	memset(rule, 0, sizeof *rule);
	rule->method = (uint8_t)draft->method;
	rule->end = (uint8_t)draft->end;
	if (draft->method >= METHOD_TABLE) {
		rule->cfa = draft->row.cfa;
		rule->return_column = draft->row.return_column;
		rule->is_signal_frame = draft->row.is_signal_frame;
		rule->is_plain = true;
		for (uint8_t i = 0; i < NO_REGISTER; i++) {
			if (draft->row.rules[i].kind == RULE_SAME)
				continue;
			rule->is_plain &= draft->row.rules[i].kind < RULE_IS_REGISTER;
			rule->saved[rule->count] = draft->row.rules[i];
			rule->saved[rule->count++].target = i;
		}
	}
	return (const void *)intern_add(&rules->distinct,
					(struct span){ room.bytes, sizeof *rule + rule->count * sizeof *rule->saved })
		->text.data;
}

static const struct frame_rule *rule_at(struct rules *rules, const struct site *site, enum arrival arrival)
{
	struct draft draft = { 0 };

	draft_at(site, arrival, &draft);
	return pack(rules, &draft);
}

const struct frame_rule *rules_work_out(struct rules *rules, const struct rule_scope *scope, uint64_t address,
					enum arrival arrival)
{
	/* A call can also be the last instruction of its map. */
	const struct map *map = view_find(scope->view, address - (arrival != ARRIVAL_EXACT));
	struct object_file *file = map && map->is_executable ? objects_file(rules->objects, map) : NULL;
	struct site site = { .arch = scope->arch };
	struct draft draft;

	if (file && file->binary.file.machine == scope->arch->elf_machine &&
	    elf_address_of(&file->binary.file, map_file_offset(map, address) - (arrival != ARRIVAL_EXACT),
			   &site.address)) {
		site.address += arrival != ARRIVAL_EXACT;
		site.binary = &file->binary;
		site.tables = objects_unwind_tables(rules->objects, file);
		return rule_at(rules, &site, arrival);
	}
	if (!map || !map->is_executable || file) {
		give_up(&draft, END_NO_MAP);
		draft.method = METHOD_NOT_A_FRAME;
	} else {
		draft_without_file(scope->arch, map->object, arrival, &draft);
	}
	return pack(rules, &draft);
}

struct rule_scope rules_scope(struct rules *rules, const struct arch *arch, struct view view)
{
	if (!rules->cache)
		rules->cache = mem_zeroed((size_t)1 << RULE_CACHE_BITS, sizeof *rules->cache);
	/* A process changes its word size, and so its architecture, in the middle of an exec. */
	return (struct rule_scope){ arch, view, view_number(view) << 3 | (arch->word & 4) };
}

void rules_free(struct rules *rules)
{
	intern_free(&rules->distinct);
	free(rules->cache);
}
