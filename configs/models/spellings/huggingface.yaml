# How a Hugging Face config.json spells a model. The facts are from the configuration and model
# classes of transformers 5.27, vLLM 0.36 and SGLang 1.0. docs/reference/models.md says what each
# value means. A preset has no keys, so it takes only the defaults from here.
#
# A value is a formula, or a list of them in which the first that gives something counts.
#
#   key, key.inner, key[i]   what the file has; null is the same as nothing
#   has(key)                 whether the key is there, even as null
#   outer.key                a key of the whole file, where the language model has a section
#   $name                    another value, which the user may have given
#   i, sum(x)                a layer's number from 0, and the sum of x over the layers
#   + - * / % == != < <= > >=, floor(x), len(x)   give nothing if an operand is nothing
#   and, or, not             as in Python; nothing, 0 and an empty list are false
#   x in list, x in 'a b*'   membership of a list, or a match with lower-case shell patterns
#   condition -> x           gives x if the condition is true, and else nothing
#   unknown(x)               refuses x, unless the user gives each value that depends on it

# Each of these that is there is entered in turn.
sections: [thinker_config, llm_config, language_config, text_config]

values:
  # The reader sets these.
  whole: 1                # more than the routed experts is wanted
  complete: 1             # and nothing may be missing
  strange: 0              # how many keys are not understood
  quantized: 0            # the type that the section `quantization` below finds
  quantized_experts: 0    # the same, if the routed experts are named apart
  experts_skipped: 0      # they were left out of the quantization

  type: model_type or outer.model_type
  hidden: hidden_size or d_model or n_embd or n_embed or dim
  layers:
    - $two_per_layer -> num_layers
    - num_hidden_layers or n_layers or n_layer or num_layers or len($block_list)
  vocabulary:
    - padded_vocab_size or vocab_size or outer.vocab_size
    - $type in 'gemma3 gemma3_text' -> 262208
  tied_embeddings:
    - outer.tie_word_embeddings -> 1
    - tie_word_embeddings
    - outer.tie_word_embeddings
    - tie_embedding
    - tied_embeddings
    - weight_tying
    - >-
      $type in 'biogpt bloom cohere cohere2 cohere2_moe ctrl ernie4_5 ernie4_5_moe falcon gemma*
      gpt2 gpt_bigcode gpt_neo granite_swa lara_mini lfm2* lfm3 minicpm3 mpt openai-gpt opt param2moe
      smollm3 starcoder2 vaultgemma xglm youtu'
  mtp_layers:
    - num_nextn_predict_layers
    - mtp_num_hidden_layers or num_mtp_layers or num_mtp_modules * (mtp_transformer_layers or 1)

  # Data types
  quantization: >-
    quantization_config or outer.quantization_config or compression_config
    or outer.compression_config or outer.quantization
  unquantized: dtype or torch_dtype or outer.dtype or outer.torch_dtype or 'bf16'
  dtype: $quantized or $unquantized
  expert_dtype:
    - $quantized_experts -> $quantized_experts
    - $experts_skipped -> $unquantized
    - expert_dtype == 'fp4' and $dtype == 'nvfp4' -> $dtype
    - expert_dtype == 'fp4' -> 'w4a16_mxfp4'
    - expert_dtype == 'fp8' and $dtype == 'fp8_block' -> $dtype
    - expert_dtype
    - $type == 'deepseek_v4' and $dtype == 'fp8_block' -> 'w4a16_mxfp4'
    - $dtype

  # What each layer is. In Nemotron-H a layer is one block, and in LongCat it has two of attention
  # and two dense MLPs beside its experts.
  block_list: hybrid_override_pattern or layers_block_type
  one_block: >-
    hybrid_override_pattern or $type in 'nemotron_h*' or 'moe' in layers_block_type
    or 'mlp' in layers_block_type or 'moe' in layer_types or 'mlp' in layer_types
  two_per_layer: expert_ffn_hidden_size and num_layers and zero_expert_num
  full_period: >-
    full_attention_interval or layer_group_size or $type in 'qwen3_next qwen3_5*' and 4
  window_period:
    - len(sliding_window_pattern)
    - sliding_window_pattern or _sliding_window_pattern or global_attn_every_n_layers
    - global_attention_every_n_layers
    - $type in 'gemma2 gpt_oss' -> 2
    - $type in 'cohere2 llama4* olmo3' -> 4
    - $type in 'gemma3*' -> 6
  kind:
    - $block_list[i]
    - layer_types[i]
    - attention_layers[i]
    - block_configs[i].attention.no_op -> 'none'
    - attn_type_list[i] == 0 -> 'linear_attention'
    - i + 1 in linear_attn_config.kda_layers -> 'linear_attention'
    - $full_period > 1 and (i + 1) % $full_period != 0 -> 'linear_attention'
    - attn_layer_period and i % attn_layer_period != attn_layer_offset -> 'mamba'
    - (attn_layer_indices or $type == 'bamba') and not i in attn_layer_indices -> 'mamba'
    - full_attn_idxs and not i in full_attn_idxs -> 'conv'
    - use_sliding_window == 0 or not $window_size -> 'attention'
    - hybrid_layer_pattern -> hybrid_layer_pattern[i] and 'sliding_attention' or 'attention'
    - compress_ratios[i] -> 'attention'
    - use_sliding_window and i < max_window_layers -> 'attention'
    - $window_period and (i + 1) % $window_period == 0 -> 'attention'
    - "'sliding_attention'"
  role:
    - >-
      $kind in '[*] attention full_attention global indexed_attention deepseek_sparse_attention
      minimax_m3_sparse compressed_sparse_attention heavily_compressed_attention' -> 'full'
    - $kind in 'sliding_attention chunked_attention local' -> 'window'
    - $kind in 'm mamba mamba2 linear_attention conv' -> 'mixer'
    - $kind in 'e moe' -> 'moe'
    - $kind in '- mlp' -> 'mlp'
    - $kind == 'none' -> 'none'
    - $type in 'inkling*' and $kind in 'hybrid*' -> $kind == 'hybrid' and 'full' or 'window'
    - unknown($kind)
  attends: $role == 'full' or $role == 'window'
  mixer_layers:
    - $type == 'falcon_h1' -> $layers
    - sum($role == 'mixer')
  attention_layers:
    - $two_per_layer -> 2 * $layers
    - $type == 'falcon_h1' -> $layers
    - $one_block or block_configs -> sum($attends)
    - $layers - $mixer_layers
  dense_layers:
    - $two_per_layer -> 2 * $layers
    - $one_block -> sum($role == 'mlp')
    - block_configs -> sum(not block_configs[i].ffn.no_op)
    - $experts -> $layers - $moe_layers
    - $layers

  # MLPs
  activation: >-
    mlp_hidden_act or hidden_activation or hidden_act or activation_function or activation
    or ffn_config.ffn_act_fn.name
  known_gated: $type in 'bitnet gemma* grok* recurrent_gemma step3* vaultgemma'
  known_plain: >-
    $type in 'apertus* arcee biogpt bloom codegen ctrl ergo falcon gpt2 gpt_bigcode gpt_neo gpt_neox
    gptj jais2 mpt nanochat nemotron nemotron_h* openai-gpt opt persimmon phi starcoder2 xglm'
  mlp_matrices:
    - gated_linear_unit -> 3
    - gated_linear_unit == 0 -> 2
    - $known_gated or $activation in '*glu*' -> 3
    - $known_plain or $activation in '*gelu* *relu* xielu' -> 2
    - 3
  stated_intermediate: >-
    intermediate_size_mlp or dense_intermediate_size or prefix_dense_intermediate_size
    or first_dense_intermediate_size or mlp_only_intermediate_size or block_ff_dim
    or intermediate_size or ffn_hidden_size or ffn_dim or n_inner or dff or inter_dim or hidden_dim
  # Nemotron-NAS gives each layer a width of its own, and their mean is kept.
  layer_intermediate: >-
    not block_configs[i].ffn.no_op and (block_configs[i].ffn.intermediate_size
    or 256 * floor((floor(2 * block_configs[i].ffn.ffn_mult * $hidden / 3) + 255) / 256))
  intermediate:
    - block_configs -> floor(sum($layer_intermediate) / $dense_layers)
    - $type == 'qwen' -> intermediate_size / 2
    - $type == 'granitemoehybrid' and not $experts -> shared_intermediate_size
    - >-
      block_auto_adjust_ff_dim -> block_multiple_of * floor((floor(floor(2 * $stated_intermediate / 3)
      * (block_ffn_dim_multiplier or 1)) + block_multiple_of - 1) / block_multiple_of)
    - $stated_intermediate
    - floor(expansion_ratio * $hidden)
    - $type in 'bloom codegen falcon gpt2 gpt_bigcode gpt_neo gptj openai-gpt' -> 4 * $hidden

  # Experts. Some dense models say that they have one.
  stated_experts:
    - n_routed_experts or num_local_experts or num_experts or moe_num_experts or n_experts
    - ffn_config.moe_num_experts or moe.num_experts
    - n_routed_experts == 0 or num_local_experts == 0 or num_experts == 0 -> 0
  experts:
    - enable_moe_block == 0 or is_moe == 0 or use_moe == 0 or $stated_experts == 1 -> 0
    - $stated_experts
  topk: >-
    num_experts_per_tok or experts_per_token or num_experts_per_token or moe_k or moe_topk
    or moe_top_k or top_k_experts or moe_router_topk or num_selected_experts or n_activated_experts
    or ffn_config.moe_top_k or moe.num_experts_per_tok
  limits_groups: $experts and not topk_method == 'greedy' and not use_grouped_topk == 0
  usual_groups: $type in 'axk1 bailing_hybrid beam deepseek_v3 deepseek_v32'
  expert_groups: >-
    $limits_groups -> n_group or num_expert_group or num_expert_groups or n_expert_groups
    or moe_router_num_groups or $usual_groups and 8
  topk_groups: >-
    $limits_groups -> topk_group or n_limited_groups or num_limited_groups or moe_router_group_topk
    or $usual_groups and 4
  stated_expert_width: >-
    moe_intermediate_size or expert_ffn_hidden_size or moe_ffn_hidden_size or moe_inter_dim
    or expert_intermediate_size or expert_hidden_dim or moe.expert_hidden_dim
  expert_intermediate:
    - $experts and $stated_expert_width -> $stated_expert_width
    # In these families intermediate_size is the width of the dense layers alone.
    - >-
      $type in 'afmoe axk1 bailing* beam deepseek* ernie* exaone_moe flint glm* hy_v* kimi* laguna
      mellum mimo_v2* minicpm5_moe nemotron_h* param2moe qwen* sarvam*' -> 0
    - $experts -> intermediate_size or ffn_config.ffn_hidden_size or hidden_dim
  expert_hidden: $experts -> routed_expert_hidden_size or moe_latent_size or $hidden
  first_moe_layer: >-
    first_k_dense_replace or moe_layer_start_index or num_dense_layers or n_dense_layers
    or num_dense_blocks or moe_layer_num_skipped or moe.first_k_dense_replace or 0
  # With the first of these periods, the last layer of each has experts. With the second, the first.
  moe_period_ending: >-
    decoder_sparse_step or interleave_moe_layer_step or moe_layer_interval or moe_layer_frequency or 1
  moe_period_starting: moe_layer_freq or expert_layer_period or moe.route_every_n or 1
  has_experts:
    - $one_block -> $role == 'moe'
    - mlp_layer_types[i] in 'sparse moe hash_moe' -> 1
    - mlp_layer_types[i] == 'dense' -> 0
    - unknown(mlp_layer_types[i])
    - len(moe_layer_freq) -> moe_layer_freq[i] > 0
    - i in (moe_layers or moe_layers_enum or moe_layer_list)
    - i < $first_moe_layer or i in mlp_only_layers -> 0
    - moe_layer_end_index >= 0 and i > moe_layer_end_index -> 0
    - (i + 1) % $moe_period_ending == 0 and i % $moe_period_starting == (expert_layer_offset or 0)
  moe_layers: $experts -> sum($has_experts)

  # Gemma 4 runs a dense MLP beside its experts, which is a shared expert in all but name.
  stated_shared_experts: >-
    n_shared_experts or num_shared_experts or moe_num_shared_experts or num_shared_expert
    or moe.num_shared_experts
  stated_shared_width:
    - use_mixed_mlp_moe == 0 -> 0
    - residual_moe -> intermediate_size
    - $type in 'bailing*' -> moe_shared_expert_intermediate_size * num_shared_experts
    - enable_moe_block or $type in 'llama4*' -> intermediate_size
    - >-
      shared_expert_intermediate_size or moe_shared_expert_intermediate_size
      or shared_intermediate_size or shared_experts_intermediate_size or share_expert_dim
      or share_expert_dims
  shared_experts: $experts -> $stated_shared_experts or $stated_shared_width > 0
  shared_intermediate: $experts -> $stated_shared_width or $shared_experts * $expert_intermediate

  # Attention
  heads:
    - num_attention_heads or n_heads or n_head or attention_heads or num_heads
    - $type in 'gemma3 gemma3_text' -> 8
  kv_heads:
    - multi_query and not new_decoder_architecture -> 1
    - multi_query_attention -> multi_query_group_num
    - >-
      num_key_value_heads or num_kv_heads or n_kv_heads or n_head_kv or num_attention_groups
      or num_query_groups or attn_config.kv_n_heads
    - attn_config.attn_type == 'multiquery_attention' -> 1
    - $type in 'gemma3 gemma3_text' -> 4
    - $heads
  kv_rank: not use_mla == 0 -> kv_lora_rank
  query_rank: q_lora_rank or share_q_dim
  rope_size: $kv_rank -> qk_rope_head_dim or $type in 'deepseek_v[23]*' and 64
  head_size:
    - $kv_rank and qk_nope_head_dim -> qk_nope_head_dim
    - $kv_rank and $type in 'deepseek_v[23]*' -> 128
    - $stated_head_size -> $stated_head_size
    - $type in '*gemma* qwen3_next qwen3_5*' -> 256
    - >-
      $type in 'ernie4_5 flint glm glm4 hy_v3 kolibri1* laguna lara_mini llama4* mellum minicpm5_moe
      minimax_m2 qwen3 seed_oss solar_open' -> 128
    - $heads -> floor($hidden / $heads)
  stated_head_size: head_dim or attention_head_dim or kv_channels or dim_head
  value_size: v_head_dim or $head_size
  window_size:
    - $type in 'llama4*' -> attention_chunk_size or 8192
    - sliding_window or sliding_window_size or window_size
  window: not use_sliding_window == 0 and sum($role == 'window') -> $window_size
  window_layers:
    - not $window -> 0
    - $window_size -> sum($role == 'window')
    - $attention_layers

  # The layers of some models differ in their heads. The mean of the difference is extra weights.
  layer_heads: >-
    num_attention_heads_per_layer[i] or per_layer_config[i].num_attention_heads or $role == 'window'
    and (swa_num_attention_heads or attention_other_setting.num_attention_heads) or $heads
  layer_kv_heads:
    - per_layer_config[i].num_key_value_heads
    - $heads / block_configs[i].attention.n_heads_in_group
    - $role == 'window' -> swa_num_key_value_heads or attention_other_setting.num_attention_groups
    - $role == 'window' and $type == 'mimo_v2_flash' -> 2 * $kv_heads
    - $role == 'full' and attention_k_eq_v -> num_global_key_value_heads
    - $kv_heads
  layer_head_size:
    - per_layer_config[i].head_dim
    - $role == 'window' -> swa_head_dim
    - $role == 'full' -> global_head_dim
    - $head_size
  layer_value_size: $role == 'window' and swa_v_head_dim or v_head_dim or $layer_head_size
  layer_keeps_values: not (attention_k_eq_v and $role == 'full')
  uneven_weights:
    - $kv_rank or not $attention_layers or not $head_size or not $type -> 0
    - >-
      $hidden * sum($attends and ($layer_heads + $layer_kv_heads) * $layer_head_size
      + ($layer_heads + $layer_kv_heads * $layer_keeps_values) * $layer_value_size
      - ($heads + $kv_heads) * ($head_size + $value_size)) / $attention_layers
  gate_weights:
    - use_head_wise_attn_gate or use_attention_gate or $type == 'laguna' -> $hidden * $heads
    - >-
      attn_output_gate or attention_output_gate or mla_use_output_gate
      or not attn_output_gate == 0 and $type in 'afmoe beam hy_v4 minicpm5_moe qwen3_next qwen3_5*'
      -> $hidden * $heads * $value_size
  # A sparse-attention indexer, which some layers borrow from the one before.
  indexer_weights: >-
    (index_n_heads * index_head_dim * $query_rank + $hidden * (index_head_dim + index_n_heads))
    * sum(not indexer_types[i] == 'shared' and ($kv_rank or compress_ratios[i] == 4
    or layer_types[i] == 'compressed_sparse_attention') and 1 or 0) / $layers
  # DeepSeek-V4 has one vector for key and value, an output of low rank, and compressors.
  low_rank_output: >-
    $heads * $head_size * (o_lora_rank - $hidden) + o_groups * o_lora_rank * $hidden
    + 2 * $hidden * $head_size
  attention_extra: >-
    $heads -> floor(($uneven_weights or 0) + ($gate_weights or 0) + ($indexer_weights or 0)
    + ($low_rank_output or 0))

  # Other mixers
  mamba_width: >-
    mamba_d_ssm or mamba_num_heads * mamba_head_dim or (mamba_expand or expand) * $hidden
  mamba_state: mamba_d_state or ssm_state_size or mamba_state_dim or state_size
  mamba_rank: mamba_dt_rank == 'auto' and floor(($hidden + 15) / 16) or mamba_dt_rank
  delta_heads: linear_attn_config.num_heads or linear_num_heads
  delta_head_size: linear_attn_config.head_dim or linear_head_dim
  delta_width: $delta_heads * $delta_head_size
  delta_gates:
    - $type == 'bailing_hybrid' -> 2 * $hidden * $delta_width
    - >-
      linear_attn_config.use_full_rank_gate
      -> $hidden * $delta_width + $delta_head_size * ($hidden + $delta_width)
    - 2 * $delta_head_size * ($hidden + $delta_width)
  mixer_weights:
    - not $mixer_layers -> 0
    # Mamba, and then Mamba-2
    - $mamba_width * (3 * $hidden + 2 * $mamba_rank + 3 * $mamba_state)
    - >-
      $hidden * (3 * $mamba_width + 2 * (mamba_n_groups or mamba_num_groups or n_groups)
      * $mamba_state + (mamba_n_heads or mamba_num_heads))
    # Gated DeltaNet, and then Kimi's delta attention
    - >-
      $hidden * (2 * linear_num_key_heads * linear_key_head_dim
      + linear_num_value_heads * (3 * linear_value_head_dim + 2))
    - $hidden * (4 * $delta_width + $delta_heads) + $delta_gates
    # Lightning attention, and then LFM2's short convolution
    - attn_type_list or $type in 'minimax' -> 5 * $hidden * $heads * $head_size
    - conv_L_cache -> 4 * $hidden * $hidden

  # These types were compared with transformers' own models, or with a published count of weights.
  checked: >-
    $type in 'afmoe apertus apertus1p5_text arcee aria_text axk1 bailing_hybrid bamba beam biogpt
    bitnet bloom codegen cohere cohere2 cohere2_moe ctrl cwm dbrx deepseek_ref deepseek_v2
    deepseek_v3 deepseek_v32 deepseek_v4 diffllama dots1 emu3_text_model ergo ernie4_5 ernie4_5_moe
    exaone exaone4 exaone_moe falcon falcon_h1 flex_olmo flint gemma gemma2 gemma3 gemma3_text
    gemma4_text gemma4_unified_text glm glm4 glm4_moe glm4_moe_lite glm_moe_dsa gpt2 gpt_bigcode
    gpt_neo gpt_neox gpt_oss gptj granite granite_swa granitemoe granitemoe_swa granitemoehybrid
    granitemoeshared helium hunyuan_v1_moe hy_v3 hy_v4 hyperclovax inkling2_text inkling_text
    internlm3 iquestcoder jais2 jamba kimi_k2 kimi_linear kolibri1 kolibri1_1 laguna lara_mini lfm2
    lfm2_moe lfm3 llama llama4 llama4_text longcat_flash mellum mimo_v2_flash minicpm3 minicpm5_moe
    minimax minimax_m2 minimax_m3 minimax_m3_vl minimax_m3_vl_text minimax_text_01 ministral3 mistral mixtral
    mllama_text_model mpt nanochat nemotron nemotron-nas nemotron_h olmo olmo2 olmo3 olmo_hybrid
    olmoe openai-gpt opt param2moe persimmon phi phi3 phi4_multimodal phimoe qwen2 qwen2_moe qwen3
    qwen3_5 qwen3_5_moe qwen3_5_moe_text qwen3_5_text qwen3_moe qwen3_next qwen3_vl qwen3_vl_moe
    qwen3_vl_moe_text qwen3_vl_text sarvam_mla sarvam_moe seed_oss smollm3 solar_open stablelm
    starcoder2 step3p7 vaultgemma xglm youtu'

