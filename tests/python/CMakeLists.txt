if(NOT TARGET rostrum_python)
    return()
endif()

add_dependencies(tests rostrum_python)
add_test(NAME python_tests
    COMMAND ${ROSTRUM_PYTHON} -m pytest --quiet -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python_tests PROPERTIES ENVIRONMENT_MODIFICATION
    "PYTHONNOUSERSITE=set:1;PYTHONPATH=set:${PROJECT_BINARY_DIR}/lib/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
