if(ROSTRUM_WITH_TORCH)
    rostrum_add_benchmark(time_networks time_networks.cpp)
    target_link_libraries(time_networks PRIVATE
        music_vae_parts transformer_neural rostrum_corpus rostrum_platform)
    rostrum_use_torch(time_networks)

    rostrum_add_benchmark(time_skewing time_skewing.cpp)
    rostrum_use_torch(time_skewing)

    # conda-forge's LibTorch brings oneDNN with it.
    find_library(dnnl_LIBRARY dnnl)
    if(dnnl_LIBRARY)
        rostrum_add_benchmark(time_products time_products.cpp)
        target_link_libraries(time_products PRIVATE rostrum_sequences ${dnnl_LIBRARY})
    endif()
endif()
