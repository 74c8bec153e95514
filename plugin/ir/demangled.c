#include "ir/demangled.h"

#include "base/text.h"

#define OPERATOR "operator"
#define ANONYMOUS "(anonymous namespace)"

/* A character, or a word whose brackets and spaces are not those of the name's structure. */
typedef struct {
    const char *at;
    size_t length;
    int angles, others; /* the brackets that are open around it; its own do not count */
} Token;

static bool is_word_character(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

static size_t operator_length(const char *at)
{
    const char *end = at + strlen(OPERATOR);
    if (text_starts(end, "()") || text_starts(end, "[]"))
        return end + 2 - at;
    if (*end == ' ') /* new, delete or a conversion */
        return end + strcspn(end, "(<") - at;
    end += strspn(end, "<>=-+*/%&|^~!,");
    return end + text_starts(end, " <") - at;
}

/* Moves to the next token; false at the end. A zero length starts the walk. */
static bool advance(Token *token)
{
    if (token->length == 1) {
        token->angles += *token->at == '<';
        token->others += strchr("([{", *token->at) != NULL;
    }
    const char *at = token->at += token->length;
    size_t word = 0;
    while (is_word_character(at[word]))
        word++;
    if (word == strlen(OPERATOR) && text_starts(at, OPERATOR))
        token->length = operator_length(at);
    else if (text_starts(at, ANONYMOUS))
        token->length = strlen(ANONYMOUS);
    else
        token->length = word ? word : text_starts(at, "::") ? 2 : *at != '\0';
    if (token->length == 1) {
        token->angles -= *at == '>' && token->angles > 0;
        token->others -= strchr(")]}", *at) && token->others > 0;
    }
    return token->length > 0;
}

NameParts name_parts(Arena *arena, const char *name)
{
    /* The last parameter list is the function's own: an earlier one is of a function around it. */
    const char *start = name, *end = name + strlen(name), *space = name;
    for (Token token = {.at = name}; advance(&token);) {
        if (token.angles || token.others || token.length != 1)
            continue;
        if (*token.at == ' ' && !*end)
            space = token.at + 1;
        if (*token.at == '(') {
            start = space;
            end = token.at;
        }
    }
    const char *qualified = arena_printf(arena, "%.*s", (int)(end - start), start);

    char *plain = NEW(arena, char, strlen(qualified) + 1), *next = plain;
    const char *owner = plain, *own = plain;
    for (Token token = {.at = qualified}; advance(&token);) {
        bool is_bracket = token.length == 1 && strchr("<>()[]{}", *token.at);
        if (token.angles || token.others || is_bracket)
            continue;
        next = mempcpy(next, token.at, token.length);
        if (*token.at == ':') {
            owner = own;
            own = next;
        }
    }
    int owner_length = own == owner ? 0 : (int)(own - owner - strlen("::"));
    return (NameParts){qualified, plain, arena_printf(arena, "%.*s", owner_length, owner), own};
}

/* As advance, but the bracket of operator-<int> is no part of the operator. name_parts does
 * without, since its words are features of trained models. */
static bool advance_exactly(Token *token)
{
    bool has_more = advance(token);
    if (token->length > strlen(OPERATOR "<") && text_starts(token->at, OPERATOR) &&
        token->at[token->length - 1] == '<' && token->at[token->length - 2] != '<')
        token->length--;
    return has_more;
}

/* Any other space outside brackets ends the function's result. */
static bool starts_qualifier(const char *at)
{
    size_t word = 0;
    while (is_word_character(at[word]))
        word++;
    return word ? text_lists("const volatile restrict", at, word) : *at == '&' || *at == '[';
}

/* Takes "{lambda(char)#1}" or "{unnamed type#1}", and leaves the token at its last brace. */
static const char *unnamed_scope(Arena *arena, Token *token)
{
    const char *start = token->at, *number = start;
    while (advance(token) && token->others)
        number = *token->at == '#' ? token->at : number;
    return arena_printf(arena, "%.*s%.*s}", (int)strcspn(start, "(<#}"), start,
                        number == start ? 0 : (int)(token->at - number), number);
}

NameScopes name_scopes(Arena *arena, const char *name)
{
    NameScopes scopes = {0};
    bool starts_scope = true;
    for (Token token = {.at = name}; advance_exactly(&token);) {
        if (token.angles || token.others)
            continue;
        if (*token.at == ' ' && !starts_qualifier(token.at + 1)) {
            scopes.words.count = 0;
            starts_scope = true;
        } else if (*token.at == ':') {
            starts_scope = true;
        } else if (starts_scope && !text_starts(token.at, ANONYMOUS)) {
            const char *start = token.at;
            if (text_starts(start, OPERATOR "\"\" "))
                token = (Token){.at = start + strlen(OPERATOR "\"\" ")};
            if (*start == '~' || !token.length)
                advance(&token);
            if (*start != '{' && *start != '~' && !is_word_character(*start) && !(*start & 0x80))
                continue;
            const char *word = *start == '{' ? unnamed_scope(arena, &token) : NULL;
            scopes.rest = token.at + token.length;
            while (*scopes.rest && !strchr(":<([ ", *scopes.rest)) /* é, $ or .part.0 */
                scopes.rest++;
            scopes.rest -= scopes.rest[-1] == ' '; /* operator< <int> */
            word = word ? word : arena_printf(arena, "%.*s", (int)(scopes.rest - start), start);
            bool is_lambda = text_equal(word, OPERATOR "()") && scopes.words.count &&
                             text_starts(scopes.words.at[scopes.words.count - 1], "{lambda");
            if (!is_lambda && !text_equal(word, "__cxx11"))
                PUSH(arena, scopes.words, word);
            starts_scope = false;
        }
    }
    if (!scopes.words.count) {
        PUSH(arena, scopes.words, name);
        scopes.rest = "";
    }
    return scopes;
}

const char *name_elide(Arena *arena, const char *name, int limit)
{
    char *result = NEW(arena, char, 4 * strlen(name) + 1), *end = result;
    for (Token token = {.at = name}; advance_exactly(&token);) {
        if (token.angles < limit)
            end = mempcpy(end, token.at, token.length);
        if (*token.at == '<' && token.angles + 1 == limit)
            end = stpcpy(end, "...");
    }
    return result;
}

const char *name_scoped(Arena *arena, const char *name)
{
    Strings words = name_scopes(arena, name).words;
    return text_join(arena, words.at, words.count, "::");
}
