if(NOT ROSTRUM_WITH_TORCH)
    return()
endif()

add_library(musegan_core STATIC
    bars.cpp config.cpp critic.cpp ensemble.cpp frozen_layer.cpp fused_norm.cpp fused_rolls.cpp gan.cpp
    generator.cpp latents.cpp music.cpp patches.cpp phrase_writer.cpp primer.cpp rolls.cpp sample.cpp
    train.cpp training_set.cpp)
set_target_properties(musegan_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(musegan_core PUBLIC rostrum_sequences)
rostrum_use_torch(musegan_core)

rostrum_add_builtin(musegan plugin.cpp)
target_link_libraries(musegan PRIVATE musegan_core)
