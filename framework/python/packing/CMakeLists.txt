# Other builds have this target only for the linter to see its source.
if(NOT ROSTRUM_TORCH_VERSION)
    set(ROSTRUM_TORCH_VERSION none)
endif()
add_library(rostrum_torch_loader MODULE EXCLUDE_FROM_ALL torch_loader.cpp)
target_link_libraries(rostrum_torch_loader PRIVATE Rostrum::sdk ${CMAKE_DL_LIBS})
target_compile_definitions(rostrum_torch_loader PRIVATE ROSTRUM_TORCH_VERSION="${ROSTRUM_TORCH_VERSION}")
set_target_properties(rostrum_torch_loader PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
