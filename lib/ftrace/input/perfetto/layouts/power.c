/* Clocks, idle states, suspend and regulators. layout.h explains the notation. */
#include "ftrace/input/perfetto/layout.h"

/* clang-format off */
const char *const power_layouts[] = {
	"clock_disable clock_enable clock_set_rate: {name} state={state} cpu_id={cpu_id}",
	"cpu_frequency cpu_idle: state={state} cpu_id={cpu_id}",
	"cpu_frequency_limits: min={min_freq} max={max_freq} cpu_id={cpu_id}",
	"suspend_resume: {action}[{val:u}] {start?begin:end}",

	"regulator_disable regulator_disable_complete: name={name}",
	"regulator_enable regulator_enable_complete regulator_enable_delay: name={name}",
	"regulator_set_voltage: name={name} ({min}-{max})",
	"regulator_set_voltage_complete: name={name}, val={val}",
	NULL
};
