/* Every feature, heuristic and fact has a sentence, and each form of blank is filled rightly. */
#include "testing.h"

#include "base/text.h"
#include "view/forms.h"
#include "view/sentences.h"

static const Wording words = {
    .test = "`p != q`",
    .function = "`f`",
    .guard = "`n > 0` is true",
    .operands = {"`p`", "`q`"},
    .sources = {"`s->p`", "`s->q`"},
    .compares = "equals",
    .rare = "negative",
    .sides = {"the false branch", "the true branch"},
    .outcomes = {"false", "true"},
    .callees = {"`g`", "`h`"},
};

static const char *sentence(const char *group, const char *name, float value)
{
    Feature feature = {group, name, .value = value};
    if (text_equal(group, "words"))
        feature = (Feature){group, name, "==0", "==0", 3, .value = value};
    return sentence_of(&arena, &feature, &words);
}

static Strings split(const char *list)
{
    Strings items = {0};
    for (char *rest = arena_string(&arena, list); rest;)
        PUSH(&arena, items, strsep(&rest, " "));
    return items;
}

static void check_has_sentence(const char *group, const char *name)
{
    static const float values[] = {-2, -1, 1, 1.5F, 2, 3, 4, 9};
    for (int i = 0; i < LENGTH(values); i++) {
        const char *text = sentence(group, name, values[i]);
        if (!text || strpbrk(text, "{}[]|") || !strchr(text, ' '))
            fail_msg("%s.%s needs a line in view/sentences.def", group, name);
    }
}

static void none_is_left_without_a_sentence(void **state UNUSED)
{
    static const char *const lists[][2] = {
#define COLUMNS(groups, names) {groups, names},
#include "estimate/learned/columns.def"
#define HEURISTIC(id, function, name, rate) {"votes", name},
#include "estimate/heuristics.def"
#define FACT(id, evidence, description) {"fact", #id},
#include "estimate/facts.def"
    };
    for (int i = 0; i < LENGTH(lists); i++) {
        Strings groups = split(lists[i][0]), names = split(lists[i][1]);
        for (int g = 0; g < groups.count; g++)
            for (int n = 0; n < names.count; n++)
                if (!text_equal(names.at[n], "NONE"))
                    check_has_sentence(groups.at[g], names.at[n]);
    }
    assert_null(sentence("this", "no_such_feature", 1));
}

static void blanks_follow_the_group_and_the_number(void **state UNUSED)
{
    static const struct {
        const char *group, *name;
        float value;
        const char *text;
    } examples[] = {
        {"this", "calls", 1, "the false branch has 1 call in it"},
        {"other", "calls", 3, "the true branch has 3 calls in it"},
        {"right", "stores", 3, "the program assigns to `s->q` in 2 places"},
        {"loop", "known_passes", 2, "the loop is known to make about 2 passes"},
        {"loop", "step", -4, "the loop counts down by 4"},
        {"other", "returns_constant", 2, "the true branch returns 0"},
        {"earlier", "implied", -1,
         "an earlier test of `p` makes this one true, unless it has changed since"},
        {"left_values", "share_that_holds", 0.25F,
         "25% of the values seen to reach `p` make the test false"},
        {"function", "first_frequency", 3,
         "at a first guess, the test runs 8 times in a call of `f`"},
        {"votes", "call", -1,
         "the false branch makes a call, and optional calls are mostly skipped"},
    };
    for (int i = 0; i < LENGTH(examples); i++)
        assert_string_equal(sentence(examples[i].group, examples[i].name, examples[i].value),
                            examples[i].text);
    Feature word = {"words", "side_callee_word", "error_exit", "fatal_error_exit", 5, .value = -1};
    assert_string_equal(
        sentence_of(&arena, &word, &words),
        "the true branch calls `fatal_error_exit`, which has \"error\" in its name");
    assert_string_equal(form_text(&arena, "&(field(at),k)"), "a field masked with a constant");
    assert_string_equal(effects_text(&arena, "clear << <=small"),
                        "stores 0, then assigns a shifted value, then goes on to test whether a "
                        "value is at most a small constant");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(none_is_left_without_a_sentence),
        TEST(blanks_follow_the_group_and_the_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
