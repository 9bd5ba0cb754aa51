#include "stack/unwind/draft.h"

#define ENTRY_CODE_SIZE 128 /* from a file's entry point, in which a call is taken to be the outermost */

bool site_in_map(struct site *site, struct objects *objects, const struct map *map, uint64_t address)
{
	site->file = map ? objects_file(objects, map) : NULL;
	if (!site->file)
		return false;
	site->elf = &site->file->binary.file;
	site->tables = unwind_tables_of(site->file);
	site->arch = site->elf->machine == ELF_PPC64 ? &powerpc_arch : arch_of_elf(site->elf->machine);
	return site->arch && elf_address_of(site->elf, map_file_offset(map, address), &site->address);
}

static void give_up(struct draft *draft, enum stack_end end)
{
	draft->method = METHOD_NONE;
	draft->end = end;
}

static void draft_frameless(const struct arch *arch, struct draft *draft)
{
	*draft = (struct draft){ .method = METHOD_GUESS, .end = END_NO_TABLE, .row = arch_frameless_row(arch) };
}

void draft_frame_pointer(const struct arch *arch, struct draft *draft)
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
	enum cfi_result result = unwind_tables_row(site->tables, address, &draft->row, &is_exact);

	if (result == CFI_DAMAGED) {
		give_up(draft, END_DAMAGED_TABLE);
	} else if (result == CFI_NOT_COVERED) {
		draft_frame_pointer(site->arch, draft);
		if (site->elf->entry && address + 1 - site->elf->entry < ENTRY_CODE_SIZE)
			draft->end = END_WHOLE;
	} else if (draft->row.rules[draft->row.return_column].kind == RULE_UNDEFINED) {
		give_up(draft, END_WHOLE);
	} else {
		draft->method = is_exact ? METHOD_TABLE : METHOD_GUESS;
		draft->end = END_NO_CALLER;
		enclose_link_register(site->arch, &draft->row);
	}
}

static bool holds_code(const struct elf *elf, uint64_t address, struct str code)
{
	struct cursor c = elf_bytes_at(elf, address);

	return code.len && str_equal(cursor_bytes(&c, code.len), code);
}

