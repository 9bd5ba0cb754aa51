/* The block layer. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define SECTORS "{sector} + {nr_sector}"

/* The I/O priority that newer kernels print for requests is not recorded, so these are the forms without it. */
const char *const block_layouts[] = {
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
	NULL
};
