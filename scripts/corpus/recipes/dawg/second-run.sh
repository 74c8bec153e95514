# One long locus in eight species, with long gaps.
cat >model <<END
Tree = (((A:0.1,B:0.2):0.1,(C:0.05,D:0.1):0.2):0.1,((E:0.3,F:0.1):0.1,(G:0.1,H:0.2):0.05):0.1);
Length = 60000
Model = "GTR"
Params = {1.5, 3.0, 0.9, 1.2, 2.5, 1.0}
Freqs = {0.2, 0.3, 0.3, 0.2}
Lambda = 0.03
GapModel = "PL"
GapParams = {1.7, 100}
Format = "Clustal"
Seed = {7}
END
"$PROGRAM" model | cksum
