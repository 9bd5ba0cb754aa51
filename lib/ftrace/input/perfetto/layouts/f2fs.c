/* The f2fs file system. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define DEV "dev = ({dev})"
#define INODE DEV ", ino = {ino}"
#define PAGE INODE ", {type:=page_type}, {dir:=file_type}, index = {index}, dirty = {dirty}" \
	"[[, uptodate = {uptodate}]]"
#define POLICY DEV ", type = {type:=segment_type}," \
	" policy = ({gc_type:=gc_type}, {alloc_mode:=alloc_mode}, {gc_mode:=gc_mode}), victim = {victim}"
#define SECTIONS " ofs_unit = {ofs_unit}, pre_victim_secno = {pre_victim:d}, prefree = {prefree}, free = {free}"

const char *const f2fs_layouts[] = {
	"f2fs_do_submit_bio: " DEV ", type = {btype:=page_type}, io = {sync?sync:no sync}, sector = {sector:ld},"
		" size = {size}",
	"f2fs_evict_inode f2fs_iget f2fs_sync_file_enter f2fs_truncate: " INODE ", pino = {pino},"
		" i_mode = 0x{mode:hx}, i_size = {size}, i_nlink = {nlink}, i_blocks = {blocks},"
		" i_advise = 0x{advise:hhx}",
	"f2fs_fallocate: " INODE ", mode = {mode:x}, offset = {offset}, len = {len},  i_size = {size},"
		" i_blocks = {blocks}, ret = {ret}",
	"f2fs_get_data_block: " INODE ", file offset = {iblock}, start blkaddr = 0x{bh_start:lx},"
		" len = 0x{bh_size:lx} bytes, err = {ret}",
	"f2fs_get_victim: " POLICY ", cost = {cost}," SECTIONS,
	"f2fs_get_victim: " POLICY SECTIONS,
	/* The mode that newer kernels print here is not recorded. */
	"f2fs_iget_exit f2fs_new_inode f2fs_truncate_blocks_exit f2fs_truncate_inode_blocks_exit"
		" f2fs_truncate_nodes_exit f2fs_unlink_exit: " INODE ", ret = {ret}",
	"f2fs_readpage f2fs_set_page_dirty f2fs_vm_page_mkwrite: " PAGE,
	"f2fs_readpage: " INODE ", page_index = 0x{index:lx}, blkaddr = 0x{blkaddr:lx}, bio_type = {type:=bio_type}",
	"f2fs_vm_page_mkwrite: " INODE ", index = {index}, flags: ?, ret: ?",
	"f2fs_reserve_new_block: " DEV ", nid = {nid}, ofs_in_node = {ofs_in_node}",
	"f2fs_submit_write_page: " INODE ", {type:=page_type}, index = {index}, blkaddr = 0x{block:x}",
	"f2fs_sync_file_exit: " INODE ", cp_reason: {cp_reason:=cp_reason}, datasync = {datasync}, ret = {ret}",
	"f2fs_sync_file_exit: " INODE ", checkpoint is {need_cp?needed:not needed}, datasync = {datasync}, ret = {ret}",
	"f2fs_sync_fs: " DEV ", superblock is {dirty?dirty:not dirty}, wait = {wait}",
	"f2fs_truncate_blocks_enter f2fs_truncate_inode_blocks_enter:"
		" " INODE ", i_size = {size}, i_blocks = {blocks}, start file offset = {from}",
	"f2fs_truncate_data_blocks_range: " INODE ", nid = {nid}, offset = {ofs}, freed = {free}",
	"f2fs_truncate_node f2fs_truncate_nodes_enter: " INODE ", nid = {nid}, block_address = 0x{blk_addr:x}",
	"f2fs_truncate_partial_nodes: " INODE ", nid[0] = {nid}, nid[1] = ?, nid[2] = ?, depth = {depth}, err = {err}",
	"f2fs_unlink_enter: " DEV ", dir ino = {ino}, i_size = {size}, i_blocks = {blocks}, name = {name}",
	"f2fs_write_begin <3.16: " DEV ", ino {ino}, pos {pos}, len {len}, flags {flags}",
	"f2fs_write_begin: " INODE ", pos = {pos:lu}, len = {len}[[, flags = {flags}]]",
	"f2fs_write_checkpoint <4.12: " DEV ", checkpoint for {reason:=checkpoint}, state = {msg}",
	"f2fs_write_checkpoint: " DEV ", checkpoint for {reason:|checkpoint}, state = {msg}",
	"f2fs_write_checkpoint: " DEV ", checkpoint for {reason:|checkpoint}, state = {phase:=checkpoint_phase}",
	"f2fs_write_checkpoint: " DEV ", checkpoint for {is_umount?clean umount:consistency}, state = {msg}",
	"f2fs_write_end <3.16: " DEV ", ino {ino}, pos {pos}, len {len}, copied {copied}",
	"f2fs_write_end: " INODE ", pos = {pos:lu}, len = {len}, copied = {copied}",
	NULL
};

#define LOGS "Hot DATA,Warm DATA,Cold DATA,Hot NODE,Warm NODE,Cold NODE,"
#define CP_REASONS "hardlink,sb needs cp,wrong pino,no space roll forward,node needs cp,fastboot mode,log type is 2," \
	"dir needs recovery"

const char *const f2fs_names[] = {
	"alloc_mode <4.0: LFS-mode,SSR-mode",
	"alloc_mode: LFS-mode,SSR-mode,AT_SSR-mode",
	"bio_type: READ,WRITE,0x10=READ_SYNC,0x2000=READAHEAD,0x411=WRITE_SYNC,0xc11=WRITE_FUA,0x1411=WRITE_FLUSH",
	"checkpoint: Umount,Fastboot,Sync,Recovery,Discard,0x40=Pause,0x20=Trimmed,0x80=Resize",
	"checkpoint_phase: start block_ops,finish block_ops,finish checkpoint",
	"cp_reason <5.6: no needed,non regular," CP_REASONS,
	"cp_reason <5.11: no needed,non regular,compressed," CP_REASONS,
	"cp_reason: no needed,non regular,compressed," CP_REASONS ",dir's xattr updated",
	"file_type: FILE,DIR",
	"gc_mode <4.0: Cost-Benefit,Greedy",
	"gc_mode: Cost-Benefit,Greedy,Age-threshold",
	"gc_type: Background GC,Foreground GC",
	"page_type <4.0: DATA,NODE,META,4=META_FLUSH",
	"page_type <5.19: DATA,NODE,META,4=META_FLUSH,INMEM,INMEM_DROP,INMEM_INVALIDATE,INMEM_REVOKE,IN-PLACE,"
		"OUT-OF-PLACE",
	"page_type: DATA,NODE,META,4=META_FLUSH,IN-PLACE,OUT-OF-PLACE",
	"segment_type <5.10: " LOGS "No TYPE",
	"segment_type: " LOGS "8=No TYPE",
	NULL
};
