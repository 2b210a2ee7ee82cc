rostrum_add_module(store cache.cpp file_lock.cpp model.cpp output.cpp)
target_link_libraries(rostrum_store PUBLIC rostrum_corpus)
