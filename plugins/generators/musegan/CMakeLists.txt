if(NOT ROSTRUM_WITH_TORCH)
    return()
endif()

add_library(musegan_core STATIC
    bars.cpp critic.cpp ensemble.cpp gan.cpp generator.cpp phrase_sampler.cpp primer.cpp rhythm.cpp
    rolls.cpp sample.cpp config.cpp train.cpp training_set.cpp)
set_target_properties(musegan_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(musegan_core PUBLIC rostrum_sequences)
rostrum_use_torch(musegan_core)

rostrum_add_builtin(musegan plugin.cpp)
target_link_libraries(musegan PRIVATE musegan_core)
