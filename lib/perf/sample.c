/* SAMPLE records. */
#include "perf/decode.h"

#include "perf/feature.h"

/* What follows the branch stack. Most recordings have none of it. */
#define RARE_FIELDS                                                                                                    \
	(HAS_REGS_USER | HAS_STACK_USER | HAS_WEIGHT | HAS_WEIGHT_STRUCT | HAS_DATA_SRC | HAS_TRANSACTION |            \
	 HAS_REGS_INTR | HAS_PHYS_ADDR | HAS_CGROUP | HAS_DATA_PAGE_SIZE | HAS_CODE_PAGE_SIZE | HAS_AUX)

void counters_decode(struct perf_recording *rec, const struct attr *attr, struct cursor *c, struct record *r,
		     unsigned first)
{
	uint64_t format = attr->read_format, count = 1;

	if (format & READS_GROUP)
		count = cursor_count(c, cursor_u64(c), 8);
	else
		list_add(rec, r, first + READ_VALUES, cursor_u64(c));
	if (format & READS_ENABLED)
		record_set(r, first + READ_ENABLED, cursor_u64(c));
	if (format & READS_RUNNING)
		record_set(r, first + READ_RUNNING, cursor_u64(c));
	for (; count; count--) {
		if (format & READS_GROUP)
			list_add(rec, r, first + READ_VALUES, cursor_u64(c));
		if (format & READS_ID)
			list_add(rec, r, first + READ_IDS, cursor_u64(c));
		if (format & READS_LOST)
			list_add(rec, r, first + READ_LOST, cursor_u64(c));
	}
}

/* Says whose each counter is and how much it grew, so that a sample can be weighed without those before it. */
static void add_growth(struct perf_recording *rec, const struct attr *attr, struct record *r)
{
	const unsigned values = SAMPLE_READ_FIRST + READ_VALUES, ids = SAMPLE_READ_FIRST + READ_IDS;

	for (size_t i = 0; record_has(r, ids) && i < record_count(r, values); i++) {
		uint64_t value = record_item(r, values, i), id = record_item(r, ids, i);
		const struct attr *event = rec->attrs.list.count > 1 ? table_get(&rec->attrs.by_id, id) : attr;
		/* An inherited counter has one id for all threads, and a count for each. */
		uint64_t key = id ^ (attr->flags & FLAG_INHERIT ? (uint64_t)r->tid << 40 : 0);
		uint64_t *last = table_get(&rec->last_counts, key);

		if (!last)
			table_put(&rec->last_counts, key, last = arena_alloc(&rec->attrs.names.arena, sizeof *last));
		list_add(rec, r, SAMPLE_READ_ATTRS, event ? event->index : UINT64_MAX);
		list_add(rec, r, SAMPLE_READ_GROWTH, value >= *last ? value - *last : value);
		*last = value;
	}
}

static void add_data_source(struct record *r, uint64_t source)
{
	/* Bit 0 of each mask, and the top value of mem_source, mean "not available". */
	static const struct {
		uint8_t field, hi, lo, unavailable;
	} parts[] = {
		{ SAMPLE_MEM_OP, 4, 0, 1 },	  { SAMPLE_MEM_LEVEL, 18, 5, 1 },    { SAMPLE_MEM_SNOOP, 23, 19, 1 },
		{ SAMPLE_MEM_LOCK, 25, 24, 1 },	  { SAMPLE_MEM_TLB, 32, 26, 1 },     { SAMPLE_MEM_SOURCE, 36, 33, 0 },
		{ SAMPLE_MEM_REMOTE, 37, 37, 0 }, { SAMPLE_MEM_BLOCKED, 42, 40, 1 }, { SAMPLE_MEM_HOPS, 45, 43, 0 },
	};

	record_set(r, SAMPLE_DATA_SRC, source);
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		uint64_t part = bits_of(source, parts[i].hi, parts[i].lo) & ~(uint64_t)parts[i].unavailable;

		if (parts[i].field == SAMPLE_MEM_SNOOP)
			part |= bits_of(source, 39, 38) << 5;
		if (part && (parts[i].field != SAMPLE_MEM_SOURCE || part != 15))
			record_set(r, parts[i].field, part);
	}
}

/* Four counts, and then the words of the vector and predicate registers. */
static void take_simd(struct perf_recording *rec, struct cursor *c, struct record *r, unsigned field)
{
	struct cursor counts = *c;
	uint64_t words = 4;

	for (int kind = 0; kind < 2; kind++) {
		uint64_t registers = size_min(cursor_u64(&counts), UINT16_MAX);

		words += registers * size_min(cursor_u64(&counts), UINT16_MAX);
	}
	list_take(rec, r, field, c, words);
	r->present &= ~(rec->options->unused_fields & BIT(field));
}

