/* pttdec's kinds. pttdec(1) says what each key means. */
#ifndef HWTRACE_PTT_KINDS_H
#define HWTRACE_PTT_KINDS_H

#include "line/kinds.h"

enum { KIND_TLP, KIND_TLP_SUMMARY, KIND_AER, PTT_KIND_COUNT };

extern const struct kind ptt_kinds[PTT_KIND_COUNT];

enum {
	TLP_DEVICE,
	TLP_DATE,
	TLP_INDEX,
	TLP_NAME,
	TLP_GROUP,
	TLP_CLASS,
	TLP_FMT,
	TLP_TYPE,
	TLP_LENGTH,
	TLP_TC,
	TLP_ATTR,
	TLP_LN,
	TLP_TH,
	TLP_TD,
	TLP_EP,
	TLP_AT,
	TLP_SO,
	TLP_REQUESTER,
	TLP_TAG,
	TLP_FIRST_BE,
	TLP_LAST_BE,
	TLP_ADDRESS,
	TLP_PH,
	TLP_TARGET,
	TLP_REGISTER,
	TLP_COMPLETER,
	TLP_STATUS,
	TLP_BCM,
	TLP_BYTE_COUNT,
	TLP_LOWER_ADDRESS,
	TLP_ROUTING,
	TLP_CODE,
	TLP_MESSAGE,
	TLP_VENDOR,
	TLP_SNOOP_NS,
	TLP_NO_SNOOP_NS,
	TLP_PREFIX,
	TLP_PASID,
	TLP_TICKS,
	TLP_REQUEST,
	TLP_FINAL,
	TLP_EXTRA,
	TLP_WORDS,
	TLP_PREFIXES,
	TLP_ERROR,
	TLP_ST,
	TLP_FLIT,
	TLP_VIOLATIONS,
	TLP_BYTES,
	TLP_REGISTER_NAME,
	TLP_DISTANCE,
	TLP_FIELD_COUNT
};

/* Begins the keys that a completion has from its request. */
#define REQUEST_PREFIX "request_"

enum { AER_DEVICE, AER_DATE, AER_SEVERITY, AER_ERROR, AER_FIRST };
enum severity { SEVERITY_UNKNOWN, SEVERITY_CORRECTABLE, SEVERITY_NONFATAL, SEVERITY_FATAL };

enum { TLP_SUMMARY_REQUESTER, TLP_SUMMARY_NAME, TLP_SUMMARY_COUNT, TLP_SUMMARY_BYTES, TLP_SUMMARY_REQUESTED };

enum tlp_name {
	NAME_UNKNOWN,
	NAME_MRD,
	NAME_MRD_LK,
	NAME_MWR,
	NAME_IO_RD,
	NAME_IO_WR,
	NAME_CFG_RD0,
	NAME_CFG_WR0,
	NAME_CFG_RD1,
	NAME_CFG_WR1,
	NAME_CPL,
	NAME_CPL_D,
	NAME_CPL_LK,
	NAME_CPL_D_LK,
	NAME_FETCH_ADD,
	NAME_SWAP,
	NAME_CAS,
	NAME_MSG,
	NAME_MSG_D,
	NAME_DMWR,
	NAME_NOP, /* this and the rest exist only in flit mode */
	NAME_UIO_MRD,
	NAME_UIO_MWR,
	NAME_UIO_WR_CPL,
	NAME_UIO_RD_CPL,
	NAME_UIO_RD_CPL_D,
	TLP_NAME_COUNT
};
extern const struct word tlp_name_words[TLP_NAME_COUNT];

enum tlp_group {
	GROUP_UNKNOWN,
	GROUP_MRD,
	GROUP_MWR,
	GROUP_MSG,
	GROUP_ATOM,
	GROUP_IO,
	GROUP_CFG,
	GROUP_CPL,
	GROUP_DMWR,
	TLP_GROUP_COUNT
};
extern const struct word tlp_group_words[TLP_GROUP_COUNT];

/* The bits of `error`: AER's Uncorrectable Error Status, DPC's RP PIO Status, and the eight correctable errors. */
enum { ERROR_RP_PIO = 32, ERROR_CORRECTABLE = ERROR_RP_PIO + 19, TLP_ERROR_COUNT = ERROR_CORRECTABLE + 8 };
extern const struct word tlp_error_words[TLP_ERROR_COUNT];

/* For each bit of `register_name`, the bytes of configuration space that the register has; then 0. */
extern const uint64_t tlp_register_bytes[];

/* The bits of `violations`. */
enum { CROSSES_4K, SHORT_ADDRESS, BYTE_ENABLES, CONFIG_FIELDS, ATOMIC_SIZE };

/* Flow-control classes. */
enum { CLASS_POSTED, CLASS_NON_POSTED, CLASS_COMPLETION, TLP_CLASS_COUNT };
enum { STATUS_SUCCESSFUL };
enum { ROUTING_BY_ID = 2 };
enum { FMT_LONG_HEADER = 1, FMT_PAYLOAD = 2, FMT_PREFIX = 4 };

#endif
