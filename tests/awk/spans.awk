# Pairs the events of the kernel's text by the rules of ftfmt(1), for traces without loss. Prints "type tid start end name".
function value(key) {
	match(body, "(^| )" key "=[^ ]*")
	return substr(body, RSTART + length(key) + 1 + (RSTART > 1), RLENGTH - length(key) - 1 - (RSTART > 1))
}

function between(first, last, from) {
	from = substr(body, index(body, first) + length(first))
	return last == "" ? from : substr(from, 1, index(from, last) - 1)
}

function begin(type, key, task, name) {
	started[type, key] = now
	owner[type, key] = task
	called[type, key] = name
}

function end(type, key) {
	if ((type, key) in started)
		print type, owner[type, key], started[type, key], now, called[type, key]
	delete started[type, key]
}

function request(words, i) {
	split(body, words)
	for (i = 1; words[i] != "+"; i++)
		;
	sub(/^F/, "", words[2])
	return words[1] " " substr(words[2], 1, 1) " " (words[i + 1] ? words[i - 1] : "none")
}

!match($0, /-[0-9]+ +\[[0-9]+\] ..... +[0-9]+\.[0-9]+: /) { next }
{
	body = substr($0, RSTART + RLENGTH)
	split(substr($0, RSTART + 1, RLENGTH - 3), column)
	tid = column[1]; cpu = column[2]; now = column[4]
	event = substr(body, 1, match(body, /[:( ]/) - 1)
	body = substr(body, length(event) + (substr(body, length(event) + 1, 1) == ":" ? 3 : 1))
}

# A CPU that goes offline does so without a switch.
on[cpu] != tid { delete running[on[cpu] ""] }

event == "sched_switch" {
	task = value("prev_pid") + 0; state = value("prev_state")
	delete started["wait", task]
	if (task && state ~ /^R/)
		begin("wait", task, task)
	else if (task && state !~ /[XZ]/)
		begin("sleep", task, task, state)
	delete running[task]
	delete running[on[cpu] ""]
	on[cpu] = task = value("next_pid")
	running[task]
	delete started["sleep", task]
	called["wait", task] = between("next_comm=", " next_pid=")
	end("wait", task)
}
event ~ /^sched_wak(ing|eup|eup_new)$/ && !((task = value("pid")) in running) && !(("wait", task) in started) {
	end("sleep", task)
	begin("wait", task, task)
}

event == "sys_enter" && !(("syscall", tid) in started) { begin("syscall", tid, tid, between("NR ", " ")) }
event == "sys_exit" && called["syscall", tid] ~ /^[0-9]/ { end("syscall", tid) }
event ~ /^sys_/ && body ~ /^\(/ { begin("syscall", tid, tid, substr(event, 5)) }
event ~ /^sys_/ && body ~ /^ ->/ && called["syscall", tid] == substr(event, 5) { end("syscall", tid) }

event == "irq_handler_entry" { begin("irq", cpu, tid, between("name=", "")) }
event == "irq_handler_exit" { end("irq", cpu) }
event == "softirq_entry" { begin("softirq", cpu, tid, between("action=", "]")) }
event == "softirq_exit" { end("softirq", cpu) }

event == "block_rq_issue" { begin("block", request(), tid, substr(body, 1, index(body, " ") - 1)) }
event == "block_rq_complete" { end("block", request()) }

event == "tracing_mark_write" && body ~ /^B\|/ { sub(/^B\|[^|]*\|/, "", body); begin("slice", tid " " ++depth[tid], tid, body); next }
event == "tracing_mark_write" && body ~ /^E(\||$)/ && depth[tid] { end("slice", tid " " depth[tid]--) }