/* A handler returns to the start of the stub, but a thread can be stopped anywhere up to its end. */
static bool draft_signal_stub(const struct site *site, enum arrival arrival, struct draft *draft)
{
	const struct arch *arch = site->arch;

	for (const struct signal_stub *stub = arch->stubs; stub->code.len; stub++) {
		for (size_t back = 0; back <= (arrival == ARRIVAL_EXACT ? stub->code.len : 0); back++) {
			if (!holds_code(site->elf, site->address - back, stub->code))
				continue;
			*draft = (struct draft){ .method = METHOD_TABLE,
						 .end = END_NO_CALLER,
						 .row.cfa = rule_is_register(arch->sp, 0) };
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
		struct cursor c = elf_bytes_at(site->elf, site->address - call->distance);
		char bytes[4] = "";

		memcpy(bytes, c.pos, size_min(c.left, sizeof bytes));
		if ((load32(bytes, false) & call->mask) == call->value)
			return true;
	}
	return false;
}

static bool is_in_section(const struct site *site, const char *name)
{
	const struct elf_section *section = elf_section_named(site->elf, name);

	return section && site->address - section->address < section->size;
}

/* The rule by one path through the code ahead, if that leads to a place where the frame is known. */
static void follow_path(const struct site *site, bool likes_branches, struct draft *draft)
{
	struct emulator emulator = arch_emulator(site->arch, likes_branches);
	enum flow flow = emulator_run(&emulator, site->arch->decoder, site->elf, site->address);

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

/* The function that holds the site, or an empty extent. */
static struct extent function_at(const struct site *site, enum arrival arrival)
{
	if (!site->file)
		return extent_of(site->elf->segments.items->address, site->elf->image.len);
	return object_file_symbol(site->file, site->address - (arrival != ARRIVAL_EXACT)).extent;
}

enum prologue { PROLOGUE_LINKS, PROLOGUE_EMPTY, PROLOGUE_UNLINKED, PROLOGUE_DELEGATED };

/* Whether the function points the frame pointer at its own frame, on either of two paths to its first call. */
static enum prologue read_prologue(const struct site *site, uint64_t start)
{
	const struct arch *arch = site->arch;
	enum prologue prologue = PROLOGUE_EMPTY;

	for (int likes_branches = 0; likes_branches <= 1; likes_branches++) {
		struct emulator e = arch_emulator(arch, likes_branches);
		enum flow flow;

		e.watched = arch->fp;
		flow = emulator_run(&e, arch->decoder, site->elf, start);
		if (flow == FLOW_WATCHED)
			return PROLOGUE_LINKS;
		if (!is_first_value_of(e.registers[arch->sp], arch->sp))
			prologue = PROLOGUE_UNLINKED;
		/* V8's baseline code calls a stub that makes its frame. An ordinary call needs an aligned stack. */
		else if (flow == FLOW_CALL && prologue == PROLOGUE_EMPTY)
			prologue = PROLOGUE_DELEGATED;
	}
	return prologue;
}

/*
 * The rule by a return that lies beyond any calls. A call that never returns leads into the next function, which then
 * looks like one without any frame.
 */
static bool draft_past_calls(const struct site *site, struct extent function, struct draft *draft)
{
	const struct arch *arch = site->arch;

	for (int likes_branches = 0; likes_branches <= 1; likes_branches++) {
		struct emulator e = arch_emulator(arch, likes_branches);
		struct cfi_row row = arch_frameless_row(arch);

		e.passes_calls = true;
		if (emulator_run(&e, arch->decoder, site->elf, site->address) == FLOW_RETURN &&
		    emulator_rewind(&e, &row) &&
		    (function.end ? extent_holds(function, e.address)
				  : row.rules[arch->fp].kind == RULE_SAME && row.cfa.offset > (int32_t)arch->word)) {
			*draft = (struct draft){ .method = METHOD_GUESS, .end = draft->end, .row = row };
			return true;
		}
	}
	return false;
}

/* If the function has not set the frame pointer, that is an earlier caller's, and following it would skip a frame. */
static void check_frame_pointer(const struct site *site, enum arrival arrival, struct draft *draft)
{
	struct extent function = function_at(site, arrival);
	enum prologue prologue = function.end ? read_prologue(site, function.start) : PROLOGUE_UNLINKED;

	if (prologue == PROLOGUE_LINKS || draft_past_calls(site, function, draft) || !function.end)
		return;
	if (prologue == PROLOGUE_EMPTY && arrival == ARRIVAL_EXACT)
		draft_frameless(site->arch, draft);
	else if (prologue == PROLOGUE_UNLINKED)
		give_up(draft, draft->end);
}

/* Whether a function begins at the site that has nothing before it to be returned into, or that was never called. */
static bool begins_outermost_function(const struct site *site)
{
	struct extent function;
	struct draft own = { 0 };

	if (!unwind_tables_function(site->tables, site->address, &function) || function.start != site->address)
		return false;
	if (!unwind_tables_function(site->tables, site->address - 1, &function))
		return true;
	/* makecontext() puts such a function in the link register. */
	draft_from_tables(site, site->address, &own);
	return site->arch->link != NO_REGISTER && own.end == END_WHOLE;
}

/* A new thread or fiber is given a return address that leads to its end. */
static bool is_exit(const struct site *site, enum arrival arrival, bool is_after_call)
{
	for (const struct str *code = site->arch->exits; code && code->len; code++)
		if (holds_code(site->elf, site->address, *code))
			return true;
	return arrival == ARRIVAL_RETURN && !is_after_call && begins_outermost_function(site);
}

/* The functions of Go's runtime that begin a stack, and those that go over to the thread's own. */
static void note_go_runtime(const struct site *site, uint64_t address, struct draft *draft)
{
	static const struct {
		const char *name;
		enum stack_end end;
		bool is_last;
	} functions[] = {
		{ "runtime.goexit", END_WHOLE, true },
		{ "runtime.rt0_go", END_WHOLE, true },
		{ "runtime.mcall", END_WHOLE, false },
		{ "runtime.clone", END_WHOLE, false },
		{ "runtime.systemstack", END_OTHER_STACK, false },
		{ "runtime.morestack", END_OTHER_STACK, false },
		{ "runtime.asmcgocall", END_OTHER_STACK, false },
		{ "runtime.nanotime1", END_OTHER_STACK, false },
		{ "runtime.walltime", END_OTHER_STACK, false },
		{ "time.now", END_OTHER_STACK, false },
		{ "gogo", END_OTHER_STACK, false },
	};
	struct str name = gopclntab_symbol(unwind_tables_go(site->tables), address).name;

	for (size_t i = 0; name.len && i < COUNT_OF(functions); i++) {
		if (!str_is(name, functions[i].name))
			continue;
		draft->end = functions[i].end;
		/* As a caller, it has made the switch, and what its table finds on this stack is stale. */
		if (functions[i].is_last || address != site->address)
			draft->method = METHOD_NONE;
	}
}

static void look_closer(const struct site *site, struct draft *draft)
{
	const struct arch *arch = site->arch;

	if (draft->end == END_DAMAGED_TABLE || (draft->end == END_WHOLE && draft->method == METHOD_NONE) ||
	    (draft->method == METHOD_TABLE && !arch->has_loose_tables))
		return;
	if (arch->link != NO_REGISTER && draft->method != METHOD_TABLE &&
	    (is_in_section(site, ".plt") || is_in_section(site, ".iplt")))
		draft_frameless(arch, draft);
	else if (arch->decoder)
		look_ahead(site, draft);
}

bool site_can_be_returned_to(const struct site *site)
{
	struct draft unused;

	if (!site->arch->calls || site->arch->has_thumb_bit || !elf_bytes_at(site->elf, site->address - 1).left)
		return true;
	return follows_call(site) || draft_signal_stub(site, ARRIVAL_RETURN, &unused) ||
	       is_exit(site, ARRIVAL_RETURN, false);
}

void draft_at(const struct site *site, enum arrival arrival, struct draft *draft)
{
	const struct arch *arch = site->arch;

	/* The stubs come first: the tables of some are missing, and those of others skip the interrupted function. */
	if (draft_signal_stub(site, arrival, draft))
		return;
	/* A call can be the last instruction of its function. */
	draft_from_tables(site, site->address - (arrival != ARRIVAL_EXACT), draft);
	if (draft->row.is_signal_frame)
		return;
	note_go_runtime(site, site->address - (arrival != ARRIVAL_EXACT), draft);
	if (arrival == ARRIVAL_EXACT) {
		look_closer(site, draft);
	} else {
		bool is_after_call = follows_call(site);

		if (is_exit(site, arrival, is_after_call)) {
			give_up(draft, END_WHOLE);
			draft->is_planted = !is_after_call;
		} else if (arrival == ARRIVAL_GUESSED && !is_after_call) {
			draft->method = METHOD_NOT_A_FRAME;
		}
	}
	if (draft->method == METHOD_FRAME_POINTER && draft->row.cfa.base == arch->fp && draft->end != END_WHOLE &&
	    arch->decoder)
		check_frame_pointer(site, arrival, draft);
}
