format: staticprof-cfg
version: 1
columns: [instructions, add, sub, mult, div, load, store, compare, cond_branch, uncond_branch]
extra_columns: [calls, phis, int_add, int_sub, int_mult, int_div, float_add, float_sub, float_mult, float_div, bitwise, convert, loop_depth, trip_count, frequency]
milepost_columns: [blocks, blocks_1_successor, blocks_2_successors, blocks_many_successors, blocks_1_predecessor, blocks_2_predecessors, blocks_many_predecessors, blocks_1_in_1_out, blocks_1_in_2_out, blocks_2_in_1_out, blocks_2_in_2_out, blocks_many_in_many_out, small_blocks, medium_blocks, large_blocks, blocks_no_phis, blocks_few_phis, blocks_many_phis, blocks_few_phi_arguments, blocks_many_phi_arguments, edges, critical_edges, abnormal_edges, instructions_per_block, phis_per_block, arguments_per_phi, instructions, assignments, conditional_branches, unconditional_branches, switches, unary_operations, integer_operations, float_operations, operations_with_constant, constant_assignments, pointer_arithmetic, dereferences, variable_addresses, function_addresses, direct_calls, indirect_calls, calls_with_pointers, calls_with_many_arguments, calls_returning_pointer, calls_returning_integer, zeros, ones, constants_32_bit, constants_64_bit, local_references, local_variables, local_pointers, global_references, global_variables, global_pointers]
estimator: heuristic
functions:
  - name: "small"
    symbol: "small"
    file: "sample.c"
    line: 3
    blocks:
      1: [4, 1, 0, 0, 0, 1, 1, 0, 0, 1]
    edges: []
    extras:
      1: [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edge_kinds: []
    edge_probabilities: []
    dominator_edges: []
    def_use_edges: []
    milepost: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 4, 3, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 2, 1, 0]
  - name: "large"
    symbol: "large"
    file: "sample.c"
    line: 4
    blocks:
      1: [4, 0, 1, 0, 0, 1, 1, 0, 0, 1]
    edges: []
    extras:
      1: [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edge_kinds: []
    edge_probabilities: []
    dominator_edges: []
    def_use_edges: []
    milepost: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 4, 3, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 2, 1, 0]
  - name: "main"
    symbol: "main"
    file: "sample.c"
    line: 8
    blocks:
      1: [2, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      2: [3, 0, 0, 0, 1, 0, 0, 1, 1, 0]
      3: [2, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      4: [5, 0, 0, 0, 0, 1, 0, 1, 0, 1]
      5: [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]
      6: [2, 0, 0, 0, 0, 0, 0, 1, 1, 0]
      7: [4, 0, 0, 0, 0, 1, 0, 1, 0, 1]
    edges: [[1, 6], [2, 5], [2, 3], [2, 4], [3, 5], [4, 5], [5, 6], [6, 2], [6, 7]]
    extras:
      1: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      2: [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 10, 10]
      3: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 10, 3.333333333333333]
      4: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 10, 3.333333333333333]
      5: [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 10, 10]
      6: [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 10, 11]
      7: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1]
    edge_kinds: ["fallthrough", "case", "case", "case", "fallthrough", "fallthrough", "fallthrough", "true", "false"]
    edge_probabilities: [1, 0.33333333333333331, 0.33333333333333331, 0.33333333333333331, 1, 1, 1, 0.90909090909090906, 0.090909090909090912]
    dominator_edges: [[1, 6], [2, 3], [2, 4], [2, 5], [6, 2], [6, 7]]
    def_use_edges: [[1, 6], [5, 6], [6, 2], [6, 3], [6, 4], [6, 5]]
    milepost: [7, 4, 1, 1, 4, 1, 1, 2, 0, 0, 1, 0, 7, 0, 0, 6, 1, 0, 1, 0, 9, 1, 0, 2.8571428571428572, 0.14285714285714285, 2, 20, 9, 2, 5, 1, 2, 4, 0, 4, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 6, 0, 8, 1, 0, 2, 2, 0]
