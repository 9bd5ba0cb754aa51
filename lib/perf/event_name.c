#include "perf/event_name.h"

#include <inttypes.h>

#include "base/mem.h"
#include "perf/wire.h"

/* clang-format off */
static const char *const hardware[] = {
	"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses", "bus-cycles",
	"stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
};
static const char *const software[] = {
	"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations", "minor-faults", "major-faults",
	"alignment-faults", "emulation-faults", "dummy", "bpf-output", "cgroup-switches",
};
static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node" };
static const char *const cache_results[][2] = {
	{ "loads", "load-misses" }, { "stores", "store-misses" }, { "prefetches", "prefetch-misses" },
};
/* clang-format on */

char *event_name_for(uint64_t type, uint64_t config, struct str pmu)
{
	uint64_t cache = bits_of(config, 7, 0), operation = bits_of(config, 15, 8), result = config >> 16;

	if (type == EVENT_HARDWARE && config < COUNT_OF(hardware))
		return mem_printf("%s", hardware[config]);
	if (type == EVENT_SOFTWARE && config < COUNT_OF(software))
		return mem_printf("%s", software[config]);
	if (type == EVENT_HW_CACHE && cache < COUNT_OF(caches) && operation < COUNT_OF(cache_results) && result < 2)
		return mem_printf("%s-%s", caches[cache], cache_results[operation][result]);
	if (type == EVENT_TRACEPOINT)
		return mem_printf("tracepoint:%" PRIu64, config);
	if (type == EVENT_RAW)
		return mem_printf("r%" PRIx64, config);
	if (pmu.len)
		return mem_printf("%.*s/config=0x%" PRIx64 "/", STR_ARGS(pmu), config);
	return mem_printf("type%" PRIu64 "/config=0x%" PRIx64 "/", type, config);
}
