/* The kernel and its modules are named by a kallsyms. Their ELF files add the source, and a vmlinux can stand in. */
#include <errno.h>

#include "stack/naming/lookup.h"
#include "symbol/elf_symbols.h"

/* NULL if it fits the recording. */
static const char *relocate_vmlinux(struct elf *elf, const struct recorded_kernel *kernel, uint64_t *shift)
{
	uint64_t linked;

	if (kernel->id.len && !build_id_equal(&kernel->id, &elf->id))
		return "its build id is not the recorded one";
	if (!kernel->is_mapped)
		return NULL;
	if (!kernel->reference_address)
		return "the recording does not say where the kernel lay";
	if (!elf_symbol_address(elf, kernel->reference.len ? kernel->reference : span_of("_text"), &linked))
		return "it lacks the symbol, _text or _stext, by which it could be relocated";
	*shift = kernel->reference_address - linked;
	return *shift % KERNEL_PAGE ? "it is of another kernel" : NULL;
}

static struct object_file *vmlinux_of(struct naming *naming)
{
	const struct symbol_search *search = &naming->objects->search;
	const char *failure = NULL;
	struct found_file found;

	if (naming->has_sought_vmlinux)
		return naming->vmlinux;
	naming->has_sought_vmlinux = true;
	if (search->vmlinux ? found_file_open(&found, mem_printf("%s", search->vmlinux))
			    : debug_file_find_kernel(search, NULL, &search->kernel.id, &found)) {
		failure = relocate_vmlinux(&found.elf, &search->kernel, &naming->vmlinux_shift);
		if (found_file_keep_if(&found, !failure))
			naming->vmlinux = object_files_add(&naming->objects->files, search, NULL, 0, &found);
	} else {
		failure = open_failure(errno);
	}
	if (failure && search->vmlinux)
		diag_warn(search->diag, "--vmlinux %s is not used: %s", search->vmlinux, failure);
	return naming->vmlinux;
}

static bool load_kallsyms(struct naming *naming)
{
	struct objects *objects = naming->objects;

	if (kernel_load(&objects->kernel, &objects->search))
		return true;
	if (objects->kernel.failure && !naming->has_warned_of_kernel && !vmlinux_of(naming)) {
		diag_warn(objects->search.diag,
			  "no symbols for " KERNEL_NAME ": %s; pass --kallsyms FILE with root's copy of /proc/kallsyms "
			  "from the recorded machine%s%s%s",
			  objects->kernel.failure, objects->kernel.path ? " (tried " : "",
			  objects->kernel.path ? objects->kernel.path : "", objects->kernel.path ? ")" : "");
		naming->has_warned_of_kernel = true;
	}
	return false;
}

/* Gives the source only if the file has a symbol where the kallsyms has, in case it is laid out otherwise. */
static void use_file_if_alike(struct lookup *lookup, struct object_file *file, uint64_t shift)
{
	struct symbol_match own = object_file_symbol(file, lookup->address - shift);

	if (own.name.len && lookup->symbol.name.len && own.extent.start + shift == lookup->symbol.extent.start) {
		lookup->file = file;
		lookup->file_shift = shift;
	}
}

static const char *find_module(struct objects *objects, const struct map *map)
{
	struct object *object = map->object;
	struct span shown = object->name->text;

	if (!object->identity.id.len)
		object->identity.id = object->path->facts.id;
	return object->module.table ? NULL
				    : kernel_find_module(&objects->kernel, &objects->search,
							 (struct span){ shown.data + 1, shown.len - 2 },
							 &object->identity.id, map->extent, &object->module);
}

/* No record tells of a module that is loaded while recording, so only the recorded boot's kallsyms can. */
static void look_up_in_late_module(struct naming *naming, struct lookup *lookup)
{
	struct objects *objects = naming->objects;
	const struct map *witness = &objects->newest_module;
	const struct kernel_module *module;

	if (witness->object && !find_module(objects, witness) && witness->object->module.shift)
		return;
	module = kernel_find_late_module(&objects->kernel, &objects->search, lookup->address, &lookup->symbol);
	if (module)
		lookup->dso = objects_module_name(objects, module->name);
}

/* The kernel's map leaves out the code that runs at boot, and raw SPE comes with no maps at all. */
void look_up_in_kernel(struct naming *naming, struct lookup *lookup)
{
	const struct symbol_search *search = &naming->objects->search;
	bool has_kallsyms = load_kallsyms(naming);
	struct object_file *vmlinux =
		!has_kallsyms || search->vmlinux || wants_source(naming) ? vmlinux_of(naming) : NULL;
	uint64_t shift = naming->vmlinux_shift;

	if (has_kallsyms)
		lookup->symbol = kernel_find(&naming->objects->kernel, lookup->address);
	else if (vmlinux)
		lookup->symbol = symbol_moved(object_file_symbol(vmlinux, lookup->address - shift), shift);
	if (!lookup->symbol.name.len) {
		if (has_kallsyms && !lookup->map)
			look_up_in_late_module(naming, lookup);
		return;
	}
	lookup->dso = locations_name(naming->objects->locations, span_of(KERNEL_NAME));
	if (vmlinux && search->kernel.id.len) {
		lookup->file = vmlinux;
		lookup->file_shift = shift;
	} else if (vmlinux) {
		use_file_if_alike(lookup, vmlinux, shift);
	} else if (wants_source(naming) && lookup->map) {
		note_lack_of_debug_info(naming, lookup->map->object);
	}
}

void look_up_in_module(struct naming *naming, struct lookup *lookup)
{
	struct objects *objects = naming->objects;
	struct object *object = lookup->map->object;
	const char *failure = load_kallsyms(naming) ? find_module(objects, lookup->map) : objects->kernel.failure;
	struct found_file found;

	if (!object->module.table) {
		if (failure && !naming->has_warned_of_kernel)
			warn_of_no_symbols(naming, object, failure,
					   "; pass --kallsyms FILE with /proc/kallsyms of the recorded boot");
		return;
	}
	lookup->symbol = symbol_moved(symtab_find(object->module.table, lookup->address - object->module.shift),
				      object->module.shift);
	if (!wants_source(naming))
		return;
	if (!object->searches &&
	    debug_file_find_kernel(&objects->search, object->path->text.data, &object->identity.id, &found))
		object->file = object_files_add(&objects->files, &objects->search, object->path->text.data, 0, &found);
	object->searches = 1;
	if (object->file)
		use_file_if_alike(lookup, object->file, lookup->map->extent.start);
	else
		note_lack_of_debug_info(naming, object);
}
