rostrum_add_module(corpus corpus.cpp listing.cpp selector.cpp source.cpp subsets.cpp transforms.cpp)
target_link_libraries(rostrum_corpus
    PUBLIC rostrum_registry rostrum_formats rostrum_runtime)
