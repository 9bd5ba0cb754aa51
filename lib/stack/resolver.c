#include "stack/resolver.h"

#define CACHE_BITS_FIRST 10
#define CACHE_BITS_MAX 16

/* What an address meant in one view and mode. A profile has few distinct addresses, and each comes very often. */
struct cached {
	uint64_t ip, scope;
	uint64_t off, file_off;
	const struct location *location;
	uint32_t generation; /* one more than the objects' when it was filled; 0 in an unused entry */
};

/* Where the addresses of one mode are looked up. */
struct scope {
	enum mode mode;
	struct view view;
	uint64_t number;
};

static void note_fork(struct resolver *resolver, const struct record *r)
{
	int64_t parent = (int64_t)record_number(r, FORK_PPID, (uint64_t)r->pid);

	/* A thread shares its process's maps, and for a task that was already running perf lists them all. */
	if (r->pid >= 0 && r->pid == r->tid && r->pid != parent && !record_number(r, FORK_SYNTHETIC, 0))
		maps_fork(&resolver->maps, r->pid, r->time,
			  parent < 0 ? (struct view){ 0 } : maps_view(&resolver->maps, parent, NO_TIME));
}

/* An exec leaves the old maps until new ones cover them, as the stack of execve() itself still points there. */
void resolver_note(struct resolver *resolver, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_MMAP || kind == KIND_MMAP2 || kind == KIND_KSYMBOL) {
		uint64_t mode = kind == KIND_KSYMBOL ? MODE_KERNEL : record_number(r, MMAP_MODE, MODE_USER);

		if (mode == MODE_KERNEL || (mode != MODE_GUEST_KERNEL && mode != MODE_GUEST_USER && r->pid >= 0))
			maps_add(&resolver->maps, mode == MODE_KERNEL ? KERNEL_PID : r->pid,
				 objects_map(&resolver->objects, r));
	} else if (kind == KIND_FORK) {
		note_fork(resolver, r);
	} else {
		objects_note(&resolver->objects, r);
	}
}

ALWAYS_INLINE struct scope scope_of(const struct resolver *resolver, enum mode mode, int64_t pid, uint64_t time)
{
	struct scope scope = { .mode = mode };

	if (mode == MODE_KERNEL || (mode == MODE_USER && pid >= 0))
		scope.view = maps_view(&resolver->maps, mode == MODE_KERNEL ? KERNEL_PID : pid, time);
	scope.number = view_number(scope.view) * MODE_COUNT + mode;
	return scope;
}

/* For an address without a marker before it. The sample's own mode is tried first, as on s390 the two overlap. */
static struct scope guess_scope(const struct resolver *resolver, const struct sample *sample, uint64_t time,
				uint64_t ip)
{
	enum mode modes[] = { MODE_USER, MODE_KERNEL };

	for (size_t i = 0; i < COUNT_OF(modes) && sample->mode <= MODE_USER; i++) {
		struct scope scope = scope_of(resolver, modes[i ^ (sample->mode == MODE_KERNEL)], sample->pid, time);
		const struct map *map = view_find(scope.view, ip);

		/* A kernel whose address was hidden is recorded as covering everything. */
		if (map && (map->extent.start || scope.mode == MODE_USER))
			return scope;
	}
	return scope_of(resolver, sample->mode, sample->pid, time);
}

static void look_up(struct resolver *resolver, const struct scope *scope, uint64_t ip, struct cached *entry)
{
	struct objects *objects = &resolver->objects;
	const struct map *map = view_find(scope->view, ip);
	const struct interned *dso = NULL;
	struct span sym = span_of("");

	resolver->misses++;
	*entry = (struct cached){
		.ip = ip, .scope = scope->number, .file_off = NO_FILE_OFFSET, .generation = objects->generation + 1
	};
	if (map) {
		dso = map->object->name;
		entry->file_off = map_file_offset(map, ip);
		if (!resolver->skips_symbols)
			sym = objects_find(objects, map, ip, &entry->off);
	} else if (scope->mode == MODE_KERNEL && !resolver->skips_symbols) {
		/* The kernel's map leaves out the code that runs at boot, and raw SPE comes with no maps at all. */
		sym = kernel_find(&objects->kernel, &objects->search, ip, &entry->off);
		dso = sym.len ? locations_name(objects->locations, span_of(KERNEL_NAME)) : NULL;
	}
	entry->location = locations_find(objects->locations, dso, locations_name(objects->locations, sym), scope->mode);
}

/* It begins small, as touching the pages of a large one would take most of a short run. */
static void grow_cache(struct resolver *resolver)
{
	resolver->cache_bits = resolver->cache ? resolver->cache_bits + 2 : CACHE_BITS_FIRST;
	free(resolver->cache);
	resolver->cache = mem_zeroed((size_t)1 << resolver->cache_bits, sizeof *resolver->cache);
}

void resolver_add_chain(struct resolver *resolver, const struct sample *sample, uint64_t time, enum context context,
			const struct value *chain)
{
	size_t count = (size_t)chain->number;
	uint64_t marker = context;
	struct scope scope = { 0 };
	struct frame *frame;

	if (UNLIKELY(!resolver->cache ||
		     (resolver->cache_bits < CACHE_BITS_MAX && resolver->misses >> resolver->cache_bits > 3)))
		grow_cache(resolver);
	if (context)
		scope = scope_of(resolver, context_mode(context, sample->mode), sample->pid, time);
	frame = ARRAY_RESERVE(&resolver->frames, resolver->frames.count + count) + resolver->frames.count;
	for (size_t i = 0; i < count; i++) {
		uint64_t ip = value_item(chain, i);
		struct cached *entry;

		if (is_marker(ip)) {
			context = context_of(ip);
			marker = context ? context : ip;
			scope = scope_of(resolver, context_mode(context, sample->mode), sample->pid, time);
			continue;
		}
		if (UNLIKELY(!marker))
			scope = guess_scope(resolver, sample, time, ip);
		entry = &resolver->cache[(ip ^ scope.number) * GOLDEN_RATIO >> (64 - resolver->cache_bits)];
		if (UNLIKELY(entry->ip != ip || entry->scope != scope.number ||
			     entry->generation != resolver->objects.generation + 1))
			look_up(resolver, &scope, ip, entry);
		*frame++ = (struct frame){ ip, marker, entry->off, entry->file_off, NO_FILE_OFFSET, entry->location };
	}
	resolver->frames.count = (size_t)(frame - resolver->frames.items);
}

void resolver_free(struct resolver *resolver)
{
	objects_free(&resolver->objects);
	maps_free(&resolver->maps);
	free(resolver->cache);
	free(resolver->frames.items);
}
