/* The kernel's events outside its file systems. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define TASK "comm={comm} pid={pid}"
#define QUEUED "work struct={work} function={function} workqueue="
#define SCAN "zone_start=0x{zone_start:lx} migrate_pfn=0x{migrate_pfn:lx} free_pfn=0x{free_pfn:lx}" \
	" zone_end=0x{zone_end:lx}, mode={sync?sync:async}"
#define ZONE "node={nid} zone={idx:-8=zone} order={order}"
#define KCOMPACTD "mm_compaction_kcompactd_wake mm_compaction_wakeup_kcompactd"
#define SECTORS "{sector} + {nr_sector}"
#define MESSAGE "i2c-{adapter_nr} #{msg_nr} a={addr:03x} f={flags:04x} l={len}"

const char *const kernel_layouts[] = {
	/* The scheduler and tasks. */
	"sched_blocked_reason: pid={pid} iowait={io_wait:d} caller={caller}",
	"sched_cpu_hotplug: cpu {affected_cpu} {status?online:offline} error={error}",
	"sched_process_exec: filename={filename} pid={pid} old_pid={old_pid}",
	"sched_process_exit: " TASK "[[ tgid={tgid}]] prio={prio}",
	"sched_process_fork: comm={parent_comm} pid={parent_pid} child_comm={child_comm} child_pid={child_pid}",
	"sched_process_free sched_process_wait: " TASK " prio={prio}",
	"sched_process_hang: " TASK,
	"sched_switch: prev_comm={prev_comm} prev_pid={prev_pid} prev_prio={prev_prio}"
		" prev_state={prev_state:|task_state}{prev_state:+preempted}"
		" ==> next_comm={next_comm} next_pid={next_pid} next_prio={next_prio}",
	/* Later kernels went on recording `success`, but stopped printing it. */
	"sched_wakeup sched_wakeup_new <4.3: " TASK " prio={prio} success={success} target_cpu={target_cpu:03d}",
	"sched_wakeup sched_wakeup_new sched_waking: " TASK " prio={prio} target_cpu={target_cpu:03d}",

	"task_newtask: pid={pid} comm={comm} clone_flags={clone_flags:lx} oom_score_adj={oom_score_adj:hd}",
	"task_rename: [[pid={pid} ]]oldcomm={oldcomm} newcomm={newcomm} oom_score_adj={oom_score_adj:hd}",

	/* Interrupts and work queues. */
	"irq_handler_entry: irq={irq} name={name}",
	"irq_handler_exit: irq={irq} ret={ret?handled:unhandled}",
	"softirq_entry softirq_exit softirq_raise: vec={vec} [action={vec:=softirq}]",

	"workqueue_activate_work: work struct {work}[[ function={function} ]]",
	"workqueue_execute_end workqueue_execute_start: work struct {work}[[: function {function}]]",
	"workqueue_queue_work <5.19: " QUEUED "{workqueue} req_cpu={req_cpu:u} cpu={cpu:u}",
	"workqueue_queue_work: " QUEUED "{workqueue} req_cpu={req_cpu} cpu={cpu}",
	"workqueue_queue_work: " QUEUED "{workqueue_id} req_cpu={req_cpu:u} cpu={cpu:u}",

	/* Clocks, idle states, suspend and regulators. */
	"clock_disable clock_enable clock_set_rate: {name} state={state} cpu_id={cpu_id}",
	"cpu_frequency cpu_idle: state={state} cpu_id={cpu_id}",
	"cpu_frequency_limits: min={min_freq} max={max_freq} cpu_id={cpu_id}",
	"suspend_resume: {action}[{val:u}] {start?begin:end}",

	"regulator_disable regulator_disable_complete: name={name}",
	"regulator_enable regulator_enable_complete regulator_enable_delay: name={name}",
	"regulator_set_voltage: name={name} ({min}-{max})",
	"regulator_set_voltage_complete: name={name}, val={val}",

	/* Compaction, reclaim and the low memory killer. */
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

	/* The block layer. The I/O priority that newer kernels print for requests is not recorded. */
	"block_bio_backmerge block_bio_bounce block_bio_frontmerge block_bio_queue block_getrq block_sleeprq:"
		" {dev} {rwbs} " SECTORS " [{comm}]",
	"block_bio_complete: {dev} {rwbs} " SECTORS " [{error}]",
	"block_bio_remap: {dev} {rwbs} " SECTORS " <- ({old_dev}) {old_sector}",
	"block_dirty_buffer block_touch_buffer: {dev} sector={sector} size={size}",
	"block_plug: [{comm}]",
	"block_rq_complete: {dev} {rwbs} ({cmd}) " SECTORS " [{error}]",
	"block_rq_abort block_rq_complete block_rq_requeue: {dev} {rwbs} ({cmd}) " SECTORS " [{errors}]",
	"block_rq_requeue: {dev} {rwbs} ({cmd}) " SECTORS " [0]",
	"block_rq_insert block_rq_issue: {dev} {rwbs} {bytes} ({cmd}) " SECTORS " [{comm}]",
	"block_rq_remap: {dev} {rwbs} " SECTORS " <- ({old_dev}) {old_sector}[[ {nr_bios}]]",
	"block_split: {dev} {rwbs} {sector} / {new_sector} [{comm}]",
	"block_unplug: [{comm}] {nr_rq}",

	/* Binder, I2C and Android's sync fences. */
	"binder_lock binder_locked binder_unlock: tag={tag}",
	"binder_transaction: transaction={debug_id} dest_node={target_node} dest_proc={to_proc}"
		" dest_thread={to_thread} reply={reply} flags=0x{flags:x} code=0x{code:x}",
	"binder_transaction_received: transaction={debug_id}",

	"i2c_read: " MESSAGE,
	"i2c_reply i2c_write: " MESSAGE " [{buf}]",
	"i2c_result: i2c-{adapter_nr} n={nr_msgs} ret={ret}",

	"sync_pt: name={timeline} value={value}",
	"sync_timeline: name={name} value={value}",
	"sync_wait: {begin?begin:end} name={name} state={status}",
	NULL
};

