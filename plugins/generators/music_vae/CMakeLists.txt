if(ROSTRUM_WITH_TORCH)
    add_library(music_vae_parts STATIC network.cpp objective.cpp recipe.cpp windows.cpp)
    set_target_properties(music_vae_parts PROPERTIES UNITY_BUILD ON)
    rostrum_use_torch(music_vae_parts)

    rostrum_add_builtin(music_vae music_vae.cpp)
    target_link_libraries(music_vae PRIVATE music_vae_parts)
    rostrum_use_torch(music_vae)
endif()
