find_package(Boost 1.91 CONFIG REQUIRED)

add_library(rostrum_registry STATIC
    activity.cpp fitted_metric.cpp handles.cpp library.cpp manifest.cpp pair_metric.cpp params.cpp
    registry.cpp services.cpp transform.cpp)
target_include_directories(rostrum_registry PUBLIC include)
target_compile_definitions(rostrum_registry PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(rostrum_registry
    PUBLIC rostrum_support
    PRIVATE Boost::headers ${CMAKE_DL_LIBS})

add_executable(rostrum-manifest manifest_tool.cpp)
add_executable(Rostrum::manifest ALIAS rostrum-manifest)
target_link_libraries(rostrum-manifest PRIVATE rostrum_registry)
set_target_properties(rostrum-manifest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS rostrum-manifest)
