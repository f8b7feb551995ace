# The documentation that is installed, and the .deb and .rpm that `cpack` makes. Programs and
# modules are installed by their own folders.

if(SKBUILD)
  return() # a wheel has only the programs and the libraries
endif()

# cp_install_output(COMMAND FILE DESTINATION): installs what `collplan COMMAND` prints.
function(cp_install_output command name destination)
  set(path ${PROJECT_BINARY_DIR}/generated/${name})
  add_custom_command(OUTPUT ${path} DEPENDS collplan VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/generated
    COMMAND collplan ${command} > ${path})
  add_custom_target(${command} ALL DEPENDS ${path})
  install(FILES ${path} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  cp_install_output(manual collplan.1 ${CMAKE_INSTALL_MANDIR}/man1)
  cp_install_output(completion collplan ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

# Laid out as in the checkout, so that the links between them hold.
install(DIRECTORY docs configs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

set(CPACK_GENERATOR DEB RPM)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VENDOR "The collplan developers")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Planner and NCCL tuner for collectives on GPU clusters")
set(CPACK_PACKAGE_DESCRIPTION
    "Predicts the fastest algorithm for each collective and its time, builds tables\n\
for its NCCL tuner plugin, and checks them on hardware.")
set(CPACK_STRIP_FILES ON)

# Both kinds depend on the libraries that their files link. NCCL and NVIDIA's driver are not among
# those: they are loaded when a backend needs them.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_RPM_PACKAGE_RELEASE_DIST ON)
set(CPACK_RPM_PACKAGE_RELOCATABLE ON)
set(CPACK_RPM_SPEC_MORE_DEFINE "%define _build_id_links none")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/share/man /usr/share/man/man1
    /usr/share/bash-completion /usr/share/bash-completion/completions)

include(CPack)
