# These tests link the shared library, as its users do, and compare it with the built program.
find_package(Threads REQUIRED)
cp_tests(libcollplan cp_cli_support Threads::Threads)
target_link_libraries(api_context PRIVATE cp_api)

# Python cannot load a library that was built with the sanitizers.
find_program(PYTHON python3)
if(PYTHON AND NOT COLLPLAN_SANITIZE)
  add_test(NAME api_python COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_python.py)
  set_tests_properties(api_python PROPERTIES TIMEOUT 300 ENVIRONMENT_MODIFICATION
                       "${clean};PYTHONPATH=set:${PROJECT_BINARY_DIR}/python")
endif()
