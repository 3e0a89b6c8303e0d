tripfleet_library(coordinator FOLDERS . rpc scheduler store DEPS access common proto)
