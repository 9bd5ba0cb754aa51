#include "stack/resolver.h"

void resolver_init(struct resolver *resolver, struct locations *locations, const struct symbol_search *search,
		   struct naming_options options)
{
	*resolver = (struct resolver){
		.objects = { .locations = locations, .search = *search },
		.naming = { .options = options, .objects = &resolver->objects, .maps = &resolver->maps },
		.names.naming = &resolver->naming,
	};
}

static inline struct scope scope_of(const struct resolver *resolver, enum mode mode, int64_t pid, uint64_t time)
{
	struct scope scope = { .mode = mode };

	if (mode == MODE_KERNEL || (mode == MODE_USER && pid >= 0))
		scope.view = maps_view(&resolver->maps, mode == MODE_KERNEL ? KERNEL_PID : pid, time);
	scope.key = 2 * (view_number(scope.view) * MODE_COUNT + mode + 1);
	return scope;
}

static inline struct scope user_scope_of(struct resolver *resolver, int64_t pid, uint64_t time)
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

/* A frame ends as a named_address begins, so that part is copied in wide moves. */
static inline void set_frame(struct frame *frame, uint64_t ip, int32_t marker, const struct named_address *named)
{
	_Static_assert(offsetof(struct frame, location) ==
			       offsetof(struct frame, off) + offsetof(struct named_address, location),
		       "");
	frame->ip = ip;
	frame->context = marker;
	frame->line = 0;
	memcpy((char *)frame + offsetof(struct frame, off), named, offsetof(struct named_address, inlined));
}

/* Puts the inlined functions' frames before the real one's, and returns that, with room for `left` from there on. */
static struct frame *add_inlined(struct resolver *resolver, struct frame *real, struct str inlined, size_t left)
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
NEVER_INLINE struct frame *add_plain_callers(const struct resolver *resolver, const char *chain, size_t count,
					     uint64_t key, int32_t marker, struct frame *restrict frame)
{
	const struct name_cache cache = resolver->names;
	uint32_t generation = resolver->objects.generation;

	for (const char *end = chain + 8 * count; chain < end; chain += 8) {
		uint64_t ip = load64(chain, HOST_IS_BIG);
		const struct cached_name *entry = &cache.by_ip[name_cache_slot(&cache, ip, key)];

		if (UNLIKELY(!cached_name_is(entry, ip, key, generation)) || UNLIKELY(!entry->named.is_plain))
			break;
		set_frame(frame++, ip, marker, &entry->named);
	}
	return frame;
}

/* A large cache lies far from the CPU, so the waits for a chain's entries are made to overlap. */
static inline void prefetch_entries(const struct resolver *resolver, const struct value *chain, size_t leaf,
				    uint64_t key)
{
	for (size_t i = leaf; i < chain->number; i++) {
		size_t slot = name_cache_slot(&resolver->names, value_item(chain, i), key + (i > leaf));

		__builtin_prefetch(&resolver->names.by_ip[slot]);
		__builtin_prefetch(&resolver->names.by_ip[slot ^ 1]);
	}
}

