if(ROSTRUM_WITH_TORCH)
    add_library(transformer_neural STATIC network.cpp)
    rostrum_use_torch(transformer_neural)

    rostrum_add_builtin(music_transformer music_transformer.cpp)
    target_link_libraries(music_transformer PRIVATE transformer_neural)
    rostrum_use_torch(music_transformer)
endif()
