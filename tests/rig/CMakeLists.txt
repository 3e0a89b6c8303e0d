tripfleet_library(rig FOLDERS . DEPS coordinator GTest::gmock)
target_compile_options(rig PRIVATE -O0)
