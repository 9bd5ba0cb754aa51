#include "hwtrace/spe/cores.h"

#include "base/buffer.h"
#include "base/diag.h"
#include "base/parse.h"
#include "hwtrace/spe/events.h"

/* The fields of perf_mem_data_src. */
#define LEVEL(bits, number) ((uint64_t)(bits) << 5 | (uint64_t)(number) << 33)
#define HIT LEVEL(0x2, 0)
#define MISS LEVEL(0x4, 0)
#define NO_LEVEL LEVEL(0x1, 0xf)
#define L1 LEVEL(0x8, 1)
#define LFB LEVEL(0x10, 0xc)
#define L2 LEVEL(0x20, 2)
#define L3 LEVEL(0x40, 3)
#define RAM LEVEL(0x80, 0xd)
#define FAR_RAM LEVEL(0x100, 0xd)
#define FAR_CLUSTER LEVEL(0x400, 3)
#define FAR_CACHE LEVEL(0x800, 0xb)
#define DEVICE LEVEL(0x1000, 0xa)
#define ANY_LEVEL LEVEL(0x3fff, 0xf)

#define SNOOP_UNKNOWN BIT(19)
#define SNOOP_NONE BIT(20)
#define SNOOP_HIT BIT(21)
#define SNOOP_HITM BIT(23)
#define ANY_SNOOP (SNOOP_UNKNOWN | SNOOP_NONE | SNOOP_HIT | SNOOP_HITM)

#define TLB_HIT (BIT(27) | BIT(31))
#define TLB_MISS (BIT(28) | BIT(31))
#define REMOTE BIT(37)
#define PEER BIT(39)

#define CODE_COUNT 19

struct source_table {
	bool covers_every_store; /* otherwise only those with a code that it lists */
	struct {
		enum spe_source name;
		uint64_t data_src;
	} codes[CODE_COUNT];
};

static const struct source_table arm_sources = {
	true,
	{
		[0] = { SOURCE_L1D, L1 | HIT | SNOOP_NONE },
		[8] = { SOURCE_L2, L2 | HIT | SNOOP_NONE },
		[9] = { SOURCE_PEER_CORE, L2 | HIT | PEER },
		[10] = { SOURCE_LOCAL_CLUSTER, L3 | HIT | PEER },
		[11] = { SOURCE_SYSTEM_CACHE, L3 | HIT | SNOOP_HIT },
		[12] = { SOURCE_PEER_CLUSTER, L3 | HIT | PEER },
		[13] = { SOURCE_OTHER_CHIP, NO_LEVEL | PEER | REMOTE },
		[14] = { SOURCE_DRAM, RAM | HIT | SNOOP_NONE },
	},
};

static const struct source_table ampere_sources = {
	false,
	{
		[0] = { SOURCE_ON_CHIP, L2 | HIT | PEER },
		[3] = { SOURCE_SYSTEM_CACHE, L3 | HIT | SNOOP_HIT },
		[5] = { SOURCE_OTHER_CHIP, NO_LEVEL | PEER | REMOTE },
		[7] = { SOURCE_DRAM, RAM | HIT | SNOOP_NONE },
		[8] = { SOURCE_L1D, L1 | HIT | SNOOP_NONE },
		[9] = { SOURCE_L2, L2 | HIT | SNOOP_NONE },
	},
};

static const struct source_table hisilicon_sources = {
	true,
	{
		[0] = { SOURCE_PEER_CORE, L2 | HIT | PEER },
		[1] = { SOURCE_PEER_CORE_HITM, L2 | HIT | SNOOP_HITM | PEER },
		[2] = { SOURCE_L3, L3 | HIT | SNOOP_HIT },
		[3] = { SOURCE_L3_HITM, L3 | HIT | SNOOP_HITM },
		[4] = { SOURCE_PEER_CLUSTER, FAR_CLUSTER | HIT | PEER },
		[5] = { SOURCE_PEER_CLUSTER_HITM, FAR_CLUSTER | HIT | SNOOP_HITM | PEER },
		[6] = { SOURCE_OTHER_SOCKET, FAR_CACHE | PEER | REMOTE },
		[7] = { SOURCE_OTHER_SOCKET_HITM, FAR_CACHE | SNOOP_HITM | PEER | REMOTE },
		[8] = { SOURCE_DRAM, RAM | HIT | SNOOP_NONE },
		[9] = { SOURCE_REMOTE_DRAM, FAR_RAM | HIT | REMOTE },
		[13] = { SOURCE_UNCACHED, DEVICE | HIT | SNOOP_NONE },
		[16] = { SOURCE_L2, L2 | HIT | SNOOP_NONE },
		[17] = { SOURCE_L2_HITM, L2 | HIT | SNOOP_HITM },
		[18] = { SOURCE_L1D, L1 | HIT | SNOOP_NONE },
	},
};

/* A MIDR without its variant and revision. */
#define MODEL_MASK 0xff0ffff0U
#define MODEL(implementer, part) ((uint32_t)(implementer) << 24 | 0xf0000 | (part) << 4)
#define NEOVERSE_N1 MODEL(0x41, 0xd0c)

