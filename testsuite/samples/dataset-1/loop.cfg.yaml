format: staticprof-cfg
version: 1
columns: [instructions, add, sub, mult, div, load, store, compare, cond_branch, uncond_branch]
extra_columns: [calls, phis, int_add, int_sub, int_mult, int_div, float_add, float_sub, float_mult, float_div, bitwise, convert, loop_depth, trip_count, frequency]
milepost_columns: [blocks, blocks_1_successor, blocks_2_successors, blocks_many_successors, blocks_1_predecessor, blocks_2_predecessors, blocks_many_predecessors, blocks_1_in_1_out, blocks_1_in_2_out, blocks_2_in_1_out, blocks_2_in_2_out, blocks_many_in_many_out, small_blocks, medium_blocks, large_blocks, blocks_no_phis, blocks_few_phis, blocks_many_phis, blocks_few_phi_arguments, blocks_many_phi_arguments, edges, critical_edges, abnormal_edges, instructions_per_block, phis_per_block, arguments_per_phi, instructions, assignments, conditional_branches, unconditional_branches, switches, unary_operations, integer_operations, float_operations, operations_with_constant, constant_assignments, pointer_arithmetic, dereferences, variable_addresses, function_addresses, direct_calls, indirect_calls, calls_with_pointers, calls_with_many_arguments, calls_returning_pointer, calls_returning_integer, zeros, ones, constants_32_bit, constants_64_bit, local_references, local_variables, local_pointers, global_references, global_variables, global_pointers]
estimator: heuristic
functions:
  - name: "often"
    symbol: "often"
    file: "loop.c"
    line: 4
    blocks:
      1: [4, 1, 0, 0, 0, 1, 1, 0, 0, 1]
    edges: []
    extras:
      1: [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edge_kinds: []
    edge_probabilities: []
    dominator_edges: []
    def_use_edges: []
    milepost: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 4, 3, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 2, 1, 0]
  - name: "never"
    symbol: "never"
    file: "loop.c"
    line: 6
    blocks:
      1: [2, 0, 0, 0, 0, 0, 0, 1, 1, 0]
      2: [4, 0, 1, 0, 0, 1, 1, 0, 0, 1]
      3: [1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edges: [[1, 2], [1, 3], [2, 3]]
    extras:
      1: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      2: [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.81115879828326176]
      3: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edge_kinds: ["true", "false", "fallthrough"]
    edge_probabilities: [0.81115879828326176, 0.18884120171673824, 1]
    dominator_edges: [[1, 2], [1, 3]]
    def_use_edges: []
    milepost: [3, 1, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, 3, 0, 0, 3, 0, 0, 0, 0, 3, 1, 0, 2.3333333333333335, 0, 0, 7, 3, 1, 2, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 1, 1, 0, 2, 1, 0]
  - name: "work"
    symbol: "work"
    file: "loop.c"
    line: 8
    blocks:
      1: [2, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      2: [4, 0, 0, 0, 0, 0, 0, 1, 1, 0]
      3: [2, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      4: [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]
      5: [2, 0, 0, 0, 0, 0, 0, 1, 1, 0]
      6: [1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edges: [[1, 5], [2, 3], [2, 4], [3, 4], [4, 5], [5, 2], [5, 6]]
    extras:
      1: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
      2: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 50, 50]
      3: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 50, 2.5492468134414836]
      4: [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 50, 50]
      5: [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 50, 51]
      6: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edge_kinds: ["fallthrough", "true", "false", "fallthrough", "fallthrough", "true", "false"]
    edge_probabilities: [1, 0.050984936268829668, 0.94901506373117028, 1, 1, 0.98039215686274506, 0.019607843137254902]
    dominator_edges: [[1, 5], [2, 3], [2, 4], [5, 2], [5, 6]]
    def_use_edges: [[1, 5], [4, 5], [5, 2], [5, 4]]
    milepost: [6, 3, 2, 0, 3, 2, 0, 1, 1, 1, 1, 0, 6, 0, 0, 5, 1, 0, 1, 0, 7, 1, 0, 2.1666666666666665, 0.16666666666666666, 2, 13, 4, 2, 4, 0, 1, 2, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 1, 5, 0, 5, 1, 0, 0, 0, 0]
  - name: "main"
    symbol: "main"
    file: "loop.c"
    line: 15
    blocks:
      1: [6, 0, 0, 0, 0, 1, 0, 1, 0, 1]
      2: [1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edges: [[1, 2]]
    extras:
      1: [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1]
      2: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    edge_kinds: ["fallthrough"]
    edge_probabilities: [1]
    dominator_edges: [[1, 2]]
    def_use_edges: [[1, 2]]
    milepost: [2, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 3.5, 0, 0, 7, 3, 0, 2, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0]
