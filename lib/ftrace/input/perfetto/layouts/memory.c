/* Compaction, reclaim and the low memory killer. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define SCAN "zone_start=0x{zone_start:lx} migrate_pfn=0x{migrate_pfn:lx} free_pfn=0x{free_pfn:lx}" \
	" zone_end=0x{zone_end:lx}, mode={sync?sync:async}"
#define ZONE "node={nid} zone={idx:-8=zone} order={order}"
#define KCOMPACTD "mm_compaction_kcompactd_wake mm_compaction_wakeup_kcompactd"

const char *const memory_layouts[] = {
	"lowmemory_kill: {comm} ({pid}), page cache {pagecache_size}kB (limit {pagecache_limit}kB), free {free}Kb",

	"mm_compaction_begin: " SCAN,
	"mm_compaction_begin: zone_start={zone_start} migrate_start=? free_start=? zone_end={zone_end}",
	"mm_compaction_defer_compaction mm_compaction_defer_reset mm_compaction_deferred:"
		" " ZONE " order_failed={order_failed} consider={considered} limit={2^defer_shift}",
	"mm_compaction_end: " SCAN " status={status:=compaction}",
	"mm_compaction_end: status={status}",
	"mm_compaction_finished mm_compaction_suitable: " ZONE " ret={ret:=compaction}",
	"mm_compaction_isolate_freepages mm_compaction_isolate_migratepages:"
		" [[range=(0x{start_pfn:lx} ~ 0x{end_pfn:lx}) ]]nr_scanned={nr_scanned} nr_taken={nr_taken}",
	"mm_compaction_kcompactd_sleep: nid={nid}",
	KCOMPACTD ": nid={nid} order={order} classzone_idx={highest_zoneidx:-8=zone}",
	KCOMPACTD ": nid={nid} order={order} classzone_idx={classzone_idx:-8=zone}",
	"mm_compaction_migratepages: nr_migrated={nr_migrated} nr_failed={nr_failed}",
	"mm_compaction_try_to_compact_pages <5.1: order={order} gfp_mask=0x{gfp_mask:x} priority={prio}",
	"mm_compaction_try_to_compact_pages: order={order} gfp_mask={gfp_mask:|gfp} priority={prio}",
	"mm_compaction_try_to_compact_pages: order={order} gfp_mask=0x{gfp_mask:x} mode={mode:d}",

	"mm_vmscan_direct_reclaim_begin: order={order}[[ may_writepage={may_writepage}]] gfp_flags={gfp_flags:|gfp}",
	"mm_vmscan_direct_reclaim_end: nr_reclaimed={nr_reclaimed}",
	"mm_vmscan_kswapd_sleep: nid={nid}",
	"mm_vmscan_kswapd_wake <5.2: nid={nid} zid={zid} order={order}",
	"mm_vmscan_kswapd_wake: nid={nid} order={order}",
	NULL
};

const char *const memory_names[] = {
	"compaction <4.7: deferred,skipped,continue,partial,complete,no_suitable_page,not_suitable_zone,contended",
	"compaction: not_suitable_zone,skipped,deferred,no_suitable_page,continue,complete,partial_skipped,"
		"contended,success",

	/* The zones depend on how the kernel was built, which a trace does not tell. These are the usual builds. */
	"zone @x86_64: DMA,DMA32,Normal,Movable",
	"zone <4.16: DMA,Normal,Movable",
	"zone <5.11: DMA32,Normal,Movable",
	"zone @android: DMA32,Normal,Movable",
	"zone: DMA,DMA32,Normal,Movable",
	NULL
};
