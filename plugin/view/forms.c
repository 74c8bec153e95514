#include "view/forms.h"

#include "base/text.h"
#include "base/vector.h"

/* By the head of a form: the whole with no operands shown, and what stands before and between them.
 */
static const struct {
    const char *head, *alone, *before, *between;
} heads[] = {
    {"k", "a constant", NULL, NULL},
    {"real", "a floating-point constant", NULL, NULL},
    {"string", "a string", NULL, NULL},
    {"parameter", "a parameter", NULL, NULL},
    {"function", "a function's address", NULL, NULL},
    {"global", "a global variable", NULL, NULL},
    {"local", "a local variable", NULL, NULL},
    {"phi", "a variable", NULL, NULL},
    {"call", "the result of a call", NULL, NULL},
    {"field", "a field", NULL, NULL},
    {"[]", "an element of an array", NULL, NULL},
    {"address", "an address", NULL, NULL},
    {"at", "a value read through a pointer", NULL, NULL},
    {"+", "a sum", "", " plus "},
    {"-", "a difference", "", " minus "},
    {"*", "a product", "", " times "},
    {"/", "a quotient", "", " divided by "},
    {"%", "a remainder", "", " modulo "},
    {"&", "a masked value", "", " masked with "},
    {"|", "a bitwise or", "the bitwise or of ", " and "},
    {"^", "an exclusive or", "the exclusive or of ", " and "},
    {"<<", "a shifted value", "", " shifted left by "},
    {">>", "a shifted value", "", " shifted right by "},
    {"min", "a minimum", "the lesser of ", " and "},
    {"max", "a maximum", "the greater of ", " and "},
    {"~", "a complement", NULL, NULL},
    {"abs", "an absolute value", NULL, NULL},
    {"one", "1", NULL, NULL},
    {"zero", "0", NULL, NULL},
    {"null", "a null pointer", NULL, NULL},
    {"negative", "a negative constant", NULL, NULL},
    {"positive", "a positive constant", NULL, NULL},
    {"nothing", "with no value", NULL, NULL},
};

/* Takes one form off the front of the text. Only the outermost operation shows its operands. */
static const char *take_form(Arena *arena, const char **at, bool is_operand)
{
    const char *head = arena_printf(arena, "%.*s", (int)strcspn(*at, "(,) "), *at);
    const char *operands[2] = {NULL, NULL};
    *at += strlen(head);
    for (int i = 0; i < LENGTH(operands) && **at == "(,"[i]; i++) {
        ++*at;
        operands[i] = take_form(arena, at, true);
    }
    *at += operands[0] && **at == ')';

    if (text_equal(head, "-") && operands[0] && !operands[1])
        return "a negated value";
    for (int i = 0; i < LENGTH(heads); i++)
        if (text_equal(head, heads[i].head))
            return heads[i].between && operands[1] && !is_operand
                       ? arena_printf(arena, "%s%s%s%s", heads[i].before, operands[0],
                                      heads[i].between, operands[1])
                       : heads[i].alone;
    if (!*head || *head == '?')
        return "a computed value";
    return strchr("<>=!", *head) ? "the result of a comparison"
                                 : arena_printf(arena, "the result of `%s`", head);
}

const char *form_text(Arena *arena, const char *form)
{
    return take_form(arena, &form, false);
}

const char *relation_text(Arena *arena, const char *relation)
{
    static const char *const operators[][2] = {
        {"==", "equals"},     {"!=", "differs from"}, {">=", "is at least"},
        {"<=", "is at most"}, {"<", "is below"},      {">", "is above"},
    };
    static const char *const classes[][2] = {
        {"variable", "another variable"}, {"negative", "a negative constant"},
        {"small", "a small constant"},    {"byte", "a constant of up to 256"},
        {"large", "a large constant"},    {"real", "a floating-point constant"},
    };
    for (int i = 0; i < LENGTH(operators); i++) {
        const char *right = relation + strlen(operators[i][0]);
        if (!text_starts(relation, operators[i][0]) || !*right || strchr("<>=", *right))
            continue;
        for (int c = 0; c < LENGTH(classes); c++)
            right = text_equal(right, classes[c][0]) ? classes[c][1] : right;
        return arena_printf(arena, "%s %s", operators[i][1], right);
    }
    return NULL;
}

static const char *effect_text(Arena *arena, const char *effect)
{
    static const char *const effects[][2] = {
        {"call", "makes a call"},
        {"ask", "uses the result of a call"},
        {"set", "stores a constant"},
        {"clear", "stores 0"},
    };
    for (int i = 0; i < LENGTH(effects); i++)
        if (text_equal(effect, effects[i][0]))
            return effects[i][1];
    const char *relation = relation_text(arena, effect);
    return relation ? arena_printf(arena, "goes on to test whether a value %s", relation)
                    : arena_printf(arena, "assigns %s", form_text(arena, effect));
}

const char *effects_text(Arena *arena, const char *effects)
{
    Strings texts = {0};
    for (size_t length; *effects; effects += length + (effects[length] == ' ')) {
        length = strcspn(effects, " ");
        const char *text = effect_text(arena, arena_printf(arena, "%.*s", (int)length, effects));
        bool repeats = texts.count && text_equal(texts.at[texts.count - 1], text);
        PUSH(arena, texts, repeats ? "does so again" : text);
    }
    return texts.count ? text_join(arena, texts.at, texts.count, ", then ")
                       : "starts with no call, assignment or test of its own";
}

const char *result_type_text(const char *type)
{
    static const char *const types[][2] = {
        {"void", "nothing"},   {"char", "a char or a boolean"},
        {"int", "an integer"}, {"long", "a long integer"},
        {"float", "a float"},  {"double", "a double"},
        {"?", "a value"},
    };
    for (int i = 0; i < LENGTH(types); i++)
        if (text_equal(type, types[i][0]))
            return types[i][1];
    return text_ends(type, "*") ? "a pointer" : "a structure";
}
