tripfleet_library(access FOLDERS .)
set_source_files_properties(version.cc PROPERTIES
  COMPILE_DEFINITIONS TRIPFLEET_VERSION="${PROJECT_VERSION}")
