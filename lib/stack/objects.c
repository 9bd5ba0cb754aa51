#include "stack/objects.h"

#include <sys/mman.h>

#include "perf/wire.h"
#include "symbol/simpleperf.h"

#define PROT_ANDROID_JIT 0x4000

/* What the recording says of a path, whichever file was there. */
struct path {
	struct span text;
	struct build_id id;
	uint64_t inode, generation; /* as last mapped */
	bool held_several_files;    /* so that `id` may be that of another one */
	bool was_warned_of;
	struct simpleperf_table embedded;
};

static struct path *path_named(struct objects *objects, struct span text)
{
	struct interned *entry = intern_add(&objects->paths, text);

	if (!entry->value) {
		struct path *path = arena_alloc(&objects->paths.arena, sizeof *path);

		*path = (struct path){ .text = entry->text };
		entry->value = path;
	}
	return entry->value;
}

/* The name of a module without directory and suffix, or without brackets; empty for anything else. */
static struct span module_name(struct span path)
{
	struct span name = base_name(path);
	const char *suffix = memmem(name.data, name.len, ".ko", strlen(".ko"));

	if (span_starts(path, KERNEL_NAME))
		return span_of("");
	if (span_starts(path, "[") && path.data[path.len - 1] == ']')
		return (struct span){ path.data + 1, path.len - 2 };
	return (struct span){ name.data, suffix ? (size_t)(suffix - name.data) : 0 };
}

static void note_build_id(struct objects *objects, const struct record *r)
{
	struct span path = record_span(r, BUILD_ID_PATH);
	struct build_id id = build_id_of(record_span(r, BUILD_ID_ID));
	uint64_t mode = record_number(r, BUILD_ID_MODE, MODE_USER);
	struct path *known;

	if (mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
		return;
	/* perf records the kernel under the path of its vmlinux, if it found one. */
	if (span_starts(path, KERNEL_NAME) || (mode == MODE_KERNEL && span_starts(base_name(path), "vmlinu")))
		objects->search.kernel_id = id;
	known = path_named(objects, path);
	known->held_several_files |= known->id.len && !build_id_equal(&known->id, &id);
	known->id = id;
}

static void note_feature(struct objects *objects, const struct record *r)
{
	uint64_t feature = record_number(r, FEATURE_NAME, 0);

	if (feature == FEAT_HOSTNAME || feature == FEAT_OSRELEASE)
		*(feature == FEAT_HOSTNAME ? &objects->search.hostname : &objects->search.release) =
			arena_copy(&objects->paths.arena, record_span(r, FEATURE_VALUE));
}

static void note_kallsym(struct objects *objects, const struct record *r)
{
	struct span type = record_span(r, KALLSYMS_TYPE);
	struct kallsym symbol = { record_number(r, KALLSYMS_ADDR, 0), *(type.len ? type.data : "t"),
				  record_span(r, KALLSYMS_SYM), record_span(r, KALLSYMS_MODULE) };

	if (!objects->kernel.is_loaded)
		kernel_add_symbol(&objects->kernel, &symbol);
}

void objects_note(struct objects *objects, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_BUILD_ID)
		note_build_id(objects, r);
	else if (kind == KIND_FEATURE)
		note_feature(objects, r);
	else if (kind == KIND_KALLSYMS)
		note_kallsym(objects, r);
	else if (kind == KIND_DSO || kind == KIND_SYMBOL)
		simpleperf_table_note(
			&path_named(objects, record_span(r, kind == KIND_DSO ? DSO_PATH : SYMBOL_PATH))->embedded, r);
}

/* As the kernel spells it: [snd_pcm] for snd-pcm.ko. */
static const struct interned *shown_module(struct objects *objects, struct span name)
{
	char *text = mem_printf("[%.*s]", SPAN_ARGS(name));
	const struct interned *shown;

	for (char *dash = text; (dash = strchr(dash, '-'));)
		*dash = '_';
	shown = locations_name(objects->locations, span_of(text));
	free(text);
	return shown;
}

static bool known_to_differ(uint64_t a, uint64_t b)
{
	return a && b && a != b;
}

static void note_inode(struct path *path, const struct file_identity *identity)
{
	path->held_several_files |= known_to_differ(path->inode, identity->inode) ||
				    known_to_differ(path->generation, identity->generation);
	path->inode = identity->inode;
	path->generation = identity->generation;
}

static struct object *object_of(struct objects *objects, enum object_kind kind, struct span path,
				struct file_identity identity)
{
	const uint64_t numbers[] = { kind, identity.inode, identity.generation, identity.is_32_bit };
	struct interned *entry;

