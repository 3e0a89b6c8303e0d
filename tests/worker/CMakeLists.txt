tripfleet_test(worker_test DEPS rig worker)
# The fake engines hash for real.
set_source_files_properties(fake_engine.cc PROPERTIES COMPILE_OPTIONS -O2)
