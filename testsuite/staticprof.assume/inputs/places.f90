! See places.c.
subroutine loops(n, k)
  integer :: n, i, k
  logical, external :: f
  do i = 1, n ! say loop 500
    call a() ! runs 500
    if (f()) exit
  end do
  do while (f()) ! say loop 12
    call b() ! runs 12
  end do
  do ! say loop 30
    call a() ! runs 30
    if (f()) exit
  end do
  do while (f()) ! say branch 0.75
    call b() ! runs 3
  end do
  do i = 1, n, k ! say loop 40
    call a() ! runs 40
  end do
  if (.not. f() .and. k > 2) then ! say branch 0.1
    call a() ! runs 0.1
  else
    call b() ! runs 0.9
  end if
end subroutine