static const struct model {
	struct word name;
	uint32_t midr;
	const struct source_table *sources;
} models[] = {
	{ WORD("neoverse-n1"), NEOVERSE_N1, &arm_sources },
	{ WORD("neoverse-n2"), MODEL(0x41, 0xd49), &arm_sources },
	{ WORD("neoverse-v1"), MODEL(0x41, 0xd40), &arm_sources },
	{ WORD("neoverse-v2"), MODEL(0x41, 0xd4f), &arm_sources },
	{ WORD("neoverse-v3"), MODEL(0x41, 0xd84), &arm_sources },
	{ WORD("cortex-a78c"), MODEL(0x41, 0xd4b), &arm_sources },
	{ WORD("cortex-a715"), MODEL(0x41, 0xd4d), &arm_sources },
	{ WORD("cortex-a720"), MODEL(0x41, 0xd81), &arm_sources },
	{ WORD("cortex-a720ae"), MODEL(0x41, 0xd89), &arm_sources },
	{ WORD("cortex-a725"), MODEL(0x41, 0xd87), &arm_sources },
	{ WORD("cortex-x1"), MODEL(0x41, 0xd44), &arm_sources },
	{ WORD("cortex-x1c"), MODEL(0x41, 0xd4c), &arm_sources },
	{ WORD("cortex-x3"), MODEL(0x41, 0xd4e), &arm_sources },
	{ WORD("cortex-x4"), MODEL(0x41, 0xd82), &arm_sources },
	{ WORD("cortex-x925"), MODEL(0x41, 0xd85), &arm_sources },
	{ WORD("olympus"), MODEL(0x4e, 0x010), &arm_sources },
	{ WORD("ampereone"), MODEL(0xc0, 0xac4), &ampere_sources },
	{ WORD("hip12"), MODEL(0x48, 0xd06), &hisilicon_sources },
};

struct spe_core core_of(uint64_t midr, uint64_t filterable)
{
	struct spe_core core = { NULL, (midr & MODEL_MASK) == NEOVERSE_N1, filterable & EVENT_SNOOPED };

	for (size_t i = 0; i < COUNT_OF(models); i++)
		if ((midr & MODEL_MASK) == models[i].midr)
			core.sources = models[i].sources;
	return core;
}

uint64_t midr_from_option(const char *text)
{
	struct buffer names = { 0 };
	uint64_t midr;

	if (parse_hex(str_trim(str_of(text)), &midr))
		return midr;
	for (size_t i = 0; i < COUNT_OF(models); i++)
		if (word_find(str_of(text), &models[i].name, 1) == 0)
			return models[i].midr;
	for (size_t i = 0; i < COUNT_OF(models); i++) {
		buffer_add(&names, " ", 1);
		buffer_add(&names, models[i].name.text, models[i].name.len);
	}
	diag_usage("--midr takes a MIDR in hex, not '%s', or one of:%.*s", text, (int)names.len, names.data);
}

/* Only the low 16 bits of a code have a meaning. */
enum spe_source core_source(const struct spe_core *core, uint64_t code)
{
	return core->sources && (uint16_t)code < CODE_COUNT ? core->sources->codes[(uint16_t)code].name
							    : SOURCE_UNNAMED;
}

static uint64_t data_src_from_code(const struct spe_core *core, enum spe_op op, const uint64_t *code)
{
	bool is_listed = code && core_source(core, *code);

	/* A table describes where loads are served from, so it says nothing of a store. */
	if (op == OP_STORE && core->sources && (is_listed || !code || core->sources->covers_every_store))
		return NO_LEVEL | SNOOP_UNKNOWN;
	return is_listed ? core->sources->codes[(uint16_t)*code].data_src : 0;
}

/* The nearest level that had the data, or else the farthest that is known not to. */
static uint64_t level_of_load(uint64_t events)
{
	if ((events & (EVENT_L1D_ACCESS | EVENT_L1D_REFILL)) == EVENT_L1D_ACCESS)
		return L1 | HIT;
	if (events & EVENT_LFB)
		return LFB | HIT;
	if ((events & (EVENT_L2D_ACCESS | EVENT_L2D_MISS)) == EVENT_L2D_ACCESS)
		return L2 | HIT;
	if (events & (EVENT_LLC_ACCESS | EVENT_LLC_REFILL))
		return L3 | (events & EVENT_LLC_REFILL ? MISS : HIT);
	return events & EVENT_L2D_MISS ? L2 | MISS : events & EVENT_L1D_REFILL ? L1 | MISS : NO_LEVEL;
}

/* The farthest level that it reached. */
static uint64_t level_of_store(uint64_t events)
{
	if (events & (EVENT_LLC_ACCESS | EVENT_LLC_REFILL))
		return L3 | (events & EVENT_LLC_REFILL ? MISS : HIT);
	if (events & (EVENT_L2D_ACCESS | EVENT_L2D_MISS))
		return L2 | (events & EVENT_L2D_MISS ? MISS : HIT);
	return events & EVENT_L1D_REFILL ? L1 | MISS : events & EVENT_L1D_ACCESS ? L1 | HIT : NO_LEVEL;
}

uint64_t core_data_src(const struct spe_core *core, enum spe_op op, const uint64_t *code, uint64_t events)
{
	uint64_t word = data_src_from_code(core, op, code) | (op == OP_LOAD ? 2 : op == OP_STORE ? 4 : 1);

	if (!(word & ANY_LEVEL))
		word |= op == OP_LOAD ? level_of_load(events) : op == OP_STORE ? level_of_store(events) : NO_LEVEL;
	if (!(word & ANY_SNOOP) && events & EVENT_SNOOPED)
		word |= events & EVENT_HITM ? SNOOP_HITM : SNOOP_HIT;
	if (!(word & ANY_SNOOP))
		word |= core->reports_snoops ? SNOOP_NONE : SNOOP_UNKNOWN;
	word |= events & EVENT_REMOTE_ACCESS ? REMOTE : 0;
	return word | (events & EVENT_TLB_REFILL ? TLB_MISS : events & EVENT_TLB_ACCESS ? TLB_HIT : 0);
}
