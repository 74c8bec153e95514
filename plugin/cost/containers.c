#include "cost/containers.h"

#include "base/text.h"
#include "ir/demangled.h"

static const StatedCost *stated_cost(int family, const char *name)
{
    enum {
        VECTOR = FAMILY_VECTOR,
        STRING = FAMILY_STRING,
        DEQUE = FAMILY_DEQUE,
        LIST = FAMILY_LIST,
        ORDERED = FAMILY_ORDERED,
        HASHED = FAMILY_HASHED,
        HEAP = FAMILY_HEAP,
        ADAPTOR = FAMILY_ADAPTOR,
        ALGORITHM = FAMILY_ALGORITHM,
        STREAM = FAMILY_STREAM,
        REGEX = FAMILY_REGEX,
        ANY = FAMILY_ALGORITHM - 1,
    };
    static const StatedCost rows[] = {
#define STATED(families, shape, subject, effect, fixed, each, names)                               \
    {families, SHAPE_##shape, SUBJECT_##subject, SIZE_##effect, fixed, each, names},
#include "cost/containers.def"
#undef STATED
    };
    static const StatedCost accessor = {.fixed = 2};
    for (const StatedCost *row = rows; row < rows + LENGTH(rows); row++)
        if ((row->families & family) && word_is_among(name, row->names))
            return row;
    return family & ANY ? &accessor : NULL;
}

static int family_of(const char *owner)
{
    static const struct {
        int family;
        const char *owners;
    } families[] = {
        {FAMILY_VECTOR, "vector"},
        {FAMILY_STRING, "basic_string string"},
        {FAMILY_DEQUE, "deque"},
        {FAMILY_LIST, "list forward_list"},
        {FAMILY_ORDERED, "map set multimap multiset"},
        {FAMILY_HASHED, "unordered_map unordered_set unordered_multimap unordered_multiset"},
        {FAMILY_HEAP, "priority_queue"},
        {FAMILY_ADAPTOR, "stack queue"},
        {FAMILY_ALGORITHM, "std _V2 __cxx11"},
        {FAMILY_STREAM, "basic_ostringstream basic_istringstream basic_stringstream basic_ifstream "
                        "basic_ofstream basic_fstream"},
        {FAMILY_REGEX, "basic_regex"},
    };
    for (int i = 0; i < LENGTH(families); i++)
        if (word_is_among(owner, families[i].owners))
            return families[i].family;
    return 0;
}

/* The demangler writes an operator's template arguments right after it, as in operator!=<int>. */
static const char *spaced(Arena *arena, const char *name)
{
    const char *start = strstr(name, "::operator");
    const char *sign = start ? start + strlen("::operator") : name;
    int length = (int)strspn(sign, "=-+!>");
    return start && length && sign[length] == '<'
               ? arena_printf(arena, "%.*s %s", (int)(sign - name) + length, name, sign + length)
               : name;
}

static StandardFunction describe(Arena *arena, const char *name)
{
    name = spaced(arena, name);
    NameParts parts = name_parts(arena, name);
    parts.own = arena_printf(arena, "%.*s", (int)strcspn(parts.own, " "), parts.own);
    const char *start = strstr(name, parts.qualified);
    StandardFunction function = {.own = parts.own,
                                 .owner = parts.owner,
                                 .parameters = start ? start + strlen(parts.qualified) : ""};
    bool constructs = text_equal(parts.own, parts.owner) || text_equal(parts.own, "basic_string");
    int family = family_of(parts.owner);
    function.cost = stated_cost(family, constructs ? "" : *parts.own == '~' ? "~" : parts.own);
    /* std::move of a value, and operator+ of an iterator, are not those of the table. */
    if (function.cost && family == FAMILY_ALGORITHM &&
        ((text_equal(parts.own, "move") && text_ends(function.parameters, "&)")) ||
         (function.cost->subject == SUBJECT_JOINED && !strstr(function.parameters, "string"))))
        function.cost = NULL;
    /* Only the iterators of linked containers have to walk. */
    if (function.cost && text_equal(parts.own, "distance") &&
        !strstr(function.parameters, "_Rb_tree_") && !strstr(function.parameters, "ist_") &&
        !strstr(function.parameters, "_Node_"))
        function.cost = NULL;
    function.family = function.cost ? family : 0;
    return function;
}

const StandardFunction *containers_find(Containers *containers, int routine, const Node *call)
{
    static const StandardFunction other = {.own = "", .owner = "", .parameters = ""};
    const Routine *caller = &containers->program->routines.at[routine];
    const char *symbol = call_symbol(caller->fn, call);
    if (!symbol || !text_starts(symbol, "_Z"))
        return &other;
    const char *scope = symbol + strlen("_Z") + strspn(symbol + strlen("_Z"), "NKRO");
    if (*scope != 'S' && !text_starts(scope, "9__gnu_cxx"))
        return &other;
    Arena *arena = containers->arena;
    int *number = map_slot(arena, &containers->numbers, symbol, 0);
    if (*number < 0) {
        *number = containers->found.count;
        StandardFunction function =
            describe(arena, program_symbol_name(containers->program, caller->unit, symbol));
        PUSH(arena, containers->found, COPY(arena, &function, 1));
    }
    return containers->found.at[*number];
}

int container_size_offset(const Node *place)
{
    if (place->op != OP_FIELD || !place->name || !text_starts(place->name, "_M_"))
        return -1;
    /* The first two lie within a part of their container that starts a word into it, or two. */
    int word = place->bits / 8;
    if (text_equal(place->name, "_M_node_count"))
        return (int)place->number + word;
    if (text_equal(place->name, "_M_size"))
        return 2 * word;
    return word_is_among(place->name, "_M_finish _M_string_length _M_element_count")
               ? (int)place->number
               : -1;
}
