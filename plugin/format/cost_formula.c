#include "format/cost_formula.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define USUAL_SIZE 64 /* of an argument that is not known */
#define MOST_COEFFICIENT 1e12
#define MOST_POSITION 255

typedef struct {
    double coefficient;
    int values[2], count; /* arguments, counted from 1 */
    int logarithm, length;
} Product;

static bool take(const char **at, const char *word)
{
    *at += strspn(*at, " ");
    bool is_next = strncasecmp(*at, word, strlen(word)) == 0;
    *at += is_next ? strlen(word) : 0;
    return is_next;
}

/* Counted from 1; 0 if none is next. */
static int take_argument(const char **at)
{
    if (!take(at, "arg") || !isdigit((unsigned char)**at))
        return 0;
    long position = strtol(*at, (char **)at, 10);
    return position < MOST_POSITION ? (int)position + 1 : 0;
}

static bool take_number(const char **at, double *number)
{
    const char *start = *at += strspn(*at, " ");
    if (isdigit((unsigned char)*start) || *start == '.')
        *number = strtod(start, (char **)at);
    return *at > start;
}

static bool take_factor(const char **at, Product *product)
{
    double number;
    if (take_number(at, &number)) {
        product->coefficient *= number;
        return true;
    }
    int *inner = take(at, "strlen(")                     ? &product->length
                 : take(at, "log(") || take(at, "log2(") ? &product->logarithm
                                                         : NULL;
    if (inner)
        return !*inner && (*inner = take_argument(at)) && take(at, ")");
    return product->count < LENGTH(product->values) &&
           (product->values[product->count++] = take_argument(at));
}

static bool take_product(const char **at, Product *product)
{
    *product = (Product){.coefficient = 1};
    do {
        if (!take_factor(at, product))
            return false;
        while (take(at, "/")) {
            double divisor;
            if (!take_number(at, &divisor) || divisor == 0)
                return false;
            product->coefficient /= divisor;
        }
    } while (take(at, "*"));
    return product->coefficient <= MOST_COEFFICIENT;
}

/* Its size is SIZE_UNLISTED if a row cannot hold it. */
static LibraryCost term_of(Product product)
{
    LibraryCost term = {.each = product.coefficient,
                        .size = SIZE_VALUE,
                        .other = product.values[1],
                        .usual = USUAL_SIZE};
    term.argument = product.length      ? product.length
                    : product.logarithm ? product.logarithm
                                        : product.values[0];
    if (product.length)
        term.size = product.logarithm || product.count ? SIZE_UNLISTED : SIZE_LENGTH;
    else if (product.logarithm)
        term.size = !product.count                                                 ? SIZE_SEARCHED
                    : product.count == 1 && product.values[0] == product.logarithm ? SIZE_SORTED
                                                                                   : SIZE_UNLISTED;
    return term;
}

const char *cost_formula_read(Arena *arena, const char *text, LibraryCost *cost)
{
    LibraryCost *terms = NEW(arena, LibraryCost, MOST_COST_TERMS);
    terms->size = SIZE_NONE;
    double fixed = 0;
    int count = 0;
    take(&text, "=");
    do {
        Product product;
        if (!take_product(&text, &product))
            return "a term is a number up to 1e12, or its product with one or two of arg0, arg1 "
                   "and so on";
        if (!product.count && !product.logarithm && !product.length) {
            fixed += product.coefficient;
            continue;
        }
        if (count == MOST_COST_TERMS)
            return "at most three terms may have arguments";
        if ((terms[count] = term_of(product)).size == SIZE_UNLISTED)
            return "strlen(argN) stands alone in its term, and log(argN) alone or times argN";
        terms[count].term = count;
        if (count++)
            terms[count - 2].next = &terms[count - 1];
    } while (take(&text, "+"));
    *cost = *terms;
    cost->fixed = fixed;
    return *text ? "only +, * and / join its parts" : NULL;
}
