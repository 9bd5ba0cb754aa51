/* A percentage in a summary's table. */
#ifndef HWTRACE_SHARE_H
#define HWTRACE_SHARE_H

#include "base/diag.h"
#include "base/output.h"

/* The context of a sink that prints rows, each with its share of the total. */
struct share_table {
	struct output *out;
	uint64_t total;
};

/* A blank and a column of 8. Integers, so that every machine rounds alike. */
static inline void print_share(struct output *out, uint64_t part, uint64_t whole)
{
	uint64_t hundredths = whole ? (part * 10000 + whole / 2) / whole : 0;

	if (whole)
		output_printf(out, " %4" PRIu64 ".%02" PRIu64 "%%", hundredths / 100, hundredths % 100);
	else
		output_printf(out, " %8s", "-");
}

#endif
