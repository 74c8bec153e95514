/* Demangled names, taken apart into their scopes. */
#include "base/text.h"
#include "ir/demangled.h"
#include "testing.h"

static void scopes_are_what_a_person_would_say(void **state UNUSED)
{
    static const char *const cases[][3] = {
        {"main", "main", ""},
        {"caf\xc3\xa9$1.0", "caf\xc3\xa9$1.0", ""},
        {"int ns::Table<long>::find<char>(char) const", "ns|Table|find", "<char>(char) const"},
        {"char const* f<int>()", "f", "<int>()"},
        {"a::(anonymous namespace)::b[abi:cxx11](int)", "a|b", "[abi:cxx11](int)"},
        {"std::__cxx11::list<int>::~list()", "std|list|~list", "()"},
        {"A::f(int) const &::{lambda(char)#2}::operator()(char) const", "A|f|{lambda#2}",
         "(char) const"},
        {"auto main::{lambda(auto:1)#1}::operator()<int>(int) const", "main|{lambda#1}",
         "<int>(int) const"},
        {"f()::{lambda()#1}::operator()() const::{lambda()#3}::operator()() const",
         "f|{lambda#1}|{lambda#3}", "() const"},
        {"void run<f()::{lambda()#1}>(f()::{lambda()#1})", "run",
         "<f()::{lambda()#1}>(f()::{lambda()#1})"},
        {"f(int)::Local::get()", "f|Local|get", "()"},
        {"A::{unnamed type#1}::get()", "A|{unnamed type#1}|get", "()"},
        {"Less::operator()(int, int)", "Less|operator()", "(int, int)"},
        {"std::ostream& operator<< <int>(std::ostream&, int)", "operator<<",
         " <int>(std::ostream&, int)"},
        {"A::operator bool() const", "A|operator bool", "() const"},
        {"operator new[](unsigned long)", "operator new[]", "(unsigned long)"},
        {"operator\"\" _x(char)", "operator\"\" _x", "(char)"},
        {"decltype (({parm#1}.base)()) a::operator-<int>(int)", "a|operator-", "<int>(int)"},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        NameScopes scopes = name_scopes(&arena, cases[i][0]);
        assert_string_equal(text_join(&arena, scopes.words.at, scopes.words.count, "|"),
                            cases[i][1]);
        assert_string_equal(scopes.rest, cases[i][2]);
    }
    assert_string_equal(name_elide(&arena, "bool operator==<a<b> >(c)", 1),
                        "bool operator==<...>(c)");
}

static void any_text_has_a_name_and_ends_with_its_rest(void **state UNUSED)
{
    static const char *const pieces[] = {
        "a", "::", "<", ">",        "(",     ")",      "{",     "}",
        "#", " ",  "~", "operator", "\"\" ", "lambda", "const",
    };
    for (int round = 0; round < 20000; round++) {
        const char *name = "";
        for (int left = random_below(9); left > 0; left--)
            name = arena_printf(&arena, "%s%s", name, pieces[random_below(LENGTH(pieces))]);
        NameScopes scopes = name_scopes(&arena, name);
        assert_true(scopes.words.count > 0 && text_ends(name, scopes.rest));
        for (int i = 0; i < scopes.words.count; i++)
            assert_true(*scopes.words.at[i] || !*name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(scopes_are_what_a_person_would_say),
                                       TEST(any_text_has_a_name_and_ends_with_its_rest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
