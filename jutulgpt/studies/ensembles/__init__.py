"""The design, the data set and the figures of `ensemble`."""
