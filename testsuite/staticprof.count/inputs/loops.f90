program p
  integer, volatile :: sink
  do i = 1, 10
    if (mod(i, 3) == 0) then
      sink = 1 ! runs 3
    else
      sink = 2 ! runs 7
    end if
    if (i == 10) stop
  end do
  sink = 3 ! runs 0
end program
