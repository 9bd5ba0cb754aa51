/* The scheduler and tasks. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
#define TASK "comm={comm} pid={pid}"

const char *const sched_layouts[] = {
	"sched_blocked_reason: pid={pid} iowait={io_wait:d} caller={caller}",
	"sched_cpu_hotplug: cpu {affected_cpu} {status?online:offline} error={error}",
	"sched_process_exec: filename={filename} pid={pid} old_pid={old_pid}",
	"sched_process_exit: " TASK "[[ tgid={tgid}]] prio={prio}",
	"sched_process_fork: comm={parent_comm} pid={parent_pid} child_comm={child_comm} child_pid={child_pid}",
	"sched_process_free sched_process_wait: " TASK " prio={prio}",
	"sched_process_hang: " TASK,
	"sched_switch: prev_comm={prev_comm} prev_pid={prev_pid} prev_prio={prev_prio}"
		" prev_state={prev_state:|task_state}{prev_state:+preempted}"
		" ==> next_comm={next_comm} next_pid={next_pid} next_prio={next_prio}",
	/* Later kernels went on recording `success`, but stopped printing it. */
	"sched_wakeup sched_wakeup_new <4.3: " TASK " prio={prio} success={success} target_cpu={target_cpu:03d}",
	"sched_wakeup sched_wakeup_new sched_waking: " TASK " prio={prio} target_cpu={target_cpu:03d}",

	"task_newtask: pid={pid} comm={comm} clone_flags={clone_flags:lx} oom_score_adj={oom_score_adj:hd}",
	"task_rename: [[pid={pid} ]]oldcomm={oldcomm} newcomm={newcomm} oom_score_adj={oom_score_adj:hd}",
	NULL
};

const char *const sched_names[] = {
	"task_state <3.9 &0x1ff: 0=R,S,D,T,t,Z,X,x,W",
	"task_state <4.2 &0x3ff: 0=R,S,D,T,t,Z,X,x,K,W,P",
	"task_state <4.8 &0x7ff: 0=R,S,D,T,t,Z,X,x,K,W,P,N",
	"task_state <4.14 &0xfff: 0=R,S,D,T,t,Z,X,x,K,W,P,N",
	"task_state &0xff: 0=R,S,D,T,t,X,Z,P,I",

	"preempted <3.9 &0x200: 0x200=+",
	"preempted <4.2 &0x400: 0x400=+",
	"preempted <4.8 &0x800: 0x800=+",
	"preempted <4.14 &0x1000: 0x1000=+",
	"preempted <4.15 &0x1100: 0x100=+,0x1000=+", /* the bit moved during 4.14's stable releases */
	"preempted &0x100: 0x100=+",
	NULL
};