# A file is refused for the first of these that holds.
refusals:
  - if: not $hidden
    say: expected the hidden size (hidden_size)
    give: hidden
  - if: not $layers and ($whole or not $moe_layers)
    say: expected the count of layers (num_hidden_layers)
    give: layers
  - if: >-
      not $experts >= 0 and outer and ($topk or $stated_expert_width or $strange and not $whole
      or $one_block and sum($kind in 'e moe') or $type in '*moe* deepseek_v* gpt_oss mixtral') and 1
    say: it seems to have experts, so expected their count (num_experts)
    give: experts
  - if: $experts and not $topk
    say: it has experts, so expected how many a token uses (num_experts_per_tok)
    give: topk
  - if: $experts and not $expert_intermediate
    say: it has experts, so expected their intermediate size (moe_intermediate_size)
    give: expert_intermediate
  - if: $experts and not $moe_layers
    say: it has experts, so expected a layer that has them
    give: moe_layers
  - if: $whole and $experts and $topk > $experts
    say: expected a token to use no more experts than there are
    give: topk
  - if: >-
      $whole and ($experts and $moe_layers > $layers or $window_layers > $attention_layers
      or $dense_layers > $layers and not ($experts and $moe_layers == $layers))
    say: expected no more layers of one kind than there are in all
    give: layers, moe_layers, dense_layers or window_layers
  - if: $complete and not $heads
    say: expected a model that gives its heads (num_attention_heads)
    give: heads
  - if: $complete and not $vocabulary
    say: expected a model that gives its vocabulary (vocab_size)
    give: vocabulary
  - if: $complete and $dense_layers and not $intermediate
    say: expected a model that gives the width of its dense MLPs (intermediate_size)
    give: intermediate

