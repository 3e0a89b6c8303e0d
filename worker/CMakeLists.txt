tripfleet_library(worker FOLDERS . DEPS access common kernels proto)
