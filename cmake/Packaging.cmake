# What `cmake --install` installs, and the tarball and .deb that `cpack` makes of it.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(generated ${PROJECT_BINARY_DIR}/generated)

# Installs what COMMAND prints. It runs at install time, so a plain build does not pay for it.
function(install_output path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  list(JOIN ARGN "]] [[" command)
  install(CODE "execute_process(COMMAND [[${command}]]
    OUTPUT_FILE [[${generated}/${name}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${generated}/${name} DESTINATION ${folder})
endfunction()
file(MAKE_DIRECTORY ${generated})

install(TARGETS tripfleet)
install(PROGRAMS deploy/rented/tripfleet-rented.sh TYPE BIN RENAME tripfleet-rented)
install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system)
install(DIRECTORY deploy examples DESTINATION ${data}/tripfleet
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(DIRECTORY proto/tripfleet/v1 DESTINATION ${data}/tripfleet/proto/tripfleet)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(complete $<TARGET_FILE:tripfleet> completion)
install_output(${data}/bash-completion/completions/tripfleet ${complete} bash)
install_output(${data}/fish/vendor_completions.d/tripfleet.fish ${complete} fish)
install(FILES cmake/completion.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _tripfleet)

# The notices come from the distribution's packages. Packagers elsewhere supply their own.
find_program(DPKG_QUERY dpkg-query)
if(DPKG_QUERY)
  install_output(${CMAKE_INSTALL_DOCDIR}/THIRD-PARTY-NOTICES
    ${PROJECT_SOURCE_DIR}/scripts/notices.sh ${CMAKE_CXX_COMPILER} "cuda=${CMAKE_CUDA_COMPILER_VERSION}"
    ${archives})
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME tripfleet-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The tripfleet authors")
set(CPACK_PACKAGE_DESCRIPTION "Finds a key whose tripcode spells what you want, on the CPU, on
NVIDIA GPUs, or on a fleet of machines.")
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "curl, ca-certificates")
include(CPack)
