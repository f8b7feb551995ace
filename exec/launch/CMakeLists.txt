find_package(Threads REQUIRED)
cp_library(cp_launch LINKS cp_base Threads::Threads ${CMAKE_DL_LIBS})

file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/collplan)
target_compile_definitions(cp_launch PRIVATE _GNU_SOURCE CP_INSTALLED_MODULES="${installed}")
