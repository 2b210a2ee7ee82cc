rostrum_add_module(store
    cache.cpp file_lock.cpp ledger.cpp model.cpp output.cpp publication.cpp work_folder.cpp)
target_link_libraries(rostrum_store PUBLIC rostrum_corpus PRIVATE rostrum_platform)
