tripfleet_library(common FOLDERS . keys pattern)