/* The registers follow the field that holds their ABI. */
ALWAYS_INLINE void take_registers(struct perf_recording *rec, struct cursor *c, struct record *r, unsigned abi_field,
				  size_t count)
{
	uint64_t abi = cursor_u64(c);

	record_set(r, abi_field, abi & ~(uint64_t)REGS_ABI_SIMD);
	if (abi)
		list_take(rec, r, abi_field + 1, c, count);
	if (abi & REGS_ABI_SIMD)
		take_simd(rec, c, r, abi_field == SAMPLE_USER_ABI ? SAMPLE_USER_SIMD : SAMPLE_INTR_SIMD);
}

static inline void take_bytes(struct cursor *c, struct record *r, unsigned field, uint64_t size)
{
	if (size)
		record_set_str(r, field, cursor_bytes(c, size));
}

static inline void take_word_if(bool has, struct cursor *c, struct record *r, unsigned field)
{
	if (has)
		record_set(r, field, cursor_u64(c));
}

static void take_rare_fields(struct perf_recording *rec, const struct attr *attr, struct cursor *c, struct record *r)
{
	uint64_t type = attr->sample_type;

	if (type & HAS_REGS_USER)
		take_registers(rec, c, r, SAMPLE_USER_ABI, attr->user_regs_count);
	if (type & HAS_STACK_USER) {
		struct cursor dump;

		if (UNLIKELY(type & HAS_HIPERF_PIDS))
			cursor_skip(c, 8 * cursor_count(c, cursor_u64(c), 8));
		dump = cursor_part(c, cursor_u64(c));
		/* Past the size that follows it, the dump is whatever the ring buffer held before. */
		if (dump.left)
			take_bytes(&dump, r, SAMPLE_USER_STACK, size_min(cursor_u64(c), dump.left));
	}
	if (type & HAS_WEIGHT_STRUCT) {
		uint64_t weights = cursor_u64(c);

		record_set(r, SAMPLE_WEIGHT, bits_of(weights, 31, 0));
		record_set(r, SAMPLE_WEIGHT2, bits_of(weights, 47, 32));
		record_set(r, SAMPLE_WEIGHT3, bits_of(weights, 63, 48));
	} else {
		take_word_if(type & HAS_WEIGHT, c, r, SAMPLE_WEIGHT);
	}
	if (type & HAS_DATA_SRC)
		add_data_source(r, cursor_u64(c));
	take_word_if(type & HAS_TRANSACTION, c, r, SAMPLE_TRANSACTION);
	if (type & HAS_REGS_INTR)
		take_registers(rec, c, r, SAMPLE_INTR_ABI, attr->intr_regs_count);
	take_word_if(type & HAS_PHYS_ADDR, c, r, SAMPLE_PHYS_ADDR);
	take_word_if(type & HAS_CGROUP, c, r, SAMPLE_CGROUP);
	take_word_if(type & HAS_DATA_PAGE_SIZE, c, r, SAMPLE_DATA_PAGE_SIZE);
	take_word_if(type & HAS_CODE_PAGE_SIZE, c, r, SAMPLE_CODE_PAGE_SIZE);
	if (type & HAS_AUX)
		take_bytes(c, r, SAMPLE_AUX, cursor_u64(c));
}

/* Takes a copy of the cursor, so that the caller's can stay in registers. */
static struct cursor take_later_fields(struct perf_recording *rec, const struct attr *attr, struct cursor c,
				       struct record *r)
{
	uint64_t before = r->present;
	struct cursor start = c;

	if (attr->sample_type & HAS_BRANCH_STACK)
		branches_decode(rec, attr, &c, r);
	take_rare_fields(rec, attr, &c, r);
	/* With no branch data at all, the kernel writes a count of 0 and leaves out the index it promised. */
	if (c.failed && (attr->sample_type & HAS_BRANCH_STACK) && !cursor_u64(&start)) {
		r->present = before;
		take_rare_fields(rec, attr, &start, r);
		return start;
	}
	return c;
}

static struct cursor take_counters(struct perf_recording *rec, const struct attr *attr, struct cursor c,
				   struct record *r)
{
	counters_decode(rec, attr, &c, r, SAMPLE_READ_FIRST);
	if (!c.failed)
		add_growth(rec, attr, r);
	return c;
}

ALWAYS_INLINE void take_task(struct perf_recording *rec, struct cursor *c, struct record *r)
{
	const struct thread_state *thread;

	r->pid = cursor_id(c);
	r->tid = cursor_id(c);
	if (!rec->sampled || rec->sampled_tid != r->tid)
		rec->sampled = threads_find(&rec->threads, rec->sampled_tid = r->tid, NO_TIME);
	thread = rec->sampled;
	if (thread && thread->comm)
		record_set_str(r, SAMPLE_COMM, thread->comm->text);
}

