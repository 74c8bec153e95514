#include "analysis/vectors.h"

#include "base/text.h"
#include "ir/demangled.h"
#include "ir/values.h"

/* No unit records the size of an element, but the base class's destructor divides by it. */
static int element_size(const Function *destructor)
{
    int64_t size;
    for (const Node *node = destructor->nodes;
         node < destructor->nodes + statement_count(destructor); node++)
        if (node->op == OP_DIV &&
            value_literal(destructor, node_operand(destructor, node, 1), &size))
            return size > 0 && size <= INT32_MAX ? (int)size : 0;
    return 1;
}

/* The template arguments of the class that a member belongs to. */
static const char *class_arguments(Arena *arena, NameParts parts)
{
    const char *start = strchr(parts.qualified, '<'), *end = start;
    for (int depth = 1; end && *end && depth;) {
        end++;
        depth += (*end == '<') - (*end == '>');
    }
    return start ? arena_printf(arena, "%.*s", (int)(end - start), start) : "";
}

/* Of a constructor or an assignment. */
static VectorChange change_by_parameters(const char *parameters, const Function *fn)
{
    if (text_starts(parameters, "(std::vector<"))
        return VECTOR_COPIED;
    if (text_starts(parameters, "(std::initializer_list<"))
        return VECTOR_LISTED;
    if (text_starts(parameters, "()"))
        return VECTOR_EMPTY;
    return fn->parameter_count > 1 && type_is_integer(fn->parameters[1].type) ? VECTOR_COUNTED
                                                                              : VECTOR_CHANGES;
}

/* `clear` gives no known size, since whoever holds the vector's address may then fill it unseen. */
static VectorMember describe(const Function *fn, NameParts parts)
{
    static const struct {
        VectorChange change;
        const char *names;
    } rows[] = {
        {VECTOR_KEEPS, "operator[] at front back data begin end rbegin rend reserve shrink_to_fit"},
        {VECTOR_PUSHES, "push_back emplace_back"},
        {VECTOR_POPS, "pop_back"},
    };
    const char *name = strstr(fn->name, parts.qualified);
    bool starts_anew = word_is_among(parts.own, "vector operator= swap");
    if (name && word_is_among(parts.own, "vector operator= assign resize"))
        return (VectorMember){.change = change_by_parameters(name + strlen(parts.qualified), fn),
                              .starts_anew = starts_anew};
    VectorChange change = text_starts(fn->symbol, "_ZNK") ? VECTOR_KEEPS : VECTOR_CHANGES;
    for (int i = 0; i < LENGTH(rows); i++)
        change = word_is_among(parts.own, rows[i].names) ? rows[i].change : change;
    return (VectorMember){.change = change, .starts_anew = starts_anew};
}

static uint64_t parameter_bit(const Function *fn, const Node *node)
{
    const Node *root = root_of(fn, node);
    return root->op == OP_PARAMETER ? UINT64_C(1) << (uint64_t)root->number % 64 : 0;
}

/* A bit for each operand through which a statement may resize a vector, or that it keeps. */
static uint64_t resized_operands(const Routine *routine, const Node *node, const uint64_t *resized)
{
    if (node->op == OP_STORE)
        return is_vector_end(node_operand(routine->fn, node, 0)) |
               !op_is_place(node_operand(routine->fn, node, 1)->op) << 1;
    if (node->op == OP_CALL && routine->callees[node->number] >= 0)
        return resized[routine->callees[node->number]] << 1;
    bool loses_track = node->op == OP_PHI || node->op == OP_RETURN ||
                       (node->op == OP_CALL && !(node->flags & (NODE_BUILTIN | NODE_PURE)));
    return loses_track ? UINT64_MAX : 0;
}

static uint64_t resized_parameters(const Routine *routine, const uint64_t *resized)
{
    const Function *fn = routine->fn;
    uint64_t parameters = 0;
    for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++) {
        if (node->op == OP_LOCAL && (node->flags & NODE_PARAMETER) && type_is_pointer(node->type))
            parameters |= UINT64_C(1) << (uint64_t)node->number % 64;
        uint64_t operands = resized_operands(routine, node, resized);
        for (int i = 0; operands && i < node->operand_count; i++)
            parameters |= operands >> i % 64 & 1 ? parameter_bit(fn, node_operand(fn, node, i)) : 0;
    }
    return parameters;
}

