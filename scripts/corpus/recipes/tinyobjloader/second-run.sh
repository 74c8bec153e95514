# A few large faces, in fine voxels.
cp "$SOURCE"/models/cube.{obj,mtl} .
"$PROGRAM" cube.obj 0.006 0.006 0.006 0.001