/* These all print as tracing_mark_write. */
const char *const marker_layouts[] = {
	"ftrace/print: {buf}",
	"systrace/0: {flag:+marker}|{pid}|{name}|{value}",
	"lwis/tracing_mark_write: {type:c}|{pid}|lwis-{lwis_name}:{func_name}|{value}",
	/* Each vendor has one of these three sets of fields, and some have changed from the last to another. */
	"tracing_mark_write: {type:c}|{pid}|{name}|{value}",
	"tracing_mark_write: {trace_type:c}|{pid}|{trace_name}[[|{value}]]",
	"tracing_mark_write: {trace_begin?B:E}|{pid}|{trace_name}",
	NULL
};

const char *const kernel_names[] = {
	"task_state <3.9 &0x1ff: 0=R,S,D,T,t,Z,X,x,W",
	"task_state <4.2 &0x3ff: 0=R,S,D,T,t,Z,X,x,K,W,P",
	"task_state <4.8 &0x7ff: 0=R,S,D,T,t,Z,X,x,K,W,P,N",
	"task_state <4.14 &0xfff: 0=R,S,D,T,t,Z,X,x,K,W,P,N",
	"task_state &0xff: 0=R,S,D,T,t,X,Z,P,I",

	"preempted <3.9 &0x200: 0x200=+",
	"preempted <4.2 &0x400: 0x400=+",
	"preempted <4.8 &0x800: 0x800=+",
	"preempted <4.14 &0x1000: 0x1000=+",
	"preempted <4.15 &0x1100: 0x100=+,0x1000=+", /* the bit moved during 4.14's stable releases */
	"preempted &0x100: 0x100=+",

	"softirq <4.5: HI,TIMER,NET_TX,NET_RX,BLOCK,BLOCK_IOPOLL,TASKLET,SCHED,HRTIMER,RCU",
	"softirq: HI,TIMER,NET_TX,NET_RX,BLOCK,IRQ_POLL,TASKLET,SCHED,HRTIMER,RCU",

	"compaction <4.7: deferred,skipped,continue,partial,complete,no_suitable_page,not_suitable_zone,contended",
	"compaction: not_suitable_zone,skipped,deferred,no_suitable_page,continue,complete,partial_skipped,"
		"contended,success",

	/* The zones depend on how the kernel was built, which a trace does not tell. These are the usual builds. */
	"zone @x86_64: DMA,DMA32,Normal,Movable",
	"zone <4.16: DMA,Normal,Movable",
	"zone <5.11: DMA32,Normal,Movable",
	"zone @android: DMA32,Normal,Movable",
	"zone: DMA,DMA32,Normal,Movable",

	"marker: B,E,C",
	NULL
};
