#include "gcc/names.h"

#include <file-prefix-map.h>
#include <ipa-utils.h>
#include <langhooks.h>

extern "C" {
#include "base/text.h"

/* From libiberty, whose header is not installed for plugins. */
char *cplus_demangle_v3(const char *mangled, int options);
}

const int DEMANGLE_PARAMETERS = 1 << 0, DEMANGLE_QUALIFIERS = 1 << 1;

const char *source_name(tree decl)
{
    return DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : nullptr;
}

const char *symbol_name(tree decl)
{
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return name + (*name == '*');
}

/* GCC numbers a function's static variables when first asked for their symbols, so asking early
 * would change the object. */
const char *variable_symbol(tree decl)
{
    return TREE_PUBLIC(decl) ? symbol_name(decl) : source_name(decl);
}

const char *readable_name(Arena *arena, tree decl)
{
    const char *symbol = symbol_name(decl);
    if (!text_starts(symbol, "_Z"))
        return DECL_NAME(decl) && !text_starts(source_name(decl), "__builtin_") ? source_name(decl)
                                                                                : symbol;
    /* GCC 14 and later mangle some constraints in a way that their demangler cannot read. */
    char *demangled = cplus_demangle_v3(symbol, DEMANGLE_PARAMETERS | DEMANGLE_QUALIFIERS);
    if (!demangled)
        return DECL_NAME(decl) ? arena_string(arena, lang_hooks.decl_printable_name(decl, 1))
                               : symbol;
    const char *name = arena_string(arena, demangled);
    free(demangled);
    return name;
}

Linkage linkage_of(tree decl)
{
    if (!TREE_PUBLIC(decl))
        return LINK_LOCAL;
    if (DECL_EXTERNAL(decl))
        return LINK_EXTERNAL;
    if (DECL_COMDAT(decl) || DECL_ONE_ONLY(decl))
        return LINK_COMDAT;
    return DECL_WEAK(decl) ? LINK_WEAK : LINK_GLOBAL;
}

/* A structure without a tag goes by its first field. */
static const char *type_name(tree type)
{
    type = TYPE_MAIN_VARIANT(type);
    if (TYPE_NAME(type) && TYPE_IDENTIFIER(type) && !IDENTIFIER_ANON_P(TYPE_IDENTIFIER(type)))
        return IDENTIFIER_POINTER(TYPE_IDENTIFIER(type));
    if (RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL && DECL_NAME(field))
                return source_name(field);
    return "?";
}

const char *structure_name(tree field)
{
    return DECL_CONTEXT(field) ? type_name(DECL_CONTEXT(field)) : "?";
}

/* Integers go by width alone, which is all that a call through a pointer depends on. */
static void spell_type(Arena *arena, Strings *parts, tree type)
{
    int stars = 0;
    for (; POINTER_TYPE_P(type); type = TREE_TYPE(type))
        stars++;
    const char *name = "?";
    if (VOID_TYPE_P(type))
        name = "void";
    else if (RECORD_OR_UNION_TYPE_P(type))
        name = type_name(type);
    else if (SCALAR_FLOAT_TYPE_P(type))
        name = TYPE_PRECISION(type) <= 32 ? "float" : "double";
    else if (INTEGRAL_TYPE_P(type))
        name = TYPE_PRECISION(type) <= 8 ? "char" : TYPE_PRECISION(type) <= 32 ? "int" : "long";
    PUSH(arena, *parts, name);
    while (stars-- > 0)
        PUSH(arena, *parts, "*");
}

const char *signature_of(Arena *arena, tree function_type)
{
    Strings parts = {};
    spell_type(arena, &parts, TREE_TYPE(function_type));
    PUSH(arena, parts, "(");
    tree first = TYPE_ARG_TYPES(function_type);
    for (tree link = first; link && !VOID_TYPE_P(TREE_VALUE(link)); link = TREE_CHAIN(link)) {
        if (link != first)
            PUSH(arena, parts, ",");
        if (link == first && TREE_CODE(function_type) == METHOD_TYPE)
            PUSH(arena, parts, "this");
        else
            spell_type(arena, &parts, TREE_VALUE(link));
    }
    PUSH(arena, parts, ")");
    return text_join(arena, parts.at, parts.count, "");
}

const char *slot_name(Arena *arena, tree class_type, long slot)
{
    class_type = TYPE_MAIN_VARIANT(class_type);
    tree binfo = TREE_CODE(class_type) == RECORD_TYPE ? TYPE_BINFO(class_type) : NULL_TREE;
    tree vtable = NULL_TREE;
    unsigned HOST_WIDE_INT offset;
    bool known = binfo && BINFO_VTABLE(binfo) &&
                 vtable_pointer_value_to_vtable(BINFO_VTABLE(binfo), &vtable, &offset);
    return arena_printf(arena, "%s#%ld", known ? symbol_name(vtable) : type_name(class_type), slot);
}

const char *mapped_path(Arena *arena, const char *path)
{
    return arena_string(arena, remap_debug_filename(path));
}
