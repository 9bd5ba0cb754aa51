#include "stack/resolver.h"

#define CACHE_BITS_FIRST 8
#define CACHE_BITS_SPARSE 12
#define CACHE_BITS_MAX 16

/* A profile has few distinct addresses, and each comes very often. */
struct cached {
	uint64_t address;
	uint64_t key; /* its scope or object, plus one for a return address; 0 in an unused entry */
	struct named_address named;
};

_Static_assert(offsetof(struct named_address, location) ==
		       offsetof(struct frame, location) - offsetof(struct frame, off),
	       "a frame and a named address have off, file_off, vaddr and location in the same order");

void resolver_init(struct resolver *resolver, struct locations *locations, const struct symbol_search *search,
		   struct naming_options options)
{
	*resolver = (struct resolver){
		.objects = { .locations = locations, .search = *search },
		.naming = { .options = options, .objects = &resolver->objects, .maps = &resolver->maps },
	};
}

ALWAYS_INLINE struct scope scope_of(const struct resolver *resolver, enum mode mode, int64_t pid, uint64_t time)
{
	struct scope scope = { .mode = mode };

	if (mode == MODE_KERNEL || (mode == MODE_USER && pid >= 0))
		scope.view = maps_view(&resolver->maps, mode == MODE_KERNEL ? KERNEL_PID : pid, time);
	scope.key = 2 * (view_number(scope.view) * MODE_COUNT + mode + 1);
	return scope;
}

