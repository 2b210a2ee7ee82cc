if(NOT ROSTRUM_WITH_TORCH)
    return()
endif()

# The CPU kernels: all that needs no LibTorch.
file(GLOB sources CONFIGURE_DEPENDS cpu/*.cpp)
add_library(transformer_core STATIC ${sources})
target_link_libraries(transformer_core PUBLIC rostrum_sequences)
set_target_properties(transformer_core PROPERTIES UNITY_BUILD ON)
get_source_file_property(targets ../kit/kernels/vector_math.cpp DIRECTORY .. COMPILE_DEFINITIONS)
set_source_files_properties(cpu/row_kernels.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS "${targets}")

add_library(transformer_neural STATIC aten/attention.cpp aten/network.cpp network.cpp)
target_link_libraries(transformer_neural PUBLIC transformer_core)
set_target_properties(transformer_neural PROPERTIES UNITY_BUILD ON)
rostrum_use_torch(transformer_neural)

rostrum_add_builtin(music_transformer music_transformer.cpp)
target_link_libraries(music_transformer PRIVATE transformer_neural)
rostrum_use_torch(music_transformer)