# Each of these that holds is a warning. A condition that gives text puts it before the words.
doubts:
  - if: $whole and $mixer_layers and not $mixer_weights
    say: the size of its Mamba or linear-attention blocks is not understood, so they count as 0
    unless_given: mixer_weights
  - if: >-
      not $known_gated and not $known_plain and not $checked and not gated_linear_unit >= 0
      and not $activation in '*glu* silu swish situ relu2' and $activation
    say: does not say whether MLPs are gated; they are taken to be plain only with GELU or ReLU
    unless_given: mlp_matrices
  - if: $whole and not $checked and $type
    say: has not been checked, so parts that its keys do not name are not counted
  - if: not $whole and not $checked and not $known_plain and not $known_gated and not $activation and $type
    say: has not been checked and names no activation, so its experts are taken to have three matrices
    unless_given: mlp_matrices
  - if: $whole and mamba_use_mlp == 0
    say: mamba_use_mlp is false, but each layer is taken to have an MLP
    unless_given: dense_layers
  - if: $whole and word_embed_proj_dim != $hidden
    say: its embeddings have a width of their own (word_embed_proj_dim), which is not counted
  # transformers fills in these keys with the values of one model of the family.
  - if: >-
      $whole and $heads and not $kv_rank and not num_key_value_heads and $type in 'beam bitnet cwm
      deepseek_v4 ergo ernie* exaone falcon_h1 flint gemma2 gemma4* glm* gpt_oss granite_swa hy_v3
      internlm3 iquestcoder jamba kolibri1* laguna lara_mini lfm* llama4* mellum mimo_v2* minicpm5_moe
      minimax* ministral3 mistral mixtral nemotron_h param2moe phi4_multimodal phimoe qwen3_moe
      qwen3_next qwen3_5* sarvam_moe seed_oss smollm3 solar_open starcoder2 vaultgemma'
    say: it leaves out num_key_value_heads, which is taken to be the count of heads
    unless_given: kv_heads
  - if: >-
      $whole and not kv_lora_rank and not use_mla == 0
      and $type in 'axk1 deepseek_v[23]* glm4_moe_lite glm_moe_dsa hy_v4 kimi* longcat* minicpm3
      sarvam_mla'
    say: it leaves out kv_lora_rank, so its attention is not taken to be latent
    unless_given: kv_rank
  - if: $whole and kv_lora_rank and not has(q_lora_rank)
    say: it leaves out q_lora_rank, so its queries are not taken to be latent
    unless_given: query_rank
  - if: >-
      $experts and $moe_layers == $layers and not first_k_dense_replace == 0 and not mlp_layer_types
      and not moe_layer_start_index == 0 and not num_dense_layers == 0 and not expert_layer_period
      and not len(mlp_only_layers) >= 0 and $type in 'afmoe axk1 beam deepseek_v3* ernie4_5_moe flint
      glm* hy_v* jamba kimi* laguna mimo_v2* minicpm5_moe param2moe sarvam*'
    say: it does not say which layers are dense, so all are taken to have experts
    unless_given: moe_layers
  - if: >-
      $whole and not $mixer_layers and not layer_types
      and $type in 'granitemoehybrid jamba kimi_linear lara_mini lfm3 minimax minimax_text_01
      olmo_hybrid'
    say: it does not say which layers have attention, so all are taken to
    unless_given: mixer_layers
  - if: >-
      $whole and $experts and not $shared_experts and not (n_shared_experts == 0
      or num_shared_experts == 0 or moe_num_shared_experts == 0 or shared_intermediate_size == 0
      or shared_expert_intermediate_size == 0)
      and $type in 'afmoe aria_text axk1 deepseek_v[34]* ergo ernie4_5_moe exaone_moe flint glm4_moe*
      granitemoehybrid hy_v* inkling_text lara_mini minicpm5_moe minimax_m3* param2moe qwen2_moe sarvam*
      solar_open'
    say: it names no shared experts, though its family has them, so none are counted
    unless_given: shared_experts
  - if: >-
      $whole and $kv_rank and not (qk_nope_head_dim and qk_rope_head_dim >= 0 and v_head_dim)
      and not $type in 'deepseek_v[23]*'
    say: it leaves out one of qk_nope_head_dim, qk_rope_head_dim and v_head_dim
    unless_given: head_size
  - if: $whole and not head_dim and $type in 'deepseek_v4 mimo_v2*' and 1
    say: it leaves out head_dim, which is taken to be hidden_size over the count of heads
    unless_given: head_size
  - if: $whole and not hidden_size_per_layer_input >= 0 and $type == 'gemma4_text'
    say: it leaves out hidden_size_per_layer_input, so no embeddings for each layer are counted
  - if: >-
      $type == 'deepseek_v4' and (first_k_dense_replace > 0 or intermediate_size != moe_intermediate_size)
    say: >-
      transformers gives each layer of this family experts of intermediate_size, but here
      moe_intermediate_size and first_k_dense_replace are followed
    unless_given: expert_intermediate
  - if: zero_expert_num
    say: some of a token's experts may do nothing (zero_expert_num), but all are taken to work
    unless_given: topk

