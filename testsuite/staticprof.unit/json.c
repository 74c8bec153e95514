/* The writer of numbers, against the C library's; and the reader of lists, against jansson. */
#include "format/json_lists.h"

#include "testing.h"

#include <stdlib.h>

static void assert_written_as_printf(double value)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    json_put_real(out, value);
    fclose(out);
    assert_string_equal(text, arena_printf(&arena, "%.17g", value));
    free(text);
}

static void reals_keep_seventeen_digits(void **state UNUSED)
{
    for (int round = 0; round < 50000; round++) {
        assert_written_as_printf(random_share() / random_share() * pow(10, random_below(24) - 7));
        assert_written_as_printf(ldexp(1 + random_below(1 << 30), -random_below(45)));
    }
    for (int power = -6; power < 18; power++) {
        assert_written_as_printf(nextafter(pow(10, power), 0));
        assert_written_as_printf(pow(10, power));
        assert_written_as_printf(nextafter(pow(10, power), INFINITY));
    }
}

static bool read_lists(const char *text, List *rows, List *texts, Error *error)
{
    *rows = (List){.key = "rows", LIST_OF_ROWS};
    *texts = (List){.key = "texts", LIST_OF_TEXTS, .is_optional = true};
    Lines lines = {.path = "f", .remedy = "", .rest = {text, strlen(text)}, .error = error};
    return lines_next_lists(&arena, &lines, (List *[]){rows, texts}, 2);
}

static void lists_hold_what_jansson_wrote(void **state UNUSED)
{
    static const int64_t edges[] = {INT64_MIN, INT64_MAX, 0, -1};
    static const char *const name = "a \"quoted\"\n\xc3\xa9 \xf0\x9f\x98\x80";
    for (int round = 0; round < 200; round++) {
        json_t *written = json_array();
        for (int r = random_below(6); r > 0; r--) {
            json_t *row = json_array();
            for (int i = random_below(5); i > 0; i--)
                json_array_append_new(row, json_integer(random_below(2)
                                                            ? edges[random_below(LENGTH(edges))]
                                                            : random_below(2000) - 1000));
            json_array_append_new(written, row);
        }
        json_t *line = json_pack("{s{s[[n]]} so s[s] sb}", "new", "rows", "rows", written, "texts",
                                 name, "newer", true);
        char *text = json_dumps(line, round % 2 ? JSON_COMPACT : JSON_ENSURE_ASCII);
        List rows, texts;
        Error error;
        assert_true(read_lists(text, &rows, &texts, &error));
        assert_int_equal(texts.texts.count, 1);
        assert_string_equal(texts.texts.at[0], name);
        assert_int_equal(rows.row_ends.count, json_array_size(written));
        for (int r = 0; r < rows.row_ends.count; r++) {
            bool sound = true;
            Row row = list_row(&rows, r, &sound);
            const json_t *items = json_array_get(written, r);
            for (size_t i = 0; i < json_array_size(items); i++)
                assert_int_equal(row_take(&row, INT64_MIN, INT64_MAX),
                                 json_integer_value(json_array_get(items, i)));
            assert_true(sound && !row_has_more(&row));
        }
        free(text);
        json_decref(line);
    }
}

static void lists_of_the_wrong_shape_are_refused(void **state UNUSED)
{
    static const char *const cases[][2] = {
        {"{\"rows\":[1]}\n", "\"rows\" holds"},
        {"{\"rows\":[[[1]]]}\n", "\"rows\" holds"},
        {"{\"rows\":[[1.5]]}\n", "\"rows\" holds"},
        {"{\"rows\":[[9223372036854775808]]}\n", "\"rows\" holds"},
        {"{\"rows\":{}}\n", "\"rows\" holds"},
        {"{\"rows\":[],\"texts\":[null]}\n", "\"texts\" holds"},
        {"{\"texts\":[]}\n", "\"rows\" is missing"},
        {"[[1]]\n", "not an object"},
        {"{\"rows\":[]} x\n", "not JSON"},
        {"{\"rows\":[[1", "cut short"},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        List rows, texts;
        Error error;
        assert_false(read_lists(cases[i][0], &rows, &texts, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(reals_keep_seventeen_digits),
                                       TEST(lists_hold_what_jansson_wrote),
                                       TEST(lists_of_the_wrong_shape_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
