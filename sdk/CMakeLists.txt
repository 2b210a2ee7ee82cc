add_library(rostrum_sdk INTERFACE)
add_library(Rostrum::sdk ALIAS rostrum_sdk)
target_include_directories(rostrum_sdk INTERFACE include)
target_compile_features(rostrum_sdk INTERFACE cxx_std_20)

include(cmake/RostrumPlugin.cmake)
add_subdirectory(results)
add_subdirectory(support)
add_subdirectory(vectors)

# The build tree serves as an installation too, so plugins can be built against either.
include(CMakePackageConfigHelpers)
set(package_dir ${PROJECT_BINARY_DIR}/lib/cmake/Rostrum)
configure_file(cmake/RostrumConfig.cmake ${package_dir}/RostrumConfig.cmake @ONLY)
configure_file(cmake/RostrumPlugin.cmake ${package_dir}/RostrumPlugin.cmake COPYONLY)
write_basic_package_version_file(${package_dir}/RostrumConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${ROSTRUM_DATA_DIR})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/templates
    ${PROJECT_BINARY_DIR}/${ROSTRUM_DATA_DIR}/templates SYMBOLIC)

rostrum_install_headers(include/rostrum)
install(DIRECTORY templates DESTINATION ${ROSTRUM_DATA_DIR})
install(DIRECTORY ${package_dir} DESTINATION lib/cmake)
