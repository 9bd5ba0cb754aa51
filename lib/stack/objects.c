#include "stack/objects.h"

#include <sys/mman.h>

#include "perf/wire.h"

#define PROT_ANDROID_JIT 0x4000
#define DELETED " (deleted)"
/* A 32-bit task has its vdso high in its 4 GiB. `perf inject --aslr` moves that of any task far lower. */
#define LOWEST_32_BIT_VDSO 0x20000000
/* The first process that is seen to run a container's file may have exited already. */
#define SEARCHES_MAX 16

static struct recorded_path *path_named(struct objects *objects, struct str text)
{
	struct interned *entry = intern_add(&objects->paths, text);

	if (!entry->value) {
		struct recorded_path *path = arena_alloc(&objects->paths.arena, sizeof *path);

		path->text = entry->text;
		text.len -= str_ends(text, DELETED) ? strlen(DELETED) : 0;
		path->file_path = arena_copy(&objects->paths.arena, text).data;
		entry->value = path;
	}
	return entry->value;
}

/* The name of a module without directory and suffix, or without brackets; empty for anything else. */
static struct str module_name(struct str path)
{
	struct str name = base_name(path);
	const char *suffix = memmem(name.data, name.len, ".ko", strlen(".ko"));

	if (str_starts(path, "[") && path.data[path.len - 1] == ']')
		return (struct str){ path.data + 1, path.len - 2 };
	return (struct str){ name.data, suffix ? (size_t)(suffix - name.data) : 0 };
}

static void note_build_id(struct objects *objects, const struct record *r)
{
	struct str path = record_str(r, BUILD_ID_PATH);
	struct build_id id = build_id_of(record_str(r, BUILD_ID_ID));
	uint64_t mode = record_number(r, BUILD_ID_MODE, MODE_USER);
	struct recorded_path *known;

	if (mode == MODE_GUEST_KERNEL || mode == MODE_GUEST_USER)
		return;
	/* perf records the kernel under the path of its vmlinux, if it found one. */
	if (str_starts(path, KERNEL_NAME) || (mode == MODE_KERNEL && str_starts(base_name(path), "vmlinu")))
		objects->search.kernel.id = id;
	known = path_named(objects, path);
	if (build_id_equal(&known->facts.id, &id))
		return;
	known->facts.held_several_files |= known->facts.id.len;
	/* A second id is that of a second file, but a first one that comes late corrects what was assumed. */
	if (!known->facts.id.len) {
		known->id_changes++;
		objects->generation++;
	}
	known->facts.id = id;
}

static void note_feature(struct objects *objects, const struct record *r)
{
	uint64_t feature = record_number(r, FEATURE_NAME, 0);

	if (feature == FEAT_HOSTNAME || feature == FEAT_OSRELEASE)
		*(feature == FEAT_HOSTNAME ? &objects->search.hostname : &objects->search.release) =
			arena_copy(&objects->paths.arena, record_str(r, FEATURE_VALUE));
	else if (feature == FEAT_SAMPLE_TIME)
		objects->search.last_time = record_number(r, FEATURE_LAST, 0);
}

static void note_kallsym(struct objects *objects, const struct record *r)
{
	struct str type = record_str(r, KALLSYMS_TYPE);
	struct kallsym symbol = { record_number(r, KALLSYMS_ADDR, 0), *(type.len ? type.data : "t"),
				  record_str(r, KALLSYMS_SYM), record_str(r, KALLSYMS_MODULE) };

	kernel_note_symbol(&objects->kernel, &objects->search, &symbol);
}

void objects_note(struct objects *objects, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_ATTR && record_number(r, ATTR_FLAGS, 0) & FLAG_USE_CLOCKID) {
		objects->search.has_own_clock = true;
		objects->search.clock = (int)record_number(r, ATTR_CLOCKID, 0);
	}
	if (kind == KIND_BUILD_ID)
		note_build_id(objects, r);
	else if (kind == KIND_FEATURE)
		note_feature(objects, r);
	else if (kind == KIND_KALLSYMS)
		note_kallsym(objects, r);
	else if (kind == KIND_DSO || kind == KIND_SYMBOL)
		simpleperf_table_note(
			&path_named(objects, record_str(r, kind == KIND_DSO ? DSO_PATH : SYMBOL_PATH))->embedded, r);
	objects->generation += kind == KIND_KALLSYMS || kind == KIND_DSO || kind == KIND_SYMBOL;
}