ALWAYS_INLINE struct scope user_scope_of(struct resolver *resolver, int64_t pid, uint64_t time)
{
	struct scope scope;

	if (resolver_knows_user_scope(resolver, pid, time))
		return resolver->user_scope;
	scope = scope_of(resolver, MODE_USER, pid, time);
	if (pid >= 0 && maps_view_lasts(&resolver->maps, pid, time)) {
		resolver->user_scope = scope;
		resolver->user_pid = pid;
		resolver->user_time = time;
	}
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

static void warn_if_forgotten(struct resolver *resolver, int64_t pid, uint64_t time)
{
	if (resolver->has_warned_of_forgetting || !resolver->maps.forgotten_until || pid <= 0 ||
	    maps_view(&resolver->maps, pid, time).space)
		return;
	diag_warn(resolver->objects.search.diag,
		  "a sample of process %" PRId64
		  " comes so long after later ones that its maps are forgotten: only the last " STRING_OF(
			  EXITED_KEPT) " processes that exited are kept; put the lines in time order",
		  pid);
	resolver->has_warned_of_forgetting = true;
}

/* They begin small, as touching the pages of large ones would take most of a short run. */
static void grow_caches(struct resolver *resolver)
{
	size_t size;

	resolver->cache_bits = resolver->by_ip ? resolver->cache_bits + 2 : CACHE_BITS_FIRST;
	size = (size_t)1 << resolver->cache_bits;
	free(resolver->cache_memory);
	free(resolver->jit_sources);
	resolver->cache_memory = mem_zeroed(2 * size + 1, sizeof *resolver->by_ip);
	resolver->by_ip = (void *)(resolver->cache_memory + -(uintptr_t)resolver->cache_memory % CACHE_LINE);
	resolver->by_file_offset = resolver->by_ip + size;
	resolver->jit_sources = mem_resize(NULL, size, sizeof *resolver->jit_sources);
}

ALWAYS_INLINE size_t slot_of(const struct resolver *resolver, uint64_t address, uint64_t key)
{
	return (size_t)((address ^ key) * GOLDEN_RATIO >> (64 - resolver->cache_bits));
}

ALWAYS_INLINE bool is_hit(const struct resolver *resolver, const struct cached *entry, uint64_t address, uint64_t key)
{
	return entry->address == address && entry->key == key &&
	       entry->named.generation == resolver->objects.generation;
}

/* Most of what a new process runs, others have run before it, from the same files. */
static bool is_same_in_any_process(const struct resolver *resolver, const struct address *address)
{
	const struct map *map = address->map;

	return map && map->object->kind == OBJECT_FILE && map->object->file && !map->object->rewritten_at &&
	       address->ip != map->extent.start && !map->object->path->embedded.symbols.symbols.count &&
	       !resolver->objects.jitdumps.count;
}

/* A call can be the last instruction of its map. simpleperf's dex code is in maps that are not executable. */
static bool is_outside_code(const struct address *address)
{
	/* A call can be the last instruction of its map. */
	const struct map *map =
		address->map || !address->is_return_address ? address->map : view_find(address->view, address->ip - 1);

	return address->mode == MODE_USER && !(map && (map->is_executable || map->object->path->embedded.is_described));
}

static const struct named_address *name_by_file_offset(struct resolver *resolver, const struct address *address)
{
	uint64_t offset = map_file_offset(address->map, address->ip);
	uint64_t key = ((uint64_t)(address->map->object->number + 1) << 32) + address->is_return_address;
	struct cached *shared = &resolver->by_file_offset[slot_of(resolver, offset, key)];

	if (!is_hit(resolver, shared, offset, key)) {
		*shared = (struct cached){ .address = offset, .key = key };
		name_address(&resolver->naming, address, &shared->named, NULL);
	}
	return &shared->named;
}

static void fill(struct resolver *resolver, size_t slot, struct address *address, uint64_t key)
{
	struct cached *entry = &resolver->by_ip[slot];
	struct named_address *named = &entry->named;

	resolver->misses++;
	entry->address = address->ip;
	entry->key = key;
	address->map = view_find(address->view, address->ip);
	if (is_same_in_any_process(resolver, address))
		*named = *name_by_file_offset(resolver, address);
	else
		name_address(&resolver->naming, address, named, &resolver->jit_sources[slot]);
	named->is_outside_code = is_outside_code(address);
	named->is_plain =
		!named->inlined && !named->is_entry_stub && !named->has_jit_sources && !named->is_outside_code;
}

ALWAYS_INLINE bool is_current(struct resolver *resolver, size_t slot, uint64_t ip, uint64_t key, uint64_t time)
{
	const struct cached *entry = &resolver->by_ip[slot];

	return is_hit(resolver, entry, ip, key) &&
	       (!entry->named.has_jit_sources || jit_name_holds(&resolver->naming, &resolver->jit_sources[slot], time));
}

/* An address may also be in the slot beside its own, so that two hot ones do not keep driving each other out. */
NEVER_INLINE size_t find_or_fill(struct resolver *resolver, size_t slot, struct address *address, uint64_t key)
{
	if (is_current(resolver, slot ^ 1, address->ip, key, address->time)) {
		/* That costs a wrong guess of a branch, so very many such make the cache grow too. */
		resolver->misses += resolver->cache_bits < CACHE_BITS_SPARSE && !(++resolver->near_misses % 16);
		return slot ^ 1;
	}
	if (resolver->by_ip[slot].key && (!resolver->by_ip[slot ^ 1].key || resolver->misses % 2))
		slot ^= 1;
	fill(resolver, slot, address, key);
	return slot;
}

/* Puts the inlined functions' frames before the real one's, and returns that, with room for `left` from there on. */
NEVER_INLINE struct frame *add_inlined(struct resolver *resolver, struct frame *real, struct str inlined, size_t left)
{
	const struct location *const *locations = (const void *)inlined.data;
	size_t count = inlined.len / sizeof *locations, at = (size_t)(real - resolver->frames.items);
	struct frame *frames = ARRAY_RESERVE(&resolver->frames, at + count + left) + at;

	for (size_t i = 0; i < count; i++) {
		frames[i + 1] = frames[i];
		frames[i].location = locations[i];
	}
	return frames + count;
}

/* The hot loop: callers in one scope, for as long as each is in its own slot and needs no more. Returns their end. */
ALWAYS_INLINE struct frame *add_plain_callers(const struct resolver *resolver, const char *chain, size_t count,
					      uint64_t key, uint64_t marker, struct frame *restrict frame)
{
	const struct cached *cache = resolver->by_ip;
	unsigned shift = 64 - resolver->cache_bits;
	uint32_t generation = resolver->objects.generation;

	for (const char *end = chain + 8 * count; chain < end; chain += 8, frame++) {
		uint64_t ip = load64(chain, HOST_IS_BIG);
		const struct cached *entry = &cache[(ip ^ key) * GOLDEN_RATIO >> shift];

		if (UNLIKELY(entry->address != ip) || UNLIKELY(entry->key != key) ||
		    UNLIKELY(entry->named.generation != generation) || UNLIKELY(!entry->named.is_plain))
			break;
		frame->ip = ip;
		frame->context = marker;
		memcpy((char *)frame + offsetof(struct frame, off), &entry->named,
		       offsetof(struct named_address, inlined));
	}
	return frame;
}

/* A large cache lies far from the CPU, so the waits for a chain's entries are made to overlap. */
ALWAYS_INLINE void prefetch_entries(const struct resolver *resolver, const struct value *chain, size_t leaf,
				    uint64_t key)
{
	for (size_t i = leaf; i < chain->number; i++) {
		size_t slot = slot_of(resolver, value_item(chain, i), key + (i > leaf));

		__builtin_prefetch(&resolver->by_ip[slot]);
		__builtin_prefetch(&resolver->by_ip[slot ^ 1]);
	}
}

bool resolver_add_chain(struct resolver *resolver, const struct sample *sample, uint64_t time, enum context context,
			const struct value *chain)
{
	size_t count = (size_t)chain->number;
	uint64_t marker = context;
	bool is_return_address = false, was_in_code = false, is_whole = true;
	struct scope scope = { 0 };
	struct frame *frame;

	if (UNLIKELY(!resolver->by_ip ||
		     (resolver->cache_bits < CACHE_BITS_MAX && resolver->misses >> resolver->cache_bits > 3)))
		grow_caches(resolver);
	if (UNLIKELY(time <= resolver->maps.forgotten_until))
		warn_if_forgotten(resolver, sample->pid, time);
	if (context)
		scope = scope_of(resolver, context_mode(context, sample->mode), sample->pid, time);
	frame = ARRAY_RESERVE(&resolver->frames, resolver->frames.count + count) + resolver->frames.count;
	for (size_t i = 0; i < count; i++) {
		uint64_t ip = value_item(chain, i), key;
		const struct named_address *named;
		size_t slot;

		if (ip == MARKER_USER) {
			marker = CONTEXT_USER;
			scope = user_scope_of(resolver, sample->pid, time);
			if (resolver->cache_bits == CACHE_BITS_MAX)
				prefetch_entries(resolver, chain, i + 1, scope.key);
			is_return_address = false;
			continue;
		}
		if (is_marker(ip)) {
			context = context_of(ip);
			marker = context ? context : ip;
			scope = scope_of(resolver, context_mode(context, sample->mode), sample->pid, time);
			is_return_address = false;
			continue;
		}
		if (UNLIKELY(!marker)) {
			enum mode last_mode = scope.mode;

			scope = guess_scope(resolver, sample, time, ip);
			is_return_address &= scope.mode == last_mode;
		}
		key = scope.key + is_return_address;
		slot = slot_of(resolver, ip, key);
		if (UNLIKELY(!is_current(resolver, slot, ip, key, time)))
			slot = find_or_fill(
				resolver, slot,
				&(struct address){ ip, time, scope.view, NULL, scope.mode, is_return_address }, key);
		named = &resolver->by_ip[slot].named;
		/* If the frame before it was in no code either, it is rather the maps that are missing. */
		if (UNLIKELY(named->is_outside_code) && is_return_address && was_in_code && marker &&
		    (ip || i + 1 < count || !resolver->keeps_final_zero)) {
			is_whole = false;
			break;
		}
		was_in_code = !named->is_outside_code;
		*frame = (struct frame){ ip, marker, named->off, named->file_off, named->vaddr, named->location };
		if (UNLIKELY(named->inlined))
			frame = add_inlined(resolver, frame, named->inlined->text, count - i);
		frame++;
		is_return_address = !named->is_entry_stub;
		if (marker && is_return_address) {
			struct frame *first = frame;

			frame = add_plain_callers(resolver, (const char *)chain->data + 8 * (i + 1), count - i - 1,
						  scope.key + 1, marker, first);
			i += (size_t)(frame - first);
			was_in_code |= frame != first;
		}
	}
	resolver->frames.count = (size_t)(frame - resolver->frames.items);
	return is_whole;
}

void resolver_finish(struct resolver *resolver)
{
	naming_finish(&resolver->naming);
}

void resolver_free(struct resolver *resolver)
{
	naming_free(&resolver->naming);
	objects_free(&resolver->objects);
	maps_free(&resolver->maps);
	free(resolver->cache_memory);
	free(resolver->jit_sources);
	free(resolver->frames.items);
}
