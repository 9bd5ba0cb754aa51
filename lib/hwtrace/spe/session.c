#include "hwtrace/spe/session.h"

#include "base/parse.h"
#include "perf/wire.h"
#include "records/perf_kinds.h"

#define FLAG_CONTEXT_SWITCH BIT(26)

/* AUXTRACE_INFO has two words in version 1. Version 2 has a header and then a block for each CPU. */
enum { V1_PMU_TYPE, V1_WORD_COUNT = 2 };
enum { V2_VERSION, V2_HEADER_LENGTH, V2_PMU_TYPE, V2_CPU_COUNT, V2_WORD_COUNT };
enum { BLOCK_MAGIC, BLOCK_CPU, BLOCK_LENGTH, BLOCK_MIDR, BLOCK_PMU_TYPE, BLOCK_INTERVAL, BLOCK_FILTERABLE };
#define CPU_MAGIC 0x1010101010101010U

struct spe_cpu *session_cpu(struct spe_session *session, int64_t number)
{
	struct spe_cpu **cpu;

	if (number >= SPE_CPUS_MAX)
		diag_damage(session->diag, NO_OFFSET, "CPU %" PRId64 " is past the limit of %d CPUs", number,
			    SPE_CPUS_MAX);
	if (number < 0 || number >= SPE_CPUS_MAX)
		return NULL;
	while (session->cpus.count <= (size_t)number)
		*ARRAY_ADD(&session->cpus) = NULL;
	cpu = &session->cpus.items[number];
	if (!*cpu) {
		*cpu = mem_zeroed(1, sizeof **cpu);
		(*cpu)->running = (struct task_switch){ 0, NO_ID, NO_ID };
	}
	return *cpu;
}

struct spe_model session_model(struct spe_session *session, int64_t number)
{
	const struct spe_cpu *cpu = session_cpu(session, number);
	struct spe_model model = cpu && cpu->model.is_described ? cpu->model : session->any_cpu;

	model.midr = session->forced_midr ? *session->forced_midr : model.midr;
	return model;
}

/* Blocks have grown from one perf to the next, so a word may be absent. */
static uint64_t block_word(const struct record *r, size_t block, size_t word)
{
	bool is_there = word - BLOCK_MIDR < record_item(r, AUXTRACE_INFO_WORDS, block + BLOCK_LENGTH);

	return is_there ? record_item(r, AUXTRACE_INFO_WORDS, block + word) : 0;
}

static void note_block(struct spe_session *session, const struct record *r, size_t block)
{
	struct spe_cpu *cpu = session_cpu(session, (int64_t)record_item(r, AUXTRACE_INFO_WORDS, block + BLOCK_CPU));
	struct spe_model model = { .is_described = true,
				   .midr = block_word(r, block, BLOCK_MIDR),
				   .pmu_type = block_word(r, block, BLOCK_PMU_TYPE),
				   .filterable = block_word(r, block, BLOCK_FILTERABLE),
				   .least_period = block_word(r, block, BLOCK_INTERVAL) };
	struct spe_model *any = &session->any_cpu;

	if (!cpu)
		return;
	cpu->model = model;
	/* A thread's stream may come from any CPU, so its model is known only if they are all alike. */
	model.pmu_type = any->pmu_type;
	if (!any->is_described)
		*any = model;
	else if (any->midr != model.midr)
		any->midr = any->filterable = any->least_period = 0;
}

static bool note_blocks(struct spe_session *session, const struct record *r)
{
	size_t count = record_count(r, AUXTRACE_INFO_WORDS);
	size_t block = size_min(record_item(r, AUXTRACE_INFO_WORDS, V2_HEADER_LENGTH), count);

	for (uint64_t left = record_item(r, AUXTRACE_INFO_WORDS, V2_CPU_COUNT); left; left--) {
		uint64_t length;

		if (count - block < BLOCK_MIDR || record_item(r, AUXTRACE_INFO_WORDS, block + BLOCK_MAGIC) != CPU_MAGIC)
			return false;
		length = record_item(r, AUXTRACE_INFO_WORDS, block + BLOCK_LENGTH);
		if (length > count - block - BLOCK_MIDR)
			return false;
		note_block(session, r, block);
		block += BLOCK_MIDR + (size_t)length;
	}
	return true;
}

static void note_metadata(struct spe_session *session, const struct record *r)
{
	size_t count = record_count(r, AUXTRACE_INFO_WORDS);

	session->is_spe = record_number(r, AUXTRACE_INFO_TYPE, 0) == TRACE_ARM_SPE;
	if (!session->is_spe)
		return;
	session->any_cpu.is_described = false;
	for (size_t i = 0; i < session->cpus.count; i++)
		if (session->cpus.items[i])
			session->cpus.items[i]->model.is_described = false;
	if (count == V1_WORD_COUNT) {
		session->any_cpu.pmu_type = record_item(r, AUXTRACE_INFO_WORDS, V1_PMU_TYPE);
	} else if (count >= V2_WORD_COUNT && record_item(r, AUXTRACE_INFO_WORDS, V2_VERSION) == 2) {
		session->any_cpu.pmu_type = record_item(r, AUXTRACE_INFO_WORDS, V2_PMU_TYPE);
		if (!note_blocks(session, r))
			diag_damage(session->diag, NO_OFFSET, "the list of CPUs in AUXTRACE_INFO is damaged");
	} else {
		diag_warn(session->diag, "AUXTRACE_INFO has an unknown layout; --midr can name the CPU instead");
	}
}

