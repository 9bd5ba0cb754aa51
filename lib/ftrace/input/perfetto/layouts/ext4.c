/* The ext4 file system. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define DEV "dev {dev}"
#define INODE DEV " ino {ino}"
#define MODE " mode 0{mode:o}"
#define REQUEST " lblk {logical} goal {goal} lleft {lleft} lright {lright} pleft {pleft} pright {pright}"
#define RESERVED " reserved_data_blocks {reserved_data_blocks}[[ reserved_meta_blocks {reserved_meta_blocks}]]"
#define ALLOCATED "[[ allocated_meta_blocks {allocated_meta_blocks}]]"
#define PLACE(name) " " name " {" name "_group}/{" name "_start}/{" name "_len:u}@{" name "_logical}"
#define SEARCH DEV " inode {ino}" PLACE("orig") PLACE("goal") PLACE("result") " blks {found} grps {groups}"
#define BUDDY " tail {tail} broken {2^buddy if buddy:u}"
#define CACHED INODE " es [{lblk}/{len}) mapped {pblk} status "
#define FOUND INODE " found {found} [{lblk}/{len}) {pblk if found} "
#define UNWRITTEN INODE " m_lblk {m_lblk} m_len {m_len} u_lblk {u_lblk} u_len {u_len} u_pblk {u_pblk}"
#define MAPPED " m_lblk {lblk} m_pblk {pblk} m_len {len}"
#define REMOVAL INODE " since {start}[[ end {end}]] depth {depth}"
#define LEAF INODE " start_lblk {start} last_extent [{ee_lblk}({ee_pblk}), {ee_len:hu}]"
#define REMOVED INODE " extent [{ee_lblk}({ee_pblk}), {ee_len:hu}]from {from} to {to} "
#define CLUSTER "partial [pclu {pc_pclu:ld} lblk {pc_lblk} state {pc_state}]"

const char *const ext4_layouts[] = {
	/* Files and inodes. */
	"ext4_allocate_inode: " INODE " dir {dir}" MODE,
	"ext4_begin_ordered_truncate: " INODE " new_size {new_size}",
	"ext4_collapse_range ext4_insert_range: " INODE " offset {offset} len {len}",
	"ext4_da_write_begin ext4_write_begin: " INODE " pos {pos} len {len}[[ flags {flags}]]",
	"ext4_da_write_end ext4_journalled_write_end ext4_write_end: " INODE " pos {pos} len {len} copied {copied}",
	"ext4_da_write_pages: " INODE " first_page {first_page} nr_to_write {nr_to_write} sync_mode {sync_mode}",
	"ext4_da_write_pages: " INODE " b_blocknr {b_blocknr} b_size {b_size} b_state 0x{b_state:04x}"
		" first_page {first_page} io_done {io_done} pages_written {pages_written} sync_mode {sync_mode}",
	"ext4_da_write_pages_extent: " INODE " lblk {lblk} len {len} flags {flags:+mapping}",
	"ext4_drop_inode: " INODE " drop {drop}",
	"ext4_evict_inode: " INODE " nlink {nlink}",
	"ext4_fallocate_enter ext4_punch_hole ext4_zero_range:"
		" " INODE " offset {offset} len {len}[[ mode {mode:|fallocate}]]",
	"ext4_fallocate_enter: " INODE " pos {pos} len {len} mode {mode}",
	"ext4_fallocate_exit: " INODE " pos {pos} blocks {blocks} ret {ret}",
	"ext4_forget: " INODE MODE " is_metadata {is_metadata} block {block}",
	"ext4_free_inode: " INODE MODE " uid {uid} gid {gid} blocks {blocks}",
	"ext4_invalidatepage ext4_journalled_invalidatepage:"
		" " INODE " page_index {index} offset {offset}[[ length {length}]]",
	"ext4_journal_start: " DEV " blocks {blocks}, rsv_blocks {rsv_blocks}, revoke_creds {revoke_creds},"
		" caller {ip:pS}",
	"ext4_journal_start: " DEV " blocks, {blocks} rsv_blocks, {rsv_blocks} caller {ip:pS}",
	"ext4_journal_start: " DEV " nblocks {nblocks} caller {ip:pS}",
	"ext4_journal_start_reserved: " DEV " blocks, {blocks} caller {ip:pS}",
	"ext4_load_inode <7.1: " DEV " ino {ino:ld}",
	"ext4_load_inode: " DEV " ino {ino}",
	"ext4_mark_inode_dirty: " INODE " caller {ip:pS}",
	"ext4_other_inode_update_time: " DEV " orig_ino {orig_ino} ino {ino}" MODE " uid {uid} gid {gid}",
	"ext4_readpage ext4_releasepage ext4_writepage: " INODE " page_index {index}",
	"ext4_request_inode: " DEV " dir {dir}" MODE,
	"ext4_sync_file_enter: " INODE " parent {parent} datasync {datasync} ",
	"ext4_sync_file_exit ext4_unlink_exit: " INODE " ret {ret}",
	"ext4_sync_fs: " DEV " wait {wait}",
	"ext4_truncate_enter ext4_truncate_exit: " INODE " blocks {blocks}",
	"ext4_unlink_enter: " INODE " size {size} parent {parent}",
	"ext4_writepages: " INODE " nr_to_write {nr_to_write} pages_skipped {pages_skipped} range_start {range_start}"
		" range_end {range_end} sync_mode {sync_mode} for_kupdate {for_kupdate:d} range_cyclic {range_cyclic:d}"
		" writeback_index {writeback_index}",
	"ext4_writepages_result: " INODE " ret {ret} pages_written {pages_written} pages_skipped {pages_skipped}"
		" sync_mode {sync_mode} writeback_index {writeback_index}",

	/* The block allocator. Before 3.11 all flags were printed as numbers. */
	"ext4_alloc_da_blocks: " INODE " data_blocks {data_blocks} meta_blocks {meta_blocks}",
	"ext4_alloc_da_blocks: " INODE " reserved_data_blocks {data_blocks}",
	"ext4_allocate_blocks <3.11: " INODE " flags {flags} len {len} block {block}" REQUEST,
	"ext4_allocate_blocks: " INODE " flags {flags:|allocation} len {len} block {block}" REQUEST,
	"ext4_da_release_space: " INODE MODE " i_blocks {i_blocks} freed_blocks {freed_blocks}" RESERVED ALLOCATED,
	"ext4_da_reserve_space: " INODE MODE " i_blocks {i_blocks}[[ md_needed {md_needed}]]" RESERVED,
	"ext4_da_update_reserve_space: " INODE MODE " i_blocks {i_blocks} used_blocks {used_blocks}" RESERVED ALLOCATED
		" quota_claim {quota_claim}",
	"ext4_discard_blocks: " DEV " blk {blk} count {count}",
	"ext4_discard_preallocations: " INODE "[[ len: {len}]][[ needed {needed}]]",
	"ext4_free_blocks <3.11: " INODE MODE " block {block} count {count} flags {flags}",
	"ext4_free_blocks: " INODE MODE " block {block} count {count} flags {flags:|freeing}",
	"ext4_load_inode_bitmap ext4_mb_bitmap_load ext4_mb_buddy_bitmap_load: " DEV " group {group}",
	"ext4_mb_discard_preallocations: " DEV " needed {needed}",
	"ext4_mb_new_group_pa ext4_mb_new_inode_pa: " INODE " pstart {pa_pstart} len {pa_len} lstart {pa_lstart}",
	"ext4_mb_release_group_pa: " DEV " pstart {pa_pstart} len {pa_len}",
	"ext4_mb_release_inode_pa: " INODE " block {block} count {count}",
	"ext4_mballoc_alloc <3.11: " SEARCH " cr {cr} flags 0x{flags:04x}" BUDDY,
	"ext4_mballoc_alloc <6.5: " SEARCH " cr {cr} flags {flags:|allocation}" BUDDY,
	"ext4_mballoc_alloc: " SEARCH " cr {cr:=criterion} flags {flags:|allocation}" BUDDY,
	"ext4_mballoc_discard ext4_mballoc_free:"
		" " DEV " inode {ino} extent {result_group}/{result_start}/{result_len} ",
	"ext4_mballoc_prealloc: " DEV " inode {ino}" PLACE("orig") PLACE("result"),
	"ext4_read_block_bitmap_load: " DEV " group {group}[[ prefetch {prefetch:d}]]",
	"ext4_request_blocks <3.11: " INODE " flags {flags} len {len}" REQUEST " ",
	"ext4_request_blocks: " INODE " flags {flags:|allocation} len {len}" REQUEST " ",
	"ext4_trim_all_free ext4_trim_extent: dev {dev_major},{dev_minor} group {group}, start {start}, len {len}",

	/* Extents and their cache. */
	"ext4_es_find_delayed_extent_range_exit ext4_es_insert_extent <3.11: " CACHED "{status:lx}",
	"ext4_es_cache_extent ext4_es_find_delayed_extent_range_exit ext4_es_insert_extent: " CACHED "{status:+extent}",
	"ext4_es_find_delayed_extent_range_enter ext4_es_lookup_extent_enter: " INODE " lblk {lblk}",
	"ext4_es_lookup_extent_exit <3.11: " FOUND "{status if found:lx}",
	"ext4_es_lookup_extent_exit: " FOUND "{status if found:+extent}",
	"ext4_es_remove_extent: " INODE " es [{lblk}/{len})",
	"ext4_es_shrink: " DEV " nr_shrunk {nr_shrunk}, scan_time {scan_time} nr_skipped {nr_skipped}"
		" retried {retried}",
	"ext4_es_shrink_count ext4_es_shrink_scan_enter: " DEV " nr_to_scan {nr_to_scan} cache_cnt {cache_cnt}",
	"ext4_es_shrink_scan_exit: " DEV " nr_shrunk {nr_shrunk} cache_cnt {cache_cnt}",
	"ext4_ext_convert_to_initialized_enter: " UNWRITTEN,
	"ext4_ext_convert_to_initialized_fastpath: " UNWRITTEN " i_lblk {i_lblk} i_len {i_len} i_pblk {i_pblk} ",
	"ext4_ext_handle_unwritten_extents: " INODE MAPPED " flags {flags:|lookup} allocated {allocated:d}"
		" newblock {newblk}",
	"ext4_ext_in_cache: " INODE " lblk {lblk} ret {ret}",
	"ext4_ext_load_extent: " INODE " lblk {lblk} pblk {pblk}",
	"ext4_ext_map_blocks_enter ext4_ind_map_blocks_enter <3.11: " INODE " lblk {lblk} len {len} flags {flags}",
	"ext4_ext_map_blocks_enter ext4_ind_map_blocks_enter: " INODE " lblk {lblk} len {len} flags {flags:|lookup}",
	"ext4_ext_map_blocks_exit ext4_ind_map_blocks_exit:"
		" " INODE " flags {flags:|lookup} lblk {lblk} pblk {pblk} len {len} mflags {mflags:+mapping} ret {ret}",
	"ext4_ext_map_blocks_exit ext4_ind_map_blocks_exit:"
		" " INODE " lblk {lblk} pblk {pblk} len {len} flags {flags:x} ret {ret}",
	"ext4_ext_put_in_cache: " INODE " lblk {lblk} len {len} start {start}",
	"ext4_ext_remove_space: " REMOVAL,
	"ext4_ext_remove_space_done: " REMOVAL " " CLUSTER " remaining_entries {eh_entries:hu}",
	"ext4_ext_remove_space_done <3.11: " REMOVAL " partial {partial:u} remaining_entries {eh_entries:hu}",
	"ext4_ext_remove_space_done: " REMOVAL " partial {partial} remaining_entries {eh_entries:hu}",
	"ext4_ext_rm_idx: " INODE " index_pblk {pblk}",
	"ext4_ext_rm_leaf: " LEAF CLUSTER,
	"ext4_ext_rm_leaf <3.11: " LEAF "partial_cluster {partial:u}",
	"ext4_ext_rm_leaf: " LEAF "partial_cluster {partial}",
	"ext4_ext_show_extent: " INODE " lblk {lblk} pblk {pblk} len {len:hu}",
	"ext4_find_delalloc_range: " INODE " from {from} to {to} reverse {reverse} found {found} (blk = {found_blk})",
	"ext4_get_implied_cluster_alloc_exit <3.11: " DEV MAPPED " m_flags {flags} ret {ret}",
	"ext4_get_implied_cluster_alloc_exit: " DEV MAPPED " m_flags {flags:+mapping} ret {ret}",
	"ext4_get_reserved_cluster_alloc: " INODE " lblk {lblk} len {len}",
	"ext4_remove_blocks: " REMOVED CLUSTER,
	"ext4_remove_blocks <3.11: " REMOVED "partial_cluster {partial:u}",
	"ext4_remove_blocks: " REMOVED "partial_cluster {partial}",
	NULL
};

