project('project', 'c', 'cpp')

work = static_library('work', 'work.c', 'spare.c')
executable('prog', 'main.cc', link_with: work)
executable('other', 'other.c', link_with: work)
