# torch's builds for Linux, as scripts/torch_builds.py found them. For each processor, `pypi` has the CUDA
# of the build on PyPI, where that has one, and `own_index` those on PyTorch's index.
#
# `stable_functions` lists torch's stable C functions under the release that added them. Those of 2.9 are
# left out.
date: 2026-12-25
releases:
  - torch: "2.4"
    pythons: 3.8 3.9 3.10 3.11 3.12
    pypi: {x86_64: "12.1"}
    own_index: {x86_64: "11.8 12.1 12.4", aarch64: "12.4"}
  - torch: "2.5"
    pythons: 3.9 3.10 3.11 3.12 3.13
    pypi: {x86_64: "12.4"}
    own_index: {x86_64: "11.8 12.1 12.4", aarch64: "12.4"}
  - torch: "2.6"
    pythons: 3.9 3.10 3.11 3.12 3.13
    pypi: {x86_64: "12.4"}
    own_index: {x86_64: "11.8 12.4 12.6", aarch64: "12.6"}
  - torch: "2.7"
    pythons: 3.9 3.10 3.11 3.12 3.13 3.13t
    pypi: {x86_64: "12.6"}
    own_index: {x86_64: "11.8 12.6 12.8", aarch64: "12.8"}
  - torch: "2.8"
    pythons: 3.9 3.10 3.11 3.12 3.13 3.13t
    pypi: {x86_64: "12.8"}
    own_index: {x86_64: "12.6 12.8 12.9", aarch64: "12.9"}
  - torch: "2.9"
    pythons: 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t
    pypi: {x86_64: "12.8"}
    own_index: {x86_64: "12.6 12.8 13.0", aarch64: "12.6 12.8 13.0"}
  - torch: "2.10"
    pythons: 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t
    pypi: {x86_64: "12.8"}
    own_index: {x86_64: "12.6 12.8 13.0", aarch64: "12.6 12.8 13.0"}
  - torch: "2.11"
    pythons: 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t
    pypi: {x86_64: "13.0", aarch64: "13.0"}
    own_index: {x86_64: "12.6 12.8 12.9 13.0", aarch64: "12.6 12.8 12.9 13.0"}
  - torch: "2.12"
    pythons: 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t
    pypi: {x86_64: "13.0", aarch64: "13.0"}
    own_index: {x86_64: "12.6 13.0 13.2", aarch64: "12.6 13.0 13.2"}
  - torch: "2.13"
    pythons: 3.10 3.11 3.12 3.13 3.14 3.14t
    pypi: {x86_64: "13.0", aarch64: "13.0"}
    own_index: {x86_64: "12.6 13.0 13.2", aarch64: "12.6 13.0 13.2"}
  - torch: "2.14"
    pythons: 3.10 3.11 3.12 3.13 3.14 3.14t
    pypi: {x86_64: "13.0", aarch64: "13.0"}
    own_index: {x86_64: "12.6 13.0 13.2", aarch64: "12.6 13.0 13.2"}
  - torch: "2.15"
    pythons: 3.11 3.12 3.13 3.14 3.14t 3.15 3.15t
    pypi: {x86_64: "13.2", aarch64: "13.2"}
    own_index: {}
  - torch: "2.16"
    pythons: 3.11 3.12 3.13 3.14 3.14t 3.15 3.15t
    pypi: {x86_64: "13.2", aarch64: "13.2"}
    own_index: {}
