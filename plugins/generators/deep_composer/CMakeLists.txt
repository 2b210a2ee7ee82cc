if(NOT ROSTRUM_WITH_TORCH)
    return()
endif()

# Segments, retrieval and composing: all that needs no LibTorch.
add_library(composer_core STATIC
    code_index.cpp codes.cpp composer.cpp database.cpp features.cpp plan.cpp song_writer.cpp
    stored_tunes.cpp tune.cpp)
set_target_properties(composer_core PROPERTIES UNITY_BUILD ON)
target_link_libraries(composer_core PUBLIC rostrum_sequences)
set_source_files_properties(code_index.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_SPR|HWY_AVX10_2)")

add_library(composer_networks STATIC
    hash_composer.cpp hash_loss.cpp network.cpp store.cpp trainer.cpp)
set_target_properties(composer_networks PROPERTIES UNITY_BUILD ON)
target_link_libraries(composer_networks PUBLIC composer_core)
rostrum_use_torch(composer_networks)

rostrum_add_builtin(deep_composer plugin.cpp)
target_link_libraries(deep_composer PRIVATE composer_networks)
