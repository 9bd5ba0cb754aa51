/* Interrupts and work queues. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define QUEUED "work struct={work} function={function} workqueue="

const char *const irq_layouts[] = {
	"irq_handler_entry: irq={irq} name={name}",
	"irq_handler_exit: irq={irq} ret={ret?handled:unhandled}",
	"softirq_entry softirq_exit softirq_raise: vec={vec} [action={vec:=softirq}]",

	"workqueue_activate_work: work struct {work}[[ function={function} ]]",
	"workqueue_execute_end workqueue_execute_start: work struct {work}[[: function {function}]]",
	"workqueue_queue_work <5.19: " QUEUED "{workqueue} req_cpu={req_cpu:u} cpu={cpu:u}",
	"workqueue_queue_work: " QUEUED "{workqueue} req_cpu={req_cpu} cpu={cpu}",
	"workqueue_queue_work: " QUEUED "{workqueue_id} req_cpu={req_cpu:u} cpu={cpu:u}",
	NULL
};

const char *const irq_names[] = {
	"softirq <4.5: HI,TIMER,NET_TX,NET_RX,BLOCK,BLOCK_IOPOLL,TASKLET,SCHED,HRTIMER,RCU",
	"softirq: HI,TIMER,NET_TX,NET_RX,BLOCK,IRQ_POLL,TASKLET,SCHED,HRTIMER,RCU",
	NULL
};