stable_functions:
  "2.10":
    aoti_torch_aten_full aoti_torch_aten_subtract_Tensor aoti_torch_cuda__scaled_grouped_mm
    aoti_torch_mps_create_shader_library aoti_torch_mps_delete_shader_library aoti_torch_mps_dispatch_array
    aoti_torch_mps_dispatch_array_with_group_size aoti_torch_mps_dispatch_single
    aoti_torch_mps_dispatch_single_with_group_size aoti_torch_mps_get_kernel_function aoti_torch_mps_run_command_block
    aoti_torch_mps_shared_callback aoti_torch_mps_start_encoding torch_c10_cuda_check_msg torch_c10_cuda_free_error_msg
    torch_call_dispatcher torch_cuda_stream_synchronize torch_delete_list torch_delete_string torch_get_const_data_ptr
    torch_get_cuda_stream_from_pool torch_get_current_cuda_blas_handle torch_get_mutable_data_ptr torch_get_num_threads
    torch_get_thread_idx torch_library_impl torch_list_get_item torch_list_push_back torch_list_set_item torch_list_size
    torch_new_list_reserve_size torch_new_string_handle torch_parallel_for torch_parse_device_string
    torch_set_current_cuda_stream torch_set_requires_grad torch_string_c_str torch_string_length
  "2.11":
    aoti_torch_cpu_nonzero_static aoti_torch_cuda__flash_attention_forward_quantized
    aoti_torch_cuda__scaled_dot_product_flash_attention_quantized aoti_torch_cuda_mm_dtype_out
    aoti_torch_cuda_nonzero_static aoti_torch_mps_nonzero_static aoti_torch_xpu_mm_dtype_out
    aoti_torch_xpu_nonzero_static torch_dtype_float4_e2m1fn_x2 torch_dtype_float8_e8m0fnu torch_from_blob
  "2.12":
    aoti_torch_cpu__grouped_mm aoti_torch_cpu_rand_like aoti_torch_cpu_rand_like_generator aoti_torch_cpu_randint_like
    aoti_torch_cpu_randint_like_low_dtype aoti_torch_cpu_randn_like aoti_torch_cpu_randn_like_generator
    aoti_torch_cuda__flash_attention_forward_no_dropout_inplace
    aoti_torch_cuda__flash_attention_forward_no_dropout_inplace_v2 aoti_torch_cuda__flash_attention_forward_v2
    aoti_torch_cuda__grouped_mm aoti_torch_cuda_rand_like aoti_torch_cuda_rand_like_generator
    aoti_torch_cuda_randint_like aoti_torch_cuda_randint_like_low_dtype aoti_torch_cuda_randn_like
    aoti_torch_cuda_randn_like_generator aoti_torch_dtype_float4_e2m1fn_x2 aoti_torch_dtype_float8_e8m0fnu
    aoti_torch_mps__grouped_mm aoti_torch_mps_rand_like aoti_torch_mps_rand_like_generator aoti_torch_mps_randint_like
    aoti_torch_mps_randint_like_low_dtype aoti_torch_mps_randn_like aoti_torch_mps_randn_like_generator
    aoti_torch_xpu__flash_attention_forward_v2 aoti_torch_xpu__grouped_mm aoti_torch_xpu_rand_like
    aoti_torch_xpu_rand_like_generator aoti_torch_xpu_randint_like aoti_torch_xpu_randint_like_low_dtype
    aoti_torch_xpu_randn_like aoti_torch_xpu_randn_like_generator torch_library_def_with_tags torch_tag_core
    torch_tag_cudagraph_unsafe torch_tag_data_dependent_output torch_tag_dynamic_output_shape torch_tag_flexible_layout
    torch_tag_generated torch_tag_inplace_view torch_tag_maybe_aliasing_or_mutating torch_tag_needs_contiguous_strides
    torch_tag_needs_exact_strides torch_tag_needs_fixed_stride_order torch_tag_nondeterministic_bitwise
    torch_tag_nondeterministic_seeded torch_tag_out_variant torch_tag_pointwise torch_tag_pt2_compliant_tag
    torch_tag_reduction torch_tag_view_copy
  "2.13":
    aoti_torch_cpu_grid_sampler_3d aoti_torch_cpu_grid_sampler_3d_backward aoti_torch_cuda_grid_sampler_3d
    aoti_torch_cuda_grid_sampler_3d_backward aoti_torch_mps__scaled_dot_product_attention_math_for_mps_v2
    aoti_torch_mps_grid_sampler_3d aoti_torch_mps_grid_sampler_3d_backward aoti_torch_xpu_grid_sampler_3d
    aoti_torch_xpu_grid_sampler_3d_backward torch_delete_generator torch_delete_stable_ivalue torch_exception_get_what
    torch_exception_get_what_without_backtrace torch_generator_get_device torch_library_set_python_module
    torch_new_generator_handle torch_new_stable_ivalue torch_stream_native_handle
  "2.14":
    torch_has_storage torch_mps_set_arg_bytes torch_tensor_from_pyobject torch_tensor_to_pyobject
  "2.15":
    torch_device_from_pyobject torch_device_to_pyobject torch_dtype_from_pyobject torch_dtype_to_pyobject
    torch_is_tensor_pyobject
  "2.16":
    aoti_torch__foreach_copy_ aoti_torch_aten_add_Tensor aoti_torch_aten_all aoti_torch_aten_all_dim
    aoti_torch_aten_all_dims aoti_torch_aten_empty_strided aoti_torch_aten_equal aoti_torch_aten_expand
    aoti_torch_aten_index_fill__int_Scalar aoti_torch_aten_index_fill__int_Tensor aoti_torch_aten_median
    aoti_torch_aten_median_dim aoti_torch_aten_nonzero aoti_torch_aten_repeat_interleave_Tensor
    aoti_torch_aten_repeat_interleave_self_Tensor aoti_torch_aten_repeat_interleave_self_int aoti_torch_aten_roll
    aoti_torch_aten_slice_Tensor aoti_torch_create_cuda_graph aoti_torch_create_cuda_mem_pool
    aoti_torch_create_cuda_tunableop_dynamic_dims_guard aoti_torch_cuda__flash_attention_backward_v2
    aoti_torch_cuda_bmm_dtype_out aoti_torch_cuda_graph_capture_begin aoti_torch_cuda_graph_capture_end
    aoti_torch_cuda_graph_replay aoti_torch_delete_cuda_graph aoti_torch_delete_cuda_mem_pool
    aoti_torch_delete_cuda_tunableop_dynamic_dims_guard aoti_torch_device_type_mtia
    aoti_torch_get_constants_copy_cuda_stream aoti_torch_synchronize_device aoti_torch_xpu__flash_attention_backward_v2
    aoti_torch_xpu_bmm_dtype_out aoti_torch_xpu_caching_allocator_raw_alloc aoti_torch_xpu_caching_allocator_raw_delete
    torch_bool_from_pyobject torch_bool_to_pyobject torch_call_dispatcher_v2 torch_cpublas_brgemm
    torch_cpublas_brgemm_release torch_cpublas_could_pack torch_cpublas_gemm_no_downcast_float64
    torch_create_inference_mode_guard torch_decref_pyobject torch_decref_symint torch_delete_inference_mode_guard
    torch_double_from_pyobject torch_double_to_pyobject torch_generator_from_pyobject torch_generator_to_pyobject
    torch_get_cpu_capability_bool torch_get_cpu_capability_int torch_get_cpu_capability_string
    torch_get_current_cuda_blas_handle_v2 torch_incref_symint torch_int64_from_pyobject torch_int64_to_pyobject
    torch_is_conj torch_is_inference torch_is_inference_mode_enabled torch_is_neg torch_is_none_pyobject
    torch_is_warn_always_enabled torch_layout_from_pyobject torch_layout_to_pyobject torch_library_impl_v2
    torch_memory_format_from_pyobject torch_memory_format_to_pyobject torch_new_list_pyobject torch_new_none_pyobject
    torch_sequence_get_item_pyobject torch_sequence_size_pyobject torch_string_from_pyobject torch_string_to_pyobject
    torch_symint_from_int torch_symint_guard_int torch_symint_maybe_as_int torch_transpose_type_conj_transpose
    torch_transpose_type_no_transpose torch_transpose_type_transpose