const struct interned *objects_module_name(struct objects *objects, struct str name)
{
	char *text = mem_printf("[%.*s]", STR_ARGS(name));
	const struct interned *shown;

	for (char *dash = text; (dash = strchr(dash, '-'));)
		*dash = '_';
	shown = locations_name(objects->locations, str_of(text));
	free(text);
	return shown;
}

static bool known_to_differ(uint64_t a, uint64_t b)
{
	return a && b && a != b;
}

static void note_file(struct objects *objects, struct recorded_path *path, const struct file_identity *identity)
{
	struct interned *base =
		objects->search.symfs ? intern_add(&objects->base_names, base_name(str_of(path->file_path))) : NULL;

	if (base && !base->value)
		base->value = path;
	else if (base && strcmp(((struct recorded_path *)base->value)->file_path, path->file_path))
		path->facts.shares_base_name = ((struct recorded_path *)base->value)->facts.shares_base_name = true;
	path->facts.held_several_files |= known_to_differ(path->inode, identity->inode) ||
					  known_to_differ(path->generation, identity->generation);
	path->inode = identity->inode;
	path->generation = identity->generation;
}

static struct object *object_of(struct objects *objects, enum object_kind kind, struct str path,
				struct file_identity identity)
{
	const uint64_t numbers[] = { kind, identity.inode, identity.generation, identity.is_32_bit, identity.rewrites };
	struct interned *entry;

	objects->key.len = 0;
	buffer_add(&objects->key, numbers, sizeof numbers);
	buffer_add(&objects->key, identity.id.bytes, BUILD_ID_MAX);
	buffer_add(&objects->key, path.data, path.len);
	entry = intern_add(&objects->set, buffer_str(&objects->key));
	if (!entry->value) {
		struct object *object = arena_alloc(&objects->set.arena, sizeof *object);

		*object = (struct object){ .kind = kind, .path = path_named(objects, path), .identity = identity };
		object->name = kind == OBJECT_MODULE ? objects_module_name(objects, module_name(path))
						     : locations_name(objects->locations, path);
		object->number = entry->number;
		object->is_jit = kind == OBJECT_JIT || kind == OBJECT_JIT_FILE ||
				 (kind == OBJECT_FILE && is_injected_jit_file(path));
		if (kind == OBJECT_FILE)
			note_file(objects, object->path, &identity);
		entry->value = object;
	}
	return entry->value;
}

static bool is_anonymous(struct str path)
{
	static const char *const starts[] = { "//anon", "/dev/zero", "/anon_hugepage", "[heap]",
					      "[stack", "/SYSV",     "[anon:",	       "/memfd:" };

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (str_starts(path, starts[i]))
			return true;
	return str_starts(base_name(path), "libhugetlbfs.tmp.");
}

/* In a live pipeline, a file that was read already may have been rewritten before this map of it. */
static struct object *file_object(struct objects *objects, struct str path, struct file_identity identity,
				  uint64_t time)
{
	struct object *first = object_of(objects, OBJECT_FILE, path, identity),
		      *object = first->latest ? first->latest : first;
	struct mapped_file wanted = { .path = object->path->file_path, .identity = identity };

	if (!object->file || objects->search.written.tv_sec || object->path->facts.id.len || time == NO_TIME ||
	    time - object->checked_at < CLOCK_OFFSET_NS)
		return object;
	if (mapped_file_rewritten_at(&objects->search, &wanted, NULL) > object->checked_at) {
		identity.rewrites = object->identity.rewrites + 1;
		return first->latest = object_of(objects, OBJECT_FILE, path, identity);
	}
	object->checked_at = time;
	return object;
}

static struct object *user_object(struct objects *objects, const struct record *r, struct file_identity identity,
				  struct map *map)
{
	struct str path = record_str(r, MMAP_PATH);
	uint64_t prot = record_number(r, MMAP_PROT, 0);

