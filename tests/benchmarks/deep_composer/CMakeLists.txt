if(ROSTRUM_WITH_TORCH)
    rostrum_add_benchmark(time_retrieval time_retrieval.cpp)
    target_link_libraries(time_retrieval PRIVATE composer_core)
endif()
