add_library(generator_rig STATIC rig/generator_rig.cpp)
target_link_libraries(generator_rig PUBLIC test_support PRIVATE rostrum_platform)
target_compile_options(generator_rig PRIVATE -O0)

rostrum_add_subdirectories()