	map->is_executable = prot ? prot & PROT_EXEC : !record_number(r, MMAP_DATA, 0);
	if (prot & PROT_ANDROID_JIT)
		return object_of(objects, OBJECT_JIT_FILE, path, (struct file_identity){ 0 });
	if (is_anonymous(path) && !record_number(r, MMAP_DATA, 0))
		return object_of(objects, OBJECT_JIT, str_of("//anon"), (struct file_identity){ 0 });
	if (str_is(path, VDSO_NAME))
		identity.is_32_bit = map->extent.start >= LOWEST_32_BIT_VDSO && map->extent.start <= UINT32_MAX;
	else if (is_anonymous(path) || str_starts(path, "[") || !path.len)
		return object_of(objects, OBJECT_PLAIN, path, (struct file_identity){ 0 });
	/* perf makes up the generation of these, and gives the file's mode as the protection. */
	if (identity.generation == 1 && is_injected_jit_file(path)) {
		identity.generation = 0;
		map->is_executable = true;
	}
	return file_object(objects, path, identity, r->time);
}

static void note_kernel_map(struct objects *objects, struct str path, const struct build_id *id, struct map *map)
{
	struct recorded_kernel *kernel = &objects->search.kernel;

	recorded_kernel_note_map(kernel, path_named(objects, path)->text, map->extent, map->pgoff, id);
	/* Old versions of perf give a start far below the kernel. */
	if (kernel->reference.len && extent_holds(map->extent, map->pgoff))
		map->extent.start = map->pgoff;
	objects->kernel.is_checked = false;
}

static struct object *kernel_object(struct objects *objects, struct str path, struct file_identity identity,
				    struct map *map)
{
	if (str_starts(path, KERNEL_NAME)) {
		note_kernel_map(objects, path, &identity.id, map);
		return object_of(objects, OBJECT_KERNEL, str_of(KERNEL_NAME), identity);
	}
	/* A module's symbols are relocated to its map, so each place where it is loaded is another object. */
	identity.inode = map->extent.start;
	return object_of(objects, module_name(path).len ? OBJECT_MODULE : OBJECT_PLAIN, path, identity);
}

struct map objects_map(struct objects *objects, const struct record *r)
{
	struct map map = { .since = r->time, .pid = (int32_t)r->pid, .is_executable = true };
	struct file_identity identity = { 0 };

	if (perf_kind_of(r) == KIND_KSYMBOL) {
		map.extent = extent_of(record_number(r, KSYMBOL_ADDR, 0), record_number(r, KSYMBOL_LEN, 0));
		if (!(record_number(r, KSYMBOL_FLAGS, 0) & KSYMBOL_UNREGISTER))
			map.object = object_of(objects, OBJECT_KSYMBOL, record_str(r, KSYMBOL_SYM), identity);
		return map;
	}
	map.extent = extent_of(record_number(r, MMAP_ADDR, 0), record_number(r, MMAP_LEN, 0));
	map.pgoff = record_number(r, MMAP_PGOFF, 0);
	identity.inode = record_number(r, MMAP_INODE, 0);
	identity.generation = record_number(r, MMAP_GENERATION, 0);
	identity.id = build_id_of(record_str(r, MMAP_BUILD_ID));
	map.object = record_number(r, MMAP_MODE, MODE_USER) == MODE_KERNEL
			     ? kernel_object(objects, record_str(r, MMAP_PATH), identity, &map)
			     : user_object(objects, r, identity, &map);
	if (map.object->kind == OBJECT_MODULE)
		recorded_kernel_note_module(&objects->search.kernel, map.extent);
	if (map.object->kind == OBJECT_MODULE && !objects->newest_module.object)
		objects->newest_module = map;
	return map;
}

