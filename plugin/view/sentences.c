#include "view/sentences.h"

#include "base/text.h"
#include "view/forms.h"
#include "view/terminal.h"

#include <math.h>

static const struct {
    const char *groups, *names, *text;
} sentences[] = {
#define SENTENCE(groups, names, text) {groups, names, text},
#include "view/sentences.def"
#undef SENTENCE
};

typedef struct {
    Arena *arena;
    const Feature *feature;
    const Wording *words;
    const char *word; /* "" for a number */
    double number;
    int side, operand; /* of each pair, the one that it speaks of */
} Speaker;

/* "3 calls". `noun` may be empty. */
static const char *counted(Arena *arena, double number, const char *noun)
{
    number = fabs(number) >= 10 ? round(number) : number;
    const char *digits = format_count(arena, fabs(number));
    return arena_printf(arena, "%s%s%s%s", number < 0 ? "-" : "", digits, noun,
                        !*noun || text_equal(digits, "1") ? ""
                        : text_ends(noun, "s")            ? "es"
                                                          : "s");
}

static const char *percent(Arena *arena, double share)
{
    return share < 0.005 && share > 0 ? "under 1%" : arena_printf(arena, "%.0f%%", 100 * share);
}

static const char *number_text(const Speaker *in, const char *key)
{
    double n = in->number;
    if (*key == '%')
        return percent(in->arena, n - text_equal(key, "%-1"));
    const struct {
        const char *formula;
        double value;
    } numbers[] = {
        {"n", n},         {"|n|", fabs(n)},       {"n-1", n - 1},
        {"2^n", exp2(n)}, {"2^n-1", exp2(n) - 1}, {"2^(n-1)-1", exp2(n - 1) - 1},
    };
    size_t length = strcspn(key, " ");
    for (int i = 0; i < LENGTH(numbers); i++)
        if (strlen(numbers[i].formula) == length && text_starts(key, numbers[i].formula))
            return counted(in->arena, numbers[i].value, key + length);
    return NULL;
}

static const char *word_text(const Speaker *in, const char *key)
{
    Arena *arena = in->arena;
    const char *whole = in->feature->whole ? in->feature->whole : in->word;
    if (text_equal(key, "name"))
        return arena_printf(arena, "`%s`", whole);
    if (text_equal(key, "with_word"))
        return text_equal(whole, in->word)
                   ? ""
                   : arena_printf(arena, ", which has \"%s\" in its name", in->word);
    if (text_equal(key, "form"))
        return form_text(arena, in->word);
    if (text_equal(key, "second_form"))
        return form_text(arena,
                         in->word + strcspn(in->word, " ") + (strchr(in->word, ' ') != NULL));
    if (text_equal(key, "relation"))
        return relation_text(arena, in->word);
    if (text_equal(key, "effects"))
        return effects_text(arena, in->word);
    return text_equal(key, "type") ? result_type_text(in->word) : number_text(in, key);
}

static const char *blank_text(const Speaker *in, const char *key)
{
    const Wording *words = in->words;
    const char *const names[][2] = {
        {"test", words->test},
        {"function", words->function},
        {"guard", words->guard},
        {"left", words->operands[0]},
        {"right", words->operands[1]},
        {"it", words->operands[in->operand]},
        {"source", words->sources[in->operand]},
        {"compares", words->compares},
        {"rare", words->rare},
        {"outcome", words->outcomes[0]},
        {"other_outcome", words->outcomes[1]},
        {"vote", words->outcomes[in->side]},
        {"side", words->sides[in->side]},
        {"opposite", words->sides[!in->side]},
        {"callee", words->callees[in->side]},
        {"word", in->word},
    };
    for (int i = 0; i < LENGTH(names); i++)
        if (text_equal(key, names[i][0]))
            return names[i][1];
    return word_text(in, key);
}

/* Replaces the first [...] by the alternative that applies. */
static const char *choose(const Speaker *in, const char *text)
{
    const char *open = strchr(text, '[');
    if (!open)
        return text;
    const char *close = strchr(open, ']'), *chosen = open + 2;
    double skipped = open[1] == '+'   ? in->number < 0
                     : open[1] == '@' ? !in->words->ends_loop
                                      : in->number;
    for (int i = 1; i <= skipped && chosen + strcspn(chosen, "|]") < close; i++)
        chosen += strcspn(chosen, "|]") + 1;
    return arena_printf(in->arena, "%.*s%.*s%s", (int)(open - text), text,
                        (int)strcspn(chosen, "|]"), chosen, close + 1);
}

static const char *fill(const Speaker *in, const char *text)
{
    Strings parts = {0};
    for (const char *open; (open = strchr(text, '{')); text = strchr(open, '}') + 1) {
        const char *filled =
            blank_text(in, arena_printf(in->arena, "%.*s", (int)strcspn(open + 1, "}"), open + 1));
        if (!filled)
            return NULL;
        PUSH(in->arena, parts, arena_printf(in->arena, "%.*s%s", (int)(open - text), text, filled));
    }
    PUSH(in->arena, parts, text);
    return text_join(in->arena, parts.at, parts.count, "");
}

const char *sentence_of(Arena *arena, const Feature *feature, const Wording *words)
{
    bool is_signed = text_equal(feature->group, "votes") || text_starts(feature->name, "side_");
    Speaker in = {
        .arena = arena,
        .feature = feature,
        .words = words,
        .word = feature->word ? arena_printf(arena, "%.*s", feature->length, feature->word) : "",
        .number = feature_number(feature),
        .side = text_equal(feature->group, "other") || (is_signed && feature->value < 0),
        .operand = text_starts(feature->group, "right"),
    };
    for (int i = 0; i < LENGTH(sentences); i++)
        if (text_lists(sentences[i].groups, feature->group, strlen(feature->group)) &&
            text_lists(sentences[i].names, feature->name, strlen(feature->name)))
            return fill(&in, choose(&in, sentences[i].text));
    return NULL;
}