bool resolver_add_chain(struct resolver *resolver, const struct sample *sample, uint64_t time, enum context context,
			const struct value *chain)
{
	size_t count = (size_t)chain->number;
	int32_t marker = (int32_t)context;
	bool is_return_address = false, was_in_code = false, is_whole = true;
	struct scope scope = { 0 };
	struct frame *frame;

	name_cache_prepare(&resolver->names);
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
			if (resolver->names.bits == NAME_CACHE_BITS_MAX)
				prefetch_entries(resolver, chain, i + 1, scope.key);
			is_return_address = false;
			continue;
		}
		if (is_marker(ip)) {
			context = context_of(ip);
			marker = (int32_t)(context ? context : ip);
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
		slot = name_cache_slot(&resolver->names, ip, key);
		if (UNLIKELY(!name_cache_holds(&resolver->names, slot, ip, key, time)))
			slot = name_cache_find_or_fill(&resolver->names, slot,
						       &(struct address){ .ip = ip,
									  .time = time,
									  .view = scope.view,
									  .mode = scope.mode,
									  .is_return_address = is_return_address },
						       key);
		named = &resolver->names.by_ip[slot].named;
		/* If the frame before it was in no code either, it is rather the maps that are missing. */
		if (UNLIKELY(named->is_outside_code) && is_return_address && was_in_code && marker &&
		    (ip || i + 1 < count || !resolver->keeps_final_zero)) {
			is_whole = false;
			break;
		}
		was_in_code = !named->is_outside_code;
		set_frame(frame, ip, marker, named);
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

uint64_t resolver_scope_key(struct resolver *resolver, const struct sample *sample)
{
	return (sample->mode == MODE_USER ? user_scope_of(resolver, sample->pid, sample->time)
					  : scope_of(resolver, sample->mode, sample->pid, sample->time))
		.key;
}

/* NULL unless the cache has the address in the sample's mode, and it can be of no other. */
static inline const struct named_address *known_address(struct resolver *resolver, const struct sample *sample,
							uint64_t ip)
{
	uint64_t key = resolver_scope_key(resolver, sample);
	const struct cached_name *entry;
	size_t slot;

	name_cache_prepare(&resolver->names);
	slot = name_cache_slot(&resolver->names, ip, key);
	entry = &resolver->names.by_ip[slot ^ (resolver->names.by_ip[slot].address != ip)];
	if (!cached_name_is(entry, ip, key, resolver->objects.generation) || entry->named.inlined ||
	    entry->named.has_jit_sources)
		return NULL;
	return entry->named.location->dso || (sample->mode == MODE_USER && !(ip >> 63) && !resolver->has_low_kernel)
		       ? &entry->named
		       : NULL;
}

bool resolver_add_own_address(struct resolver *resolver, const struct sample *sample)
{
	const struct named_address *named = known_address(resolver, sample, sample->ip);

	if (named)
		set_frame(ARRAY_ADD(&resolver->frames), sample->ip, CONTEXT_NONE, named);
	else
		resolver_add_chain(resolver, sample, sample->time, CONTEXT_NONE, &(struct value){ 1, &sample->ip });
	return named;
}

struct named_address resolver_name(struct resolver *resolver, const struct sample *sample, uint64_t ip)
{
	const struct named_address *known = known_address(resolver, sample, ip);
	struct address address = { .ip = ip, .time = sample->time };
	struct named_address data;
	struct scope scope;

	if (known && (known->location->sym || (sample->mode == MODE_USER && !known->is_outside_code)))
		return *known;
	scope = guess_scope(resolver, sample, sample->time, ip);
	/* Data is often in no map. */
	if (!view_find(scope.view, ip) && sample->mode <= MODE_USER)
		scope = scope_of(resolver, mode_of_address(sample, ip), sample->pid, sample->time);
	address.view = scope.view;
	address.mode = scope.mode;
	address.map = view_find(scope.view, ip);
	known = NULL;
	if (scope.mode == MODE_KERNEL || (address.map && address.map->is_executable)) {
		size_t slot = name_cache_slot(&resolver->names, ip, scope.key);

		if (!name_cache_holds(&resolver->names, slot, ip, scope.key, sample->time))
			slot = name_cache_find_or_fill(&resolver->names, slot, &address, scope.key);
		known = &resolver->names.by_ip[slot].named;
	}
	if (known && known->location->sym)
		return *known;
	data = name_data(&resolver->naming, &address);
	return known && !data.location->sym ? *known : data;
}

void resolver_finish(struct resolver *resolver)
{
	naming_finish(&resolver->naming);
	objects_free(&resolver->objects);
	maps_free(&resolver->maps);
	name_cache_free(&resolver->names);
	free(resolver->frames.items);
}