static uint64_t resized_by_member(VectorMember member)
{
    return (member.change != VECTOR_KEEPS ? 1 : 0) | (member.takes_others ? ~UINT64_C(1) : 0);
}

/* Callees come first. A call that closes a cycle may resize whatever it is given. */
static const uint64_t *resized_find(Arena *arena, const Program *program,
                                    const VectorMember *members)
{
    uint64_t *resized = NEW(arena, uint64_t, program->routines.count);
    Arena scratch = {0};
    VECTOR(Edge) edges = {0};
    for (int r = 0; r < program->routines.count; r++)
        for (int c = 0; c < program->routines.at[r].fn->call_count; c++)
            if (program->routines.at[r].callees[c] >= 0)
                PUSH(&scratch, edges, (Edge){r, program->routines.at[r].callees[c]});
    Graph calls = graph_make(&scratch, program->routines.count, edges.at, edges.count);
    Components components = graph_components(&scratch, &calls);
    for (int c = components.count - 1; c >= 0; c--) {
        bool is_cyclic = component_is_cyclic(&calls, &components, c);
        for (int i = components.first[c]; is_cyclic && i < components.first[c + 1]; i++)
            resized[components.nodes[i]] = UINT64_MAX;
        for (int i = components.first[c + 1] - 1; i >= components.first[c]; i--) {
            int r = components.nodes[i];
            resized[r] = members[r].change ? resized_by_member(members[r])
                                           : resized_parameters(&program->routines.at[r], resized);
        }
    }
    arena_free(&scratch);
    return resized;
}

Vectors vectors_find(Arena *arena, const ValueFlow *flow)
{
    const Program *program = flow->program;
    VectorMember *members = NEW(arena, VectorMember, program->routines.count);
    Arena scratch = {0};
    Map elements = {0};
    Reference start = {0};
    for (int r = 0; r < program->routines.count; r++) {
        const Function *fn = program->routines.at[r].fn;
        if (!text_starts(fn->symbol, "_ZNSt12_Vector_baseI") ||
            !strstr(fn->name, "::~_Vector_base()"))
            continue;
        for (const Node *node = fn->nodes; node < fn->nodes + fn->node_count; node++)
            start = is_vector_start(node) ? (Reference){r, node} : start;
        *map_slot(&scratch, &elements, class_arguments(&scratch, name_parts(&scratch, fn->name)),
                  0) = element_size(fn);
    }
    for (int r = 0; start.node && r < program->routines.count; r++) {
        const Function *fn = program->routines.at[r].fn;
        if (!text_starts(fn->symbol, "_ZNSt6vectorI") && !text_starts(fn->symbol, "_ZNKSt6vectorI"))
            continue;
        NameParts parts = name_parts(&scratch, fn->name);
        int element = map_find(&elements, class_arguments(&scratch, parts), 0);
        if (element > 0 && text_equal(parts.owner, "vector") && *parts.own != '_') {
            members[r] = describe(fn, parts);
            members[r].element = element;
            members[r].takes_others = members[r].change != VECTOR_KEEPS &&
                                      (strstr(fn->name, "&&") || text_equal(parts.own, "swap"));
        }
    }
    arena_free(&scratch);
    return (Vectors){members, start.node ? resized_find(arena, program, members) : NULL, start};
}

static bool is_field(const Node *place, const char *name)
{
    return place->op == OP_FIELD && type_is_pointer(place->type) && text_equal(place->name, name);
}

bool is_vector_start(const Node *place)
{
    return is_field(place, "_M_start");
}

bool is_vector_finish(const Node *place)
{
    return is_field(place, "_M_finish");
}

int vector_full_edge(const Function *fn, int block)
{
    const Node *test = fn->flags & FN_SYSTEM ? block_ending(fn, block, OP_IF) : NULL;
    if (!test)
        return -1;
    Condition condition = condition_of(fn, test);
    const Node *end = condition.left, *room = condition.right;
    if ((condition.op != OP_EQ && condition.op != OP_NE) || end->op != OP_LOAD ||
        room->op != OP_LOAD || !is_vector_finish(node_operand(fn, end, 0)) ||
        !is_field(node_operand(fn, room, 0), "_M_end_of_storage"))
        return -1;
    return block_edge(fn, block, condition.op == OP_EQ ? KIND_TRUE : KIND_FALSE);
}
