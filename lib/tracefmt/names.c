#include "tracefmt/names.h"

#include "base/parse.h"
#include "tracefmt/lexer.h"

#define LONG_SIZED 0xff

static const struct {
	struct ctype type;
	const char *names;
} typedefs[] = {
	{ { .size = 1, .is_bool = true }, "bool _Bool" },
	{ { .size = 1 }, "u8 uint8_t u_char void blk_status_t" },
	{ { .size = 2 }, "u16 le16 be16 uint16_t ushort umode_t" },
	{ { .size = 4 },
	  "u32 le32 be32 uint32_t uint gfp_t fmode_t blk_opf_t dev_t uid_t gid_t nid_t block_t ext4_lblk_t tid_t "
	  "OM_uint32" },
	{ { .size = 8 }, "u64 le64 be64 uint64_t sector_t ext4_fsblk_t" },
	{ { .size = LONG_SIZED }, "size_t ulong uintptr_t pgoff_t ino_t" },
	{ { .size = 1, .is_signed = true }, "s8 int8_t" },
	{ { .size = 2, .is_signed = true }, "s16 int16_t short" },
	{ { .size = 4, .is_signed = true }, "s32 int32_t pid_t kernel_rwf_t" },
	{ { .size = 8, .is_signed = true }, "s64 int64_t loff_t ktime_t time64_t" },
	{ { .size = LONG_SIZED, .is_signed = true }, "ssize_t ptrdiff_t off_t" },
};

static bool add_typedef(struct type_words *words, struct str word, unsigned long_size)
{
	word = str_from(word, str_starts(word, "__") ? 2 : 0);
	words->is_named = true;
	for (size_t i = 0; i < COUNT_OF(typedefs); i++) {
		if (name_is_among(word, typedefs[i].names)) {
			words->named = typedefs[i].type;
			if (words->named.size == LONG_SIZED)
				words->named.size = (uint8_t)long_size;
			return true;
		}
	}
	return false;
}

bool type_words_add(struct type_words *words, struct str word, unsigned long_size)
{
	if (words->expects_tag) {
		/* mm_page_alloc and its kin index an array of these, which 64-bit kernels pad to a cache line. */
		if (str_is(word, "page") && long_size == 8)
			words->named.size = 64;
		words->expects_tag = false;
	} else if (name_is_among(word, "struct union enum")) {
		words->expects_tag = words->is_named = true;
		words->named = ctype_unsigned(str_is(word, "enum") ? 4 : 0);
	} else if (str_is(word, "long")) {
		words->longs++;
	} else if (str_is(word, "unsigned")) {
		words->is_unsigned = true;
	} else if (str_is(word, "signed")) {
		words->is_signed = true;
	} else if (str_is(word, "char")) {
		words->is_char = true;
	} else if (!name_is_among(word, "int const volatile static __force __user __iomem __rcu")) {
		return add_typedef(words, word, long_size);
	}
	return true;
}

struct ctype type_words_result(const struct type_words *words, unsigned long_size)
{
	struct ctype type = words->is_named ? words->named : CTYPE_INT;

	if (words->longs)
		type.size = (uint8_t)(words->longs > 1 ? 8 : long_size);
	/* The kernel is built with an unsigned char. */
	if (words->is_char)
		type = (struct ctype){ .size = 1, .is_signed = words->is_signed };
	type.is_signed &= !words->is_unsigned;
	return type;
}

/*
 * Enumerations that kernels leave as names, and whose values have stayed the same for as long as that is so,
 * unless the row has a condition. The first row that fits is used.
 * Values count up from 0, or from one given after '='; among `bits` they are bit numbers.
 */
