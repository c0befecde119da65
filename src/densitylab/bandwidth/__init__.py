"""Selection of smoothing parameters: kernel bandwidths, and the width and position of bins."""