#define LATER_HINTS "0x20=HINT_DATA,HINT_NOPREALLOC,HINT_GRP_ALLOC,HINT_GOAL_ONLY,HINT_TRY_GOAL,DELALLOC_RESV," \
	"STREAM_ALLOC,USE_ROOT_BLKS,USE_RESV"
#define HINTS "HINT_MERGE,HINT_RESV,HINT_MDATA,HINT_FIRST,HINT_BEST," LATER_HINTS
#define LOOKUP_WITH(fourth) "CREATE,UNWRIT,DELALLOC," fourth ",CONVERT,METADATA_NOFAIL,NO_NORMALIZE,"
#define LOOKUP LOOKUP_WITH("PRE_IO")
#define LATER_LOOKUP "0x100=CONVERT_UNWRITTEN,ZERO,IO_SUBMIT,0x40000000=EX_NOCACHE"

const char *const ext4_names[] = {
	"allocation <5.8: " HINTS,
	"allocation <6.17: " HINTS ",STRICT_CHECK",
	"allocation: HINT_MERGE,8=HINT_FIRST," LATER_HINTS ",STRICT_CHECK",
	"criterion: CR_POWER2_ALIGNED,CR_GOAL_LEN_FAST,CR_BEST_AVAIL_LEN,CR_GOAL_LEN_SLOW,CR_ANY_FREE",
	"extent <3.19: 8=W,4=U,2=D,1=H",
	"extent <5.5: W,U,D,H",
	"extent: W,U,D,H,R",
	"fallocate <6.12: KEEP_SIZE,PUNCH_HOLE,NO_HIDE_STALE,COLLAPSE_RANGE,ZERO_RANGE",
	"fallocate <6.17: KEEP_SIZE,PUNCH_HOLE,8=COLLAPSE_RANGE,ZERO_RANGE",
	"fallocate: KEEP_SIZE,PUNCH_HOLE,8=COLLAPSE_RANGE,ZERO_RANGE,0x80=WRITE_ZEROES",
	"freeing: METADATA,FORGET,VALIDATED,NO_QUOTA,1ST_CLUSTER,LAST_CLUSTER",
	"lookup <3.19: " LOOKUP "KEEP_SIZE,NO_LOCK,NO_PUT_HOLE",
	"lookup <4.5: " LOOKUP "KEEP_SIZE,NO_LOCK",
	"lookup <5.8: " LOOKUP "KEEP_SIZE,0x200=ZERO",
	"lookup <6.19: " LOOKUP LATER_LOOKUP,
	"lookup: " LOOKUP_WITH("SPLIT_NOMERGE") LATER_LOOKUP,
	"mapping <5.7: 0x40=N,0x20=M,0x1000=U,0x400=B",
	"mapping: 0x20=N,0x10=M,0x800=U,0x200=B",
	NULL
};
