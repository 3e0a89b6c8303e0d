tripfleet_library(common FOLDERS . keys pattern)
add_subdirectory(access)