# A key that no formula reads is reported if it looks as if it could change the answer. These are
# shell patterns in lower case. A key that is null, false, 0 or an empty list is never reported.
keys:
  of_experts: >-
    *expert* *moe* *routed* *topk* *top_k_* *_top_k *dense* *mlp_only* *mlp_layer* *ffn_layer*
    *latent* *quant* *layer_pattern* *override_pattern* *block_type* *sparse_step* *sparse_layer*
  of_the_rest: >-
    *intermediate* *ffn* *mlp* *_rank *lowrank* *head_dim* *_heads *_head *kv_* *layer_type*
    *layer_ids *layer_indices *_layers *mamba* *ssm* *linear* *recurrent* *ngram_vocab* *per_layer*
    *loop* *gate *cross_att* *residual *encoder* *adapter*
  # These change neither the weights nor what a token is sent to.
  harmless: >-
    *loss* *coef* *norm* *bias* *scal* *jitter* *drop* *_sigmoid dense_list
    uniform_expert_assignment *_eps *init* *_limit* *softcap* *aux* *capacity* *_overlap *_strategy
    *kernel* *chunk_size* *fp32* *_impl* *_backend *parallel_size *_theta* *_sink* *logits* *_conv
    *_conv_* *_alpha_factor *_beta_factor *router_dtype *router_activation* *router_score*
    *apply_router* *selection_fn moe_gate* moe_world_size
    zero_expert_type num_hash_layers index_* *indexer*
    sparse_attention* mtp_* *_mtp* qk_head_dim no_rope_layers full_attn_layers *window_pattern
    mamba_d_head mamba_*act mamba_ssm*dtype mamba_use_mlp use_mamba* time_step_* linear_*_min
    linear_*_max linear_allow_neg_eigval kda_safe_gate activation_* encoder_no_repeat*
    is_encoder_decoder tie_encoder_decoder use_parallel_residual pruned_heads
    vocab_size_per_layer_input mlp_multipliers ssm_*multiplier*
  # These do not concern the routed experts.
  beside_experts: "*shared* *share_* *dense*size* *dense*width* *dense*pattern* *per_layer_input*"
  # The keys inside these are looked at too.
  nested: ffn_config attn_config moe moe_config linear_attn_config

