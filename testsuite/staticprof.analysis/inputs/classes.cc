#include "mark.h"
#include <algorithm>
#include <array>
#include <cstddef>
MARK(member) MARK(reference) MARK(range_for) MARK(array) MARK(lambda) MARK(level) MARK(accessor)
class Grid {
  public:
    Grid(int rows, int cols) : rows_(rows), cols_(cols) {}
    int rows() const { return rows_; }
    void walk() const { for (int r = 0; r < rows_; r++) for (int c = 0; c < cols_; c++) mark_member(); }
  private:
    int rows_, cols_;
};
void by_reference(const std::size_t &n) { for (std::size_t i = 0; i < n; i++) mark_reference(); }
enum class Level : unsigned short { low = 3, high = 40000 };
void up_to(Level level) { for (unsigned i = 0; i < unsigned(level); i++) mark_level(); }
MARK(least) MARK(own_iterator) MARK(product)
void least(int n) { for (int i = 0; i < std::min(n, 400); i++) mark_least(); }
struct Range {
    struct At {
        int i;
        int operator*() const { return i; }
        At &operator++() { ++i; return *this; }
        bool operator!=(const At &other) const { return i != other.i; }
    };
    int n;
    At begin() const { return {0}; }
    At end() const { return {n}; }
};
struct Matrix {
    int rows, cols;
    Matrix(int rows, int cols) : rows(rows), cols(cols) {}
    Matrix(const Matrix &other) : rows(other.rows), cols(other.cols) {}
    Matrix operator*(const Matrix &b) const
    {
        Matrix c(rows, b.cols);
        for (int i = 0; i < rows * cols * b.cols; i++) mark_product();
        return c;
    }
};
int main()
{
    Grid small(3, 4), large(50, 60);
    small.walk(); large.walk();
    for (int r = 0; r < large.rows(); r++) mark_accessor();
    by_reference(88);
    int plain[25] = {};
    for (int x : plain) (void)x, mark_range_for();
    std::array<int, 35> array{};
    for (std::size_t i = 0; i < array.size(); i++) mark_array();
    int n = 66;
    [n] { for (int i = 0; i < n; i++) mark_lambda(); }();
    up_to(Level::high);
    least(500); least(30);
    for (int i : Range{350}) (void)i, mark_own_iterator();
    Matrix a(2, 3), b(3, 4);
    a * b;
}
