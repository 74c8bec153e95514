# Machines made of joints and springs.
"$PROGRAM" 4000 'Theo Jansen Machine' 'Breakable Chains' Springies
