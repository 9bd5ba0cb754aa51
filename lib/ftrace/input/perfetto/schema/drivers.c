/* The numbers and fields of the events of drivers and vendors. schema.h explains the notation. */
#include "ftrace/input/perfetto/schema.h"

/* clang-format off */
const struct schema_row drivers_schema[] = {
	SYSTEM("bcl_exynos"),
	{ 533, "bcl_irq_trigger id:i throttle:i cpu0_limit:i cpu1_limit:i cpu2_limit:i tpu_limit:i gpu_limit:i"
		" voltage:i capacity:i" },

	SYSTEM("cpm_trace"),
	{ 543, "param_set_value_cpm body:s value timestamp:l" },

	SYSTEM("cros_ec"),
	{ 364, "cros_ec_sensorhub_data current_time:l current_timestamp:l delta:l ec_fifo_timestamp ec_sensor_num"
		" fifo_timestamp:l" },

	SYSTEM("dcvsh"),
	{ 508, "dcvsh_freq cpu:ul freq:ul" },

	SYSTEM("dma_fence"),
	{ 415, "dma_fence_emit context driver:s seqno timeline:s" },
	{ 414, "dma_fence_init context driver:s seqno timeline:s" },
	{ 416, "dma_fence_signaled context driver:s seqno timeline:s" },
	{ 418, "dma_fence_wait_end context driver:s seqno timeline:s" },
	{ 417, "dma_fence_wait_start context driver:s seqno timeline:s" },

	SYSTEM("dmabuf_heap"),
	{ 351, "dma_heap_stat inode:ul len:l total_allocated:ul" },

	SYSTEM("dpu"),
	{ 613, "disp_dpu_line_underrun id:i frames_pending:i vsync_count:i" },
	{ 549, "disp_dpu_underrun id:i frames_pending:i vsync_count:i" },
	{ 609, "disp_frame_done_missing display_id:i output_id frames_pending:i te_count:i" },
	{ 605, "disp_frame_done_timeout display_id:i output_id frames_pending:i te_count:i during_disable" },
	{ 610, "disp_frame_start_missing display_id:i output_id frames_pending:i te_count:i" },
	{ 606, "disp_frame_start_timeout display_id:i output_id frames_pending:i te_count:i" },
	{ 550, "disp_vblank_irq_enable id:i output_id:i enable:i" },
	{ 492, "dsi_cmd_fifo_status header payload" },
	{ 493, "dsi_rx cmd 3=rx_buf:b" },
	{ 494, "dsi_tx type 3=last delay_ms tx_buf:b" },
	{ 348, "tracing_mark_write pid:i trace_name:s trace_begin name:s type value:i" },

	SYSTEM("drm"),
	{ 409, "drm_vblank_event crtc:i high_prec seq time:l" },
	{ 410, "drm_vblank_event_delivered crtc:i file:ul seq" },

	SYSTEM("dwc3"),
	{ 561, "dwc3_alloc_request name:s req:ul actual length status:i zero:i short_not_ok:i no_interrupt:i" },
	{ 562, "dwc3_complete_trb name:s trb:ul allocated queued bpl bph size ctrl type enqueue dequeue" },
	{ 563, "dwc3_ctrl_req bRequestType bRequest wValue wIndex wLength str:s" },
	{ 564, "dwc3_ep_dequeue name:s req:ul actual length status:i zero:i short_not_ok:i no_interrupt:i" },
	{ 565, "dwc3_ep_queue name:s req:ul actual length status:i zero:i short_not_ok:i no_interrupt:i" },
	{ 566, "dwc3_event event ep0state str:s" },
	{ 567, "dwc3_free_request name:s req:ul actual length status:i zero:i short_not_ok:i no_interrupt:i" },
	{ 568, "dwc3_gadget_ep_cmd name:s cmd param0 param1 param2 cmd_status:i" },
	{ 569, "dwc3_gadget_ep_disable name:s maxpacket maxpacket_limit max_streams maxburst flags direction"
		" trb_enqueue trb_dequeue" },
	{ 570, "dwc3_gadget_ep_enable name:s maxpacket maxpacket_limit max_streams maxburst flags direction"
		" trb_enqueue trb_dequeue" },
	{ 571, "dwc3_gadget_generic_cmd cmd param status:i" },
	{ 572, "dwc3_gadget_giveback name:s req:ul actual length status:i zero:i short_not_ok:i no_interrupt:i" },
	{ 573, "dwc3_prepare_trb name:s trb:ul allocated queued bpl bph size ctrl type enqueue dequeue" },
	{ 574, "dwc3_readl base:ptr offset value msg:s" },
	{ 575, "dwc3_writel base:ptr offset value msg:s" },

	SYSTEM("fastrpc"),
	{ 499, "fastrpc_dma_alloc cid:i phys:ul size:ul attr:ul mflags:i" },
	{ 498, "fastrpc_dma_free cid:i phys:ul size:ul" },
	{ 501, "fastrpc_dma_map cid:i fd:i phys:ul size:ul len:ul attr mflags:i" },
	{ 347, "fastrpc_dma_stat cid:i len:l total_allocated:ul" },
	{ 500, "fastrpc_dma_unmap cid:i phys:ul size:ul" },

	SYSTEM("fence"),
	{ 317, "fence_destroy context driver:s seqno timeline:s" },
	{ 318, "fence_enable_signal context driver:s seqno timeline:s" },
	{ 316, "fence_init context driver:s seqno timeline:s" },
	{ 319, "fence_signaled context driver:s seqno timeline:s" },

	SYSTEM("fwtp_ftrace"),
	{ 596, "fwtp_perfetto_counter timestamp:ul track_id category:s name:s value" },
	{ 600, "fwtp_perfetto_slice timestamp:ul track_id category:s name:s begin" },

	SYSTEM("g2d"),
	{ 349, "tracing_mark_write pid:i 4=name:s type value:i" },

	SYSTEM("google_icc_trace"),
	{ 502, "google_icc_event event:s timestamp:ul" },

	SYSTEM("google_irm_trace"),
	{ 503, "google_irm_event event:s timestamp:ul" },

	SYSTEM("gpu_mem"),
	{ 340, "gpu_mem_total gpu_id pid size:ul" },

	SYSTEM("gpu_scheduler"),
	{ 412, "drm_run_job entity:ul fence:ul hw_job_count:i id:ul job_count name:s" },
	{ 411, "drm_sched_job entity:ul fence:ul hw_job_count:i id:ul job_count name:s" },
	{ 591, "drm_sched_job_add_dep fence_context:ul fence_seqno:ul ctx:ul seqno:ul" },
	{ 592, "drm_sched_job_done fence_context:ul fence_seqno:ul" },
	{ 593, "drm_sched_job_queue name:s job_count hw_job_count:i dev:s fence_context:ul fence_seqno:ul"
		" client_id:ul" },
	{ 594, "drm_sched_job_run name:s job_count hw_job_count:i dev:s fence_context:ul fence_seqno:ul client_id:ul" },
	{ 595, "drm_sched_job_unschedulable fence_context:ul fence_seqno:ul ctx:ul seqno:ul" },
	{ 413, "drm_sched_process_job fence:ul" },

	SYSTEM("i2c"),
	{ 27, "i2c_read adapter_nr:i msg_nr addr flags len" },
	{ 30, "i2c_reply adapter_nr:i msg_nr addr flags len 7=buf:b" },
	{ 29, "i2c_result adapter_nr:i nr_msgs ret:i" },
	{ 28, "i2c_write adapter_nr:i msg_nr addr flags len 7=buf:b" },
	{ 31, "smbus_read adapter_nr:i flags addr command protocol" },
	{ 34, "smbus_reply adapter_nr:i addr flags command len protocol" },
	{ 33, "smbus_result adapter_nr:i addr flags read_write command res:i protocol" },
	{ 32, "smbus_write adapter_nr:i addr flags command len protocol" },

	SYSTEM("ion"),
	{ 335, "ion_stat buffer_id len:l total_allocated:ul" },

	SYSTEM("kgsl"),
	{ 534, "adreno_cmdbatch_queued id timestamp queued flags prio" },
	{ 537, "adreno_cmdbatch_retired id timestamp inflight:l recovery flags start:ul retire:ul prio:i rb_id:i"
		" rptr wptr q_inflight:i fault_recovery:ul dispatch_queue submitted_to_rb:ul retired_on_gmu:ul"
		" active:ul" },
	{ 535, "adreno_cmdbatch_submitted id timestamp inflight:l flags ticks:ul secs:ul usecs:ul prio:i rb_id:i"
		" rptr wptr q_inflight:i dispatch_queue:i" },
	{ 536, "adreno_cmdbatch_sync id timestamp ticks:ul prio:i" },
	{ 509, "gpu_frequency gpu_freq gpu_id" },

	SYSTEM("lwis"),
	{ 467, "tracing_mark_write lwis_name:s type pid:i func_name:s value:l" },

	SYSTEM("mali"),
	{ 548, "gpu_power_state change_ns:ul from_state:i to_state:i" },
	{ 483, "mali_CSF_INTERRUPT_END kctx_tgid:i kctx_id info_val:ul" },
	{ 482, "mali_CSF_INTERRUPT_START kctx_tgid:i kctx_id info_val:ul" },
	{ 470, "mali_KCPU_CQS_SET id info_val1:ul info_val2:ul kctx_id kctx_tgid:i" },
	{ 472, "mali_KCPU_CQS_WAIT_END id info_val1:ul info_val2:ul kctx_id kctx_tgid:i" },
	{ 471, "mali_KCPU_CQS_WAIT_START id info_val1:ul info_val2:ul kctx_id kctx_tgid:i" },
	{ 473, "mali_KCPU_FENCE_SIGNAL info_val1:ul info_val2:ul kctx_tgid:i kctx_id id" },
	{ 475, "mali_KCPU_FENCE_WAIT_END info_val1:ul info_val2:ul kctx_tgid:i kctx_id id" },
	{ 474, "mali_KCPU_FENCE_WAIT_START info_val1:ul info_val2:ul kctx_tgid:i kctx_id id" },
	{ 510, "mali_PM_MCU_HCTL_CORES_DOWN_SCALE_NOTIFY_PEND kctx_tgid:i kctx_id info_val:ul" },
	{ 511, "mali_PM_MCU_HCTL_CORES_NOTIFY_PEND kctx_tgid:i kctx_id info_val:ul" },
	{ 512, "mali_PM_MCU_HCTL_CORE_INACTIVE_PEND kctx_tgid:i kctx_id info_val:ul" },
	{ 513, "mali_PM_MCU_HCTL_MCU_ON_RECHECK kctx_tgid:i kctx_id info_val:ul" },
	{ 514, "mali_PM_MCU_HCTL_SHADERS_CORE_OFF_PEND kctx_tgid:i kctx_id info_val:ul" },
	{ 515, "mali_PM_MCU_HCTL_SHADERS_PEND_OFF kctx_tgid:i kctx_id info_val:ul" },
	{ 516, "mali_PM_MCU_HCTL_SHADERS_PEND_ON kctx_tgid:i kctx_id info_val:ul" },
	{ 517, "mali_PM_MCU_HCTL_SHADERS_READY_OFF kctx_tgid:i kctx_id info_val:ul" },
	{ 518, "mali_PM_MCU_IN_SLEEP kctx_tgid:i kctx_id info_val:ul" },
	{ 519, "mali_PM_MCU_OFF kctx_tgid:i kctx_id info_val:ul" },
	{ 520, "mali_PM_MCU_ON kctx_tgid:i kctx_id info_val:ul" },
	{ 521, "mali_PM_MCU_ON_CORE_ATTR_UPDATE_PEND kctx_tgid:i kctx_id info_val:ul" },
	{ 522, "mali_PM_MCU_ON_GLB_REINIT_PEND kctx_tgid:i kctx_id info_val:ul" },
	{ 523, "mali_PM_MCU_ON_HALT kctx_tgid:i kctx_id info_val:ul" },
	{ 524, "mali_PM_MCU_ON_HWCNT_DISABLE kctx_tgid:i kctx_id info_val:ul" },
	{ 525, "mali_PM_MCU_ON_HWCNT_ENABLE kctx_tgid:i kctx_id info_val:ul" },
	{ 526, "mali_PM_MCU_ON_PEND_HALT kctx_tgid:i kctx_id info_val:ul" },
	{ 527, "mali_PM_MCU_ON_PEND_SLEEP kctx_tgid:i kctx_id info_val:ul" },
	{ 528, "mali_PM_MCU_ON_SLEEP_INITIATE kctx_tgid:i kctx_id info_val:ul" },
	{ 529, "mali_PM_MCU_PEND_OFF kctx_tgid:i kctx_id info_val:ul" },
	{ 530, "mali_PM_MCU_PEND_ON_RELOAD kctx_tgid:i kctx_id info_val:ul" },
	{ 531, "mali_PM_MCU_POWER_DOWN kctx_tgid:i kctx_id info_val:ul" },
	{ 532, "mali_PM_MCU_RESET_WAIT kctx_tgid:i kctx_id info_val:ul" },
	{ 350, "tracing_mark_write name:s pid:i type value:i" },

	SYSTEM("mdss"),
	{ 76, "mdp_cmd_kickoff ctl_num kickoff_cnt:i" },
	{ 81, "mdp_cmd_pingpong_done ctl_num intf_num pp_num koff_cnt:i" },
	{ 85, "mdp_cmd_readptr_done ctl_num koff_cnt:i" },
	{ 89, "mdp_cmd_release_bw ctl_num" },
	{ 93, "mdp_cmd_wait_pingpong ctl_num kickoff_cnt:i" },
	{ 77, "mdp_commit num play_cnt clk_rate bandwidth:ul" },
	{ 82, "mdp_compare_bw new_ab:ul new_ib:ul new_wb:ul old_ab:ul old_ib:ul old_wb:ul params_changed update_bw" },
	{ 86, "mdp_misr_crc block_id vsync_cnt crc" },
	{ 90, "mdp_mixer_update mixer_num" },
	{ 94, "mdp_perf_prefill_calc pnum latency_buf ot y_buf y_scaler pp_lines pp_bytes post_sc fbc_bytes"
		" prefill_bytes" },
	{ 78, "mdp_perf_set_ot pnum xin_id rd_lim is_vbif_rt" },
	{ 83, "mdp_perf_set_panic_luts pnum fmt mode panic_lut robust_lut" },
	{ 87, "mdp_perf_set_qos_luts pnum fmt intf rot fl lut linear" },
	{ 91, "mdp_perf_set_wm_levels pnum use_space priority_bytes wm0 wm1 wm2 mb_cnt mb_size" },
	{ 95, "mdp_perf_update_bus client:i ab_quota:ul ib_quota:ul" },
	{ 79, "mdp_sspp_change num play_cnt mixer stage flags format img_w img_h src_x src_y src_w src_h dst_x dst_y"
		" dst_w dst_h" },
	{ 84, "mdp_sspp_set num play_cnt mixer stage flags format img_w img_h src_x src_y src_w src_h dst_x dst_y"
		" dst_w dst_h" },
	{ 88, "mdp_trace_counter pid:i counter_name:s value:i" },
	{ 92, "mdp_video_underrun_done ctl_num underrun_cnt" },
	{ 96, "rotator_bw_ao_as_context state" },
	{ 80, "tracing_mark_write pid:i trace_name:s trace_begin" },

	SYSTEM("panel"),
	{ 428, "dsi_cmd_fifo_status header payload" },
	{ 429, "dsi_rx cmd 3=rx_buf:b" },
	{ 430, "dsi_tx last 3=type tx_buf:b" },
	{ 602, "gram_collision panel_index:i collision_cnt" },
	{ 611, "panel_settings_full panel_index:i hbm irc h_pwm fi_auto fi_manual early_exit min_rr max_rr te_freq" },
	{ 612, "panel_settings_lite panel_index:i vrr min_rr max_rr te_freq" },
	{ 490, "panel_write_generic pid:i trace_name:s trace_begin name:s type value:i" },

	SYSTEM("perf_trace_counters"),
	{ 487, "sched_switch_with_ctrs old_pid:i new_pid:i cctr:ul ctr0:ul ctr1:ul ctr2:ul ctr3:ul lctr0 lctr1"
		" ctr4:ul ctr5:ul prev_comm:s prev_pid:i cyc inst stallbm l3dm next_pid:i next_comm:s prev_state:l"
		" amu0:ul amu1:ul amu2:ul" },

	SYSTEM("pixel_metrics"),
	{ 616, "long_irq irq:i latency count" },
	{ 617, "long_softirq vec_nr:i latency count" },

	SYSTEM("pixel_mm"),
	{ 539, "pixel_mm_kswapd_done delta_nr_scanned:ul delta_nr_reclaimed:ul delta_nr_allocated:ul duration_ns:ul" },
	{ 538, "pixel_mm_kswapd_wake whatever:i" },

	SYSTEM("samsung"),
	{ 484, "tracing_mark_write pid:i trace_name:s trace_begin trace_type value:i" },

	SYSTEM("scm"),
	{ 339, "scm_call_end" },
	{ 338, "scm_call_start arginfo x0:ul x5:ul" },

	SYSTEM("sde"),
	{ 354, "sde_evtlog evtlog_tag:s pid:i tag_id d00 d01 d02 d03 d04 d05 d06 d07 d08 d09 d10 d11 d12 d13 d14" },
	{ 355, "sde_perf_calc_crtc bw_ctl_ebi:ul bw_ctl_llcc:ul bw_ctl_mnoc:ul core_clk_rate crtc ib_ebi:ul"
		" ib_llcc:ul ib_mnoc:ul" },
	{ 356, "sde_perf_crtc_update bw_ctl_ebi:ul bw_ctl_llcc:ul bw_ctl_mnoc:ul core_clk_rate crtc params:i"
		" per_pipe_ib_ebi:ul per_pipe_ib_llcc:ul per_pipe_ib_mnoc:ul stop_req update_bus update_clk" },
	{ 357, "sde_perf_set_qos_luts fl fmt lut:ul lut_usage pnum rt" },
	{ 358, "sde_perf_update_bus ab_quota:ul bus_id client:i ib_quota:ul" },
	{ 333, "tracing_mark_write pid:i trace_name:s trace_type value:i trace_begin" },

	SYSTEM("sync"),
	{ 38, "sync_pt timeline:s value:s" },
	{ 39, "sync_timeline name:s value:s" },
	{ 40, "sync_wait name:s status:i begin" },

	SYSTEM("thermal_exynos"),
	{ 506, "thermal_exynos_acpm_bulk tz_id current_temp ctrl_temp cdev_state pid_et_p:i pid_power_range:i"
		" pid_p:i pid_i:i k_p:i k_i:i timestamp:ul" },
	{ 507, "thermal_exynos_acpm_high_overhead tz_id:i current_temp ctrl_temp cdev_state pid_et_p:i k_p:i k_i:i" },

	SYSTEM("trusty"),
	{ 464, "trusty_enqueue_nop arg1 arg2 arg3" },
	{ 455, "trusty_ipc_connect chan port:s state:i" },
	{ 456, "trusty_ipc_connect_end chan err:i state:i" },
	{ 454, "trusty_ipc_handle_event chan event_id srv_name:s" },
	{ 458, "trusty_ipc_poll chan poll_mask srv_name:s" },
	{ 460, "trusty_ipc_read chan srv_name:s" },
	{ 461, "trusty_ipc_read_end buf_id:ul chan len_or_err:i shm_cnt:ul srv_name:s" },
	{ 462, "trusty_ipc_rx buf_id:ul chan srv_name:s" },
	{ 457, "trusty_ipc_write buf_id:ul chan kind_shm:i len_or_err:i shm_cnt:ul srv_name:s" },
	{ 453, "trusty_irq irq:i" },
	{ 451, "trusty_reclaim_memory id:ul" },
	{ 452, "trusty_reclaim_memory_done id:ul ret:i" },
	{ 449, "trusty_share_memory len:ul lend nents" },
	{ 450, "trusty_share_memory_done handle:ul len:ul lend nents ret:i" },
	{ 445, "trusty_smc r0:ul r1:ul r2:ul r3:ul" },
	{ 446, "trusty_smc_done ret:ul" },
	{ 447, "trusty_std_call32 r0:ul r1:ul r2:ul r3:ul" },
	{ 448, "trusty_std_call32_done ret:l" },

	SYSTEM("v4l2"),
	{ 423, "v4l2_dqbuf bytesused field flags index minor:i sequence timecode_flags timecode_frames"
		" timecode_hours timecode_minutes timecode_seconds timecode_type timecode_userbits0"
		" timecode_userbits1 timecode_userbits2 timecode_userbits3 timestamp:l type" },
	{ 422, "v4l2_qbuf bytesused field flags index minor:i sequence timecode_flags timecode_frames timecode_hours"
		" timecode_minutes timecode_seconds timecode_type timecode_userbits0 timecode_userbits1"
		" timecode_userbits2 timecode_userbits3 timestamp:l type" },
	{ 425, "vb2_v4l2_buf_done field flags minor:i sequence timecode_flags timecode_frames timecode_hours"
		" timecode_minutes timecode_seconds timecode_type timecode_userbits0 timecode_userbits1"
		" timecode_userbits2 timecode_userbits3 timestamp:l" },
	{ 424, "vb2_v4l2_buf_queue field flags minor:i sequence timecode_flags timecode_frames timecode_hours"
		" timecode_minutes timecode_seconds timecode_type timecode_userbits0 timecode_userbits1"
		" timecode_userbits2 timecode_userbits3 timestamp:l" },
	{ 427, "vb2_v4l2_dqbuf field flags minor:i sequence timecode_flags timecode_frames timecode_hours"
		" timecode_minutes timecode_seconds timecode_type timecode_userbits0 timecode_userbits1"
		" timecode_userbits2 timecode_userbits3 timestamp:l" },
	{ 426, "vb2_v4l2_qbuf field flags minor:i sequence timecode_flags timecode_frames timecode_hours"
		" timecode_minutes timecode_seconds timecode_type timecode_userbits0 timecode_userbits1"
		" timecode_userbits2 timecode_userbits3 timestamp:l" },

	SYSTEM("virtio_gpu"),
	{ 468, "virtio_gpu_cmd_queue ctx_id dev:i fence_id:ul flags name:s num_free seqno type vq" },
	{ 469, "virtio_gpu_cmd_response ctx_id dev:i fence_id:ul flags name:s num_free seqno type vq" },

	SYSTEM("virtio_video"),
	{ 439, "virtio_video_cmd stream_id type" },
	{ 440, "virtio_video_cmd_done stream_id type" },
	{ 441, "virtio_video_resource_queue data_size0 data_size1 data_size2 data_size3 queue_type resource_id:i"
		" stream_id:i timestamp:ul" },
	{ 442, "virtio_video_resource_queue_done data_size0 data_size1 data_size2 data_size3 queue_type"
		" resource_id:i stream_id:i timestamp:ul" },
	{ 0, NULL }
};