static void search_for_file(struct objects *objects, const struct map *map)
{
	struct object *object = map->object;
	/* A 64-bit perf records the build id of a 32-bit process's vdso under another name than its map has. */
	const struct interned *vdso32 =
		object->identity.is_32_bit ? intern_find(&objects->paths, str_of("[vdso32]")) : NULL;
	const struct recorded_path *described = vdso32 ? vdso32->value : object->path;
	struct mapped_file wanted = { object->path->file_path, map->pid, object->identity, described->facts,
				      map->extent };
	const struct interned *before = object->file;
	struct found_file found;

	free(object->failure);
	object->failure = mapped_file_find(&objects->search, &wanted, &found);
	object->file = object->failure ? NULL : object_files_add(&objects->search, wanted.path, map->pid, &found);
	object->rewritten_at = object->file ? mapped_file_rewritten_at(&objects->search, &wanted, &found.status) : 0;
	/* Most files were built before the recording began. */
	if (object->rewritten_at <= objects->first_time || (!objects->first_time && object->rewritten_at != UINT64_MAX))
		object->rewritten_at = 0;
	objects->generation += object->searches++ && object->file != before;
	object->searched_pid = map->pid;
	object->checked_at = map->since;
	object->id_changes = object->path->id_changes;
}

struct object_file *objects_file(struct objects *objects, const struct map *map)
{
	struct object *object = map->object;
	bool is_new_process = !object->file && object->searched_pid != map->pid && object->searches < SEARCHES_MAX;

	if (object->kind != OBJECT_FILE)
		return NULL;
	if (!object->searches || object->id_changes != object->path->id_changes ||
	    (object->file && !object->file->value) ||
	    (is_new_process && mapped_file_has_own_root(&objects->search, map->pid))) {
		search_for_file(objects, map);
	} else if (is_new_process) {
		object->searched_pid = map->pid;
		object->searches++;
	}
	return map->since < object->rewritten_at ? NULL : object_files_use(objects->search.files, object->file);
}

struct object *objects_jit_map(struct objects *objects, int64_t pid)
{
	struct object *object = table_get(&objects->jit_maps, (uint64_t)pid);

	if (!object) {
		char *path = mem_printf("/tmp/perf-%" PRId64 ".map", pid);

		object = object_of(objects, OBJECT_JIT_MAP, str_of(path), (struct file_identity){ 0 });
		table_put(&objects->jit_maps, (uint64_t)pid, object);
		free(path);
	}
	return object;
}

struct map objects_jitdump_entry(struct objects *objects, struct map map)
{
	map.extent = extent_of(JITDUMP_ADDRESS, 1);
	map.object = object_of(objects, OBJECT_JITDUMP, map.object->path->text, map.object->identity);
	table_put(&objects->jitdumps, (uint64_t)map.pid, map.object);
	return map;
}

/* They are read again if they are needed after all. */
static void drop_jit_symbols(struct object *object)
{
	if (!object)
		return;
	if (object->jit_map)
		jit_map_free(object->jit_map);
	if (object->jitdump) {
		watched_file_free(&object->jitdump->file);
		jitdump_free(&object->jitdump->dump);
	}
	free(object->jit_map);
	free(object->jitdump);
	object->jit_map = NULL;
	object->jitdump = NULL;
	object->jit_version++;
}

void objects_forget_process(struct objects *objects, int64_t pid)
{
	drop_jit_symbols(table_get(&objects->jit_maps, (uint64_t)pid));
	drop_jit_symbols(table_get(&objects->jitdumps, (uint64_t)pid));
}

void objects_free(struct objects *objects)
{
	FOR_EACH (slot, objects->set.table.slots, objects->set.table.size) {
		const struct interned *entry = slot->value;

		if (entry) {
			drop_jit_symbols(entry->value);
			free(((struct object *)entry->value)->failure);
		}
	}
	FOR_EACH (slot, objects->paths.table.slots, objects->paths.table.size) {
		const struct interned *entry = slot->value;

		if (entry)
			symtab_free(&((struct recorded_path *)entry->value)->embedded.symbols);
	}
	object_files_end_recording(objects->search.files);
	kernel_end_recording(&objects->kernel, &objects->search);
	table_free(&objects->jit_maps);
	table_free(&objects->jitdumps);
	intern_free(&objects->set);
	intern_free(&objects->base_names);
	intern_free(&objects->paths);
	free(objects->key.data);
}
