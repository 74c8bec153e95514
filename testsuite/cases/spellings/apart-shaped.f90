subroutine product(n, a, b, c)
  integer :: n, i, j, k
  double precision :: a(:, :), b(:, :), c(:, :)
  do i = 1, n
    do j = 1, n
      c(j, i) = 0
      do k = 1, n
        c(j, i) = c(j, i) + a(k, i) * b(j, k)
      end do
    end do
  end do
end subroutine