quantization:
  # They lie beside config.json. NAME_config.json goes with NAME_hf_quant_config.json, and so on.
  files: [hf_quant_config.json, quantize_config.json, quant_config.json]
  # These are patterns of the names of modules.
  expert_modules: "*experts* *.moe *.moe.* *fusedmoe*"
  other_modules: "*shared* *mtp* *router* *.gate *.gate$ *bias* *vision* *visual*"
  one_layer: "*layers.[0-9]* *layers?.[0-9]* *layers*([0-9]*"
  # These read the whole description, and also each of its groups or modules.
  values:
    skipped: ignore or exclude_modules or modules_to_not_convert or ignored_layers or exclude
    method: quant_method or qformat_weight
    width: bits or w_bit or weights.num_bits
    scheme:
      # ModelOpt
      - quant_algo in 'fp8_pb* fp8_block*' -> 'fp8_block'
      - quant_algo in 'fp8*' -> 'fp8'
      - quant_algo in 'nvfp4*' -> 'nvfp4'
      - quant_algo in 'w4a8_mxfp4_*' -> 'w4a8_mxfp4_mxfp8'
      - quant_algo in 'w4a16_awq int4*' -> 'int4'
      - not quant_algo in 'mixed_precision' -> quant_algo
      # A group of compressed-tensors
      - weights.type == 'float' and $width == 8 and weights.strategy == 'block' -> 'fp8_block'
      - weights.type == 'float' and $width == 8 -> weights.group_size == 32 and 'mxfp8' or 'fp8'
      - weights.type == 'float' and $width == 4 and weights.group_size == 16
        -> input_activations and 'nvfp4' or 'w4a16_nvfp4'
      - weights.type == 'float' and $width == 4 and weights.group_size == 32
        -> input_activations.num_bits == 8 and 'w4a8_mxfp4_mxfp8' or 'w4a16_mxfp4'
      # Quark
      - global_quant_config.weight.dtype in 'fp4' -> 'w4a16_mxfp4'
      - global_quant_config.weight.dtype in 'fp8*' -> 'fp8'
      # transformers' own methods, AWQ, GPTQ and the like
      - $method in 'fp8' and weight_block_size[1] == 32 and weight_block_size[0] == 1 -> 'mxfp8'
      - $method in 'fp8' and weight_block_size -> 'fp8_block'
      - $method in 'fp8* fbgemm_fp8' -> 'fp8'
      - $method in 'mxfp4' or mode == 'mxfp4' -> 'w4a16_mxfp4'
      - $width == 4 or load_in_4bit -> 'int4'
      - $width == 8 or load_in_8bit -> 'int8'
      - not $method in 'modelopt* compressed?tensors' -> $method
