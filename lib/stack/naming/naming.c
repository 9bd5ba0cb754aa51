#include "stack/naming/lookup.h"

#include "stack/unwind/tables.h"

#define BARE_NAMES_SHOWN 5
#define REWRITTEN                                                                                                      \
	"the file was written after it was mapped, and no recorded build id shows that it is the same; "               \
	"pass --symfs DIR with the recorded files, or --symfs / to trust this one"

/* Code that is returned to at its first byte, though nothing called from before it. */
static const char *const trampolines[] = {
	"__restore_rt",
	"__restore",
	"__restore_sigreturn",
	"__default_rt_sa_restorer",
	"__default_sa_restorer",
	"__kernel_rt_sigreturn",
	"__kernel_sigreturn",
	"__vdso_rt_sigreturn",
	"__kernel_sigtramp_rt64",
	"__start_context",
	"__startcontext",
	"ret_from_fork",
	"ret_from_fork_asm",
	"return_to_handler",
	"arch_rethook_trampoline",
	"kretprobe_trampoline",
	"__kretprobe_trampoline",
};

static bool is_trampoline(struct str name)
{
	for (size_t i = 0; i < COUNT_OF(trampolines); i++)
		if (str_is(name, trampolines[i]))
			return true;
	return false;
}

void warn_of_no_symbols(struct naming *naming, const struct object *object, const char *reason, const char *advice)
{
	if (is_first_warning(object->path, WARNING_SYMBOLS))
		diag_warn(naming->objects->search.diag, "no symbols for %s: %s%s", object->name->text.data, reason,
			  advice);
}

void note_lack_of_debug_info(struct naming *naming, const struct object *object)
{
	struct str name = base_name(object->name->text);

	/* Few have the kernel's debug files, so they are missed only if lines were asked for. */
	if (object->kind != OBJECT_FILE && !naming->options.source_lines)
		return;
	if (str_is(name, VDSO_NAME) || object->is_jit || !is_first_warning(object->path, WARNING_DEBUG_INFO) ||
	    ++naming->bare_count > BARE_NAMES_SHOWN)
		return;
	buffer_add(&naming->bare_names, ", ", naming->bare_names.len ? 2 : 0);
	buffer_add(&naming->bare_names, name.data, name.len);
}

static void look_up_in_file(struct naming *naming, struct lookup *lookup)
{
	struct object *object = lookup->map->object;
	struct object_file *file = objects_file(naming->objects, lookup->map);
	uint64_t vaddr;

	if (!file) {
		warn_of_no_symbols(naming, object, object->failure ? object->failure : REWRITTEN, "");
		return;
	}
	vaddr = map_file_offset(lookup->map, lookup->address);
	/* Older versions of `perf inject --jit` write no program headers, and put the code at its own offset. */
	if (!elf_address_of(&file->binary.file, vaddr, &vaddr) &&
	    !(object->is_jit && !file->binary.file.segments.count))
		return;
	/* A return address of 32-bit Arm has its lowest bit set in Thumb code, and so is still past the call. */
	if (file->binary.file.machine == ELF_ARM && lookup->address != lookup->query->ip && lookup->query->ip % 2) {
		lookup->address--;
		vaddr--;
	}
	look_up_in_binary(lookup, file, lookup->address - vaddr);
	if (object_file_is_folded(file, symbol_moved(lookup->symbol, -lookup->file_shift)) &&
	    is_first_warning(object->path, WARNING_FOLDED))
		diag_warn(naming->objects->search.diag,
			  "the linker folded identical functions of %s into one, "
			  "so a name such as %.*s may stand for another; link without --icf",
			  object->name->text.data,
			  STR_ARGS(locations_symbol(naming->objects->locations, lookup->symbol.name)->text));
	if (file->symbols_problem)
		warn_of_no_symbols(naming, object, file->symbols_problem, "");
	else if (!file->symbols.symbols.count && !file->go.function_count)
		warn_of_no_symbols(naming, object, "it is stripped",
				   "; install its debug file, or pass --symfs DIR with one");
}