static void note_clock(struct spe_session *session, const struct record *r)
{
	uint64_t shift = record_number(r, TIME_CONV_SHIFT, 0), mult = record_number(r, TIME_CONV_MULT, 0);

	if (shift > 63 && session->is_spe)
		diag_damage(session->diag, NO_OFFSET, "TIME_CONV has a shift of %" PRIu64 " bits", shift);
	session->clock = (struct spe_clock){
		.is_known = shift <= 63 && mult,
		.is_short = record_number(r, TIME_CONV_SHORT, 0),
		.shift = (unsigned)shift,
		.mult = mult,
		.zero = record_number(r, TIME_CONV_ZERO, 0),
		.cycles = record_number(r, TIME_CONV_CYCLES, 0),
		.mask = record_number(r, TIME_CONV_MASK, UINT64_MAX),
	};
}

static void pass_switches(struct spe_session *session, struct spe_cpu *cpu, size_t count)
{
	size_t ahead = cpu->switches.count - (cpu->passed += count);

	cpu->running = cpu->switches.items[cpu->passed - 1];
	session->switch_count -= count;
	if (cpu->passed >= ahead) {
		memmove(cpu->switches.items, cpu->switches.items + cpu->passed, ahead * sizeof *cpu->switches.items);
		cpu->switches.count = ahead;
		cpu->passed = 0;
	}
}

static void note_running(struct spe_session *session, const struct record *r, int64_t pid, int64_t tid)
{
	struct spe_cpu *cpu = session->is_spe && r->time != NO_TIME ? session_cpu(session, r->cpu) : NULL;
	size_t ahead = cpu ? cpu->switches.count - cpu->passed : 0;

	/* Both tasks report a switch. */
	if (!cpu || (ahead && cpu->switches.items[cpu->switches.count - 1].tid == tid))
		return;
	if (session->switch_count >= SWITCHES_MAX && ahead) {
		pass_switches(session, cpu, (ahead + 1) / 2);
		cpu->forgotten_until = cpu->running.time;
	}
	*ARRAY_ADD(&cpu->switches) = (struct task_switch){ r->time, (int32_t)pid, (int32_t)tid };
	session->switch_count++;
}

void session_advance(struct spe_session *session, struct spe_cpu *cpu, uint64_t time)
{
	while (cpu->passed < cpu->switches.count && cpu->switches.items[cpu->passed].time <= time)
		pass_switches(session, cpu, 1);
	if (time < cpu->forgotten_until && !session->warned_of_switches) {
		diag_warn(session->diag, "over %d switches came ahead of their SPE data; the oldest are forgotten",
			  SWITCHES_MAX);
		session->warned_of_switches = true;
	}
}

static void note_switch(struct spe_session *session, const struct record *r)
{
	/* A task's own switch-out does not say who follows, and nothing is sampled until the next switch-in. */
	if (record_number(r, SWITCH_DIRECTION, DIRECTION_OUT) == DIRECTION_IN)
		note_running(session, r, r->pid, r->tid);
	else if (record_has(r, SWITCH_OTHER_TID))
		note_running(session, r, (int64_t)record_number(r, SWITCH_OTHER_PID, UINT64_MAX),
			     (int64_t)r->values[SWITCH_OTHER_TID].number);
}

void session_note(struct spe_session *session, const struct record *r)
{
	session->threads.keeps_history = true;
	threads_note(&session->threads, r);
	switch (perf_kind_of(r)) {
	case KIND_ATTR:
		session->has_switches |= (record_number(r, ATTR_FLAGS, 0) & FLAG_CONTEXT_SWITCH) != 0;
		session->has_times |= (record_number(r, ATTR_SAMPLE_TYPE, 0) & HAS_TIME) != 0;
		break;
	case KIND_FEATURE:
		if (record_number(r, FEATURE_NAME, 0) == FEAT_CPUID && !session->any_cpu.is_described &&
		    !parse_hex(record_str(r, FEATURE_VALUE), &session->any_cpu.midr))
			session->any_cpu.midr = 0;
		break;
	case KIND_AUXTRACE_INFO:
		note_metadata(session, r);
		break;
	case KIND_TIME_CONV:
		note_clock(session, r);
		break;
	case KIND_SWITCH:
	case KIND_SWITCH_CPU_WIDE:
		note_switch(session, r);
		break;
	case KIND_ITRACE_START:
		/* It names the task that was running before any switch, which only switches can keep true. */
		if (session->has_switches)
			note_running(session, r, r->pid, r->tid);
		break;
	case KIND_AUX:
		session->collisions += session->is_spe && record_number(r, AUX_FLAGS, 0) & AUX_COLLISION;
		session->partials += session->is_spe && record_number(r, AUX_FLAGS, 0) & AUX_PARTIAL;
		break;
	default:
		break;
	}
}

void session_finish(struct spe_session *session)
{
	if (session->collisions)
		diag_warn(session->diag,
			  "the hardware lost samples; a longer period helps: buffers with a collision: %" PRIu64,
			  session->collisions);
	if (session->partials)
		diag_warn(session->diag, "the hardware left records unfinished: buffers marked partial: %" PRIu64,
			  session->partials);
	for (size_t i = 0; i < session->cpus.count; i++) {
		if (session->cpus.items[i])
			free(session->cpus.items[i]->switches.items);
		free(session->cpus.items[i]);
	}
	free(session->cpus.items);
	threads_free(&session->threads);
}