	objects->key.len = 0;
	buffer_add(&objects->key, numbers, sizeof numbers);
	buffer_add(&objects->key, identity.id.bytes, BUILD_ID_MAX);
	buffer_add(&objects->key, path.data, path.len);
	entry = intern_add(&objects->set, buffer_span(&objects->key));
	if (!entry->value) {
		struct object *object = arena_alloc(&objects->set.arena, sizeof *object);

		*object = (struct object){ .kind = kind, .path = path_named(objects, path), .identity = identity };
		object->name = kind == OBJECT_MODULE ? shown_module(objects, module_name(path))
						     : locations_name(objects->locations, path);
		if (kind == OBJECT_FILE)
			note_inode(object->path, &identity);
		entry->value = object;
	}
	return entry->value;
}

static bool is_anonymous(struct span path)
{
	static const char *const starts[] = { "//anon", "/dev/zero", "/anon_hugepage", "[heap]",
					      "[stack", "/SYSV",     "[anon:",	       "/memfd:" };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (span_starts(path, starts[i]))
			return true;
	return false;
}

static struct object *user_object(struct objects *objects, const struct record *r, struct file_identity identity)
{
	struct span path = record_span(r, MMAP_PATH);
	char jit_map[3 * PUT_MAX];

	if (record_number(r, MMAP_PROT, 0) & PROT_ANDROID_JIT)
		return object_of(objects, OBJECT_JIT_FILE, path, (struct file_identity){ 0 });
	if (is_anonymous(path) && !record_number(r, MMAP_DATA, 0)) {
		const char *end = PUT_LITERAL(put_signed(PUT_LITERAL(jit_map, "/tmp/perf-"), r->pid), ".map");

		return object_of(objects, OBJECT_JIT, (struct span){ jit_map, (size_t)(end - jit_map) },
				 (struct file_identity){ 0 });
	}
	if (span_is(path, VDSO_NAME))
		identity.is_32_bit = record_number(r, MMAP_ADDR, 0) <= UINT32_MAX;
	else if (is_anonymous(path) || span_starts(path, "[") || !path.len)
		return object_of(objects, OBJECT_PLAIN, path, (struct file_identity){ 0 });
	return object_of(objects, OBJECT_FILE, path, identity);
}

static struct object *kernel_object(struct objects *objects, struct span path, struct file_identity identity,
				    struct map *map)
{
	struct kernel_symbols *kernel = &objects->kernel;

	if (!span_starts(path, KERNEL_NAME)) {
		/* A module's symbols are moved to its map, so each place where it is loaded is another object. */
		identity.inode = map->extent.start;
		return object_of(objects, module_name(path).len ? OBJECT_MODULE : OBJECT_PLAIN, path, identity);
	}
	kernel->is_mapped = true;
	kernel->reference = span_from(path_named(objects, path)->text, strlen(KERNEL_NAME));
	kernel->reference_address = map->pgoff;
	kernel->map_end = map->extent.end;
	if (identity.id.len)
		objects->search.kernel_id = identity.id;
	/* Old versions of perf give a start far below the kernel. */
	if (kernel->reference.len && extent_holds(map->extent, map->pgoff))
		map->extent.start = map->pgoff;
	return object_of(objects, OBJECT_KERNEL, span_of(KERNEL_NAME), identity);
}

struct map objects_map(struct objects *objects, const struct record *r)
{
	struct map map = { .since = r->time };
	struct file_identity identity = { 0 };

	if (perf_kind_of(r) == KIND_KSYMBOL) {
		map.extent = extent_of(record_number(r, KSYMBOL_ADDR, 0), record_number(r, KSYMBOL_LEN, 0));
		if (!(record_number(r, KSYMBOL_FLAGS, 0) & KSYMBOL_UNREGISTER))
			map.object = object_of(objects, OBJECT_KSYMBOL, record_span(r, KSYMBOL_SYM), identity);
		return map;
	}
	map.extent = extent_of(record_number(r, MMAP_ADDR, 0), record_number(r, MMAP_LEN, 0));
	map.pgoff = record_number(r, MMAP_PGOFF, 0);
	map.is_executable = record_number(r, MMAP_PROT, 0) ? record_number(r, MMAP_PROT, 0) & PROT_EXEC
							   : !record_number(r, MMAP_DATA, 0);
	identity.inode = record_number(r, MMAP_INODE, 0);
	identity.generation = record_number(r, MMAP_GENERATION, 0);
	identity.id = build_id_of(record_span(r, MMAP_BUILD_ID));
	map.object = record_number(r, MMAP_MODE, MODE_USER) == MODE_KERNEL
			     ? kernel_object(objects, record_span(r, MMAP_PATH), identity, &map)
			     : user_object(objects, r, identity);
	return map;
}