static const struct {
	const char *prefix;
	const char *names;
	bool bits;
	enum kernel_behaviour needs;
	const char *if_named; /* a member that was put among the others: the print format must name it */
} enumerations[] = {
	{ "", .names = "false true NULL=0" },
	{ "IOPRIO_CLASS_", .names = "NONE RT BE IDLE INVALID=7" },
	{ "HRTIMER_MODE_",
	  .names = "ABS REL ABS_PINNED REL_PINNED ABS_SOFT REL_SOFT ABS_PINNED_SOFT REL_PINNED_SOFT ABS_HARD REL_HARD "
		   "ABS_PINNED_HARD REL_PINNED_HARD" },
	{ "TCP_",
	  .names = "ESTABLISHED=1 SYN_SENT SYN_RECV FIN_WAIT1 FIN_WAIT2 TIME_WAIT CLOSE CLOSE_WAIT LAST_ACK LISTEN "
		   "CLOSING NEW_SYN_RECV" },
	{ "IPPROTO_", .names = "TCP=6 UDP=17 DCCP=33 SCTP=132 MPTCP=262" },
	{ "", .names = "HI_SOFTIRQ TIMER_SOFTIRQ NET_TX_SOFTIRQ NET_RX_SOFTIRQ BLOCK_SOFTIRQ BLOCK_IOPOLL_SOFTIRQ "
		       "TASKLET_SOFTIRQ SCHED_SOFTIRQ HRTIMER_SOFTIRQ RCU_SOFTIRQ" },
	{ "PM_QOS_", .names = "ADD_REQ UPDATE_REQ REMOVE_REQ CPU_DMA_LATENCY=1 NETWORK_LATENCY NETWORK_THROUGHPUT" },
	{ "DEV_PM_QOS_", .names = "RESUME_LATENCY=1" },
	{ "VMSCAN_THROTTLE_", .names = "WRITEBACK ISOLATED NOPROGRESS CONGESTED" },
	{ "MIGRATE_", .names = "ASYNC SYNC_LIGHT SYNC" },
	{ "MR_", .names = "COMPACTION MEMORY_FAILURE MEMORY_HOTPLUG SYSCALL MEMPOLICY_MBIND" },
	{ "WB_REASON_", .names = "BACKGROUND TRY_TO_FREE_PAGES SYNC PERIODIC LAPTOP_TIMER FREE_MORE_MEM FS_FREE_SPACE "
				 "FORKER_THREAD" },
	{ "FAULT_FLAG_", .bits = true,
	  .names = "WRITE MKWRITE ALLOW_RETRY RETRY_NOWAIT KILLABLE TRIED USER REMOTE INSTRUCTION INTERRUPTIBLE "
		   "VMA_LOCK=12" },
	{ "VM_FAULT_", .bits = true,
	  .names = "OOM SIGBUS MAJOR HWPOISON=4 HWPOISON_LARGE SIGSEGV NOPAGE=8 LOCKED RETRY FALLBACK DONE_COW "
		   "NEEDDSYNC COMPLETED" },
	{ "BH_", .names = "Mapped=5 New Boundary=10 Unwritten=12" },
	{ "ES_", .names = "WRITTEN_B UNWRITTEN_B DELAYED_B HOLE_B" },
	{ "EXT4_FC_REASON_",
	  .names = "XATTR CROSS_RENAME JOURNAL_FLAG_CHANGE NOMEM SWAP_BOOT RESIZE RENAME_DIR FALLOC_RANGE "
		   "INODE_JOURNAL_DATA" },
	{ "CP_", .if_named = "CP_COMPRESSED",
	  .names = "NO_NEEDED NON_REGULAR COMPRESSED HARDLINK SB_NEED_CP WRONG_PINO NO_SPC_ROLL NODE_NEED_CP "
		   "FASTBOOT_MODE SPEC_LOG_NUM RECOVER_DIR XATTR_DIR" },
	{ "CP_", .names = "NO_NEEDED NON_REGULAR HARDLINK SB_NEED_CP WRONG_PINO NO_SPC_ROLL NODE_NEED_CP FASTBOOT_MODE "
			  "SPEC_LOG_NUM RECOVER_DIR" },
	{ "I_", .bits = true, .needs = BEHAVIOUR_INODE_STATES_OF_7_2,
	  .names = "NEW SYNC LRU_ISOLATING DIRTY_SYNC=4 DIRTY_DATASYNC DIRTY_PAGES WILL_FREE FREEING CLEAR "
		   "REFERENCED LINKABLE DIRTY_TIME WB_SWITCH OVL_INUSE CREATING DONTCACHE SYNC_QUEUED "
		   "PINNING_NETFS_WB" },
	{ "SCSI_MLQUEUE_", .names = "HOST_BUSY=0x1055 DEVICE_BUSY EH_RETRY TARGET_BUSY" },
	{ "COMPRESS_", .names = "LZO LZ4 ZSTD LZORLE" },
	{ "CURSEG_", .names = "HOT_DATA WARM_DATA COLD_DATA HOT_NODE WARM_NODE COLD_NODE" },
	{ "", .names = "BG_GC FG_GC LFS=0 SSR AT_SSR GC_CB=0 GC_GREEDY GC_AT" },
	{ "SCSI_PROT_", .names = "NORMAL READ_INSERT WRITE_STRIP READ_STRIP WRITE_INSERT READ_PASS WRITE_PASS" },
	{ "DID_", .names = "OK NO_CONNECT BUS_BUSY TIME_OUT BAD_TARGET ABORT PARITY ERROR RESET BAD_INTR PASSTHROUGH "
			   "SOFT_ERROR IMM_RETRY REQUEUE TRANSPORT_DISRUPTED TRANSPORT_FAILFAST" },
	{ "SAM_STAT_",
	  .names = "GOOD CHECK_CONDITION=2 CONDITION_MET=4 BUSY=8 INTERMEDIATE=0x10 INTERMEDIATE_CONDITION_MET=0x14 "
		   "RESERVATION_CONFLICT=0x18 COMMAND_TERMINATED=0x22 TASK_SET_FULL=0x28 ACA_ACTIVE=0x30 "
		   "TASK_ABORTED=0x40" },
	{ "DMA_", .names = "BIDIRECTIONAL TO_DEVICE FROM_DEVICE NONE" },
	{ "NL80211_BAND_", .names = "2GHZ 5GHZ 60GHZ 6GHZ S1GHZ LC" },
	{ "nvme_admin_",
	  .names = "delete_sq create_sq get_log_page delete_cq=4 create_cq identify abort_cmd=8 set_features "
		   "get_features async_event=0xc ns_mgmt activate_fw=0x10 download_fw dev_self_test=0x14 ns_attach "
		   "keep_alive=0x18 directive_send directive_recv virtual_mgmt=0x1c nvme_mi_send nvme_mi_recv "
		   "dbbuf=0x7c format_nvm=0x80 security_send security_recv sanitize_nvm=0x84 get_lba_status=0x86" },
	{ "nvme_cmd_",
	  .names = "flush write read write_uncor=4 compare write_zeroes=8 dsm verify=0xc resv_register resv_report "
		   "resv_acquire=0x11 io_mgmt_recv resv_release=0x15 zone_mgmt_send=0x79 zone_mgmt_recv "
		   "zone_append=0x7d" },
	{ "nvme_fabrics_",
	  .names = "type_property_set type_connect type_property_get=4 type_auth_send type_auth_receive command=0x7f" },
	{ "NVME_AER_", .names = "ERROR SMART NOTICE CSS=6 VS" },
	{ "NVME_AER_NOTICE_", .names = "NS_CHANGED FW_ACT_STARTING ANA=3 DISC_CHANGED=0xf0" },
	{ "ATA_CMD_",
	  .names = "NOP CFA_REQ_EXT_ERR=3 DSM=6 DEV_RESET=8 REQ_SENSE_DATA=0xb RESTORE=0x10 PIO_READ=0x20 "
		   "READ_LONG=0x22 READ_LONG_ONCE PIO_READ_EXT READ_EXT READ_QUEUED READ_NATIVE_MAX_EXT "
		   "READ_MULTI_EXT=0x29 READ_STREAM_DMA_EXT READ_STREAM_EXT READ_LOG_EXT=0x2f PIO_WRITE "
		   "WRITE_LONG=0x32 WRITE_LONG_ONCE PIO_WRITE_EXT WRITE_EXT WRITE_QUEUED SET_MAX_EXT CFA_WRITE_NE "
		   "WRITE_MULTI_EXT WRITE_STREAM_DMA_EXT WRITE_STREAM_EXT WRITE_FUA_EXT=0x3d WRITE_QUEUED_FUA_EXT "
		   "WRITE_LOG_EXT VERIFY VERIFY_EXT=0x42 WRITE_UNCORR_EXT=0x45 READ_LOG_DMA_EXT=0x47 ZAC_MGMT_IN=0x4a "
		   "CONFIG_STREAM=0x51 WRITE_LOG_DMA_EXT=0x57 TRUSTED_NONDATA=0x5b TRUSTED_RCV TRUSTED_RCV_DMA "
		   "TRUSTED_SND TRUSTED_SND_DMA FPDMA_READ FPDMA_WRITE NCQ_NON_DATA=0x63 FPDMA_SEND FPDMA_RECV "
		   "CFA_TRANS_SECT=0x87 EDD=0x90 INIT_DEV_PARAMS DOWNLOAD_MICRO DOWNLOAD_MICRO_DMA ZAC_MGMT_OUT=0x9f "
		   "PACKET ID_ATAPI SERVICE SMART=0xb0 CONF_OVERLAY SANITIZE_DEVICE=0xb4 CFA_ERASE=0xc0 "
		   "READ_MULTI=0xc4 WRITE_MULTI SET_MULTI READ=0xc8 WRITE=0xca CFA_WRITE_MULT_NE=0xcd "
		   "WRITE_MULTI_FUA_EXT CHK_MED_CRD_TYP=0xd1 MEDIA_LOCK=0xde MEDIA_UNLOCK STANDBYNOW1 IDLEIMMEDIATE "
		   "STANDBY IDLE PMP_READ CHK_POWER SLEEP FLUSH PMP_WRITE PMP_READ_DMA FLUSH_EXT PMP_WRITE_DMA ID_ATA "
		   "SET_FEATURES=0xef SEC_SET_PASS=0xf1 SEC_UNLOCK SEC_ERASE_PREP SEC_ERASE_UNIT SEC_FREEZE_LOCK "
		   "SEC_DISABLE_PASS READ_NATIVE_MAX=0xf8 SET_MAX" },
	{ "ATA_DEV_",
	  .names = "UNKNOWN ATA ATA_UNSUP ATAPI ATAPI_UNSUP PMP PMP_UNSUP SEMB SEMB_UNSUP ZAC ZAC_UNSUP NONE" },
	{ "ATA_PROT_", .if_named = "ATA_PROT_NCQ_NODATA", .names = "NODATA PIO DMA NCQ_NODATA=4 NCQ=6 UNKNOWN=0xff" },
	{ "ATAPI_PROT_", .if_named = "ATA_PROT_NCQ_NODATA", .names = "NODATA=8 PIO DMA" },
	{ "HSM_", .names = "ST_IDLE ST_FIRST ST ST_LAST ST_ERR" },
	{ "DUMP_PREFIX_", .names = "NONE ADDRESS OFFSET" },
};

