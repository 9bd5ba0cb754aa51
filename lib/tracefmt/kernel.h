/* What formats need to know of the traced kernel, beyond the event itself. */
#ifndef TRACEFMT_KERNEL_H
#define TRACEFMT_KERNEL_H

#include "base/intern.h"
#include "tracefmt/symbols.h"

struct traced_kernel {
	bool big;
	uint8_t long_size;
	struct symbols symbols;
	struct table strings;	 /* address to struct span, from printk_formats */
	struct intern constants; /* name to uint64_t, from the user */
};

#endif