uint64_t map_file_offset(const struct map *map, uint64_t address)
{
	return map->object->kind == OBJECT_FILE ? address - map->extent.start + map->pgoff : NO_FILE_OFFSET;
}

static void warn(struct objects *objects, const struct object *object, const char *reason, const char *advice)
{
	if (!object->path->was_warned_of)
		diag_warn(objects->search.diag, "no symbols for %s: %s%s", object->name->text.data, reason, advice);
	object->path->was_warned_of = true;
}

/* Where the path's id is in doubt the inode decides, but files under --symfs have other inodes. */
static void load(struct objects *objects, struct object *object, struct extent mapped)
{
	if (!object->identity.id.len && (!object->path->held_several_files || objects->search.symfs))
		object->identity.id = object->path->id;
	if (object->kind == OBJECT_FILE)
		object->failure =
			object_file_open(&object->file, &objects->search, object->path->text.data, &object->identity);
	else if (object->kind == OBJECT_MODULE)
		object->failure =
			kernel_find_module(&objects->kernel, &objects->search,
					   (struct span){ object->name->text.data + 1, object->name->text.len - 2 },
					   &object->identity.id, mapped, &object->module);
	object->is_loaded = true;
}

struct object_file *objects_file(struct objects *objects, const struct map *map)
{
	struct object *object = map->object;

	if (object->kind == OBJECT_FILE && !object->is_loaded)
		load(objects, object, map->extent);
	return object->kind == OBJECT_FILE && !object->failure ? &object->file : NULL;
}

static struct span find_in(struct symtab *table, uint64_t address, uint64_t *off)
{
	struct symbol_match match = symtab_find(table, address);

	*off = match.name.len ? address - match.extent.start : 0;
	return match.name;
}

static struct span find_in_jit_map(struct objects *objects, struct object *object, uint64_t address, uint64_t *off)
{
	if (!find_in(&object->jit.symbols, address, off).len && !object->path->was_warned_of &&
	    !jit_map_read(&object->jit, &objects->search, object->path->text.data))
		warn(objects, object, "the runtime that made this code left no such file here",
		     "; have it write one, or pass --symfs DIR with it under tmp/");
	return find_in(&object->jit.symbols, address, off);
}

static struct span find_in_file(struct objects *objects, const struct map *map, uint64_t address, uint64_t *off)
{
	struct object_file *file = objects_file(objects, map);
	const char *failure = file ? object_file_read_symbols(file) : map->object->failure;

	if (failure)
		warn(objects, map->object, failure, "");
	if (!file || !elf_address_of(&file->binary.file, map_file_offset(map, address), &address))
		return span_of("");
	return find_in(&file->symbols, address, off);
}

struct span objects_find(struct objects *objects, const struct map *map, uint64_t address, uint64_t *off)
{
	struct object *object = map->object;
	struct simpleperf_table *embedded = &object->path->embedded;

	if (embedded->symbols.symbols.count)
		return find_in(&embedded->symbols,
			       object->kind == OBJECT_JIT_FILE
				       ? address
				       : simpleperf_address(embedded, map->extent, map->pgoff, address),
			       off);
	switch (object->kind) {
	case OBJECT_FILE:
		return find_in_file(objects, map, address, off);
	case OBJECT_JIT:
		return find_in_jit_map(objects, object, address, off);
	case OBJECT_KERNEL:
		return kernel_find(&objects->kernel, &objects->search, address, off);
	case OBJECT_MODULE:
		if (!object->is_loaded)
			load(objects, object, map->extent);
		if (object->failure && *object->failure)
			warn(objects, object, object->failure,
			     "; pass --kallsyms FILE with /proc/kallsyms of the recorded boot");
		return object->failure ? span_of("")
				       : find_in(object->module.table, address - object->module.shift, off);
	case OBJECT_KSYMBOL:
		*off = address - map->extent.start;
		return object->path->text;
	default:
		return span_of("");
	}
}

void objects_free(struct objects *objects)
{
	for (size_t i = 0; i < objects->set.table.size; i++) {
		const struct interned *entry = objects->set.table.slots[i].value;

		if (entry) {
			symtab_free(&((struct object *)entry->value)->jit.symbols);
			object_file_close(&((struct object *)entry->value)->file);
		}
	}
	for (size_t i = 0; i < objects->paths.table.size; i++) {
		const struct interned *entry = objects->paths.table.slots[i].value;

		if (entry)
			symtab_free(&((struct path *)entry->value)->embedded.symbols);
	}
	kernel_free(&objects->kernel);
	intern_free(&objects->set);
	intern_free(&objects->paths);
	free(objects->key.data);
}