static bool find_member(struct str names, struct str name, uint64_t *value)
{
	for (*value = 0; names.len; ++*value) {
		struct str given = str_split(&names, ' '), member = str_split(&given, '=');

		if (given.len)
			parse_unsigned(given, value);
		if (str_equal(member, name))
			return true;
	}
	return false;
}

bool may_be_enumerator(struct str name)
{
	return !name_is_among(
		name, "false true NULL REC p HZ jiffies vmemmap vmemmap_base mem_map memstart_addr page_offset_base "
		      "phys_base");
}

bool known_constant(struct str name, const struct kernel_version *version, struct str print, uint64_t *value)
{
	for (size_t i = 0; i < COUNT_OF(enumerations); i++) {
		const char *prefix = enumerations[i].prefix, *if_named = enumerations[i].if_named;

		if (str_starts(name, prefix) && version_has(version, enumerations[i].needs) &&
		    (!if_named || text_mentions(print, if_named)) &&
		    find_member(str_of(enumerations[i].names), str_from(name, strlen(prefix)), value)) {
			*value = enumerations[i].bits ? BIT(*value) : *value;
			return true;
		}
	}
	return false;
}

const char *known_function(struct str name)
{
	static const struct {
		const char *names, *expression;
	} functions[] = {
		{ "__builtin_expect", "x" },
		{ "__builtin_constant_p", "0" },
		{ "__builtin_bswap16 __fswab16", "(u16)__swap_bytes((u64)x, 48)" },
		{ "__builtin_bswap32 __fswab32", "(u32)__swap_bytes((u64)x, 32)" },
		{ "__builtin_bswap64 __fswab64", "__swap_bytes((u64)x, 0)" },
		{ "__builtin_ctz __builtin_ctzl __builtin_ctzll", "(int)__trailing_zeros(x, 0)" },
		{ "__le16_to_cpup", "((u8 *)x)[0] | ((u8 *)x)[1] << 8" },
		{ "__get_str __get_rel_str", "(char *)x" },
		{ "__get_dynamic_array __get_rel_dynamic_array __get_sockaddr __get_rel_sockaddr", "(void *)x" },
		{ "__get_probe_str", "__has(x) ? __format(\"\\\"%s\\\"\", (char *)x) : \"(fault)\"" },
		{ "__print_ns_to_secs", "(u64)x / 1000000000" },
		{ "__print_ns_without_secs", "(u32)((u64)x % 1000000000)" },
		{ "jiffies_to_msecs", "(u32)(((u64)x * 1000 + HZ - 1) / HZ)" },
		{ "str_yes_no", "x ? \"yes\" : \"no\"" },
		{ "str_on_off", "x ? \"on\" : \"off\"" },
		{ "str_true_false", "x ? \"true\" : \"false\"" },
		{ "str_read_write", "x ? \"read\" : \"write\"" },
		{ "str_enabled_disabled", "x ? \"enabled\" : \"disabled\"" },
		{ "blk_op_str", "__print_symbolic(x, {0, \"READ\"}, {1, \"WRITE\"}, {2, \"FLUSH\"}, {3, \"DISCARD\"}, "
				"{5, \"SECURE_ERASE\"}, {9, \"WRITE_ZEROES\"})" },
	};

	for (size_t i = 0; i < COUNT_OF(functions); i++)
		if (name_is_among(name, functions[i].names))
			return functions[i].expression;
	return NULL;
}
