/* Binder, I2C and Android's sync fences. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define MESSAGE "i2c-{adapter_nr} #{msg_nr} a={addr:03x} f={flags:04x} l={len}"

const char *const driver_layouts[] = {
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
