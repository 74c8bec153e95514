! Reads a task and two sizes, and does it for a random matrix: "solve" N equations for M right-hand
! sides, find the "eigen"vectors of order N, or "fit" N observations with M unknowns.
program dense
  implicit none
  character(8) :: task
  integer :: n, m, info, seed(4) = [1, 2, 3, 5]
  integer, allocatable :: pivots(:)
  double precision, allocatable :: a(:), b(:), work(:)

  read *, task, n, m
  allocate (a(n*merge(m, n, task == 'fit')), b(n*max(m, 1)), work(70*n), pivots(n))
  call dlarnv(2, seed, size(a), a)
  call dlarnv(2, seed, size(b), b)
  select case (task)
  case ('solve')
    call dgesv(n, m, a, n, pivots, b, n, info)
  case ('eigen')
    call dsyev('V', 'U', n, a, n, b, work, size(work), info)
  case ('fit')
    call dgels('N', n, m, 1, a, n, b, n, work, size(work), info)
  case default
    error stop 'unknown task'
  end select
  print *, info, b(1:3)
end program dense