bool perf_sample_unpack_off_cpu(struct perf_recording *rec, struct record *r)
{
	struct str raw = record_str(r, SAMPLE_RAW);
	struct cursor c = cursor_over(raw.data, raw.len, rec->big);

	r->present &= ~(BIT(SAMPLE_COMM) | BIT(SAMPLE_IP) | BIT(SAMPLE_CHAIN));
	take_task(rec, &c, r);
	record_set(r, SAMPLE_MODE, MODE_USER);
	record_set(r, SAMPLE_PERIOD, cursor_u64(&c));
	list_take(rec, r, SAMPLE_CHAIN, &c, cursor_u64(&c));
	if (record_count(r, SAMPLE_CHAIN) > 1)
		record_set(r, SAMPLE_IP, record_item(r, SAMPLE_CHAIN, 1));
	record_set(r, SAMPLE_CGROUP, cursor_u64(&c));
	return !c.failed;
}

ALWAYS_INLINE const char *decode_fields(struct perf_recording *rec, const struct raw_record *raw,
					struct record *restrict r, const struct attr *attr, uint64_t type, bool big)
{
	struct cursor c = { raw->body.pos, raw->body.left, big, false };

	record_start(r, &perf_kinds[KIND_SAMPLE]);
	r->time = raw->time;
	record_set_str(r, SAMPLE_EVENT, attr->name);
	record_set(r, SAMPLE_MODE, mode_of_misc(raw->misc));
	if (attr->name_is_shared)
		record_set(r, SAMPLE_ATTR, attr->index);
	if (raw->misc & MISC_EXACT_IP)
		record_set(r, SAMPLE_EXACT, 1);

	take_word_if(type & HAS_IDENTIFIER, &c, r, SAMPLE_ID);
	take_word_if(type & HAS_IP, &c, r, SAMPLE_IP);
	if (type & HAS_TID)
		take_task(rec, &c, r);
	if (type & HAS_TIME)
		cursor_skip(&c, 8);
	take_word_if(type & HAS_ADDR, &c, r, SAMPLE_ADDR);
	take_word_if(type & HAS_ID, &c, r, SAMPLE_ID);
	take_word_if(type & HAS_STREAM_ID, &c, r, SAMPLE_STREAM_ID);
	if (type & HAS_CPU) {
		r->cpu = cursor_id(&c);
		cursor_skip(&c, 4);
	}
	record_set(r, SAMPLE_PERIOD, type & HAS_PERIOD ? cursor_u64(&c) : attr->period);
	if (type & HAS_READ)
		c = take_counters(rec, attr, c, r);
	if (type & HAS_CALLCHAIN)
		list_take(rec, r, SAMPLE_CHAIN, &c, cursor_u64(&c));
	if (type & HAS_RAW)
		take_bytes(&c, r, SAMPLE_RAW, cursor_u32(&c));
	/* On Arm64, perf record -g adds the link register. */
	if ((type & (HAS_BRANCH_STACK | RARE_FIELDS)) == HAS_REGS_USER)
		take_registers(rec, &c, r, SAMPLE_USER_ABI, attr->user_regs_count);
	else if (type & (HAS_BRANCH_STACK | RARE_FIELDS))
		c = take_later_fields(rec, attr, c, r);
	if (UNLIKELY(c.left)) {
		take_bytes(&c, r, SAMPLE_TAIL, c.left);
		if (rec->stack_nodes.count)
			return hiperf_find_chain(rec, r);
	}
	if (type & HAS_RAW && UNLIKELY(attr->is_off_cpu) && !c.failed && record_has(r, SAMPLE_RAW) &&
	    !perf_sample_unpack_off_cpu(rec, r))
		return "is too short for its off-CPU data";
	return c.failed ? "is too short for its event's fields" : NULL;
}

/* What perf record gives unless it is asked for more. Such samples have a copy of the decoder that knows it. */
#define ALWAYS_RECORDED (HAS_IP | HAS_TID | HAS_TIME)
#define OFTEN_RECORDED (HAS_IDENTIFIER | HAS_ID | HAS_CPU | HAS_PERIOD | HAS_CALLCHAIN)

NEVER_INLINE const char *decode_any(struct perf_recording *rec, const struct raw_record *raw, struct record *r,
				    const struct attr *attr)
{
	return decode_fields(rec, raw, r, attr, attr->sample_type, rec->big);
}

const char *perf_sample_decode(struct perf_recording *rec, const struct raw_record *raw, struct record *r)
{
	const struct attr *attr = attrs_of_sample(&rec->attrs, &raw->body);

	if (!attr)
		return "belongs to no event that the header lists";
	if ((attr->sample_type & ~(uint64_t)OFTEN_RECORDED) != ALWAYS_RECORDED || rec->big != HOST_IS_BIG ||
	    raw->body.left < 3 * sizeof(uint64_t))
		return decode_any(rec, raw, r, attr);
	return decode_fields(rec, raw, r, attr, ALWAYS_RECORDED | (attr->sample_type & OFTEN_RECORDED), HOST_IS_BIG);
}
