! Reads a problem's name, the side of its grid and the number of corrections to keep, and solves it.
program minimize
  implicit none
  character(60) :: problem, task, csave
  logical :: lsave(4)
  integer :: side, n, m, i, isave(44)
  integer, allocatable :: nbd(:), iwa(:)
  double precision :: f, dsave(29)
  double precision, allocatable :: x(:), l(:), u(:), g(:), wa(:)

  read *, problem, side, m
  n = side**2
  allocate (nbd(n), iwa(3*n), x(n), l(n), u(n), g(n), wa(2*m*n + 5*n + 11*m*m + 8*m))
  nbd = 2
  u = 100
  if (problem == 'obstacle') then
    l = [(sin(9d0*mod(i, side)/side)*sin(9d0*(i/side)/side) - 0.3d0, i=1, n)]
    x = 1
  else
    l = -100
    x = -1.2d0
  end if
  task = 'START'
  do
    call setulb(n, m, x, l, u, nbd, f, g, 1d4, 1d-7, wa, iwa, task, -1, csave, lsave, isave, dsave)
    if (task(1:2) == 'FG') then
      if (problem == 'obstacle') then
        g = 4*x - eoshift(x, 1) - eoshift(x, -1) - eoshift(x, side) - eoshift(x, -side)
        f = dot_product(x, g)/2
      else
        f = sum(100*(x(2:) - x(:n - 1)**2)**2 + (1 - x(:n - 1))**2)
        g = 0
        g(2:) = 200*(x(2:) - x(:n - 1)**2)
        g(:n - 1) = g(:n - 1) - 2*x(:n - 1)*g(2:) - 2*(1 - x(:n - 1))
      end if
    else if (task(1:5) /= 'NEW_X') then
      exit
    end if
  end do
  print *, task, isave(30), f
end program minimize
