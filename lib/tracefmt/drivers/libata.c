/* libata's flags, and the subcommands of queued and zoned commands. */
#include "tracefmt/drivers/template.h"

/* clang-format off */
#define NUMBER_AND_SET(words) "<A%1><A=|*={ >" words "<A=|*=}>"

static const char *const subcommands[] = {
	[0x4a] = "<A= REPORT_ZONES>",
	[0x63] = "<A= ABORT_QUEUE|5= SET_FEATURES| ZERO_EXT| ZAC_MGMT_OUT>",
	[0x64] = "<B= DATASET_MANAGEMENT|2= WRITE_LOG_DMA_EXT>",
	[0x65] = "<B=1= READ_LOG_DMA_EXT| ZAC_MGMT_IN>",
	[0x9f] = "<A=1= CLOSE_ZONE| FINISH_ZONE| OPEN_ZONE| RESET_WRITE_POINTER>",
};

/* The arguments: the command, its feature and the high byte of its count. */
static char *put_subcommand(char *to, const struct print_env *env, const struct value *arguments)
{
	(void)env;
	return put_numbers(to, TEMPLATE_FOR(arguments->number, subcommands, ""),
			   (struct value[]){ arguments[1], value_of_number(arguments[2].number & 0x5f) });
}

const struct helper libata_helpers[] = {
	{ "libata_trace_parse_subcmd", "nnn", .put = put_subcommand },
	{ "libata_trace_parse_status", "n", .template = "{ <A&7=BUSY|6=DRDY|5=DF|4=DSC|3=DRQ|2=CORR|1=SENSE|0=ERR>}" },
	{ "libata_trace_parse_host_stat", "n", .template = "{ <A&2=INTR|1=ERR|0=ACTIVE>}" },
	{ "libata_trace_parse_eh_action", "n",
	  .template = NUMBER_AND_SET("<A&REVALIDATE><A.2:1=|*=RESET ><A&3=ENABLE_LINK|5=PARK>") },
	{ "libata_trace_parse_eh_err_mask", "n",
	  .template = NUMBER_AND_SET("<A&DEV|HSM|TIMEOUT|MEDIA|ATA_BUS|HOST_BUS|SYSTEM|INVALID|OTHER|NODEV_HINT|NCQ>") },
	{ "libata_trace_parse_qc_flags", "n",
	  .template = NUMBER_AND_SET("<A&ACTIVE|DMAMAP|3=IO|RESULT_TF|CLEAR_EXCL|QUIET|RETRY|16=FAILED|SENSE_VALID|"
				     "EH_SCHEDULED>") },
	{ "libata_trace_parse_tf_flags", "n", .template = NUMBER_AND_SET("<A&LBA48|ISADDR|DEV|WRITE|LBA|FUA|POLL>") },
	{ 0 },
};
