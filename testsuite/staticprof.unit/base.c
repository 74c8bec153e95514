#include "testing.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/heap.h"
#include "base/map.h"
#include "base/text.h"

#include <glob.h>
#include <unistd.h>

static void allocations_are_zeroed_aligned_and_apart(void **state UNUSED)
{
    enum {
        COUNT = 250
    };
    unsigned char *blocks[COUNT];
    int sizes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        sizes[i] = random_below(i % 10 ? 300 : 50000);
        blocks[i] = NEW(&arena, unsigned char, sizes[i]);
        assert_int_equal((uintptr_t)blocks[i] % sizeof(double), 0);
        for (int j = 0; j < sizes[i]; j++)
            assert_int_equal(blocks[i][j], 0);
        memset(blocks[i], i + 1, sizes[i]);
    }
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < sizes[i]; j++)
            assert_int_equal(blocks[i][j], i + 1);
}

static void a_vector_can_take_its_own_item_while_it_grows(void **state UNUSED)
{
    Ints numbers = {0};
    PUSH(&arena, numbers, 0);
    for (int i = 1; i < 1000; i++)
        PUSH(&arena, numbers, numbers.at[numbers.count - 1] + 2);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(numbers.at[i], 2 * i);
}

static void a_map_agrees_with_a_table(void **state UNUSED)
{
    enum {
        TEXTS = 40,
        NUMBERS = 40
    };
    Map map = {0};
    int *table = arena_ints(&arena, TEXTS * NUMBERS, -1);
    for (int step = 0; step < 5000; step++) {
        int t = random_below(TEXTS), n = random_below(NUMBERS);
        const char *text = t == 0 ? NULL : t == 1 ? "" : arena_printf(&arena, "key%d", t);
        int64_t number = map_pair(n % 5 - 2, n / 5 - 2);
        assert_int_equal(map_find(&map, text, number), table[t * NUMBERS + n]);
        *map_slot(&arena, &map, text, number) = table[t * NUMBERS + n] = step;
    }
}

static void ranks_descend_and_ties_go_by_index(void **state UNUSED)
{
    for (int count = 0; count < 70; count++) {
        double *values = NEW(&arena, double, count);
        for (int i = 0; i < count; i++)
            values[i] = random_below(10) ? (double)random_below(9) - 4 : (double)INFINITY;
        const int *order = rank_descending(&arena, values, count);
        for (int i = 0; i < count; i++) {
            int rank = 0;
            for (int j = 0; j < count; j++)
                rank += values[j] > values[i] || (values[j] == values[i] && j < i);
            assert_int_equal(order[rank], i);
        }
    }
}

/* The FNV-1a hash of "foobar" is published with the algorithm. */
static void hashes_do_not_change(void **state UNUSED)
{
    uint64_t mixed = UINT64_C(0x85944171f73967e8) * UINT64_C(0x9e3779b97f4a7c15);
    assert_int_equal(hash_string(HASH_SEED, "foobar"), mixed ^ mixed >> 32);
}

static void any_text_survives_percent_encoding(void **state UNUSED)
{
    assert_string_equal(percent_encode(&arena, "a b%\n\xff"), "a b%25%0A%FF");
    assert_string_equal(percent_decode(&arena, "100%, %4, %4a%"), "100%, %4, J%");
    for (int round = 0; round < 500; round++) {
        char text[12] = {0};
        for (int i = random_below(LENGTH(text)) - 1; i >= 0; i--)
            text[i] = (char)(random_below(2) ? "%2a0"[random_below(4)] : 1 + random_below(255));
        assert_string_equal(percent_decode(&arena, percent_encode(&arena, text)), text);
    }
}

static void paths_are_joined_without_dots(void **state UNUSED)
{
    static const char *const rows[][3] = {
        {"/a/b", "c", "/a/b/c"},
        {"/a/b", "../c", "/a/c"},
        {"/a", "/x/./y/", "/x/y"},
        {"", "./a//b", "a/b"},
        {"a", "..", "."},
        {"a", "../../b", "../b"},
        {"..", "../a", "../../a"},
        {"/a", "..", "/"},
        {"/", "a", "/a"},
        {"", "", "."},
        {"/a", "..b/...", "/a/..b/..."},
        {"/a", "../../b", "/b"},
    };
    for (int i = 0; i < LENGTH(rows); i++)
        assert_string_equal(path_join(&arena, rows[i][0], rows[i][1]), rows[i][2]);
}

static const char *contents(const char *path)
{
    Bytes bytes;
    Error error;
    return file_read(&arena, path, &bytes, &error) ? bytes.at : "(absent)";
}

static void a_file_is_replaced_whole_or_not_at_all(void **state UNUSED)
{
    Error error;
    Output output;
    assert_true(file_make_directory("out/deep", &error));
    assert_true(file_write("out/deep/file", (Bytes){"old", 3}, &error));
    assert_true(output_open(&arena, &output, "out/deep/file", &error));
    fputs("new", output.stream);
    fflush(output.stream);
    assert_string_equal(contents("out/deep/file"), "old");
    assert_true(output_close(&output, &error));
    assert_string_equal(contents("out/deep/file"), "new");
    glob_t temporaries;
    assert_int_equal(glob("out/deep/.*.tmp", 0, NULL, &temporaries), GLOB_NOMATCH);
}

static void a_link_is_written_through(void **state UNUSED)
{
    Error error;
    assert_int_equal(symlink("target", "link"), 0);
    assert_true(file_write("link", (Bytes){"text", 4}, &error));
    assert_string_equal(contents("target"), "text");
}

static void an_error_can_wrap_the_one_before(void **state UNUSED)
{
    Error error;
    assert_false(file_write("absent/file", (Bytes){"", 0}, &error));
    error_set(&error, "while saving: %s", error.message);
    assert_true(text_starts(error.message, "while saving: absent/file: cannot write: "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(allocations_are_zeroed_aligned_and_apart),
        TEST(a_vector_can_take_its_own_item_while_it_grows),
        TEST(a_map_agrees_with_a_table),
        TEST(ranks_descend_and_ties_go_by_index),
        TEST(hashes_do_not_change),
        TEST(any_text_survives_percent_encoding),
        TEST(paths_are_joined_without_dots),
        TEST(a_file_is_replaced_whole_or_not_at_all),
        TEST(a_link_is_written_through),
        TEST(an_error_can_wrap_the_one_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
