/* What the lines before a header say of it: which device logged it, and for what error. */
#ifndef HWTRACE_PTT_LOG_CONTEXT_H
#define HWTRACE_PTT_LOG_CONTEXT_H

#include "base/diag.h"
#include "hwtrace/ptt/log/errors.h"

/* Enough for lspci -PP's path through eight bridges. */
#define DEVICE_MAX 96
/* Of devices whose reports are interleaved in a kernel log. */
#define REPORTS_MAX 16

struct error_report {
	char device[DEVICE_MAX]; /* empty if unknown */
	struct reported_errors errors;
	uint64_t from_firmware; /* errors that the firmware has reported, and that the kernel may list again */
	bool awaits_details;	/* it has begun, and has listed no error yet */
	bool is_flit;		/* lspci shows the link in flit mode */
};

struct log_context {
	const struct sink *sink;  /* for AER records; NULL to count only. The rest are zeros at first */
	uint64_t without_header;  /* errors that no TLP line shows, so far */
	uint64_t without_details; /* reports that have listed no error, so far */
	struct error_report kernel[REPORTS_MAX], no_device, firmware, lspci;
	size_t next_kernel;
	bool awaits_report; /* of an error that a root port has received */
	bool is_lspci_indented;
	bool is_rejoined; /* the line begins with the one before, whose errors have been counted */
};

/* For each line without a header. The second needs only those with "error", "status:", "[20]" or "aer_event". */
void context_note_lspci(struct log_context *context, struct str line);
void context_note_report(struct log_context *context, struct str line);
/* Ends the report that a header belongs to, given its label and what precedes that on its line. */
struct error_report context_take(struct log_context *context, struct str before, struct str label);
/* For a header that is written with those errors. If no line has reported an error, the header itself does. */
void context_note_header(struct log_context *context, const struct error_report *report, struct str date, uint64_t time,
			 uint64_t shown);
/* Warns of the errors that are not in the output. */
void context_finish(const struct log_context *context, struct diag *diag);
/* Whether the line is one of the kernel's about this device, or both have none. */
bool is_about_device(struct str line, const char *device);

#endif