static void look_up_in_anonymous_code(struct naming *naming, struct lookup *lookup, struct object *object)
{
	const struct map *replaced;

	if (!naming->options.skips_symbols)
		look_up_in_jit_code(naming, lookup, object);
	if (lookup->symbol.name.len)
		return;
	replaced = replaced_file_map(naming->objects, lookup->query->view, lookup->map, lookup->address);
	if (!replaced) {
		if (!naming->options.skips_symbols)
			warn_of_no_jit_files(naming, lookup, object);
		return;
	}
	*lookup = (struct lookup){
		.query = lookup->query, .address = lookup->address, .map = replaced, .dso = replaced->object->name
	};
	if (!naming->options.skips_symbols)
		look_up_in_file(naming, lookup);
}

static void look_up(struct naming *naming, const struct address *query, uint64_t address, struct lookup *lookup)
{
	const struct map *map = query->map;
	struct object *object = map ? map->object : NULL;
	struct simpleperf_table *embedded;

	*lookup = (struct lookup){ .query = query, .address = address, .map = map, .jit.times.end = UINT64_MAX };
	if (!object) {
		if (query->mode == MODE_KERNEL && !naming->options.skips_symbols)
			look_up_in_kernel(naming, lookup);
		else if (query->mode == MODE_GUEST_KERNEL && naming->objects->search.guest)
			look_up_in_guest(naming, lookup);
		return;
	}
	lookup->is_jit = object->is_jit;
	if (object->kind == OBJECT_JIT)
		object = objects_jit_map(naming->objects, map->pid);
	lookup->dso = object->name;
	embedded = &object->path->embedded;
	if (naming->options.skips_symbols && object->kind != OBJECT_JIT_MAP)
		return;
	if (embedded->symbols.symbols.count) {
		uint64_t in_table = object->kind == OBJECT_JIT_FILE
					    ? address
					    : simpleperf_address(embedded, map->extent, map->pgoff, address);

		/* The file can add only the source, and Android's are seldom at hand. */
		if (object->kind == OBJECT_FILE && wants_source(naming) && objects_file(naming->objects, map))
			look_up_in_file(naming, lookup);
		lookup->symbol = symbol_moved(symtab_find(&embedded->symbols, in_table), address - in_table);
		lookup->table.table = NULL;
	} else if (object->kind == OBJECT_FILE) {
		look_up_in_file(naming, lookup);
		/* V8 logs the built-in code that lies in its own binary too. */
		if (!lookup->symbol.name.len && naming->objects->jitdumps.count)
			look_up_in_jitdump(naming, lookup);
	} else if (object->kind == OBJECT_JIT_MAP) {
		look_up_in_anonymous_code(naming, lookup, object);
	} else if (object->kind == OBJECT_KERNEL) {
		look_up_in_kernel(naming, lookup);
	} else if (object->kind == OBJECT_MODULE) {
		look_up_in_module(naming, lookup);
	} else if (object->kind == OBJECT_KSYMBOL) {
		lookup->symbol = (struct symbol_match){ .name = object->path->text, .extent = map->extent };
	}
}

/* For dex code, simpleperf records the address of the call itself. */
static bool is_dex(const struct map *map)
{
	return map && map->object->path->embedded.is_described && map->object->path->embedded.type == DSO_DEX;
}

/* After a call that never returns comes another function, so a caller is looked up one byte earlier. */
static void look_up_frame(struct naming *naming, const struct address *query, struct lookup *lookup)
{
	bool is_caller = query->is_return_address && query->ip != (query->map ? query->map->extent.start : 0) &&
			 !is_dex(query->map);
	struct lookup next;

	look_up(naming, query, query->ip - is_caller, lookup);
	if (!is_caller || lookup->is_jit || (lookup->symbol.name.len && lookup->symbol.extent.end != query->ip))
		return;
	look_up(naming, query, query->ip, &next);
	if (next.symbol.extent.start == query->ip && is_trampoline(next.symbol.name))
		*lookup = next;
}

