/* What OpenHarmony's hiperf keeps in header features: the symbols that were hit, and its samples' stacks. */
#include "perf/feature.h"

#define INDEX_BITS 23
#define ADDRESS_BITS 40
#define CHAIN_LIMIT 4096

/* Until late 2023, ELF files had the number that the kernel's threads have since. */
enum { FILE_KERNEL, FILE_MODULE, FILE_THREAD_OR_ELF, FILE_ELF };

static struct str take_string(struct cursor *c)
{
	return cursor_text(c, cursor_u32(c));
}

/* The kernel's symbols have no length, and end at the next. A Thumb function's address has its lowest bit set. */
static bool emit_symbols(struct perf_recording *rec, struct cursor *c, const struct record *dso, uint64_t mask)
{
	for (uint32_t left = cursor_u32(c); left; left--) {
		uint64_t addr = cursor_u64(c) & mask, len = cursor_u32(c), next;
		struct str name = take_string(c);
		struct cursor ahead = *c;

		next = left > 1 ? cursor_u64(&ahead) & mask : UINT64_MAX;
		if (c->failed ||
		    !simpleperf_emit_symbol(dso, addr, len || next < addr ? len : next - addr, name, rec->sink))
			return false;
	}
	return !c->failed;
}

bool hiperf_emit_symbols(struct perf_recording *rec, struct cursor c)
{
	for (uint32_t left = cursor_u32(&c); left; left--) {
		struct str path = take_string(&c);
		uint32_t type = cursor_u32(&c);
		bool is_elf = type == FILE_ELF || (type == FILE_THREAD_OR_ELF && str_starts(path, "/"));
		uint64_t text_address = cursor_u64(&c), text_offset = cursor_u64(&c);
		struct record dso;

		take_string(&c); /* the build id, which a feature of its own repeats */
		if (c.failed || path.len > EMBEDDED_PATH_LIMIT)
			return false;
		/* A module's map has only its name. */
		if (type == FILE_MODULE && str_ends(path, ".ko"))
			path = base_name((struct str){ path.data, path.len - strlen(".ko") });
		record_start(&dso, &perf_kinds[KIND_DSO]);
		record_set_str(&dso, DSO_PATH, path);
		record_set(&dso, DSO_TYPE,
			   is_elf		 ? DSO_ELF
			   : type == FILE_MODULE ? DSO_MODULE
			   : type < FILE_ELF	 ? DSO_KERNEL
						 : DSO_UNKNOWN);
		record_set(&dso, DSO_MIN_VADDR, is_elf ? text_address : 0);
		record_set(&dso, DSO_MIN_VADDR_OFFSET, is_elf ? text_offset : 0);
		sink_put(rec->sink, &dso);
		if (!emit_symbols(rec, &c, &dso, ~(uint64_t)(is_elf && rec->is_arm)))
			return false;
	}
	return !c.failed;
}

static uint64_t node_key(uint64_t pid, uint64_t index)
{
	return pid << 32 | index;
}

bool hiperf_read_stacks(struct perf_recording *rec, struct cursor c)
{
	for (uint32_t left = cursor_u32(&c); left && !c.failed; left--) {
		uint32_t pid = cursor_u32(&c);

		cursor_skip(&c, 4);
		for (size_t count = cursor_count(&c, cursor_u32(&c), 12); count; count--) {
			uint64_t *node = arena_alloc(&rec->attrs.names.arena, sizeof *node);

			table_put(&rec->stack_nodes, node_key(pid, cursor_u32(&c)), node);
			*node = cursor_u64(&c);
		}
	}
	return !c.failed;
}

const char *hiperf_find_chain(struct perf_recording *rec, struct record *r)
{
	struct str tail = record_str(r, SAMPLE_TAIL);
	uint64_t id, index;

	if (tail.len < sizeof id || record_has(r, SAMPLE_CHAIN))
		return NULL;
	id = load64(tail.data + tail.len - sizeof id, rec->big);
	if (id >> INDEX_BITS > CHAIN_LIMIT)
		return "has a stack past the limit of " STRING_OF(CHAIN_LIMIT) " frames";
	/* Addresses of 0 were counted and not stored, so the root may come early. */
	index = bits_of(id, INDEX_BITS - 1, 0);
	for (uint64_t left = id >> INDEX_BITS; left && index; left--) {
		const uint64_t *node = table_get(&rec->stack_nodes, node_key((uint64_t)r->pid, index));

		if (!node)
			return "has a stack that hiperf's table lacks";
		list_add(rec, r, SAMPLE_CHAIN,
			 bits_of(*node, ADDRESS_BITS - 1, 0) | (*node >> 63 ? UINT64_MAX << ADDRESS_BITS : 0));
		index = bits_of(*node, 62, ADDRESS_BITS);
	}
	return NULL;
}