/* Code without a symbol is named after its file and the function's address there: zstd+0x50ce0. */
static void find_function(struct naming *naming, struct lookup *lookup)
{
	struct symbol_match function = { 0 };
	char start[PUT_MAX];

	if (!unwind_tables_function(unwind_tables_of(lookup->file), lookup->address - lookup->file_shift,
				    &function.extent))
		return;
	function.name = locations_join(naming->objects->locations, base_name(lookup->dso->text), str_of("+"),
				       str_between(start, put_hex(start, function.extent.start)));
	lookup->symbol = symbol_moved(function, lookup->file_shift);
	lookup->table.table = NULL;
}

/* The file's, or else the one that was recorded. */
static const struct interned *build_id_of_lookup(struct naming *naming, const struct lookup *lookup)
{
	const struct object *object = lookup->map ? lookup->map->object : NULL;
	const struct build_id *id = lookup->file		    ? &lookup->file->binary.file.id
				    : !object			    ? NULL
				    : object->kind == OBJECT_KERNEL ? &naming->objects->search.kernel.id
								    : &object->identity.id;

	if (id && !id->len && !lookup->file && !object->path->facts.held_several_files)
		id = &object->path->facts.id;
	return id ? locations_name(naming->objects->locations, str_of(build_id_text(id).hex)) : NULL;
}

void name_address(struct naming *naming, const struct address *address, struct named_address *named,
		  struct jit_sources *sources)
{
	struct locations *locations = naming->objects->locations;
	const struct interned *inlined;
	struct location location;
	struct lookup lookup;
	bool is_entry_stub;

	look_up_frame(naming, address, &lookup);
	is_entry_stub = address->mode == MODE_KERNEL && kernel_is_entry_stub(lookup.symbol);
	location = (struct location){ .dso = lookup.dso, .mode = address->mode, .is_jit = lookup.is_jit };
	if (naming->options.finds_functions && lookup.file && !lookup.symbol.name.len)
		find_function(naming, &lookup);
	if (naming->options.build_ids)
		location.build_id = build_id_of_lookup(naming, &lookup);
	location.sym = locations_symbol(locations, lookup.symbol.name);
	inlined = name_by_source(naming, &lookup, &location);
	*named = (struct named_address){
		.location = locations_intern(locations, &location),
		.inlined = inlined,
		.off = location.sym ? address->ip - lookup.symbol.extent.start : 0,
		.file_off = lookup.map ? map_file_offset(lookup.map, address->ip) : NO_FILE_OFFSET,
		.vaddr = lookup.file ? address->ip - lookup.file_shift : NO_FILE_OFFSET,
		.generation = naming->objects->generation,
		.is_entry_stub = is_entry_stub,
		.has_jit_sources = lookup.jit.files[0],
	};
	lookup.jit.version = jit_sources_version(&lookup.jit);
	if (named->has_jit_sources)
		*sources = lookup.jit;
}

void naming_finish(struct naming *naming)
{
	char *more = naming->bare_count > BARE_NAMES_SHOWN
			     ? mem_printf(" and %zu more", naming->bare_count - BARE_NAMES_SHOWN)
			     : NULL;

	if (naming->bare_count)
		diag_warn(naming->objects->search.diag,
			  "no inlined functions or source lines for %.*s%s: no debug information was found; "
			  "build with -g, install debug files, or pass --symfs DIR or --vmlinux FILE",
			  STR_ARGS(buffer_str(&naming->bare_names)), more ? more : "");
	free(more);
	intern_free(&naming->chains);
	free(naming->chain.items);
	jitdump_function_free(&naming->dumped_function);
	free(naming->bare_names.data);
}
